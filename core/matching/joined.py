"""Names with letters attached: a case ending, or the next word where line breaks were lost."""

import re
from functools import lru_cache

from howoften.core.matching.folding import Folded
from howoften.core.matching.words import is_everyday, language_of, lemma_of

_GENITIVE = re.compile("s")
_ENDINGS: dict[str | None, re.Pattern[str]] = {
    # A text too short to place is at least not English, where an "s" makes a plural.
    **dict.fromkeys(("da", "de", "is", "nb", "nl", "sv", None), _GENITIVE),
    "fi": re.compile("i?(?:n|a|ta|ssa|sta|lla|lta|lle|na|ksi|in|en|h[aeiou]n)(?:kin)?|[aou]n"),
    "pl": re.compile("a|u|owi|i?em|ie"),
    "cs": re.compile("a|u|ovi|em|e"),
}
_LETTERS = re.compile(r"[^\W_]{1,40}")
_LAST_LETTERS = re.compile(r"(?:[A-Z]?[a-z]{1,30}|[A-Z]{2,30}|\d{1,9})\Z")
_NEXT_WORD = re.compile(r"[A-Z](?:[a-z]| [a-z])|\d{1,2}[.)] ")
_NEXT_ITEM = re.compile(r"[2-9][.)] [^\n]{1,200}?[a-z.][3-9][.)] ")
_TITLE = re.compile(
    r"(?:^|(?<=[.!?\n]))[A-Z](?:[a-z]{2,} (?:[A-Za-z]+ ){0,3}(?:[A-Z]?[a-z]{5,}|you)|[a-z]{6,})\Z"
)
_AWARD_OR_PRICE = re.compile(
    r"(?:(?:^|(?<=[.!?\n]))(?:Best|Beste[rs]?|Bedste?|Basta|Top) [A-Za-z][a-z]{2,}"
    r"|[$€£][\d.,]*\d)\Z"
)
_SENTENCE = re.compile(r"(?:The|This|It|An?|Best|If) [a-z]")
_SEAM = re.compile(r"(?<=[a-z\d)]{2})[.!?:][A-Z][a-z]++[ ,]| [a-z]{4,}+[A-Z][a-z]++(?=[ ,A-Z])")
_REACH = 60


def stands_apart(folded: Folded, start: int, end: int) -> bool:
    """Whether the capitalised name at `text[start:end]` is a word, despite the letters beside it.

    >>> stands_apart(Folded("Best overallNorvik"), 12, 18), stands_apart(Folded("HubSpot"), 3, 7)
    (True, False)
    """
    text = folded.text
    if text[start - 1 : start].isalnum() and not _starts_afresh(folded, start, end):
        return False
    attached = _LETTERS.match(text, end)
    if not attached or attached[0] == text[start:end]:  # A heading, and then its first sentence.
        return True
    if _NEXT_ITEM.match(text, end):
        return True
    if _NEXT_WORD.match(text, end):  # An everyday word more likely starts a name: "ThinkPad".
        if is_everyday(text[start:end]):
            return False
        return bool(_SENTENCE.match(text, end)) or _lost_breaks(folded, start)
    return _is_ending(folded, text[start:end], attached[0])


def _starts_afresh(folded: Folded, start: int, end: int) -> bool:
    """Whether this is "overallNorvik", and not "HubSpot", "myNorvik" or "useCursor"."""
    text, name = folded.text, folded.text[start:end]
    if text.endswith(("\\n", name), 0, start):
        return True
    near = max(0, start - _REACH)
    last = _LAST_LETTERS.search(text, near, start)
    if not last or text.startswith(("(", "_", "`"), end):
        return False
    word, ends_title = last[0], bool(_TITLE.search(text, near, start))
    if is_everyday(name) or (name.isupper() and len(name) <= 3):
        if word.islower():
            return ends_title or _lost_breaks(folded, start)
        return (word.isdigit() or len(word) > 5) and _lost_breaks(folded, start)
    if _AWARD_OR_PRICE.search(text, near, start):  # "Top PickNorvik", "£40Norvik"
        return True
    if ends_title or (word.islower() and len(word) > 3):
        return True
    return (len(word) > 2 or not word.islower()) and _lost_breaks(folded, start)


def _is_ending(folded: Folded, name: str, letters: str) -> bool:
    if not letters.islower() or len(letters) > 7:
        return False
    language = language_of(folded)
    if language not in _ENDINGS or not _ENDINGS[language].fullmatch(letters):
        return False
    other_word = language and lemma_of(name + letters, language)
    return not other_word or other_word.lower() == name.lower()  # "Haus" is no form of Hau.


def _lost_breaks(folded: Folded, position: int) -> bool:
    """Whether sentences run into each other elsewhere than at `position`."""
    return any(not start <= position < end for start, end in _seams(folded))


@lru_cache(maxsize=1)
def _seams(folded: Folded) -> list[tuple[int, int]]:
    seams = [seam.span() for seam in _SEAM.finditer(folded.text)]
    return seams if 2 * len(seams) >= folded.text.strip().count("\n") else []
