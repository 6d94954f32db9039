"""An answer's headings, items and table rows, in series of those that are laid out alike."""

import re
from collections import defaultdict
from typing import NamedTuple

from howoften.core.discovery.phrases import Part, part_of, pieces_of
from howoften.core.reading.layout import Block, Layout

_BOLD_LEAD = re.compile(r"\W{0,3}\*\*[^*\n]{1,100}\*\*")
_NUMBER = re.compile(r"\W{0,24}(\d{1,3})(?:[.):]\**\s|\ufe0f?\u20e3)")
_SENTENCE = re.compile(r" ?[A-Za-z][a-z-]*+(?: [a-z-]++,?){3}")
_MOST_BLOCKS = 400
_MOST_COLUMNS = 12
_LONGEST_TITLE = 160
PARTS = 3


class Row(NamedTuple):
    block: int
    """Its position in the layout."""
    lead: Part
    pieces: tuple[tuple[str, bool], ...]
    """Its parts as text, each with whether a colon follows. Few rows need more than their lead."""

    def may_name(self, place: int) -> bool:
        """A quick look, which rules out a part that is missing or opens like a sentence."""
        return place < len(self.pieces) and not _SENTENCE.match(self.pieces[place][0])

    def part(self, place: int) -> Part:
        if place >= len(self.pieces):
            return Part((), False)
        return part_of(*self.pieces[place])


class Series(NamedTuple):
    """Siblings in one style. An answer gives its options as a series, and each option's sides."""

    kind: str
    """The kind of its blocks. A `header` series is the cells of one, each as a row."""
    numbered: bool
    bold: bool
    rows: list[Row]


def series_in(layout: Layout) -> list[Series]:
    """In the order of their first rows, so a series comes before those that it holds."""
    found: defaultdict[tuple[str, bool, bool, int, int], list[Row]] = defaultdict(list)
    begun: dict[tuple[str, bool, int, int], int] = {}
    text = layout.text
    for place, block in enumerate(layout.blocks[:_MOST_BLOCKS]):
        kind, line, start, end, depth, _, parent = block
        if kind == "header":
            for cell in _cells(layout, block, _MOST_COLUMNS)[1:]:
                found[kind, False, False, 0, place].append(_row(place, (cell,)))
        elif kind == "row":
            if cells := _cells(layout, block, PARTS):
                found[kind, False, False, 0, parent].append(_row(place, cells))
        elif kind != "reference":
            bold = kind != "heading" and bool(_BOLD_LEAD.match(text, start, end))
            is_plain = kind == "paragraph" and not bold
            if is_plain and not _is_titled(layout, block):
                continue
            row = _row(place, pieces_of(text[start : min(end, start + _LONGEST_TITLE)], PARTS))
            if not (is_plain and row.lead.goes_on and len(row.pieces) == 1):
                number = _NUMBER.match(text, line, end)
                if number:  # A numbered list may run on under the next heading.
                    style, value = (kind, bold, depth), int(number[1])
                    parent = begun.pop((*style, value - 1), parent) if value > 1 else parent
                    begun[*style, value] = parent
                found[kind, bool(number), bold, depth, parent].append(row)
    return [Series(*style[:3], rows) for style, rows in found.items()]


def _row(place: int, pieces: tuple[tuple[str, bool], ...]) -> Row:
    return Row(place, part_of(*pieces[0]), pieces)


def _is_titled(layout: Layout, block: Block) -> bool:
    """Whether a plain line is short, or opens with a few words and a colon or dash."""
    if layout.text.startswith(("_", "*"), block.start):  # An address or a price.
        return False
    lead = layout.lead(block)
    return lead is not None and not layout.text.startswith((".", " ("), lead[1])


def _cells(layout: Layout, row: Block, most: int) -> tuple[tuple[str, bool], ...]:
    cells = (layout.text[start:end][:_LONGEST_TITLE] for start, end in layout.cells(row)[:most])
    return tuple((pieces_of(cell, 1)[0][0], False) for cell in cells)
