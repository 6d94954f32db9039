"""Finding typed words in an answer. Nothing in what is typed has a special meaning."""

import re
import unicodedata
from typing import NamedTuple

from howoften.core.errors import HowoftenError

LONGEST_SEARCH = 200
_BEFORE, _LENGTH = 90, 260
# Latin, Greek and Cyrillic space their words and join nothing to the front of one.
_SPACED = "0-9a-z\u00df-\u00f6\u00f8-\u02af\u0370-\u052f"
_ALIKE = {
    **dict.fromkeys("'’", "['’]"),
    **dict.fromkeys('"“”', '["“”]'),
    **dict.fromkeys("-‑–", "[-‑–]"),
    **dict.fromkeys("σς", "[σς]"),
}


class MarkedText(NamedTuple):
    text: str
    marks: list[tuple[int, int]]


class Search:
    """Every word must be there, in any case and order, as a word or the start of one.

    >>> [Search("ZED price").matches(t) for t in ("Zed's prices", "optimized price", "Zed")]
    [True, False, False]
    """

    def __init__(self, typed: str) -> None:
        if len(typed) > LONGEST_SEARCH:
            raise HowoftenError(f"A search can have {LONGEST_SEARCH} characters at most.")
        words = set(_lower(unicodedata.normalize("NFC", typed)).split())
        if not words:
            raise HowoftenError("Type a word to search for.")
        self._patterns = [_pattern(word) for word in sorted(words, key=len, reverse=True)]

    def matches(self, text: str) -> bool:
        lower = _lower(text)
        return all(pattern.search(lower) for pattern in self._patterns)

    def marks(self, text: str) -> list[tuple[int, int]]:
        """Where the words are, in order and without overlaps."""
        lower, marks = _lower(text), list[tuple[int, int]]()
        for start, end in sorted(m.span() for each in self._patterns for m in each.finditer(lower)):
            if marks and start <= marks[-1][1]:
                start, end = marks[-1][0], max(end, marks.pop()[1])
            marks.append((start, end))
        return marks

    def excerpt(self, text: str) -> MarkedText:
        """One line from the stretch that holds the most of the words."""
        text = " ".join(re.sub(r"\*\*|(?m:^#{1,6} )", "", text).split())
        lower = _lower(text)

        def words_near(at: int) -> int:
            return sum(
                bool(each.search(lower, at, at + _LENGTH - _BEFORE)) for each in self._patterns
            )

        at = max((start for start, _ in self.marks(text)[:50]), key=words_near, default=0)
        start = text.find(" ", at - _BEFORE, at) + 1 or at - _BEFORE if at > _BEFORE else 0
        end = start + _LENGTH
        if end < len(text):
            end = max(text.rfind(" ", end - 30, end), 0) or end
        shown = "… " * bool(start) + text[start:end] + " …" * (end < len(text))
        return MarkedText(shown, self.marks(shown))


def _lower(text: str) -> str:
    """At the same offsets: İ alone would become two characters."""
    return text.replace("İ", "i").lower()


def _pattern(word: str) -> re.Pattern[str]:
    body = "".join(_ALIKE.get(letter) or re.escape(letter) for letter in word)
    # Looking back after the word, not before it, lets the search skip ahead to its first letters.
    starts_a_word = f"(?<![{_SPACED}]{body})" * bool(re.match(f"[{_SPACED}]", word))
    return re.compile(body + starts_a_word)
