"""Everyday words in a title, where capitals prove nothing: "Target Audience", "Wave Payroll"."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from howoften.core.matching.folding import Folded
from howoften.core.matching.words import CHOOSING, MINOR_WORDS, is_everyday, word_set

_MARK = r"[ \t>]{0,12}+(?:#{1,6} |[-*+•] )?(?:\*\*|__)?(?:\d{1,3}[.)] )?(?:\*\*|__)?"
_TITLE = re.compile(
    rf"(?m)^(?P<mark>\| ?(?:\*\*)?|{_MARK})[^\w\n*|]{{0,4}}+(?P<title>\w[\w'’&/ .+-]{{0,60}}?)"
    r"(?:(?:\*\*|__)?(?: ?[:(|–—]| - |[ \t\r]*$)|\*\* (?=[A-Z]))"
)
_CELL = re.compile(r"[^|\n]+")
_RULE_BELOW = re.compile(r"[^\n]*+\n[ |:]*+--")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NEXT_WORD = re.compile(r" ([A-Z][a-z]++)(?! [A-Z])")
_MODEL = re.compile(r"[a-z][A-Z]|[A-Z]{3}|[A-Za-z] ?\d")
_LONGEST_LINE = 2000
TOPICS = word_set(
    "audience audiences customer customers user users demographic demographics segment segments "
    "buyer buyers client clients steps footage reading"
)
"""What sections are about in any trade. No product is called so."""
_TOPICS_OR_FIRMS = word_set("market markets group groups")


def title_around(folded: Folded, start: int, end: int) -> Literal["section", "unclear"] | None:
    """What the word at `text[start:end]` is part of, if it is in a title of everyday words.

    `None` if it is in no such title, or if the title is laid out as an option is.
    """
    text = folded.text
    following = _NEXT_WORD.match(text, end)
    topic = following[1].lower() if following else ""
    if topic in TOPICS:
        return "section"
    found = _title_at(folded, start)
    if not found or len(found.words) <= end - start + 2 or not _is_everyday_title(found.words):
        return None
    if found.words.endswith(".") or found.words.split()[0].lower() in CHOOSING:
        return None  # "Try Harbor." is a sentence, whose first capital makes it no title.
    if found.words.lower() in text:
        return "section"
    # Items are options unless they label the parts of one, and headings are sections.
    if found.is_item and not found.may_be_label and topic not in _TOPICS_OR_FIRMS:
        return None
    alike = found.alike()
    names = sum(map(_has_name, alike))
    among_names = names > 0 and 3 * names >= len(alike)
    if topic in _TOPICS_OR_FIRMS:
        return None if among_names and found.is_item else "section"
    # With no others like it, nothing shows a title to be one of an answer's sections.
    word = text[start:end]
    leads = found.words.startswith(word) and f" {word.lower()} " not in text
    alone = not alike and (found.is_bold or (found.is_heading and leads))
    return None if among_names or alone or (found.is_item and len(alike) < 2) else "unclear"


class _Title(NamedTuple):
    words: str
    alike: Callable[[], list[str]]
    """The other titles that are marked in the same way."""
    is_item: bool = False
    may_be_label: bool = False
    """A bullet such as "**Battery Life:** ten hours"."""
    is_bold: bool = False
    is_heading: bool = False


def _title_at(folded: Folded, position: int) -> _Title | None:
    text = folded.text
    line = text.rfind("\n", 0, position) + 1
    if position - line > _LONGEST_LINE:
        return None
    if text.startswith("|", line) and _RULE_BELOW.match(text, position):
        cells = list(_CELL.finditer(text, line, text.find("\n", position)))
        mine = next(cell for cell in cells if cell.end() > position)
        return _Title(
            mine[0].strip(" *"), lambda: [cell[0] for cell in cells[1:] if cell is not mine]
        )
    found = _TITLE.match(text, line)
    if not found or not found.start("title") <= position < found.end("title"):
        return None
    title, mark = found["title"], _shape(found["mark"])
    bulleted = bool(re.search(r"[-*+•] |\|", mark))
    return _Title(
        title,
        lambda: [each for each in _titles(folded).get(mark, []) if each != title],
        is_item=bulleted or "0" in mark or text.endswith("[", 0, found.start("title")),
        may_be_label=bulleted and found[0].endswith((":", "|")),
        is_bold=mark.strip() in ("**", "__"),
        is_heading="#" in mark,
    )


@lru_cache(maxsize=1)
def _titles(folded: Folded) -> dict[str, list[str]]:
    """The titles in a text, by how they are marked."""
    titles: dict[str, list[str]] = {}
    for found in islice(_TITLE.finditer(folded.text), 200):
        titles.setdefault(_shape(found["mark"]), []).append(found["title"])
    return titles


@lru_cache(maxsize=500)
def _shape(mark: str) -> str:
    return re.sub(r"\d+", "0", mark)


@lru_cache(maxsize=5_000)
def _has_name(title: str) -> bool:
    capitalised = (word for word in _WORD.findall(title) if word[0].isupper() and len(word) > 2)
    return bool(_MODEL.search(title)) or not all(map(is_everyday, capitalised))


def _is_everyday_title(title: str) -> bool:
    main = [word for word in _WORD.findall(title) if word not in MINOR_WORDS]
    return len(main) > 1 and all(word[0].isupper() for word in main) and not _has_name(title)
