"""Text with its typography undone, and the way back to offsets in the original."""

import html
import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache

_ASCII = bytes(range(128))
_WORDS_ONLY = bytes(
    ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256)
)
# Letters that Unicode does not decompose, but that people type without their stroke or ligature.
_LETTERS = dict(zip("øØłŁđĐðÐħĦıёЁىʼ", "oOlLdDdDhHiеЕي'", strict=True)) | {
    "ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th",
}  # fmt: skip
_ACCENTED_SCRIPTS = ("LATIN", "GREEK", "ARABIC", "HEBREW")
# Accents, Hebrew and Arabic vowel points, and characters that take no room.
_DROPPED = (
    "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"
    "\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
)
_JOINING = "\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f"
_LIGATURES = "ßẞæÆœŒþÞĳĲ\ufb00-\ufb06\ufef5-\ufefc"
_IS_DROPPED = re.compile(f"[{_DROPPED}]")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
_RESIZED = re.compile(f"{_ENTITY.pattern}|.?[{_JOINING}]{{1,8}}|[{_DROPPED}{_LIGATURES}]")
_MAX_REPLACES = 16


class Folded:
    """A text without accents, full-width forms, HTML entities or invisible characters.

    Letter case is kept, since it tells names from words.

    >>> folded = Folded("Marr &amp; Tüll")
    >>> folded.text, folded.raw_offset(7)
    ('Marr & Tull', 11)
    """

    __slots__ = ("_ends", "_raw_ends", "other_scripts", "text", "words")

    def __init__(self, raw: str) -> None:
        self._ends: list[int] = []
        self._raw_ends: list[int] = []
        rare = "" if raw.isascii() else "".join(set(beyond_ascii(raw)))
        changed = "".join(filter(_changes, rare))
        text = raw
        if (changed and _RESIZED.search(changed)) or ("&" in raw and _ENTITY.search(raw)):
            text = self._resize(raw)
        if len(changed) > _MAX_REPLACES:
            text = text.translate({ord(old): _fold_character(old) for old in changed})
        else:
            for old in changed:
                text = text.replace(old, _fold_character(old))
        self.text = text
        self.other_scripts = bool(self._ends) or any(map(str.isalpha, rare))
        """False when every letter is sure to be ASCII."""
        self.words = b" %b " % text.encode("ascii", "replace").translate(_WORDS_ONLY)
        """Lower-case ASCII letters and digits, with a space for anything else and at both ends.

        A word at `text[i]` is preceded by the space at `words[i]`.
        """

    def lower(self) -> str:
        """The text in lower case, at the same offsets, and safe to encode."""
        return self.text.lower().replace("ς", "σ").encode(errors="replace").decode()

    @property
    def resized(self) -> bool:
        """Whether offsets in `text` may differ from those in the original."""
        return bool(self._ends)

    def raw_offset(self, offset: int) -> int:
        """Where an offset in `text` lies in the original."""
        passed = bisect_right(self._ends, offset)
        return offset + self._raw_ends[passed - 1] - self._ends[passed - 1] if passed else offset

    def _resize(self, raw: str) -> str:
        growth = 0

        def replace(match: re.Match[str]) -> str:
            nonlocal growth
            composed = unicodedata.normalize("NFKC", html.unescape(match[0]))
            new = "".join(map(_fold_character, composed))
            growth += len(new) - len(match[0])
            self._ends.append(match.end() + growth)
            self._raw_ends.append(match.end())
            return new

        return _RESIZED.sub(replace, raw)


def beyond_ascii(text: str) -> str:
    """The characters that are not ASCII, found several times faster than by a pattern."""
    encoded = text.encode("utf-8", "surrogatepass")
    return encoded.translate(None, _ASCII).decode("utf-8", "surrogatepass")


@lru_cache(maxsize=20_000)
def _changes(character: str) -> bool:
    return _fold_character(character) != character or bool(_RESIZED.match(character))


@lru_cache(maxsize=20_000)
def _fold_character(character: str) -> str:
    if _IS_DROPPED.match(character):
        return ""
    category = unicodedata.category(character)
    if category == "No":  # A footnote mark such as ² is no part of the word before it.
        return " "
    if category == "Pd":  # Long dashes part clauses; short ones join words.
        return character if character in "–—" else "-"
    folded = unicodedata.normalize("NFKC", character)
    if len(folded) > 1 and not _RESIZED.match(character):
        return character
    # Elsewhere a mark makes another letter: й is not и, and ガ is not カ.
    if unicodedata.name(folded[0], "").startswith(_ACCENTED_SCRIPTS):
        folded = _IS_DROPPED.sub("", unicodedata.normalize("NFD", folded))
    return "".join(_LETTERS.get(letter, letter) for letter in folded)
