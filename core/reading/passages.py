"""The parts of an answer that speak of each brand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from howoften.core.matching.disclaimers import BrandSpan

# What may stand between the start of a line and a name that the line offers as an option.
_ITEM_LEAD = re.compile(
    r"[ \t>]{0,12}+(?:[-*+•] |\d{1,3}[.)] |#{1,6} |\||\*\*|__)"
    r"(?:[^\n]{0,120}?(?:[:→|—–]| -|->|\d[.)]))?[ *_`\[]{0,8}+(?:[Tt]he )?"
)
_INLINE_LEAD = re.compile(
    r"(?:\b\d{1,2}[.)]|[:?→]|\b(?:[Uu]se|[Gg]et|[Bb]uy|include)) [*_\[]{0,3}$"
)
_VERB = re.compile(r"[*_]{0,2} (?:is|was|has|had|does|did)\b")
_BETWEEN_NAMES = re.compile(
    r"(?: [A-Z\d][\w.-]*+){0,3}[ *_`]*+(?:\([^()\n]{0,60}\))?[ *_`,/&+]*+(?:(?:and|n?or) [*_`]*+)?"
)
_SENTENCE_END = re.compile(r"[.!?](?:[*_\"”)\]]|\[\d{1,3}\])*+(?: |$)|\n")
_CLAUSE_BREAK = re.compile(
    r"[;,—]| - | (?:but|while|whereas|and|or|than|unlike|over|instead of|rather than) "
)
_CARRIES_ON = re.compile(r"\s{0,4}(?:It|Its|They|Their|However|But|That said|Avoid|Skip)\b")
_NEXT_SECTION = re.compile(r"\n(?:#|\*\*|\d{1,3}[.)] |---)")
_FOIL = re.compile(
    r"\b(?:than|unlike|over|(?<!nothing )beats|outperforms"
    r"|alternatives? to|compared (?:to|with)|versus|vs\.?)"
    r" [*_\[]{0,3}$",
    re.IGNORECASE,
)
_REACH = 300


class Passage(NamedTuple):
    """A stretch of text about one brand, or about several that are named in one breath."""

    brands: list[int]
    start: int
    names_start: int
    names_end: int
    end: int
    offered: bool
    """Whether the names are the subject of a list item, a heading or a table row."""


def passages(text: str, spans: list[BrandSpan], *, per_brand: int) -> Iterator[Passage]:
    """The first passages about each brand. A brand named only for comparison has none."""
    groups = _groups(text, spans)
    seen = {span[0]: 0 for span in spans}
    floor = 0
    for place, (brands, names_start, names_end) in enumerate(groups, 1):
        if min(map(seen.__getitem__, brands)) >= per_brand:
            floor = names_end
            continue
        near = max(0, names_start - _REACH)
        line = text.rfind("\n", near, names_start) + 1 or near
        offered = bool(
            _ITEM_LEAD.fullmatch(text, line, names_start)
            or (line == names_start and text[names_end : names_end + 2].strip(" .\r")[:1] in "\n")
            or (
                _INLINE_LEAD.search(text, max(line, names_start - 12), names_start)
                and not _VERB.match(text, names_end)
            )
        )
        start = max(line, floor)
        if not offered:
            if _FOIL.search(text, max(line, names_start - 24), names_start):
                floor = names_end
                continue
            start = max(start, text.rfind(". ", start, names_start) + 1)
        if offered and text.startswith(("#", "**"), line):
            end = _section_end(text, names_end)
        else:
            end = _end(text, names_end, whole_item=offered)
        if place < len(groups) and groups[place][1] < end:
            end = _handover(text, names_end, groups[place][1])
        floor = end
        for brand in brands:
            seen[brand] += 1
        yield Passage(brands, start, names_start, names_end, end, offered)


def _groups(text: str, spans: list[BrandSpan]) -> list[tuple[list[int], int, int]]:
    """Names joined only by commas, slashes, "and" or "or" share what is said of them."""
    groups: list[tuple[list[int], int, int]] = []
    last = -_REACH
    for brand, start, end in spans:
        joined = start - last < 80 and _BETWEEN_NAMES.fullmatch(text, last, start)
        if joined and not text.endswith(("Unlike ", "unlike "), 0, groups[-1][1]):
            brands, first, _ = groups[-1]
            brands.append(brand)
            groups[-1] = (brands, first, end)
        else:
            groups.append(([brand], start, end))
        last = end
    return groups


def _section_end(text: str, position: int) -> int:
    following = _NEXT_SECTION.search(text, position, position + _REACH)
    return following.start() if following else min(len(text), position + _REACH)


def _end(text: str, position: int, *, whole_item: bool) -> int:
    limit = min(len(text), position + _REACH)
    if whole_item:
        end = text.find("\n", position, limit)
        # A name on a line of its own is described on the next, unless that is another item.
        if 0 <= end < position + 5 and text[end + 1 : end + 2].isalpha():
            end = text.find("\n", end + 1, limit)
        return limit if end < 0 else end
    stop = _SENTENCE_END.search(text, position, limit)
    if stop and _CARRIES_ON.match(text, stop.end()):
        stop = _SENTENCE_END.search(text, stop.end() + 1, limit)
    return stop.end() if stop else limit


def _handover(text: str, names_end: int, next_start: int) -> int:
    """Where the text stops speaking of one name and turns to the next."""
    stop = max(text.rfind(". ", names_end, next_start), text.rfind("\n", names_end, next_start))
    if stop >= 0:
        return stop + 1
    breaks = [found.start() for found in _CLAUSE_BREAK.finditer(text, names_end, next_start)]
    return breaks[-1] if breaks else next_start
