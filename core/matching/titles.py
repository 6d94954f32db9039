"""Everyday words in a title, where capitals prove nothing: "Target Audience", "Wave Payroll"."""

import re
from functools import lru_cache
from typing import Literal

from howoften.core.matching.folding import Folded
from howoften.core.matching.words import is_everyday, word_set

_MARK = r"[ \t>]{0,12}+(?:#{1,6} |[-*+•] )?(?:\*\*|__)?(?:\d{1,3}[.)] )?(?:\*\*|__)?"
_TITLE = re.compile(
    rf"(?m)^(?P<mark>\| ?(?:\*\*)?|{_MARK})[^\w\n*|]{{0,4}}+(?P<title>\w[\w'’&/ .+-]{{0,60}}?)"
    r"(?:(?:\*\*|__)?(?: ?[:(|–—]| - |[ \t\r]*$)|\*\* (?=[A-Z]))"
)
_CELL = re.compile(r"[^|\n]+")
_RULE_BELOW = re.compile(r"[^\n]*+\n[ |:]*+--")
_WORD = re.compile(r"[^\W\d_]+")
# What sections are about in any trade. No product is called so.
TOPICS = word_set(
    "audience audiences market markets customer customers user users group groups demographic "
    "demographics segment segments buyer buyers client clients steps footage reading"
)
_NEXT_WORD = re.compile(r" ([A-Z][a-z]+)\b(?! [A-Z])")

Title = Literal["section", "unclear"]


def title_around(folded: Folded, start: int, end: int) -> Title | None:
    """What the word at `text[start:end]` is part of, if it is in a title of everyday words.

    `None` if it is in no such title, or if the titles laid out like it are names.
    """
    text = folded.text
    line = text.rfind("\n", 0, start) + 1
    following = _NEXT_WORD.match(text, end)
    if following and following[1].lower() in TOPICS:
        return "section"
    if text.startswith("|", line) and _RULE_BELOW.match(text, end):
        cells = list(_CELL.finditer(text, line, text.find("\n", end)))
        title = next((cell[0] for cell in cells if cell.start() <= start < cell.end()), "")
        title, alike, numbered = title.strip(" *"), [cell[0] for cell in cells[1:]], False
    elif (found := _TITLE.match(text, line)) and found.start("title") <= start < found.end("title"):
        title, mark = found["title"], _shape(found["mark"])
        alike, numbered = _titles(folded).get(mark, []), "0" in mark
    else:
        return None
    words = _WORD.findall(title)
    if len(title) <= end - start + 2 or _has_name(title) or not _is_title_case(words):
        return None
    if title.lower() in text:
        return "section"
    others = [each for each in alike if each.strip(" *") != title]
    if not others:  # An item on its own is more likely an option, and a heading a section.
        is_item = numbered or text.startswith(("- ", "* ", "• "), line)
        return None if is_item else "unclear"
    return None if 3 * sum(map(_has_name, others)) >= len(others) else "unclear"


@lru_cache(maxsize=1)
def _titles(folded: Folded) -> dict[str, list[str]]:
    """The titles in a text, by how they are marked."""
    titles: dict[str, list[str]] = {}
    for found in _TITLE.finditer(folded.text):
        titles.setdefault(_shape(found["mark"]), []).append(found["title"])
    return titles


def _shape(mark: str) -> str:
    return re.sub(r"\d+", "0", mark)


def _has_name(title: str) -> bool:
    return bool(re.search(r"[a-z][A-Z]|[A-Za-z] ?\d", title)) or any(
        len(word) > 2 and word[0].isupper() and not is_everyday(word)
        for word in _WORD.findall(title)
    )


def _is_title_case(words: list[str]) -> bool:
    return (
        len(words) > 1
        and all(word[0].isupper() or len(word) <= 4 for word in words)
        and words[-1][0].isupper()
    )
