"""Find tracked brands in text.

One Aho–Corasick pass proposes places, so the cost hardly grows with the number of brands. The
slower checks (spelling, everyday words, addresses, echoes) run only at those places.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

from howoften.core.matching.addresses import Addresses
from howoften.core.matching.disclaimers import BrandSpan, without_echoes
from howoften.core.matching.folding import Folded
from howoften.core.matching.names import brand_key
from howoften.core.matching.spelling import Spelling, spellings
from howoften.core.matching.word_or_name import Form, Use, form_of, use_of

# A name between these characters cannot be part of an address.
_CLEAR_BEFORE = frozenset(["", *" \n*"])
_CLEAR_AFTER = frozenset(["", *" \n*,:;)'’!?"])
_MAX_REMEMBERED = 50_000


@dataclass(frozen=True, slots=True)
class BrandSpec:
    """A brand as the user described it."""

    name: str
    aliases: tuple[str, ...] = ()
    """Other names that count as the brand."""
    domains: tuple[str, ...] = ()
    """Its own sites. They mark citations as its own, and add no name."""
    exclude: tuple[str, ...] = ()
    """Phrases inside which its names do not count."""


class Match(NamedTuple):
    """One naming of a brand."""

    brand: int
    """Its position in `Matcher.brands`."""
    start: int
    end: int


class _Entry(NamedTuple):
    brand: int
    spelling: Spelling
    excludes: bool


class Matcher:
    """Finds a fixed set of brands. Build it once and use it on many texts.

    >>> matcher = Matcher([BrandSpec("Harbor"), BrandSpec("Célvia")])
    >>> matcher.find("In the harbor, CELVIA beats Harbor.")
    [Match(brand=1, start=15, end=21), Match(brand=0, start=28, end=34)]
    >>> matcher.identify("harbor pro 2"), matcher.identify("Zento")
    (0, None)
    """

    def __init__(self, brands: Iterable[BrandSpec]) -> None:
        self.brands = tuple(brands)
        numbered = list(enumerate(self.brands))
        # Where two brands share a spelling, a name beats an alias, and then the earlier brand wins.
        names = [(number, brand.name) for number, brand in numbered]
        names += [(number, alias) for number, brand in numbered for alias in brand.aliases]
        phrases = [(number, phrase) for number, brand in numbered for phrase in brand.exclude]
        entries: defaultdict[str, list[_Entry]] = defaultdict(list)
        for group in (names, phrases):
            for number, name in group:
                for spelling in spellings(name):
                    for anchor in spelling.anchors:
                        entries[anchor].append(_Entry(number, spelling, group is phrases))
        narrow = [anchor for anchor in entries if anchor.isascii()]
        wide = [anchor for anchor in entries if not anchor.isascii()]
        self._narrow = BytesAhoCorasick(
            [anchor.encode() for anchor in narrow], implementation=Implementation.DFA
        )
        self._wide = AhoCorasick(wide) if wide else None
        self._narrow_entries = [entries[anchor] for anchor in narrow]
        self._wide_entries = [entries[anchor] for anchor in wide]
        self._by_key = {key: number for number, name in reversed(names) if (key := brand_key(name))}
        self._identified: dict[str, int | None] = {}

    def find(self, text: str) -> list[Match]:
        """Every naming of a brand, in order and without overlaps, at its offsets in `text`."""
        folded = Folded(text)
        raw = folded.raw_offset
        return [Match(brand, raw(start), raw(end)) for brand, start, end in self.spans(folded)]

    def spans(self, folded: Folded) -> list[BrandSpan]:
        """Like `find`, for text that is already folded, and at its offsets."""
        candidates = self._candidates(folded)
        if not candidates:
            return []
        text = folded.text
        addresses = Addresses(text)
        spans: list[BrandSpan] = []
        unclear: set[BrandSpan] = set()
        taken = taken_length = 0
        for start, end, brand, name in candidates:
            if start < taken and end - start <= taken_length:
                continue
            clear = text[start - 1 : start] in _CLEAR_BEFORE and text[end : end + 1] in _CLEAR_AFTER
            if not clear and addresses.hide(start, end):
                continue
            form = form_of(text[start:end], name)
            if form is not Form.NAME:
                use = use_of(folded, start, end, form)
                if use is Use.WORD:
                    continue
                if use is Use.UNCLEAR:
                    unclear.add((brand, start, end))
            if start < taken:
                spans.pop()
            spans.append((brand, start, end))
            taken, taken_length = end, end - start
        if unclear:
            confirmed = {span[0] for span in spans if span not in unclear}
            spans = [span for span in spans if span[0] in confirmed]
        return spans and without_echoes(folded, spans)

    def named(self, name: str) -> int | None:
        """The brand with exactly this name or alias, however it is cased, accented or spaced."""
        return self._by_key.get(brand_key(name))

    def identify(self, name: str) -> int | None:
        """The brand that an entry of a brand list stands for, such as "sony wh-1000xm5".

        An entry is known to be a name, so an everyday word that starts it counts in any case.
        """
        try:
            return self._identified[name]
        except KeyError:
            if len(self._identified) >= _MAX_REMEMBERED:
                self._identified.clear()
            brand = self._identified[name] = self._identify(name)
            return brand

    def _identify(self, entry: str) -> int | None:
        if (brand := self.named(entry)) is not None:
            return brand
        folded = Folded(entry.strip())
        found = [
            (end - start, brand)
            for start, end, brand, name in self._candidates(folded)
            if start == 0 or form_of(folded.text[start:end], name) not in (Form.LOWER, Form.WORD)
        ]
        return max(found, key=lambda pair: pair[0])[1] if found else None

    def _candidates(self, folded: Folded) -> list[tuple[int, int, int, str]]:
        """Start, end, brand and name of each spelling outside its brand's excluded phrases."""
        text = folded.text
        passes = [(self._narrow_entries, self._narrow.find_matches_as_indexes(folded.words, True))]
        if self._wide and folded.other_scripts:
            hits = self._wide.find_matches_as_indexes(folded.lower(), True)
            passes.append((self._wide_entries, hits))
        found = []
        excluded: set[tuple[int, int]] = set()
        for entries, hits in passes:
            for anchor, start, _ in hits:
                for brand, spelling, excludes in entries[anchor]:
                    if match := spelling.pattern.match(text, start):
                        if excludes:
                            excluded.update((brand, inside) for inside in range(*match.span()))
                        else:
                            found.append((start, match.end(), brand, spelling.name))
        if excluded:
            found = [place for place in found if (place[2], place[0]) not in excluded]
        found.sort(key=itemgetter(0))
        return found
