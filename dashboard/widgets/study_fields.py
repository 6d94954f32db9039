"""The fields that describe a study, whether it is being started or changed."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from howoften.core.engines import SIMULATED_ENGINE, engine_label, is_grounded
from howoften.core.markets import market_label
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.widgets.provider_keys import keys_for
from howoften.data.collect import proposals
from howoften.data.collect.proposals import Proposal
from howoften.data.collect.providers.gemini_api import GROUNDING_NOTICE
from howoften.data.store.prices import own_prices

REPEATS = {None: "No", 1: "Every day", 7: "Every week", 14: "Every 2 weeks", 28: "Every 4 weeks"}


def ask_markets(usual: Sequence[str], key: str = "study_markets") -> list[str]:
    places = sorted(proposals.places(), key=lambda code: (len(code), market_label(code)))
    first = [code for code in usual if code in proposals.places()] or ["US"]
    return st.multiselect("Markets", places, first, format_func=market_label, key=key)


def ask_schedule(proposal: Proposal, key: str | None = None) -> Proposal:
    """It starts from the proposal's own. A study that repeats already cannot stop doing so."""
    repeats = REPEATS
    if every := proposal.every:
        repeats = {days: title for days, title in REPEATS.items() if days}
        repeats.setdefault(every, f"Every {every} days")
    with st.container(horizontal=True):
        runs = st.number_input(
            "Answers a prompt", 1, value=max(proposal.runs, 1), key=key and f"{key}_runs"
        )
        days = st.number_input(
            "Days",
            1,
            proposals.MOST_DAYS,
            min(max(proposal.days or 1, 1), proposals.MOST_DAYS),
            help="Answers are spread over these days. With one day, all are asked for at once.",
            key=key and f"{key}_days",
        )
        titles = {title: apart for apart, title in repeats.items()}
        repeat = st.selectbox(
            "Repeat", list(titles), list(repeats).index(every), key=key and f"{key}_repeat"
        )
    if days > 1 and list(proposal.engines) == [SIMULATED_ENGINE]:
        st.caption("To see all the simulated results at once, set Days to 1.")
    return replace(proposal, runs=runs, days=days, every=titles[repeat])


def ask_what_engines_need(context: Context, project_id: int | None, proposal: Proposal) -> Proposal:
    """Prices that are not known, keys that are missing, and Google's terms."""
    # A price typed in the demo goes with the study to its project.
    typed = own_prices(context.db, context.project.id if context.project else None)
    prices = {
        engine: price.usd
        for engine, price in typed.items()
        if engine in proposal.engines and price.usd is not None
    }
    rest = [engine for engine in proposal.engines if engine not in prices]
    for engine in proposals.unpriced(context.db, project_id, rest):
        label = md(f"Price of one answer on {engine_label(engine)}, in US dollars")
        usd = st.number_input(label, 0.0, value=None, step=0.0001, format="%.4f")
        if usd is not None:
            prices[engine] = usd
    accepted = False
    if any(map(is_grounded, proposal.engines)):
        st.warning(md(GROUNDING_NOTICE), icon=":material/gavel:")
        accepted = st.checkbox("I have read Google's terms. Turn grounding on for this study.")
    keys_for([*proposal.engines, *filter(None, [proposal.label_with])], "study")
    return replace(proposal, prices=prices, accept_grounding_terms=accepted)


def can_be_priced(context: Context, project_id: int | None, proposal: Proposal) -> bool:
    """Whether `ask_what_engines_need` has had its answers. If not, say which is missing."""
    if set(proposals.unpriced(context.db, project_id, proposal.engines)) - set(proposal.prices):
        st.caption("Type the price of an answer above, since a cap cannot be kept without it.")
        return False
    return proposal.accept_grounding_terms or not any(map(is_grounded, proposal.engines))


def ask_monthly(key: str, *, monthly: bool) -> bool:
    spans = ["For each month", "In all"]
    why = "A monthly cap starts afresh on the 1st. One in all ends the tracking when it is used up."
    return st.selectbox("The cap is", spans, int(not monthly), help=why, key=key) == spans[0]
