"""How much room text takes on a slide, which cannot grow. Sizes and lengths are in points.

The widths are Arial's, rounded up, so the estimate errs towards too many lines.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from howoften.dashboard.reports.style import TEXT

LEADING = 1.25
_WIDTHS = {
    0.23: "ijl'’",
    0.28: "tfI.,:;!|/[] ",
    0.34: "r()-“”·",
    0.5: "cksvxyz",
    0.73: "w",
    0.84: "mM",
    1.02: "W%@—…→▲▼●◆■○",
}
_WORD = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]|[^ \u2e80-\u9fff\uff00-\uffef]+ *| +")


class Paragraph(NamedTuple):
    text: str
    size: float
    colour: str = TEXT
    bold: bool = False
    gap: float = 0
    """Above it, unless it comes first."""
    glyph: tuple[str, str] | None = None
    """A character before the text, and its colour."""

    def lines(self, room: float) -> int:
        """Broken at spaces and between ideographs, and inside a word too long for a line."""
        room, lines, used = room * 0.98, 1, self.size * 1.3 * bool(self.glyph)
        for word in _WORD.findall(self.text):
            needed = text_width(word.rstrip(), self.size, self.bold)
            if used and used + needed > room:
                lines, used = lines + 1, 0
            lines += int(needed // room)
            used += text_width(word, self.size, self.bold) - needed // room * room
        return lines

    def cut_to(self, room: float, lines: int, ending: str = "") -> "Paragraph":
        """Shortened in the middle, since a long prompt tends to end with its question."""
        text, kept = self.text, min(len(self.text), int(5 * lines * room / self.size))
        while True:
            tail = kept // 3
            head = re.sub(r" \S{0,12}$", "", text[: kept - tail])
            end = re.sub(r"^\S{0,12} ", "", text[len(text) - tail :])
            cut = self._replace(text=(text if kept == len(text) else f"{head} … {end}") + ending)
            if kept <= 3 or cut.lines(room) <= lines:
                return cut
            kept -= 1 + kept // 40


def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(map(_width, text)) * size * (1.09 if bold else 1)


@cache
def _width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0 if ord(character) < 0x1F000 else 1.3
    for width, characters in _WIDTHS.items():
        if character in characters:
            return width
    return 0.73 if character.isupper() else 0.56 if ord(character) < 0x250 else 0.64


def height(paragraphs: Sequence[Paragraph], room: float) -> float:
    gaps = sum(each.gap for each in paragraphs[1:])
    return gaps + sum(each.lines(room) * each.size * LEADING for each in paragraphs)


def shrunk(
    paragraphs: Sequence[Paragraph], room: float, tall: float, smallest: float
) -> list[Paragraph]:
    """At the largest size that fits, or else at `smallest`."""
    found = list(paragraphs)
    while height(found, room) > tall and max(each.size for each in found) > smallest:
        found = [
            each._replace(size=max(each.size - 1, min(each.size, smallest)), gap=each.gap * 0.9)
            for each in found
        ]
    return found


def fitted(
    paragraphs: Sequence[Paragraph], room: float, tall: float, smallest: float = 11
) -> list[Paragraph]:
    """Shrunk, and if that is not enough, shortened: the longest paragraphs first."""
    found = shrunk(paragraphs, room, tall, smallest)
    lines = [each.lines(room) for each in found]
    excess = height(found, room) - tall
    while excess > 0 and sum(lines) > 1:
        at = lines.index(max(lines)) if max(lines) > 1 else -1
        lines[at] -= 1
        excess -= found[at].size * LEADING
        if not lines[at]:
            del found[at], lines[at]
    return [each.cut_to(room, most) for each, most in zip(found, lines, strict=True)]


def columns(
    groups: Sequence[Sequence[Paragraph]], room: float, tall: float
) -> list[list[Paragraph]]:
    """Poured into as many columns as it takes. A group is split only if no column can hold it."""
    poured: list[list[Paragraph]] = [[]]
    for group in groups:
        if poured[-1] and height([*poured[-1], *group], room) > tall:
            poured.append([])
        for paragraph in group:
            while height([*poured[-1], paragraph], room) > tall:
                cut = _longest_start(paragraph, poured[-1], room, tall)
                poured[-1].append(paragraph._replace(text=paragraph.text[:cut]))
                paragraph = paragraph._replace(text=paragraph.text[cut:])
                poured.append([])
            poured[-1].append(paragraph)
    return poured


def _longest_start(paragraph: Paragraph, above: list[Paragraph], room: float, tall: float) -> int:
    text, cut = paragraph.text, len(paragraph.text)
    while cut > 1 and height([*above, paragraph._replace(text=text[:cut])], room) > tall:
        cut = cut * 19 // 20
    return text.rfind(" ", max(cut - 30, 0), cut) + 1 or cut
