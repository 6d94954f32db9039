"""Suggest brands to track, from the answers themselves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from howoften.core.discovery.answer import Answer
from howoften.core.discovery.makers import Words, words_of
from howoften.core.discovery.offered_names import offers_in
from howoften.core.discovery.sites import Sites
from howoften.core.discovery.survey import Survey
from howoften.core.discovery.usage import Usage
from howoften.core.matching.legal_forms import without_legal_form
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import brand_key
from howoften.core.reading.links import links_in
from howoften.core.records import RunRecord


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A name that is neither tracked nor dismissed."""

    name: str
    """In its most common spelling."""
    runs: int
    """Usable runs whose text, entities or list hold it, alone or within a longer name."""
    products: tuple[str, ...] = ()
    """Longer names that start with it, such as its models. Tracking it counts them all."""
    merge_into: str | None = None
    """The tracked brand, or else the other suggestion, of which it seems to be another name."""
    domain: str | None = None
    """The cited site that bears its name."""

    @property
    def spec(self) -> BrandSpec:
        """The brand to track."""
        return BrandSpec(self.name, domains=(self.domain,) if self.domain else ())


class FoundSite(NamedTuple):
    """A cited site that bears a tracked brand's name, and is not among its sites yet."""

    brand: str
    domain: str

    @property
    def spec(self) -> BrandSpec:
        return BrandSpec(self.brand, domains=(self.domain,))


class Discovered(NamedTuple):
    brands: list[Suggestion]
    sites: list[FoundSite]


def names_in(text: str) -> list[str]:
    """The names that one answer puts forward, judged without the help of any other.

    >>> names_in("## Top picks\\n- **Norvik**: quick\\n- **Pricing**: low\\n- Zento or Célvia")
    ['Norvik', 'Zento', 'Célvia']
    """
    answer = Answer(text)
    (offers,) = offers_in([answer], Usage([answer], Sites([links_in(text)]).labels))
    unique = {brand_key(name): name for name in reversed(offers.options + offers.in_prose)}
    return sorted(unique.values(), key=answer.text.find)


def discover(
    runs: Iterable[RunRecord], *, tracked: Iterable[BrandSpec] = (), dismissed: Iterable[str] = ()
) -> list[Suggestion]:
    """Suggestions from the usable runs, most named first."""
    return discover_with_sites(runs, tracked, dismissed).brands


def discover_with_sites(
    runs: Iterable[RunRecord], tracked: Iterable[BrandSpec], dismissed: Iterable[str]
) -> Discovered:
    """The texts are held in memory and read twice, so pass a sample of a large project."""
    survey = Survey([run for run in runs if run.status == "ok"])
    brands, dismissed = Matcher(tracked), list(dismissed)
    return Discovered(_untracked(survey, brands, dismissed), _sites(survey, brands, dismissed))


def _sites(survey: Survey, brands: Matcher, dismissed: list[str]) -> list[FoundSite]:
    # A brand at shop.norvik.com has been given its site, and is not offered all of norvik.com.
    taken = [f".{domain}" for brand in brands.brands for domain in brand.domains]
    found = {
        domain: FoundSite(brands.brands[number].name, domain)
        for words, name in survey.names.items()
        if (number := brands.named(name)) is not None and (domain := survey.site(words))
        if domain not in dismissed and not any(each.endswith(f".{domain}") for each in taken)
    }
    return sorted(found.values())


def _untracked(survey: Survey, brands: Matcher, dismissed: list[str]) -> list[Suggestion]:
    tracked_names = {
        _bare(name): brand.name for brand in brands.brands for name in (*brand.aliases, brand.name)
    }
    skipped = {"".join(words) for words in (*tracked_names, *map(_bare, dismissed))}
    offered = {
        words: name
        for words, name in survey.names.items()
        if "".join(words) not in skipped and brands.named(name) is None
    }
    runs_of = {words: len(held) for words, held in survey.holders.items()}
    order = sorted(offered, key=lambda w: (-runs_of[w], -survey.weights[w], len(offered[w]), w))
    return [
        Suggestion(
            offered[words],
            runs_of[words],
            survey.products(words),
            _tracked_twin(words, offered[words], brands, tracked_names)
            or _twin(words, offered, runs_of)
            or tracked_names.get(survey.maker_of_line(words))
            or offered.get(survey.maker_of_line(words)),
            survey.site(words),
        )
        for words in order
    ]


def _bare(name: str) -> Words:
    return words_of(without_legal_form(name))


def _extends(longer: Words, shorter: Words) -> bool:
    return len(longer) > len(shorter) and longer[: len(shorter)] == shorter


def _tracked_twin(
    words: Words, name: str, brands: Matcher, tracked_names: dict[Words, str]
) -> str | None:
    if (brand := brands.identify(name)) is not None:
        return brands.brands[brand].name
    twins = {
        brand_name
        for other, brand_name in tracked_names.items()
        if _extends(other, words) or _extends(other[::-1], words[::-1])
    }
    return twins.pop() if len(twins) == 1 else None


def _twin(words: Words, targets: dict[Words, str], counts: Mapping[Words, int]) -> str | None:
    """A longer name joins its start, and an ending joins the name that it mostly stands for."""
    for length in range(1, len(words)):
        if words[:length] in targets:
            return targets[words[:length]]
    for other, name in targets.items():
        is_ending = _extends(other[::-1], words[::-1]) and not _extends(other, words)
        if is_ending and 2 * counts[other] > counts[words]:
            return name
    return None
