"""Keys under which two spellings count as one name."""

import unicodedata
from functools import lru_cache

from howoften.core.matching.folding import Folded


@lru_cache(maxsize=50_000)
def brand_key(name: str) -> str:
    """One key for a brand however it is cased, accented or spaced; empty if it has no letters.

    >>> brand_key("Célvia  Pro") == brand_key("celvia-pro"), brand_key("Zento+")
    (True, 'zento+')
    """
    words = Folded(name).text.casefold().replace("&", " and ")
    key = "".join(letter for letter in words if is_letter(letter) or letter in "+#")
    return key if key.strip("+#") else ""


@lru_cache(maxsize=50_000)
def shortlist_key(name: str) -> str:
    """Only the letters and digits of a name, lower-cased, whatever its script.

    >>> shortlist_key("Marr & Tull"), shortlist_key("星澜 Pro")
    ('marrtull', '星澜pro')
    """
    return "".join(filter(is_letter, unicodedata.normalize("NFKC", name).lower()))


def is_letter(character: str) -> bool:
    """Whether a character is part of a word. Thai and Indic vowel signs are."""
    return character.isalnum() or (
        unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    )
