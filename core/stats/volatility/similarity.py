"""How alike two sets or two answers are, and where two answers differ."""

import re
import unicodedata
from collections.abc import Hashable, Set
from itertools import filterfalse

# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic scripts, which would cut their words in pieces.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:[{_INDIC}]+[^\W_{_UNSPACED}]*)*")
_SPACED_OUT = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_LINK = re.compile(r"https?://\S+")
_NOT_PROSE = re.compile(rf"{_LINK.pattern}|^[ \t]*\d+[.)]|&#?\w+;", re.MULTILINE)

Span = tuple[int, int]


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
    # Splitting is far quicker than the pattern, which only pieces beyond ASCII need.
    spaced = plain.encode(errors="replace").translate(_SPACED_OUT).decode()
    pieces = frozenset(spaced.split())
    others = frozenset(filterfalse(str.isascii, pieces))
    return (pieces - others).union(_WORD.findall(" ".join(others)))


def words_missing_from(other: str, text: str) -> list[Span]:
    """Where `text` has words that `other` never uses, with neighbouring ones joined.

    A span holds no link, list number or Markdown sign, so a formatted answer can show it.

    >>> words_missing_from("Try **Norvik** first", "try Zento Pro first")
    [(4, 13)]
    """
    known, spans = words(other), list[Span]()
    for word in _WORD.finditer(_NOT_PROSE.sub(lambda found: "\n" * len(found[0]), text)):
        if words(word[0]) <= known:
            continue
        start = word.start()
        if spans and not text[spans[-1][1] : start].strip(" ,.'’-‑"):
            start = spans.pop()[0]
        spans.append((start, word.end()))
    return spans
