"""Proposed prompts: filled in from the templates, and checked whoever wrote them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, zip_longest
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import brand_key
from howoften.core.proposing.business import Business
from howoften.core.proposing.kinds import Kind, is_counted, is_person, is_work
from howoften.core.proposing.languages import audiences_in, places_in, translation_for
from howoften.core.proposing.nouns import Noun, with_article
from howoften.core.proposing.places import Place, places_of
from howoften.core.proposing.templates import BRANDED, UNBRANDED
from howoften.core.proposing.trades import Trade, audiences_of, trades_of
from howoften.core.proposing.translations import Translation

STAGES = ("awareness", "consideration", "decision")
USUAL_NUMBER = 30
BRAND_TOPIC = "About the brand"
NEED_A_PLACE: tuple[Kind, ...] = ("service", "firm", "venue", "shop")
_LENDS_A_HEAD: dict[Kind, str] = {"software": "software", "firm": "company", "venue": "place"}


class Draft(NamedTuple):
    prompt: str
    topic: str | None
    stage: str | None


def from_templates(
    business: Business, brands: Sequence[BrandSpec] = (), known: Iterable[str] = ()
) -> list[Draft]:
    """About 30 prompts that name none of `brands` and are not `known`, then the branded ones.

    Several things sold share the 30, and each is a topic.
    """
    trades = trades_of(business)
    if language := translation_for(business):
        audiences, places = audiences_in(business, language), places_in(business, language)
        each_trade = [list(_translated(each, audiences, places, language)) for each in trades]
    else:
        audiences, places = audiences_of(business), places_of(business)
        each_trade = [list(_filled(each, audiences, places)) for each in trades]
    if len(trades) > 1:
        each_trade = [
            [draft._replace(topic=_capitalised(str(trade.noun))) for draft in _varied(drafts, turn)]
            for turn, (trade, drafts) in enumerate(zip(trades, each_trade, strict=True))
        ]
    drafts = [draft for row in zip_longest(*each_trade) for draft in row if draft]
    if not (fair := unbranded(drafts, brands)):
        raise HowoftenError(
            "Every prompt would name a brand, and so could not show who is named unprompted. "
            "Say what it sells, to whom and where without any brand's name."
        )
    chosen = by_topic(unseen(fair, known)[:USUAL_NUMBER])
    return chosen + unseen(_branded(business.brand, trades[0], audiences, places, language), known)


def unbranded(drafts: Iterable[Draft], brands: Sequence[BrandSpec]) -> list[Draft]:
    matcher = Matcher(brands)
    return [each for each in drafts if not matcher.in_prompt(each.prompt)]


def unseen(drafts: Iterable[Draft], known: Iterable[str] = ()) -> list[Draft]:
    """Without those that differ from an earlier one only in case, spacing or punctuation."""
    seen, kept = set(map(brand_key, known)), []
    for draft in drafts:
        if (key := brand_key(draft.prompt)) not in seen:
            seen.add(key)
            kept.append(draft)
    return kept


def by_topic(drafts: Sequence[Draft]) -> list[Draft]:
    topics = list(dict.fromkeys(each.topic for each in drafts))
    return sorted(drafts, key=lambda each: topics.index(each.topic))


def _lines(templates: str) -> Iterator[Draft]:
    stages, topic = {stage[0].upper(): stage for stage in STAGES}, ""
    for line in map(str.strip, templates.strip().splitlines()):
        initial, _, question = line.partition(" ")
        if initial in stages:
            yield Draft(question, topic, stages[initial])
        else:
            topic = line


def _filled(trade: Trade, audiences: Sequence[str], places: Sequence[Place]) -> Iterator[Draft]:
    """Audiences and places take turns."""
    words, asked_for, asked_in = _words(trade), 0, 0
    # "Software for dentists for small practices" is one "for" too many.
    audiences = () if trade.noun.tail.startswith(" for ") else audiences
    audiences = [each for each in audiences if not _goes_without_saying(each, trade.noun)]
    for line in _lines(UNBRANDED[trade.kind]):
        audience = f" for {audiences[asked_for % len(audiences)]}" if audiences else ""
        place = f" {places[asked_in % len(places)].phrase}" if places else ""
        asked_for += "{for}" in line.prompt
        asked_in += "{in}" in line.prompt
        yield line._replace(prompt=line.prompt.format_map(words | {"for": audience, "in": place}))


def _goes_without_saying(audience: str, noun: Noun) -> bool:
    """Running shoes for runners, dog food for dog owners, women's jeans for women."""
    one = re.sub(r" (owner|lover|buyer|user)s$", "", audience.lower())
    stem = re.sub(r"(er)?s$", "", one)
    return bool(re.search(rf"\b{re.escape(stem)}(ing|'?s)? ", noun.start.lower()))


def _translated(
    trade: Trade, audiences: Sequence[str], places: Sequence[Place], language: Translation
) -> Iterator[Draft]:
    whom = cycle([f" {language.to} {each}" for each in audiences] or [""])
    named = [f" {each.phrase}" for each in places]
    # People name their town every time, and their country now and then.
    is_needed = named and (trade.kind in NEED_A_PLACE or places[0].is_local)
    where = cycle(named if is_needed else ["", *named, ""])
    for line in _lines(language.unbranded):
        audience = next(whom) if "{it_for}" in line.prompt else ""
        it = f"{trade.noun}{audience}{next(where)}"
        if line.prompt.startswith("{it"):
            it = _capitalised(it)
        yield line._replace(
            prompt=line.prompt.format(it=it, it_for=it, names=language.names[trade.kind])
        )


def _words(trade: Trade) -> dict[str, str]:
    noun, plural = trade.noun, trade.noun.is_plural
    one = _countable(trade)
    is_mass = one.head.lower() in ("software", "saas")
    tool = one.followed_by("tool") if is_mass else one
    if one.head.lower() == "software":
        tool = replace(one, head="tool")
    return {
        "it": str(noun),
        "goods": str(noun.plural if is_counted(noun) else noun),
        "sort": noun.as_adjective,
        "Who": "Who" if is_person(one) else "What",
        "is": "are" if plural else "is",
        "has": "have" if plural else "has",
        "Whats": "What are" if plural else "What's",
        "one": str(one),
        "a": str(one) if is_mass else with_article(str(one)),
        "tool": str(tool),
        "many": str(tool.plural),
    }


def _countable(trade: Trade) -> Noun:
    """One of them. An activity, such as roofing, needs a word for who or what does it."""
    if trade.noun.head.lower() == "accommodation":
        return replace(trade.noun, head="place", tail=f" to stay{trade.noun.tail}")
    if trade.kind in _LENDS_A_HEAD and is_work(trade.noun):
        return trade.noun.followed_by(_LENDS_A_HEAD[trade.kind])
    return trade.noun.singular


def _varied(drafts: Sequence[Draft], turn: int) -> list[Draft]:
    """The plainest question first, then others from every topic and stage, for each thing anew."""
    rest = drafts[1:]
    return [drafts[0], *(rest[(turn * 4 + step * 8) % len(rest)] for step in range(len(rest)))]


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def _branded(
    brand: str,
    trade: Trade,
    audiences: Sequence[str],
    places: Sequence[Place],
    language: Translation | None,
) -> list[Draft]:
    """Each says which brand of that name is meant: Zento running shoes, or Zento in Leeds."""
    if not brand:
        return []
    noun, verb = trade.noun, "is"
    if trade.kind in NEED_A_PLACE:
        brand += f" {places[0].phrase}" if places else ""
    elif language:
        brand += f" ({noun})"
    elif noun.singular.head.casefold() not in brand.casefold():
        brand, verb = f"{brand} {noun.start}{noun.head}", "are" if noun.is_plural else "is"
    to, templates = (language.to, language.branded) if language else ("for", BRANDED)
    slots = {"brand": brand, "is": verb, "for": f" {to} {audiences[0]}" if audiences else ""}
    return [Draft(x.prompt.format_map(slots), BRAND_TOPIC, x.stage) for x in _lines(templates)]
