"""Everything that one answer says of the tracked brands, read once for every count."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from howoften.core.matching.folding import Folded
from howoften.core.matching.matcher import Matcher
from howoften.core.matching.words import language_of
from howoften.core.reading.clauses import Clause, clauses, plain
from howoften.core.reading.facts import Fact, facts_in
from howoften.core.reading.layout import Layout
from howoften.core.reading.objections import caveat_in
from howoften.core.reading.passages import sentences
from howoften.core.reading.themes import spaced

LONGEST_ANSWER = 20_000
_ASIDE = re.compile(r"(?: [A-Z][\w+]*+){0,2}[*_]{0,2} \([^()\n]{1,60}\)")
_OF_ALL = re.compile(r"(?i)\b(?:both|each|all)\b")
_FOIL_REACH = 24
_MOST_ASIDES = 100


class Remark(NamedTuple):
    """A clause, as it bears on one brand."""

    clause: Clause
    nameless: str
    """Its quote with NUL for each tracked name, so that a name never counts as a keyword."""
    words: str
    """That, as `spaced` gives it."""


class Remarks:
    """Brands are positions in the matcher."""

    def __init__(self, matcher: Matcher, answer: str, prompt: str = "") -> None:
        text = answer[:LONGEST_ANSWER]
        folded = Folded(text)
        raw = folded.raw_offset
        spans = matcher.spans(folded, prompt)
        self.spans = [(brand, raw(start), raw(end)) for brand, start, end in spans]
        self.english = language_of(folded) == "en"
        self.layout = Layout(text)
        self.about: dict[int, list[Remark]] = defaultdict(list)
        self._names = sorted({text[start:end] for _, start, end in self.spans}, key=len)[::-1]
        for clause in clauses(self.layout, self.spans):
            nameless = self._without_names(clause.quote)
            remark = Remark(clause, nameless, spaced(nameless))
            for brand in clause.brands:
                self.about[brand].append(remark)

    def of(self, brand: int) -> list[Remark]:
        return self.about.get(brand, [])

    def rest(self, brand: int) -> str:
        """The blocks that say nothing of this brand, with NUL for each tracked name."""
        own = {remark.clause.block for remark in self.of(brand)}
        others = (block for place, block in enumerate(self.layout.blocks) if place not in own)
        words = (plain(self.layout.words(one)) for one in others if one.kind != "reference")
        return self._without_names("\0".join(words))

    def objections(self, brand: int) -> Iterator[tuple[Clause, str]]:
        """Each clause that objects, with the part that does."""
        for clause, nameless, _ in self.of(brand) if self.english else ():
            if caveat := caveat_in(nameless.replace("\0", "It"), clause.label):
                yield clause, caveat

    def facts(self, brand: int) -> Iterator[tuple[Clause, Fact]]:
        """Those in the brand's own clauses, and those in brackets right after its name."""
        text, own = self.layout.text, []
        others = {text[start:end] for named, start, end in self.spans if named != brand}
        for clause, _, _ in self.of(brand):
            shared = len(clause.brands) > 1
            if shared and any(name in clause.words for name in others):
                if not _OF_ALL.search(clause.words):
                    continue
                others = set()
            own.append(clause)
            for fact, at in facts_in(clause.quote, english=self.english):
                before = clause.quote[max(0, at - _FOIL_REACH) : at]
                if not any(name in before for name in others) and " vs" not in before[-6:]:
                    yield clause, fact
        for named, start, end in self.spans[:_MOST_ASIDES]:
            aside = named == brand and _ASIDE.match(text, end)
            if aside and not any(clause.start <= start < clause.end for clause in own):
                for fact, _ in facts_in(plain(aside[0]), english=self.english):
                    yield from ((clause, fact) for clause in self._sentence_at(brand, start))

    def _sentence_at(self, brand: int, at: int) -> Iterator[Clause]:
        text = self.layout.text
        for place, block in enumerate(self.layout.blocks):
            if block.start <= at < block.end:
                for start, end in sentences(text, block.start, block.end):
                    if start <= at < end:
                        yield Clause((brand,), start, end, place, plain(text[start:end]), "", False)

    def _without_names(self, words: str) -> str:
        for name in self._names:
            if name in words:
                words = re.sub(rf"(?<![a-zA-Z]){re.escape(name)}(?![a-z])", "\0", words)
        return words
