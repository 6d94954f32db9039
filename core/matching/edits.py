"""Which answers can an edit of the tracked brands change?"""

from collections.abc import Hashable, Iterable, Mapping

from howoften.core.matching.matcher import BrandSpec, Matcher, short_names


class Edit:
    """It looks only for the names that are read differently now, which is quick.

    >>> edit = Edit({1: BrandSpec("Norvik")}, {1: BrandSpec("Norvik", aliases=("NVK",))})
    >>> edit.touches("Try Norvik.", []), edit.touches("Try NVK.", []), edit.touches(None, ["nvk"])
    (False, True, True)
    """

    def __init__(self, before: Mapping[int, BrandSpec], after: Mapping[int, BrandSpec]) -> None:
        changed = {name for name, _ in _readings(before) ^ _readings(after)}
        self.changes_names = bool(changed)
        self._matcher = Matcher(map(BrandSpec, sorted(changed)))

    def touches(self, text: str | None, listed: Iterable[str]) -> bool:
        """False only if an answer with this text and these listed names scores as it did."""
        return (bool(text) and self._matcher.spells_any(text or "")) or any(
            self._matcher.identify(name) is not None for name in listed
        )


def _readings(brands: Mapping[int, BrandSpec]) -> set[tuple[str, Hashable]]:
    """Each name that is looked for, with all that decides what a match of it means."""
    full = [(key, name) for key, brand in brands.items() for name in (brand.name, *brand.aliases)]
    return {
        (name, (key, is_short, name == brands[key].name, brands[key].exclude))
        for is_short, names in enumerate((full, short_names(full)))
        for key, name in names
    }
