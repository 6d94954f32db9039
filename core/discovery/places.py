"""Signs that a name is a place's. No list holds every town, so the words around it tell most."""

import re
from functools import cache

from howoften.core.matching.names import brand_key
from howoften.core.matching.words import word_set

_WHERE = {
    language: word_set(words)
    for language, words in {
        "en": "in near nearby around throughout outside downtown serve serves serving "
        "cover covers covering",
        "cs": "v ve",
        "da": "i nær omkring",
        "de": "in nahe um",
        "es": "en",
        "fr": "à en près",
        "is": "í",
        "it": "a in",
        "nb": "i nær rundt",
        "nl": "in rond nabij",
        "pl": "w we",
        "pt": "em",
        "ru": "в",
        "sv": "i nära runt",
    }.items()
}
_REGION_AFTER = re.compile(r"\**, ([A-Z]{2,3}\b|[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?![\w ]*, [A-Z])")
_POSTCODE_BEFORE = re.compile(r"(?:, |\n)\d{4,5} $")
_COMMON_KIND = 30


def words_for_where(language: str | None) -> frozenset[str]:
    return _WHERE.get(language or "", frozenset())


def is_in_address(text: str, start: int, end: int) -> bool:
    """Whether a state or country follows the words, or a postcode leads them.

    >>> is_in_address("Marlow, WV", 0, 6), is_in_address("Norvik, Zento", 0, 6)
    (True, False)
    """
    if region := _REGION_AFTER.match(text, end):
        return region[1] in _states()
    return text[start - 2 : start - 1].isdigit() and bool(
        _POSTCODE_BEFORE.search(text, max(0, start - 9), start)
    )


def is_on_the_map(name: str) -> bool:
    """Whether it is a country or region of ISO 3166, or is called a county, a city or the like.

    >>> [is_on_the_map(name) for name in ("Bayern", "Marlow County", "City of Marlow", "Norvik")]
    [True, True, True, False]
    """
    first, *rest = name.lower().split()
    if rest and (rest[-1] in _kinds() or (rest[0] == "of" and first in _kinds())):
        return True
    return brand_key(name) in _regions()


@cache
def _regions() -> frozenset[str]:
    import pycountry

    names = [getattr(each, "common_name", each.name) for each in pycountry.countries]
    names += (re.split(r" \[|, | \(", each.name)[0] for each in pycountry.subdivisions)
    return frozenset(map(brand_key, names))


@cache
def _states() -> frozenset[str]:
    """What closes an address: a country, or a state where addresses give one."""
    import pycountry

    states = [each for each in pycountry.subdivisions if each.country_code in ("US", "CA", "AU")]
    return frozenset(
        [getattr(each, "common_name", each.name) for each in pycountry.countries]
        + [text for each in states for text in (each.name, each.code[3:])]
        + ["UK", "USA"]
    )


@cache
def _kinds() -> frozenset[str]:
    import pycountry

    kinds = [each.type.lower() for each in pycountry.subdivisions]
    common = {kind for kind in set(kinds) if kinds.count(kind) >= _COMMON_KIND}
    return frozenset(common | {"town", "township", "borough", "area"})
