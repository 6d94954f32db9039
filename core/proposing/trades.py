"""What a client sells and to whom, read from the few words that they typed."""

import re
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.core.proposing.business import NOTHING_SOLD, Business, parts_of, split_off_place
from howoften.core.proposing.kinds import Kind, kind_of
from howoften.core.proposing.languages import places_in, translation_for
from howoften.core.proposing.nouns import Noun, in_a_sentence
from howoften.core.proposing.places import places_of
from howoften.core.proposing.translations import Translation

MOST_THINGS = 10
_MOST_WORDS = 8

_OPENING = re.compile(r"(?i)^(?:(?:we|i)(?: sell| make| offer| are|'re| am) |(?:an?|the|best) )+")


class Trade(NamedTuple):
    noun: Noun
    kind: Kind


def trades_of(business: Business) -> list[Trade]:
    if language := translation_for(business):
        local = any(each.is_local for each in places_in(business, language))
        nouns = [Noun("", each) for each in dict.fromkeys(parts_of(business.category))]
    else:
        local = any(each.is_local for each in places_of(business))
        nouns = [Noun.of(each) for each in _things(split_off_place(business.category)[0])]
    if not nouns:
        raise HowoftenError(NOTHING_SOLD)
    if len(nouns) > MOST_THINGS:
        raise HowoftenError(f"Name up to {MOST_THINGS} things that it sells, not {len(nouns)}.")
    if wordy := next((each for each in nouns if len(str(each).split()) > _MOST_WORDS), None):
        raise HowoftenError(
            f"“{wordy}” is too long to put in a question. Say what it sells in a few words, as a "
            "buyer would, with commas between several things."
        )
    return [Trade(noun, business.kind or _kind(noun, local, language)) for noun in nouns]


def _kind(noun: Noun, local: bool, language: Translation | None) -> Kind:
    if language is None:
        return kind_of(noun, local)
    known = (kind for kind, stem in language.stems.items() if re.search(stem, noun.head.lower()))
    return next(known, "shop" if local else "product")


def audiences_of(business: Business) -> list[str]:
    typed = (re.sub(r"(?i)^(for|to) ", "", each) for each in parts_of(business.audience))
    everyone = ("everyone", "anyone", "everybody", "all", "consumers", "the public", "b2c")
    kept = (in_a_sentence(each) for each in typed if each.lower() not in everyone)
    return ["businesses" if each.lower() == "b2b" else each for each in kept]


def _things(category: str) -> list[str]:
    """
    >>> _things("Boilers, heat pumps and solar panels"), _things("a bed and breakfast")
    (['boilers', 'heat pumps', 'solar panels'], ['bed and breakfast'])
    >>> _things("running shoes and hiking boots"), _things("HR, payroll and tax software")
    (['running shoes', 'hiking boots'], ['HR software', 'payroll software', 'tax software'])
    """
    things = [in_a_sentence(_OPENING.sub("", each)) for each in parts_of(category)]
    if not things:
        raise HowoftenError(NOTHING_SOLD)
    if len(things) == 1:
        left, _, right = things[0].partition(" and ")
        first, second = Noun.of(left), Noun.of(right)
        if (
            first.is_plural
            and not first.tail
            and second.is_plural
            and (first.start or not second.start)
        ):
            things = [left, right]
    last = Noun.of(things[-1])
    if last.start and last.head in ("software", "insurance", "services"):
        things = [
            f"{each} {last.head}" if " " not in each and not Noun.of(each).is_plural else each
            for each in things
        ]
    return list({each.casefold(): each for each in things}.values())
