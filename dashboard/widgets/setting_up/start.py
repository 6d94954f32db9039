"""The last step: engines and keys, what a month costs and shows, and the start."""

from dataclasses import replace
from datetime import date

import streamlit as st

from howoften.core.markets import country_of_zone
from howoften.core.planning.priced_plan import DAYS_A_MONTH, Brief, Plan
from howoften.core.proposing.business import Business
from howoften.core.proposing.drafts import Draft, unbranded
from howoften.core.proposing.places import market_of
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import first_run as say
from howoften.dashboard.sentences.collection import unit_prices_sentence
from howoften.dashboard.sentences.tracking_changes import cap_lasts_sentence
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.widgets.engine_choice import ask_engines, lacks_a_key, within_reach
from howoften.dashboard.widgets.setting_up.prompts import asked
from howoften.dashboard.widgets.spending import ask_cap, spend_button
from howoften.dashboard.widgets.study_fields import (
    ask_markets,
    ask_what_engines_need,
    can_be_priced,
)
from howoften.dashboard.widgets.text import lead, note, refusals
from howoften.data.collect import proposals
from howoften.data.collect.prompt_list import add_prompts
from howoften.data.collect.prompt_writing import own_spec
from howoften.data.collect.proposals import Proposal, StudyQuote
from howoften.data.collect.studies import free_name, start_study
from howoften.data.store.brands import add_brand
from howoften.data.store.first_run import FirstRun, change_first_run
from howoften.data.store.prompts import ListedPrompt
from howoften.data.store.rescoring import finish_rescoring

WEEK = 7
PACES = {"Every day": 7, "Three times a week": 3, "Once a week": 1}
USUAL_ENGINES = ["chatgpt", "gemini"]


def start_tracking(context: Context, state: FirstRun, business: Business) -> None:
    drafts, project_id = asked(state.rows), context.scope.project_id
    lead(
        f"Which assistants should be asked about {business.brand}?",
        "Step 3 of 3. Nothing is sent until you press Start.",
    )
    choices, price = st.columns(2, gap="large")
    with choices:
        usual = st.session_state.setdefault(
            f"usual_engines_{project_id}", within_reach(USUAL_ENGINES)
        )
        engines = ask_engines(usual, f"first_engines_{project_id}")
        # "Leeds" names no country, and most clients are in their agency's.
        told, home = market_of(business), country_of_zone(context.ensure_project().timezone)
        markets = ask_markets([told or home or "US"], f"first_markets_{project_id}")
        if markets != [told] and len(markets) == 1:
            st.caption(say.CHECK_MARKET)
        runs = PACES[st.selectbox("Ask each prompt", list(PACES))]
        proposal = Proposal(
            prompts=[each.prompt for each in drafts],
            engines=engines,
            markets=markets,
            runs=runs,
            days=WEEK,
            every=WEEK,
            cap=None,
            monthly=True,
        )
        proposal = ask_what_engines_need(context, project_id, proposal)
        if lacks_a_key(engines):
            st.caption(say.NO_KEY)
    with price.container(border=True), refusals():
        if can_be_priced(context, project_id, proposal):
            _confirm(context, business, drafts, proposals.quote(context.db, project_id, proposal))
    if st.button("Back"):
        change_first_run(context.db, project_id, step="prompts")
        st.rerun()


def _confirm(context: Context, business: Business, drafts: list[Draft], priced: StudyQuote) -> None:
    project_id, proposal = context.scope.project_id, priced.proposal
    st.subheader(md(say.monthly_cost_sentence(priced)), anchor=False)
    st.caption(md(joined(say.size_sentence(priced), unit_prices_sentence(priced))))
    if fair := unbranded(drafts, [own_spec(business)]):
        sentences = say.month_sentences(_a_month(proposal, len(fair)))
        st.markdown("\n".join(f"- {md(each)}" for each in sentences), help=say.MONTH_BASIS)
    else:
        note(f"Every prompt names {business.brand}, so there will be no overall rate.")
    why = "Nothing more is sent in a month once this is used up. The next month starts afresh."
    cap = ask_cap(priced.suggested_cap(), f"first_cap_{project_id}", why, "Monthly cap")
    quote = proposals.quote(context.db, project_id, replace(proposal, cap=cap))
    shown = project_id, priced.total_runs, priced.cost
    keyless = lacks_a_key(list(proposal.engines))
    pressed = spend_button("Start tracking", "first_start", shown, disabled=keyless)
    st.caption(md(joined("Paste the key to start." * keyless, cap_lasts_sentence(quote))))
    if not keyless:
        for warning in quote.warnings:
            note(warning)
    if pressed and not keyless:
        _start(context, business, drafts, quote)


def _a_month(proposal: Proposal, prompts: int) -> Plan:
    brief = Brief(
        "margin",
        0.5,
        dict.fromkeys(proposal.engines),
        date.min,
        prompts=prompts,
        markets=len(proposal.markets),
        days=DAYS_A_MONTH,
    )
    return Plan(brief, round(proposal.runs * DAYS_A_MONTH / WEEK))


def _start(context: Context, business: Business, drafts: list[Draft], quote: StudyQuote) -> None:
    db, project_id = context.db, context.scope.project_id
    with st.spinner("Starting…"):
        proposals.check_with_providers(quote.proposal)
        add_brand(db, project_id, own_spec(business), competitor=False)
        finish_rescoring(db, project_id)
        add_prompts(db, project_id, [ListedPrompt(*each) for each in drafts])
        start_study(db, project_id, free_name(db, project_id, "Tracking"), quote)
        change_first_run(db, project_id, step="describe", rows=(), proposed=())
    st.rerun()
