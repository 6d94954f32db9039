"""Proposed prompts: filled in from the templates, and checked whoever wrote them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import brand_key
from howoften.core.proposing.business import Business
from howoften.core.proposing.kinds import Kind, is_counted, is_person, is_work
from howoften.core.proposing.nouns import Noun, with_article
from howoften.core.proposing.places import Place, places_of
from howoften.core.proposing.templates import BRANDED, UNBRANDED
from howoften.core.proposing.trades import Trade, audiences_of, trades_of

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
    trades, audiences, places = trades_of(business), audiences_of(business), places_of(business)
    each_trade = [list(_filled(trade, audiences, places)) for trade in trades]
    if len(trades) > 1:
        each_trade = [
            [draft._replace(topic=_topic(trade)) for draft in _varied(drafts, turn)]
            for turn, (trade, drafts) in enumerate(zip(trades, each_trade, strict=True))
        ]
    drafts = [draft for row in zip_longest(*each_trade) for draft in row if draft]
    if not (fair := unbranded(drafts, brands)):
        raise HowoftenError(
            "Every prompt would name a brand, and so could not show who is named unprompted. "
            "Say what it sells, to whom and where without any brand's name."
        )
    chosen = by_topic(unseen(fair, known)[:USUAL_NUMBER])
    return chosen + unseen(_branded(business.brand, trades[0], audiences, places), known)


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
    for line in _lines(UNBRANDED[trade.kind]):
        audience = f" for {audiences[asked_for % len(audiences)]}" if audiences else ""
        place = f" {places[asked_in % len(places)].phrase}" if places else ""
        asked_for += "{for}" in line.prompt
        asked_in += "{in}" in line.prompt
        yield line._replace(prompt=line.prompt.format_map(words | {"for": audience, "in": place}))


def _words(trade: Trade) -> dict[str, str]:
    noun, plural = trade.noun, trade.noun.is_plural
    one = _countable(trade)
    is_mass = one.head.lower() == "software"
    tool = replace(one, head="tool") if is_mass else one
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
    if trade.kind in _LENDS_A_HEAD and is_work(trade.noun):
        return trade.noun.followed_by(_LENDS_A_HEAD[trade.kind])
    return trade.noun.singular


def _varied(drafts: Sequence[Draft], turn: int) -> list[Draft]:
    """The plainest question first, then others from every topic and stage, for each thing anew."""
    rest = drafts[1:]
    return [drafts[0], *(rest[(turn * 4 + step * 8) % len(rest)] for step in range(len(rest)))]


def _topic(trade: Trade) -> str:
    name = str(trade.noun)
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def _branded(
    brand: str, trade: Trade, audiences: Sequence[str], places: Sequence[Place]
) -> list[Draft]:
    """Each says which brand of that name is meant: Zento running shoes, or Zento in Leeds."""
    if not brand:
        return []
    noun, verb = trade.noun, "is"
    if trade.kind in NEED_A_PLACE:
        brand += f" {places[0].phrase}" if places else ""
    elif noun.singular.head.casefold() not in brand.casefold():
        brand, verb = f"{brand} {noun.start}{noun.head}", "are" if noun.is_plural else "is"
    slots = {"brand": brand, "is": verb, "for": f" for {audiences[0]}" if audiences else ""}
    return [line._replace(prompt=line.prompt.format_map(slots)) for line in _lines(BRANDED)]
