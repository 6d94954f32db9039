"""How alike two sets or two answers are, and where two answers differ."""

import re
import unicodedata
from collections.abc import Hashable, Set
from difflib import SequenceMatcher

# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic scripts, which would cut their words in pieces.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:[{_INDIC}]+[^\W_{_UNSPACED}]*)*")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_LINK = re.compile(r"https?://\S+")
_PIECE = re.compile(rf"\s*(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+)|\s+")

Marked = list[tuple[str, bool]]
"""A text in stretches, each with whether the other text lacks it."""


def jaccard(first: Set[Hashable], second: Set[Hashable]) -> float:
    """Shared members over all members; NaN for two empty sets.

    >>> jaccard({"a", "b"}, {"b", "c", "d"})
    0.25
    """
    shared = len(first & second)
    either = len(first) + len(second) - shared
    return shared / either if either else float("nan")


def words(text: str) -> frozenset[str]:
    """Distinct case-folded stretches of letters and digits, without links.

    In scripts written without spaces each character is a word.

    >>> sorted(words("**Norvik** is light; NORVIK 2 耳机 https://a.com/b"))
    ['2', 'is', 'light', 'norvik', '机', '耳']
    """
    plain = unicodedata.normalize("NFKC", _LINK.sub(" ", text)).casefold()
    return frozenset((_ASCII_WORD if plain.isascii() else _WORD).findall(plain))


def mark_differences(first: str, second: str) -> tuple[Marked, Marked]:
    """Both texts whole, cut at the words where they part.

    >>> mark_differences("Try Norvik first", "Try Zento first")[1]
    [('Try', False), (' Zento', True), (' first', False)]
    """
    left, right = _PIECE.findall(first), _PIECE.findall(second)
    matcher = SequenceMatcher(None, [w.strip() for w in left], [w.strip() for w in right])
    edits = matcher.get_opcodes()
    return (
        [("".join(left[i:j]), kind != "equal") for kind, i, j, _, _ in edits if j > i],
        [("".join(right[i:j]), kind != "equal") for kind, _, _, i, j in edits if j > i],
    )
