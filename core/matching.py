"""Find tracked brands in text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from howoften.core.folding import Folded
from howoften.core.names import brand_key


@dataclass(frozen=True, slots=True)
class BrandSpec:
    """A brand as the user described it."""

    name: str
    aliases: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class Match(NamedTuple):
    """One naming of a brand."""

    brand: int
    start: int
    end: int


class Matcher:
    def __init__(self, brands: Iterable[BrandSpec]) -> None:
        self.brands = tuple(brands)
        self._keys = {
            brand_key(name): i for i, b in enumerate(self.brands) for name in (b.name, *b.aliases)
        }
        names = [Folded(name).text for b in self.brands for name in (b.name, *b.aliases)]
        choice = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![^\W_])(?:{choice})(?![^\W_])", re.IGNORECASE)

    def find(self, text: str) -> list[Match]:
        folded = Folded(text)
        return [
            Match(self._keys[brand_key(m[0])], *map(folded.raw_offset, m.span()))
            for m in self._pattern.finditer(folded.text)
        ]

    def identify(self, name: str) -> int | None:
        found = self.find(name)
        return found[0].brand if found else self._keys.get(brand_key(name))
