"""Passages as whole sentences and table cells, ready to count and to quote."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from howoften.core.matching.disclaimers import BrandSpan
from howoften.core.reading.layout import Layout, Span
from howoften.core.reading.passages import Brands, Passage, passages, sentences
from howoften.core.reading.subjects import all_subjects

_FOOTNOTE = re.compile(
    r" ?\((?:\[[^\]\n]{0,200}\](?:\((?:[^()\s]|\([^()\s]*+\))*+\)|\[\d{1,3}\])[,; ]*+)++\)"
    r"| ?\[\[?(?:\^|web:)?\d{1,3}(?:[,–-] ?\d{1,3})*+\]\]?(?:\([^)\s]*+\))?"
    r"| ?\(?(?<!\]\()https?://[^\s)]++\)?"
)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\((?:[^()\s]|\([^()\s]*+\))*+\)")
_EMPHASIS = re.compile(r"\*\*|__|`|\\(?=[$*_#|.()~-])|(?<![\w*])\*(?=[^\s*])|(?<=\S)\*(?![\w*])")
_GAP_BEFORE_STOP = re.compile(r" (?=[,.;](?: |$))")
_OWN_LABEL = re.compile(r"([^\W\d][^:.!?,]{1,30}): ")
_NUMBER = re.compile(r"^\d{1,2}[.)] ")
_LONGEST = 600


class Clause(NamedTuple):
    """One thing that an answer says of a brand, or of several named in one breath."""

    brands: Brands
    start: int
    end: int
    block: int
    words: str
    """The answer's own words on one line, without emphasis, links and footnote marks."""
    label: str
    """What it is filed under, such as "Cons": its item's label, its heading or its column."""
    is_cell: bool

    @property
    def quote(self) -> str:
        """The words, with the label of a table cell, which would make no sense without it."""
        return f"{self.label}: {self.words}" if self.is_cell and self.label else self.words


def clauses(layout: Layout, spans: list[BrandSpan]) -> list[Clause]:
    """A sentence that would have to be cut between names is left out.

    >>> text = "- **Norvik** is roomy.[2] Cons: slow\\n- Norvik is old, but Zento is new."
    >>> found = clauses(Layout(text), [(0, 4, 10), (0, 39, 45), (1, 58, 63)])
    >>> [(one.words, one.label) for one in found]
    [('Norvik is roomy.', ''), ('Cons: slow', 'Cons')]
    """
    found = []
    for passage in passages(layout, all_subjects(layout, spans)):
        if passage.cut:
            continue
        is_cell = layout.blocks[passage.block].kind in ("row", "header")
        for (start, end), label in (_cells if is_cell else _sentences)(layout, passage):
            words = plain(layout.text[start : min(end, start + 4 * _LONGEST)])[:_LONGEST]
            words = words if is_cell else _NUMBER.sub("", words)
            if any(map(str.isalnum, words)):
                own = None if is_cell else _OWN_LABEL.match(words)
                label = own[1] if own else label
                found.append(
                    Clause(passage.brands, start, end, passage.block, words, label, is_cell)
                )
    return found


def plain(text: str) -> str:
    """
    >>> plain("**Norvik** has [vans](https://a.example).[3] ([a.example](https://a.example))")
    'Norvik has vans.'
    """
    if "[" in text or "http" in text:
        text = _LINK.sub(r"\1", _FOOTNOTE.sub("", text))
    text = _EMPHASIS.sub("", html.unescape(text.replace("<br>", " ")))
    return _GAP_BEFORE_STOP.sub("", " ".join(text.split())).strip("; ")


def _sentences(layout: Layout, passage: Passage) -> Iterator[tuple[Span, str]]:
    block = layout.blocks[passage.block]
    label = layout.label(block)
    if not label and block.parent >= 0:
        holder = layout.blocks[block.parent]
        if holder.kind == "heading" or layout.words(holder).rstrip("*").endswith(":"):
            label = layout.label(holder)
    for span in sentences(layout.text, passage.start, passage.end):
        yield span, plain(label)


def _cells(layout: Layout, passage: Passage) -> Iterator[tuple[Span, str]]:
    row = layout.blocks[passage.block]
    cells = layout.cells(row)
    header = layout.blocks[row.parent] if row.parent >= 0 else row
    titles = layout.cells(header) if header.kind == "header" and header is not row else []
    if passage.start > row.start and passage.names_start == passage.names_end:
        titles = cells[:1] * len(cells)  # The brands head the columns, so the row gives the label.
    for column, (start, end) in enumerate(cells):
        if passage.start <= start < passage.end:
            title = layout.text[slice(*titles[column])] if column < len(titles) else ""
            yield (start, end), plain(title)
