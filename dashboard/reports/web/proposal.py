"""A plan as a client's proposal: the agency's fee and the prompts, and nothing of what it costs."""

import math
from base64 import b64encode
from dataclasses import asdict, dataclass

from howoften.core.engines import SIMULATED_ENGINE, engine_label
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Plan
from howoften.dashboard.escaping import printable
from howoften.dashboard.reports.style import Style
from howoften.dashboard.reports.web.page import web_template
from howoften.dashboard.sentences.words import count, day_text, listed, percent, points
from howoften.data.store.database import Database
from howoften.data.store.projects import get_preference, set_preference
from howoften.data.store.prompts import distinct
from howoften.data.store.saved_plans import PlanQuote

BILLING = "in all", "a month"
LARGEST_FEE, LONGEST_CURRENCY = 1e12, 8
_PREFERENCE = "proposal_terms"


@dataclass(frozen=True)
class Terms:
    fee: float | None = None
    currency: str = "USD"
    """A code or a symbol. Nothing is converted."""
    billing: str = BILLING[0]
    agency: str = ""


def saved_terms(db: Database, project_id: int) -> Terms:
    return Terms(**get_preference(db, project_id, _PREFERENCE, {}))


def save_terms(db: Database, project_id: int, terms: Terms) -> None:
    set_preference(db, project_id, _PREFERENCE, asdict(terms))


def fee_text(terms: Terms) -> str:
    """
    >>> fee_text(Terms(2400, "£", "a month")), fee_text(Terms(99.5, "CHF"))
    ('£2,400 a month', 'CHF 99.50 in all')
    """
    fee, currency = terms.fee, terms.currency.strip()
    if fee is None or not math.isfinite(fee) or not 0 <= fee <= LARGEST_FEE:
        raise HowoftenError("Type your fee, as a number from 0 up.")
    if not 0 < len(currency) <= LONGEST_CURRENCY:
        raise HowoftenError("Give the currency as a code or a symbol, such as EUR or £.")
    amount = f"{fee:,.2f}".removesuffix(".00")
    return f"{currency}{' ' * currency[-1].isalpha()}{amount} {terms.billing}"


def proposal_html(
    quote: PlanQuote, client: str | None, terms: Terms, prompts: list[str], style: Style
) -> str:
    plan, brief = quote.plan, quote.plan.brief
    fee, prompts = fee_text(terms), distinct(prompts)
    if len(prompts) > brief.prompts:
        raise HowoftenError(
            f"The plan is for {count(brief.prompts, 'prompt')}, and {len(prompts):,} are listed. "
            "Remove some, or plan for more."
        )
    span = "two periods of " * (plan.periods == 2) + count(plan.days, "day")
    page = web_template("proposal.html.j2").render(
        name=quote.name,
        client=client,
        agency=terms.agency.strip(),
        date=day_text(brief.start),
        fee=fee,
        promises=_promises(plan),
        scope={
            "Assistants": listed(map(engine_label, brief.prices)),
            "Prompts": f"{brief.prompts:,}",
            "Markets": f"{brief.markets:,}",
            "Answers collected": f"About {plan.total_runs:,}, over {span}",
            f"Finishes, if started on {day_text(brief.start)}": day_text(plan.finish),
        },
        prompts=prompts,
        to_agree=brief.prompts - len(prompts),
        confidence=f"{brief.confidence * 100:g}%",
        simulated=SIMULATED_ENGINE in brief.prices,
        style=style,
        logo=style.logo and b64encode(style.logo).decode(),
    )
    return printable(page)


def _promises(plan: Plan) -> list[str]:
    brief = plan.brief
    if plan.classed:
        precision = (
            f"For about {percent(plan.classed.share)} of the prompts, whether each assistant "
            "usually, sometimes or rarely names you."
        )
    else:
        precision = (
            "How often each assistant names you for each prompt, to within about "
            f"{points(plan.margin)}."
        )
    promises = [precision]
    if not plan.classed and (change := plan.detectable("headline")):
        promises.append(
            f"Whether you really moved{', when measured again' * (plan.periods == 1)}: an overall "
            f"change of {points(change)} would show {percent(brief.power)} of the time."
        )
    return [*promises, "Who is named instead of you, and what to do about it."]
