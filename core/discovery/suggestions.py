"""Suggest brands to track, from the answers themselves."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from howoften.core.discovery.offered_names import is_publication, names_in, names_in_folded
from howoften.core.matching.folding import Folded
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import brand_key
from howoften.core.matching.words import is_everyday
from howoften.core.records import RunRecord

__all__ = ["Suggestion", "discover", "names_in"]

_MAX_NAMES = 400
_MAX_NAME_LENGTH = 80
_LEAST_OFFERED = 0.1
_MODEL_WORD = re.compile(r"(?i).*\d.*|pro|air|max|mini|plus|ultra|lite|one")

_Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A name that is neither tracked nor dismissed."""

    name: str
    """In its most common spelling."""
    runs: int
    """Usable runs whose text, entities or list hold it, alone or within a longer name."""
    products: tuple[str, ...] = ()
    """Longer names that start with it. Tracking it counts them all."""
    merge_into: str | None = None
    """The tracked brand, or else the other suggestion, of which it seems to be another name."""
    domain: str | None = None
    """The cited site that bears its name."""

    @property
    def spec(self) -> BrandSpec:
        """The brand to track."""
        return BrandSpec(self.name, domains=(self.domain,) if self.domain else ())


def discover(
    runs: Iterable[RunRecord], *, tracked: Iterable[BrandSpec] = (), dismissed: Iterable[str] = ()
) -> list[Suggestion]:
    """Suggestions from the usable runs, most named first.

    The texts are held in memory and read twice, so pass a sample of a large project.
    """
    spellings: Counter[str] = Counter()
    answers: list[tuple[Folded | None, list[str]]] = []
    for run in runs:
        if run.status != "ok":
            continue
        folded = Folded(run.answer) if run.answer else None
        names = [*(run.brands or ()), *(name for name in run.entities if not is_publication(name))]
        if run.answer and folded:
            names += names_in_folded(run.answer, folded)
        spellings.update(names)
        answers.append((folded, names))
    found, offers = _commonest(spellings)
    counts = _count_runs(found | _makers(found), answers)
    # A name that is everywhere but seldom put forward is background: a platform, or jargon.
    found = {w: name for w, name in found.items() if offers[w] >= _LEAST_OFFERED * counts[w]}
    known = found | {w: name for w, name in _makers(found).items() if counts[w]}
    brands = Matcher(tracked)
    skipped = set(map(brand_key, dismissed))
    offered = {
        words: name
        for words, name in known.items()
        if brand_key(name) not in skipped and brands.named(name) is None
    }
    targets = {words: name for words, name in offered.items() if words in found}
    tracked_names = {
        _words(name): brand.name for brand in brands.brands for name in (*brand.aliases, brand.name)
    }
    by_count = sorted(found, key=lambda words: (-counts[words], words))
    suggestions = [
        Suggestion(
            name,
            counts[words],
            tuple(found[other] for other in by_count if _extends(other, words)),
            _tracked_twin(words, name, brands, tracked_names) or _twin(words, targets, counts),
        )
        for words, name in offered.items()
    ]
    return sorted(suggestions, key=lambda one: (-one.runs, len(one.name), one.name))


def _words(name: str) -> _Words:
    bare = re.sub(r"(?<=\w)(?=\.[a-z]{2,6}$)", " ", name)  # "Norvik.com" extends "Norvik".
    return tuple(filter(None, map(brand_key, bare.split())))


def _extends(longer: _Words, shorter: _Words) -> bool:
    return len(longer) > len(shorter) and longer[: len(shorter)] == shorter


def _commonest(spellings: Counter[str]) -> tuple[dict[_Words, str], Counter[_Words]]:
    """The names put forward most often, each in its commonest spelling, and how often."""
    totals: Counter[str] = Counter()
    best: dict[str, str] = {}
    for name, count in spellings.most_common():
        if len(name) <= _MAX_NAME_LENGTH and (key := brand_key(name)):
            totals[key] += count
            best.setdefault(key, " ".join(name.split()))
    kept = [(_words(best[key]), best[key], total) for key, total in totals.most_common(_MAX_NAMES)]
    return {words: name for words, name, _ in kept}, Counter({w: total for w, _, total in kept})


def _makers(found: dict[_Words, str]) -> dict[_Words, str]:
    """The opening words that several product names share, such as Norvik of "Norvik Air 2"."""
    sequels: defaultdict[_Words, set[str]] = defaultdict(set)
    spelled: dict[_Words, str] = {}
    for words, name in found.items():
        written = name.split()
        for length in range(1, min(len(words), len(written), 3)):
            sequels[words[:length]].add(words[length])
            spelled.setdefault(words[:length], " ".join(written[:length]))
    makers: dict[_Words, str] = {}
    for start in sorted(sequels, key=len):
        following = sequels[start]
        if len(following) < 2 or start in found or start[-1] in ("the", "and", "of"):
            continue
        if start[:-1] in makers or start[:-1] in found or _words(spelled[start]) != start:
            continue
        # Unrelated names share everyday words: "Blue Finch" and "Blue Harbor" have no maker Blue.
        plain = len(start) == 1 and (len(start[0]) <= 2 or is_everyday(start[0]))
        if not plain or any(_MODEL_WORD.fullmatch(w) or not is_everyday(w) for w in following):
            makers[start] = spelled[start]
    return makers


def _count_runs(
    known: dict[_Words, str], answers: list[tuple[Folded | None, list[str]]]
) -> Counter[_Words]:
    """Count as tracking each name would, so a name also counts inside a longer one."""
    matcher = Matcher(map(BrandSpec, known.values()))
    within = [
        {words[i:j] for j in range(len(words) + 1) for i in range(j)} & known.keys()
        for words in known
    ]
    counts: Counter[_Words] = Counter()
    for folded, names in answers:
        named = {matcher.identify(name) for name in names}
        if folded:
            named.update(span[0] for span in matcher.spans(folded))
        counts.update({words for place in named if place is not None for words in within[place]})
    return counts


def _tracked_twin(
    words: _Words, name: str, brands: Matcher, tracked_names: dict[_Words, str]
) -> str | None:
    if (brand := brands.identify(name)) is not None:
        return brands.brands[brand].name
    twins = {
        brand_name
        for other, brand_name in tracked_names.items()
        if _extends(other, words) or _extends(other[::-1], words[::-1])
    }
    return twins.pop() if len(twins) == 1 else None


def _twin(words: _Words, targets: dict[_Words, str], counts: Counter[_Words]) -> str | None:
    """A longer name joins its start, and an ending joins the name that it mostly stands for."""
    for length in range(1, len(words)):
        if words[:length] in targets:
            return targets[words[:length]]
    for other, name in targets.items():
        is_ending = _extends(other[::-1], words[::-1]) and not _extends(other, words)
        if is_ending and 2 * counts[other] > counts[words]:
            return name
    return None
