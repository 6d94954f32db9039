"""Which language a client was described in, and its places and audiences in that language."""

import re

from howoften.core.markets import market_code
from howoften.core.matching.words import lemma_of
from howoften.core.proposing.business import Business, parts_of, plain
from howoften.core.proposing.places import Place, bare_place, market_of, places_named
from howoften.core.proposing.translations import TRANSLATIONS, Translation

ENGLISH = "English"
LANGUAGES = (ENGLISH, *(each.called[0] for each in TRANSLATIONS))


def translation_for(business: Business) -> Translation | None:
    """The templates to use, or `None` for the English ones."""
    if asked := business.language.casefold():
        return next((x for x in TRANSLATIONS if asked in map(str.casefold, x.called)), None)
    if not seems_foreign(business):
        return None
    market = market_of(business)
    typed = f"{business.category} {business.audience} {business.place}".lower()
    # A country with another language outweighs a telltale: Swedish has ä, and Portuguese "para".
    possible = [x for x in TRANSLATIONS if not market or market in x.countries | x.also_in]
    marked = [each for each in possible if re.search(each.telltale, typed)]
    return next(iter(marked or [each for each in possible if market in each.countries]), None)


def language_of_templates(business: Business) -> str:
    return found.called[0] if (found := translation_for(business)) else ENGLISH


def seems_foreign(business: Business) -> bool:
    """Whether at least half of its words are not English. Short ones may be acronyms."""
    words = re.findall(
        r"[^\W\d_]{5,}|[^\W\d_a-zA-Z]{2,}", f"{business.category} {business.audience}"
    )
    return 2 * sum(not lemma_of(word, "en") for word in words) >= max(len(words), 1)


def places_in(business: Business, language: Translation) -> list[Place]:
    typed = re.sub(r"(?i)^(in der|in den|en|à|au|aux) ", "", plain(business.place))
    countries = language.countries | language.also_in
    places = []
    for place in places_named(re.sub(" (?:und|et|y) ", " and ", typed)):
        # The market says which country a town is in, and "Germany" has no place in German.
        code = market_code(name := bare_place(place.phrase).partition(",")[0])
        said = (x for each, x in countries.items() if each == code or x.endswith(f" {name}"))
        country = next(said, None)
        places.append(Place(country or f"{language.at} {name}", place.is_local and not country))
    return places


def audiences_in(business: Business, language: Translation) -> list[str]:
    return [re.sub(f"(?i)^{language.to} ", "", each) for each in parts_of(business.audience)]
