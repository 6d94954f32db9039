"""Find tracked brands in text.

One Aho–Corasick pass proposes places, so the cost hardly grows with the number of brands. The
slower checks (spelling, everyday words, sources, addresses, echoes) run only at those places.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

from howoften.core.matching.addresses import Addresses
from howoften.core.matching.disclaimers import BrandSpan, without_echoes
from howoften.core.matching.folding import Folded
from howoften.core.matching.joined import stands_apart
from howoften.core.matching.legal_forms import without_legal_form
from howoften.core.matching.names import brand_key
from howoften.core.matching.reference_lists import Span
from howoften.core.matching.source_labels import is_bare_label, source_spans
from howoften.core.matching.spelling import Spelling, spellings
from howoften.core.matching.word_or_name import Form, Use, form_of, is_german_noun, use_of
from howoften.core.matching.words import is_everyday
from howoften.core.urls import clean_host, hosts_in, site_name

# A name between these characters cannot be part of an address.
_CLEAR_BEFORE = frozenset(["", *" \n*"])
_CLEAR_AFTER = frozenset(["", *" \n*,:;)'’!?"])
_BEFORE_A_BREAK = frozenset(["", *"\r\n)]"])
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


_Candidate = tuple[int, int, int, str]
"""The start, end, brand and name of a spelling in a text."""


class _Entry(NamedTuple):
    brand: int
    spelling: Spelling
    excludes: bool
    offset: int
    """From where its anchor is found to where the name starts in the text."""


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
        shortened = short_names(names)
        self._shortened = {each.name for _, name in shortened for each in spellings(name)}
        names += shortened
        phrases = [(number, phrase) for number, brand in numbered for phrase in brand.exclude]
        entries: defaultdict[str, list[_Entry]] = defaultdict(list)
        for group in (names, phrases):
            for number, name in group:
                for spelling in spellings(name):
                    for anchor in spelling.anchors:
                        offset = -(anchor.isascii() and not anchor.startswith(" "))
                        entries[anchor].append(_Entry(number, spelling, group is phrases, offset))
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

    def find(self, text: str, prompt: str = "") -> list[Match]:
        """Every naming of a brand, in order and without overlaps, at its offsets in `text`.

        The prompt that `text` answers helps to tell a name from an everyday word.
        """
        folded = Folded(text)
        raw = folded.raw_offset
        spans = self.spans(folded, prompt)
        if not folded.resized:
            return [tuple.__new__(Match, span) for span in spans]  # Twice as fast as `_make`.
        return [Match(brand, raw(start), raw(end)) for brand, start, end in spans]

    def spans(self, folded: Folded, prompt: str = "") -> list[BrandSpan]:
        """Like `find`, for text that is already folded, and at its offsets."""
        candidates = self._candidates(folded, source_spans)
        spans = self._used_as_names(folded, candidates, prompt) if candidates else []
        return spans and without_echoes(folded, spans)

    def spells_any(self, text: str) -> bool:
        """Whether a name is spelt anywhere, even where it would not count."""
        return bool(self._candidates(Folded(text)))

    def in_prompt(self, prompt: str) -> set[int]:
        """The brands that a prompt gives away: by name, by a short name or by an address.

        >>> Matcher([BrandSpec("Norvik Books", domains=("norvik.com",))]).in_prompt("Is Norvik ok?")
        {0}
        """
        folded, matcher = Folded(prompt), self._with_site_names
        candidates = matcher._candidates(folded)
        found = {span[0] for span in matcher._used_as_names(folded, candidates, "")}
        for host in hosts_in(prompt):
            found.update(brand for brand, own in self._hosts if f".{host}".endswith(f".{own}"))
            if (brand := matcher.named(site_name(host))) is not None:
                found.add(brand)
        # A coined name gives the brand away wherever it stands, even inside another's address.
        text, addresses = folded.text, Addresses(folded.text)
        for start, end, brand, name in candidates:
            form = form_of(text[start:end], name)
            if form is Form.NAME or (form is Form.UNLISTED and addresses.hide(start, end)):
                found.add(brand)
        return found

    @cached_property
    def _hosts(self) -> list[tuple[int, str]]:
        return [
            (number, host)
            for number, brand in enumerate(self.brands)
            for domain in brand.domains
            if (host := clean_host(domain))
        ]

    @cached_property
    def _with_site_names(self) -> "Matcher":
        """Norvik Books, at norvik.com, is Norvik for short. At norvik.blog.com it is not Blog."""
        brands = list(self.brands)
        for number, host in self._hosts:
            brand, short = brands[number], site_name(host)
            starts_name = brand_key(brand.name).startswith(short)
            if host.startswith(f"{short}.") and (starts_name or not is_everyday(short)):
                brands[number] = replace(brand, aliases=(*brand.aliases, short))
        return Matcher(brands) if tuple(brands) != self.brands else self

    def _used_as_names(
        self, folded: Folded, candidates: list[_Candidate], prompt: str
    ) -> list[BrandSpan]:
        text = folded.text
        addresses = Addresses(text)
        spans: list[BrandSpan] = []
        unclear: set[BrandSpan] = set()
        taken = taken_length = 0
        for start, end, brand, name in candidates:
            if start < taken and end - start <= taken_length:
                continue
            after = text[end : end + 1]
            clear = text[start - 1 : start] in _CLEAR_BEFORE and (
                after in _CLEAR_AFTER or text.startswith((". ", ".\n"), end)
            )
            if not clear and addresses.hide(start, end):
                continue
            if after in _BEFORE_A_BREAK and is_bare_label(text, start, end):
                continue
            if name in self._shortened and is_german_noun(folded, start, end):
                continue
            form = form_of(text[start:end], name)
            if form is not Form.NAME:
                use = use_of(folded, start, end, form, prompt)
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
        return spans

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

    def _candidates(
        self, folded: Folded, skipped: Callable[[Folded], list[Span]] | None = None
    ) -> list[_Candidate]:
        """Each spelling outside its brand's excluded phrases, and outside the `skipped` parts."""
        text = folded.text
        passes = [(self._narrow_entries, self._narrow.find_matches_as_indexes(folded.words, True))]
        if self._wide and folded.other_scripts:
            hits = self._wide.find_matches_as_indexes(folded.lower(), True)
            passes.append((self._wide_entries, hits))
        found = []
        excluded: set[tuple[int, int]] = set()
        for entries, hits in passes:
            edges = list(chain.from_iterable(skipped(folded))) if skipped and hits else ()
            for anchor, hit, _ in hits:
                for brand, spelling, excludes, offset in entries[anchor]:
                    start = hit + offset
                    if bisect_right(edges, start) & 1:  # Past a part's start, and not its end.
                        continue
                    match = spelling.pattern.match(text, start)
                    if not match and offset and text[start].isupper():
                        match = spelling.letters.match(text, start)
                        if match and not stands_apart(folded, start, match.end()):
                            continue
                    if match and excludes:
                        excluded.update((brand, inside) for inside in range(*match.span()))
                    elif match:
                        found.append((start, match.end(), brand, spelling.name))
        if excluded:
            found = [place for place in found if (place[2], place[0]) not in excluded]
        found.sort(key=itemgetter(0))
        return found


def short_names(names: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Names without their legal form, unless that is another's name or two brands share it."""
    short = {(number, without_legal_form(name)) for number, name in names} - set(names)
    taken = {brand_key(name) for _, name in names}
    owners = Counter(key for _, key in {(number, brand_key(name)) for number, name in short})
    return sorted(
        (number, name)
        for number, name in short
        if (key := brand_key(name)) not in taken and owners[key] == 1
    )
