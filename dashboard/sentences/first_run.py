"""Setting a client up, in words."""

from collections.abc import Sequence

from howoften.core.discovery.suggestions import FoundSite, Suggestion
from howoften.core.money import dollars
from howoften.core.planning.priced_plan import Plan
from howoften.core.proposing.business import Business
from howoften.core.proposing.drafts import BRAND_TOPIC, NEED_A_PLACE, Draft
from howoften.core.proposing.kinds import Kind
from howoften.core.proposing.languages import seems_foreign, translation_for
from howoften.core.proposing.places import places_of
from howoften.core.proposing.trades import trades_of
from howoften.dashboard.sentences.words import count, joined, listed, points
from howoften.data.analysis.nameless import Nameless
from howoften.data.collect.prompt_writing import Proposed
from howoften.data.collect.proposals import StudyQuote

KIND_NAMES: dict[Kind, str] = {
    "software": "Software or an app",
    "product": "A product",
    "plan": "A policy, plan or course",
    "service": "A service, such as roofing",
    "firm": "A firm or a professional",
    "venue": "A place, such as a hotel",
    "shop": "Anything else that is local",
}
MONTH_BASIS = (
    "Worked out for a brand named half the time, by engines that do not repeat the day before's "
    "answer. Once there are answers, the Planner works it out from them."
)
BRANDED = "Those that name the brand feed What they say, and stay out of its rate."
NO_KEY = (
    "ChatGPT, Gemini and the other apps are asked through AnswerLine, and a model's API through "
    "its maker. One OpenRouter key covers the engines marked OpenRouter. "
    "With no key yet, choose Simulated to try everything on invented answers."
)
CHECK_MARKET = "Check that this is where its buyers are: answers differ from country to country."
NAMELESS = (
    "Assistants answer these with advice. They cost as much as any other, and lower every "
    "brand's rate alike. Retire them, and ask for names instead: “Which…”, “Who…”, “Best…”."
)
_DROPPED = {
    "branded": "named a brand or a site",
    "repeated": "repeated another",
    "unusable": "made no sense",
}


def drafts_sentence(drafts: Sequence[Draft]) -> str:
    branded = sum(each.topic == BRAND_TOPIC for each in drafts)
    about = f", and {branded} about the brand" * bool(branded)
    return f"{count(len(drafts) - branded, 'prompt')} that buyers might ask{about}."


def source_sentence(proposed: Proposed) -> str:
    """Who wrote the proposals, and what that cost."""
    if not proposed.model:
        return "Written from templates."
    dropped = [f"{number} that {_DROPPED[cause]}" for cause, number in proposed.dropped.items()]
    left_out = f"Left out: {listed(dropped)}." * bool(dropped)
    return joined(f"Written by {proposed.model}{_cost(proposed, ', for')}.", left_out)


def proposal_warning(proposed: Proposed, business: Business) -> str:
    if proposed.model:
        return ""
    failure = proposed.failure and joined(
        "The model could not write them, so these come from templates.",
        proposed.failure,
        f"Its reply{cost}." if (cost := _cost(proposed, " cost")) else "",
    )
    is_local = any(each.kind in NEED_A_PLACE for each in trades_of(business))
    nowhere = "If its buyers choose locally, say where: otherwise assistants name no local firm."
    return joined(
        failure,
        nowhere * (is_local and not places_of(business)),
        _language_warning(business),
    )


def _language_warning(business: Business) -> str:
    if translation_for(business):
        untranslated = "Your own words are not translated. Go back to change them."
        return untranslated * (not seems_foreign(business))
    if business.language.casefold() not in ("", "english", "en"):
        return f"There are no templates in {business.language}. It takes a model to write it."
    other = "If its buyers do not ask in English, choose their language, or have a model write it."
    return other * (not business.language and seems_foreign(business))


def writer_label(writer: str, cost: float | None) -> str:
    price = "" if cost is None else f", for about {dollars(cost)}" if cost else ", at no cost"
    return f"Have {writer} write them{price}"


def monthly_cost_sentence(quote: StudyQuote) -> str:
    cost = quote.monthly_cost
    return f"About {dollars(max(round(cost, 2), 0.01))} a month" if cost else "It costs nothing"


def size_sentence(quote: StudyQuote) -> str:
    proposal = quote.proposal
    factors = {"prompt": proposal.prompts, "engine": proposal.engines, "market": proposal.markets}
    size = " × ".join(count(len(each), noun) for noun, each in factors.items())
    return f"{size}: {count(quote.total_runs, 'answer')} a week."


def month_sentences(month: Plan) -> list[str]:
    """What a month of answers can show."""
    move = month.detectable("headline")
    each = " on each engine" * (len(month.brief.prices) > 1)
    return [
        f"After a month, each prompt has {count(month.runs_per_cell, 'answer')}{each}, and its "
        f"rate is known to ±{points(month.margin)}.",
        f"From one month to the next, a move of {points(move)} in the overall rate will show."
        if move
        else "That is too few answers to show a move from one month to the next.",
    ]


def site_sentence(site: FoundSite) -> str:
    return f"The answers cite {site.domain}, which looks like {site.brand}'s own site."


def site_offer(site: FoundSite) -> str:
    return f"Count {site.domain}, which the answers cite, as {site.brand}'s own site"


def spelling_offer(name: Suggestion) -> str:
    return f"Count “{name.name}”, in {count(name.runs, 'answer')}, as a name for {name.merge_into}"


def nameless_sentence(found: Sequence[Nameless]) -> str:
    get = "gets" if len(found) == 1 else "get"
    return f"{count(len(found), 'prompt')} {get} answers that name no brand at all"


def _cost(proposed: Proposed, lead_in: str) -> str:
    cost = proposed.reply and proposed.reply.cost
    return f"{lead_in} {dollars(cost)}" if cost else ""
