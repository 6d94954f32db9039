"""Where a client sells: as words in a prompt, and as the market to ask from."""

import re
from typing import NamedTuple

from howoften.core.markets import country_codes, market_code, market_label
from howoften.core.matching.words import word_set
from howoften.core.proposing.business import Business, parts_of, plain, split_off_place

_EVERYWHERE = word_set("online worldwide world global globally anywhere everywhere international")
_REGIONS = word_set(
    "europe eu asia africa america americas emea apac latam dach nordics scandinavia benelux "
    "england scotland wales east oceania"
)
_TAKES_THE = re.compile(
    r"(US|USA|UK|EU|UAE|United .+|Netherlands|Philippines|Nordics|.+ Republic|Middle East|Bay Area)"
)


class Place(NamedTuple):
    phrase: str
    """Such as `in the UK`."""
    is_local: bool
    """Smaller than a country."""


def places_of(business: Business) -> list[Place]:
    """`Austin, Texas` is one place, and `UK, Ireland` or `Leeds and York` two.

    >>> [each.phrase for each in places_of(Business("tea", place="uk, Ireland"))]
    ['in the UK', 'in Ireland']
    """
    return places_named(plain(business.place) or split_off_place(business.category)[1])


def places_named(text: str) -> list[Place]:
    parts = parts_of(text)
    if len(parts) == 2 and "," in text and not _is_country(parts[0]):
        parts = [text]
    elif len(parts) == 1 and not _is_country(text):
        parts = re.split(" (?:and|&) (?=[A-Z])", text)
    return [place for part in parts if (place := _place(part))]


def market_of(business: Business) -> str | None:
    """The country to ask from, where the place or the site's address tells it."""
    text = plain(business.place) or split_off_place(business.category)[1]
    parts = [bare_place(each) for each in re.split(r"[,;]| and ", text)]
    is_town = bool(parts[1:]) and not _is_country(parts[0])
    # After a town, CA is California.
    codes = [market_code(each, us_states=is_town)[:2] for each in parts if _is_market(each)]
    ending = business.site.lower().partition("//")[2] or business.site.lower()
    ending = ending.partition("/")[0].rpartition(".")[2]
    if len(ending) == 2 and ending not in ("ai", "io", "co", "me", "tv", "ly", "so", "to", "fm"):
        codes.append(market_code(ending))
    return next((code for code in codes if code in country_codes()), None)


def bare_place(text: str) -> str:
    return re.sub(r"(?i)^\s*((in|across|throughout) )?(the )?", "", text).strip()


def _is_market(text: str) -> bool:
    return market_label(code := market_code(text)) != code and code[:2] in country_codes()


def _is_country(text: str) -> bool:
    return market_code(bare_place(text)) in country_codes()


def _place(text: str) -> Place | None:
    name = bare_place(text)
    if not name or name.lower() in _EVERYWHERE or name.lower() in ("near me", "nationwide"):
        return None
    if re.match("(?i)(near|around|on) ", text):
        return Place(text[0].lower() + text[1:], True)
    name = name if not name.islower() else name.title()
    wide = _is_country(name) or name.lower().rpartition(" ")[2] in _REGIONS
    if wide and len(letters := name.replace(".", "")) <= 3:
        short = letters.upper()
        name = short if _TAKES_THE.fullmatch(short) else market_label(market_code(short))
    the = _TAKES_THE.fullmatch(name) or re.match("(?i)(in )?the ", text)
    return Place(f"in {'the ' * bool(the)}{name}", not wide)
