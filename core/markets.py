"""One code for a market, however it was spelt."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

UNKNOWN_MARKET = "unknown"
"""The market of runs whose file names none."""

# Everyday names that ISO 3166 lacks.
_OTHER_NAMES = {
    "AE": ("UAE",),
    "AT": ("Österreich",),
    "BR": ("Brasil",),
    "CH": ("Schweiz", "Suisse"),
    "CI": ("Ivory Coast",),
    "DE": ("Deutschland",),
    "DK": ("Danmark",),
    "ES": ("España",),
    "FI": ("Suomi",),
    "GB": ("UK", "Great Britain", "Britain"),
    "IT": ("Italia",),
    "JP": ("日本",),
    "KR": ("Korea", "Republic of Korea"),
    "NL": ("Holland", "Nederland"),
    "NO": ("Norge",),
    "PL": ("Polska",),
    "RU": ("Russia",),
    "SE": ("Sverige",),
    "TR": ("Turkey",),
    "US-DC": ("Washington DC",),
}
_LOCALE = re.compile(r"[a-z]{2}[-_]([a-z]{2})", re.IGNORECASE)
_US_SUFFIX = re.compile(r"(.+?)\s*[,(]\s*(?:us|usa|united states)\)?", re.IGNORECASE)


@lru_cache(maxsize=4096)
def market_code(text: str, *, us_states: bool = False) -> str:
    """The ISO 3166 code of a country or US state; any other market keeps its name.

    `CA`, `DE` and `Georgia` are countries unless `us_states` is set.

    >>> [market_code(m) for m in ("United States", "usa", "UK", "en-GB", "California", "emea")]
    ['US', 'US', 'GB', 'GB', 'US-CA', 'EMEA']
    >>> market_code("CA"), market_code("CA", us_states=True), market_code(" ")
    ('CA', 'US-CA', 'unknown')
    """
    text = " ".join(text.split())
    key = _key(text)
    if key in ("", UNKNOWN_MARKET) or text.casefold() == "n/a":
        return UNKNOWN_MARKET
    if locale := _LOCALE.fullmatch(text):
        # `de-BE` is German in Belgium, and `DE-BE` is Berlin.
        subdivision = text.upper().replace("_", "-")
        written_as_locale = text[:2].islower() and locale[1].isupper()
        if (text[:2].lower() == "us" or not written_as_locale) and subdivision in _subdivisions():
            return subdivision
        key = _key(locale[1]) if _key(locale[1]) in _countries() else key
    elif (state := _US_SUFFIX.fullmatch(text)) and _key(state[1]) in _states():
        return _states()[_key(state[1])]
    if us_states and key in _states():
        return _states()[key]
    if code := _countries().get(key) or _states().get(key):
        return code
    # Case must not split a market, and short names are mostly acronyms.
    return text.upper() if len(key) <= 5 else text.title()


@lru_cache(maxsize=4096)
def market_label(code: str) -> str:
    """The name to show for a market code.

    >>> [market_label(code) for code in ("GB", "US-CA", "EMEA", "unknown")]
    ['United Kingdom', 'California, US', 'EMEA', 'Unknown market']
    """
    if code == UNKNOWN_MARKET:
        return "Unknown market"
    if code == "NA":  # Namibia to ISO, and North America to many marketers
        return code
    if len(code) == 2:
        import pycountry

        country = pycountry.countries.get(alpha_2=code)
        return str(getattr(country, "common_name", None) or country.name) if country else code
    return f"{_subdivisions()[code]}, {code[:2]}" if code in _subdivisions() else code


def country_codes() -> list[str]:
    """Every country, in the order of its name."""
    return sorted({code for code in _countries().values() if len(code) == 2}, key=market_label)


def country_of_zone(zone: str) -> str | None:
    """
    >>> country_of_zone("Europe/London"), country_of_zone("UTC")
    ('GB', None)
    """
    lines = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").splitlines()
    return next((line[:2] for line in lines if line.split("\t")[2:3] == [zone]), None)


def are_us_states(spellings: Iterable[str]) -> bool:
    """Whether a column of markets lists US states, which settles what its `CA` means.

    >>> are_us_states(["CA", "TX", "NY"]), are_us_states(["CA", "US", "DE"]), are_us_states(["CA"])
    (True, False, False)
    """
    keys = {_key(spelling) for spelling in spellings} - {""}
    return not keys <= _countries().keys() and keys <= _states().keys()


def _key(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.casefold()).removeprefix("the ")
    return "".join(filter(str.isalnum, plain.replace("&", "and")))


@cache
def _countries() -> dict[str, str]:
    import pycountry

    fields = ("alpha_2", "alpha_3", "name", "common_name", "official_name")
    codes = {
        _key(name): country.alpha_2
        for country in pycountry.countries
        for field in fields
        if (name := getattr(country, field, None))
    }
    return codes | {_key(name): code for code, names in _OTHER_NAMES.items() for name in names}


@cache
def _subdivisions() -> dict[str, str]:
    import pycountry

    return {subdivision.code: subdivision.name for subdivision in pycountry.subdivisions}


@cache
def _states() -> dict[str, str]:
    return {
        _key(spelling): code
        for code, name in _subdivisions().items()
        if code.startswith("US-")
        for spelling in (name, code[3:])
    }
