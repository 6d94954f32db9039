"""Which of the cited sites is a name's own."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress

from howoften.core.discovery.makers import Words, words_of
from howoften.core.discovery.usage import Usage
from howoften.core.matching.legal_forms import without_legal_form
from howoften.core.matching.names import brand_key
from howoften.core.matching.words import is_everyday
from howoften.core.records import Source
from howoften.core.urls import locate

_AFFIX = 4
_SHORTEST = 3
_TOGETHER = 0.8
_LONGEST_TITLE = 80


class Sites:
    """The sites that each of some answers cites or links to."""

    def __init__(self, sources: Iterable[Iterable[Source]]) -> None:
        self._domains: list[set[str]] = []
        titled: set[tuple[str, str]] = set()
        for links in sources:
            found = {
                (domain, link.title or "") for link in links if (domain := locate(link).domain)
            }
            self._domains.append({domain for domain, _ in found})
            titled |= found
        self._cited = Counter(domain for domains in self._domains for domain in domains)
        self._label = {domain: _label_of(domain) for domain in self._cited}
        self.labels = set(self._label.values())
        self._titles: defaultdict[str, set[str]] = defaultdict(set)
        for domain, title in titled:
            if 0 < len(title) <= _LONGEST_TITLE:
                self._titles[domain].add(title)

    def own(self, name: str, holders: Iterable[int], usage: Usage) -> str | None:
        """The site that bears a name, among those of the answers that hold it.

        None is better than a wrong one, which would pass another's citations off as the brand's.
        """
        words, written = words_of(name), name.split()
        key = "".join(words)
        keys = {key, key.removeprefix("the"), "".join(word for word in words if word != "and")}
        # A firm often leaves its trade out of its address: "Norvik Roofing" has norvik.com.
        short = {
            "".join(words[:length])
            for length in range(1, len(written))
            if _is_enough(written[:length], written[length:], usage)
        }
        beside = Counter(domain for place in holders for domain in self._domains[place])
        fits: list[tuple[int, int, str]] = []
        for domain, count in beside.items():
            label = self._label[domain]
            if not any(word in label for word in words[:2]):
                continue
            if label in keys or brand_key(domain) == key:
                fits.append((0, -count, domain))
            elif count >= _TOGETHER * self._cited[domain] and (
                label in short
                or any(_extends(label, each) for each in keys)
                or self._is_linked(words, domain)
            ):
                fits.append((1, -count, domain))
        return min(fits)[2] if fits else None

    def _is_linked(self, words: Words, domain: str) -> bool:
        """Whether the name itself is a link to a site that starts as it does."""
        titles = (title.partition(" | ")[0].strip("*") for title in self._titles[domain])
        starts = len(words[0]) >= _SHORTEST and self._label[domain].startswith(words[0])
        return starts and any(words_of(without_legal_form(title)) == words for title in titles)


def _label_of(domain: str) -> str:
    """The part of a registrable domain that its owner chose, as a name's key."""
    label = domain.partition(".")[0]
    with suppress(UnicodeError):
        label = label.encode().decode("idna")
    return brand_key(label)


def _is_enough(start: list[str], rest: list[str], usage: Usage) -> bool:
    """Whether the rest only describes. A start that is a brand by itself keeps its own site."""
    opening = " ".join(start)
    if usage.is_common(start[0]) or usage.is_place(opening):
        return False
    is_alone = bool(usage.inside[opening])
    return all(usage.is_common(word) or (is_everyday(word) and not is_alone) for word in rest)


def _extends(label: str, key: str) -> bool:
    """Such as getnorvik.com and norvikapp.com."""
    is_near = len(key) >= _SHORTEST and len(label) - len(key) <= _AFFIX
    return is_near and (label.startswith(key) or label.endswith(key))
