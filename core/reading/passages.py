"""The parts of an answer that speak of each brand, found by its layout."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from howoften.core.matching.words import word_set
from howoften.core.reading.layout import Block, Layout, Span
from howoften.core.reading.subjects import Subject, in_one_breath, opening_stranger

Brands = tuple[int, ...]

_SENTENCE_END = re.compile(
    r"""[.!?;。！？](?:
        (?<=[。！？])(?:\[\d{1,3}\])*+\s*+
      | (?<=[a-z)]{2}[.!?])(?=[A-Z][a-z]*+[ :])
      | (?<=;)(?![^()]{0,80}\))\s++
      | (?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\b[vM]s\.)(?<!\b[SDM][tr]\.)(?<!\b[A-Z]\.)(?<!\best\.)
        (?:[*_"”)]|\s?\[(?:\^|web:)?\d[\d, –-]*+\](?:\([^)\s]*+\))?
          | \s?\(\[[^\n]{1,2000}?[)\]]\))*+\s++(?![a-z])
    )""",
    re.VERBOSE,
)
_NUMBERS = tuple(f"{digit}{mark}" for digit in range(10) for mark in ".)")
_LEAD_ENDS = (":", "→", "|", "—", "–", " -", "->", *_NUMBERS)
_INLINE_LEAD_ENDS = (":", "?", "→", *_NUMBERS)
_OFFERS = word_set("use get buy include")
_AFTER_LABEL = re.compile(r"[*_ ]*[:→][*_ ]*|[^*]{0,60} [—–-] ")
_NUMBER = re.compile(r"\**\d{1,2}\. ")
_VERB = re.compile(r"[*_]{0,2} (?:is|was|has|had|does|did)\b")
_TURNING_WORDS = word_set(
    "try use choose pick consider add prefer recommend avoid skip but while whereas"
)
_TURNING_PHRASES = (",", ":", "?", "→", "—", "go with", "start with", "switch to", "look at")
_MARKUP = ' \n*_`["“'
_CLAUSE_BREAK = re.compile(
    r"[;,—]| - | (?:but|while|whereas|and|or|than|unlike|over|instead of|rather than) "
)
_CARRIES_ON = re.compile(
    r"\W{0,4}(?:[\w ]{1,24}[,:]\W{1,4}|Note (?:that )?)?"
    r"(?:[Ii]ts?|[Tt]hey|[Tt]heir|However|But|That said|Avoid"
    r"|Skip|(?:Best|Great|Good|Ideal|Strong) (?:for|if|when|choice|fit)|Plans|Pric(?:es|ing)"
    r"|Th(?:e|is) (?:main |only )?(?:company|firm|brand|platform|tool|app|service|catch|downside"
    r"|trade-?off|drawback))\b"
)
_ASPECT = re.compile(
    r"(?i)\b(?:pros|cons|strengths?|weakness|(?:dis)?advantages|downsides?|drawbacks?|limitations?"
    r"|features|pric(?:e|es|ing)|costs?|catch|(?:best|ideal) for|complaints|falls short|why)"
)
_MOVES_ON = re.compile(
    r"\W{0,4}(?:If you (?:tell|share|can|let|want, I|like, I|give)|Tell me|Let me know|Would you"
    r"|Want me|All (?:of|three|four|five)|Both|Either|Whichever|Ultimately|In (?:summary|short)"
    r"|Other(?:s| options)|Alternative|Also (?:worth|consider)|Disclosure|I'm |I’m )"
)
_PRONOUNS = ("It ", "Its ", "It'", "It’", "They ", "Their ")
_GOES_ON = (" for ", " if ", " is ", " has ", " when ")
_OPENING = 40
_LONGEST_LABEL = 130
_MOST_UNNAMED = 6


class Passage(NamedTuple):
    """A stretch of text about one brand, or about several that are named in one breath."""

    brands: Brands
    start: int
    names_start: int
    names_end: int
    """The same as `names_start` where only the layout says whom the stretch is about."""
    end: int
    block: int
    """Its position in `Layout.blocks`."""
    offered: bool = False
    """Whether the names are the subject of a list item, a heading or a table row."""
    cut: bool = False
    """Whether its sentence had to be cut between names: enough for a label, but not to quote."""


def passages(layout: Layout, subjects: list[Subject]) -> list[Passage]:
    """What the answer says of each brand, in order and without overlaps.

    >>> text = "## Norvik\\n- Roomy\\n## Zentova\\n- Slow\\n\\nNorvik is cheap. It is old."
    >>> found = passages(Layout(text), [Subject(3, 9, (0,)), Subject(37, 43, (0,))])
    >>> [text[one.start : one.end] for one in found]
    ['Norvik', 'Roomy', 'Norvik is cheap. It is old.']
    """
    return _Walk(layout).through(subjects)


def sentences(text: str, start: int, end: int) -> Iterator[Span]:
    """Sentences, and the halves of one that has a semicolon, each with its footnote marks."""
    for stop in _SENTENCE_END.finditer(text, _past_number(text, start), end):
        yield start, stop.end()
        start = stop.end()
    if start < end:
        yield start, end


class _Walk:
    """One pass over the blocks, noting whose each is, so that those under it can follow."""

    __slots__ = ("blocks", "columns", "found", "layout", "owners", "text", "topic")

    def __init__(self, layout: Layout) -> None:
        self.layout, self.text, self.blocks = layout, layout.text, layout.blocks
        self.found: list[Passage] = []
        self.owners: dict[int, Brands] = {}
        self.columns: dict[int, dict[int, Brands]] = {}
        self.topic: Brands = ()
        """The brand that the answer opens with, until it turns to another."""

    def through(self, subjects: list[Subject]) -> list[Passage]:
        text, owners, found = self.text, self.owners, self.found
        ahead = [Subject(len(text), 0, ()), *subjects[::-1]]
        for place, block in enumerate(self.blocks):
            kind, _, start, end, _, _, parent = block
            idle = ahead[-1][0] >= end and parent not in owners
            if idle and (kind == "item" or (kind == "paragraph" and text[start] not in "IT")):
                continue  # Most blocks: no name, no owner above, and no "It" or "They".
            named, tracked = [], False
            while ahead[-1][0] < end:
                if (subject := ahead.pop())[0] >= start:
                    named.append(subject)
                    tracked = tracked or bool(subject[2])
            above = owners.get(parent, ())
            if kind == "row" or kind == "header":
                self._row(place, block, named, above)
            elif kind == "reference":
                continue
            elif tracked:
                self._named(place, block, named, above)
            elif above:
                self._under(place, block, named, above)
            elif named and named[0].start - start <= 2:
                self.topic = ()
            elif kind == "heading":
                self._aspect_of_topic(place, block)
            elif kind == "paragraph" and text.startswith(_PRONOUNS, start) and found:
                last = found[-1]
                if last.end == self.blocks[place - 1].end and not last.cut:
                    self._read(place, block, named, last.brands)
        return found

    def _named(self, place: int, block: Block, named: list[Subject], above: Brands) -> None:
        text = self.text
        kind, _, start, end, _, _, parent = block
        listed = kind != "paragraph" or text.startswith("**", start)
        first = named[0]
        offered = listed
        if first.start - start > 2 or not first.brands:
            if not first.brands:
                first = next(one for one in named if one.brands)
            offered = listed and _heads(text, start, first)
            opener = opening_stranger(text, start, first.start, titled=listed)
            if opener and _AFTER_LABEL.fullmatch(text, opener.end, first.start):
                opener = None  # "Shopify: Norvik" says what Norvik is for.
            if opener and not in_one_breath(text, opener.end, first.start):
                named = [opener, *(one for one in named if one.start >= opener.end)]
                offered, above = False, ()
            elif offered and first is not named[0]:
                named = named[named.index(first) :]
        brands = first.brands
        if self.topic != brands:
            self.topic = brands if place == 0 and named[-1].brands == brands else ()
        alone = len(named) == 1 or all(one.brands == brands for one in named)
        if alone and (offered or kind == "heading"):
            self.found.append(Passage(brands, start, first.start, first.end, end, place, offered))
            self.owners[place] = brands
        else:
            goes_on = above == brands or (above and not offered and self._belongs(place, block))
            home = above if goes_on else ()
            self._read(place, block, named, home, offered)
        if above and kind == "paragraph" and self.owners.get(place, above) != above:
            del self.owners[parent]

    def _under(self, place: int, block: Block, strangers: list[Subject], above: Brands) -> None:
        """A block without tracked names, under one that is a brand's."""
        kind, _, start, end, _, _, parent = block
        peer = kind != "item" or self.blocks[parent].kind == "paragraph"
        titled = peer and not _ASPECT.search(self.text, start, start + _OPENING)
        titled = titled and (kind != "heading" or self.blocks[parent].kind != "heading")
        stranger = opening_stranger(self.text, start, end, titled=titled)
        if stranger or not self._belongs(place, block):
            self.topic = ()
            if peer:
                del self.owners[parent]
        elif strangers:
            self._read(place, block, strangers, above)
        else:
            self.found.append(Passage(above, start, start, start, end, place))
            self.owners[place] = above

    def _belongs(self, place: int, block: Block) -> bool:
        """Whether a block is part of the option above it, and not of the answer's closing words."""
        if block.kind == "item":
            return True
        if _MOVES_ON.match(self.text, block.start):
            return False
        holder = self.blocks[block.parent]
        if holder.kind != "heading" or block.parent == place - 1:
            return True
        if label := self.layout.label(block):
            return bool(_ASPECT.search(label)) or self.text.count(label) > 1
        return (
            self.text.count("\n", self.blocks[place - 1].end, block.line) == 1
            or bool(_CARRIES_ON.match(self.text, block.start))
            or any(
                one.kind == "heading" and one.depth == holder.depth and one.numbered
                for one in self.blocks[place : place + 12]
            )
        )

    def _aspect_of_topic(self, place: int, block: Block) -> None:
        """In an answer about one brand, the sections "Pros" and "Pricing" are about it too."""
        if not self.topic:
            return
        if opening_stranger(self.text, block.start, block.end):
            self.topic = ()
        elif _ASPECT.search(self.text, block.start, block.end):
            self.owners[place] = self.topic

    def _read(
        self, place: int, block: Block, named: list[Subject], home: Brands, offered: bool = False
    ) -> None:
        """Sentence by sentence. Those that name nobody go to `home`, the block's own subject."""
        text, found = self.text, self.found
        current: Brands = ()
        section = home
        settled = bool(home)  # Whether the block has a subject, even an untracked one.
        ahead, unnamed = named[::-1], 0
        for start, end in sentences(text, block.start, block.end):
            here: list[Subject] = []
            while ahead and ahead[-1][0] < end:
                subject = ahead.pop()
                # Under Norvik, "It copies Zento's layout" is still about Norvik.
                in_passing = settled or (here and (offered or not (here[0][2] and subject[2])))
                in_passing = in_passing or not (subject.brands or start == block.start)
                if (
                    not in_passing
                    or (home and subject.brands == home)
                    or _is_turned_to(text, start, subject, settled or offered)
                ):
                    here.append(subject)
            if not here:
                unnamed += 1
                if not (current and (text[start - 2] == ";" or _CARRIES_ON.match(text, start))):
                    current = home
                if current and (unnamed > _MOST_UNNAMED or _MOVES_ON.match(text, start)):
                    current = home = ()
                if not current:
                    if not ahead:
                        break
                elif found and found[-1].end == start and found[-1].brands == current:
                    found[-1] = Passage(*found[-1][:4], end, *found[-1][5:])
                else:
                    found.append(Passage(current, start, start, start, end, place))
                continue
            first, unnamed = here[0], 0
            current = first.brands
            offers = (offered and first is named[0]) or _is_offered(text, block, first)
            if len(here) > 1 and any(one.brands != current for one in here):
                self._cut(place, start, end, here, offers)
                current, settled = (), current == home and settled
                home = home if settled else ()
                continue
            opens = start == block.start and first.start - start < _OPENING
            if not settled and (offers or opens or block.kind == "item"):
                home, settled = current, True
                if first is named[0] and block.kind == "item" and "?" in text[start - 4 : start]:
                    start = block.start  # "Need a van? Try Norvik."
            elif current != home:
                home = current if offers or first.start - start <= 2 else ()
            if current:
                found.append(Passage(current, start, first.start, first.end, end, place, offers))
        introduces = block.kind != "paragraph" or text.endswith((":", ":**"), 0, block.end)
        heads = current == home and (section or not named or named[0].start - block.start <= 2)
        if current and (introduces or heads):
            self.owners[place] = current
        elif section and not introduces:
            self.owners[place] = section

    def _cut(self, place: int, start: int, end: int, here: list[Subject], offered: bool) -> None:
        text = self.text
        edges = [start, *(_handover(text, one.end, two.start) for one, two in pairwise(here)), end]
        for subject, (left, right) in zip(here, pairwise(edges), strict=True):
            if subject.brands:
                offers = (
                    offered if left == start else _is_offered(text, self.blocks[place], subject)
                )
                self.found.append(
                    Passage(subject.brands, left, *subject[:2], right, place, offers, cut=True)
                )

    def _row(self, place: int, row: Block, named: list[Subject], above: Brands) -> None:
        """A row is its option's, unless the options head the columns."""
        columns = self.columns.get(row.parent)
        if not (named or above or columns):
            return
        text, cells = self.text, self.layout.cells(row)
        heads: dict[int, Subject] = {}
        for column, (start, end) in enumerate(cells):
            inside = [one for one in named if one.brands and start <= one.start < end]
            if inside and _heads(text, start, inside[0]):
                if all(one.brands == inside[0].brands for one in inside) or column == 0:
                    heads[column] = inside[0]
                else:
                    self._cut(place, start, end, inside, offered=True)
        if columns:
            for column, (start, end) in enumerate(cells):
                if column in columns and start < end:
                    self.found.append(Passage(columns[column], start, start, start, end, place))
            return
        stranger = bool(cells) and 0 not in heads and opening_stranger(text, *cells[0])
        subjects = list(heads.values())
        if row.kind == "header" or stranger or (0 not in heads and len(heads) > 1):
            if row.kind == "header":
                self.columns[place] = {column: one.brands for column, one in heads.items()}
                self.owners[place] = () if heads else above
            for column, one in heads.items():
                start, end = cells[column]
                self.found.append(Passage(one.brands, start, *one[:2], end, place, True))
        elif self.found and self.found[-1].block == place:
            return
        elif subjects:
            one = subjects[0]
            self.found.append(Passage(one.brands, row.start, *one[:2], row.end, place, True))
        elif above:
            self.found.append(Passage(above, row.start, row.start, row.start, row.end, place))


def _heads(text: str, start: int, subject: Subject) -> bool:
    """Whether only a label such as "Best value:", or a maker's name, stands before the subject."""
    if subject.start - start > _LONGEST_LABEL:
        return False
    before = text[start : subject.start].rstrip(_MARKUP)
    rest, _, word = before.rpartition(" ")
    if word == "the" or (word.lstrip("*[").istitle() and word[-1].isalpha()):
        before = rest
    return before.endswith(_LEAD_ENDS) or (len(before) < 8 and not any(map(str.isalnum, before)))


def _is_turned_to(text: str, sentence: int, subject: Subject, settled: bool) -> bool:
    """Whether a name opens a clause, is advised or is set off, and so is not named in passing."""
    marked = text[max(sentence, subject.start - _OPENING) : subject.start].lower()
    before = marked.rstrip(_MARKUP)
    return (
        before in ("", "the")
        or before.endswith(_TURNING_PHRASES)
        or before.rpartition(" ")[2] in _TURNING_WORDS
        or (marked.endswith((" and ", " or ")) and text.startswith(_GOES_ON, subject.end))
        or (marked.endswith("**") and not settled)  # Under a brand, bold marks its features.
    )


def _is_offered(text: str, block: Block, subject: Subject) -> bool:
    if subject.start == block.start:
        return not text[subject.end : block.end].strip(" .\r")
    before = text[max(block.start, subject.start - 12) : subject.start].rstrip(_MARKUP)
    offers = before.endswith(_INLINE_LEAD_ENDS) or before.rpartition(" ")[2].lower() in _OFFERS
    return offers and not _VERB.match(text, subject.end)


def _handover(text: str, names_end: int, next_start: int) -> int:
    """Where a sentence stops speaking of one name and turns to the next."""
    breaks = [found.start() for found in _CLAUSE_BREAK.finditer(text, names_end, next_start)]
    return breaks[-1] if breaks else next_start


def _past_number(text: str, start: int) -> int:
    """The full stop in a heading's "**1." ends no sentence."""
    number = _NUMBER.match(text, start)
    return number.end() if number else start
