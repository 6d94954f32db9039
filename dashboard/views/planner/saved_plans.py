"""Saving a plan, reopening or starting it, and downloading it as a quote or a proposal."""

import re
from dataclasses import replace

import streamlit as st

from howoften.core.engines import SIMULATED_ENGINE
from howoften.core.errors import HowoftenError
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md, printable
from howoften.dashboard.reports.style import Style, saved_style
from howoften.dashboard.reports.web.proposal import (
    BILLING,
    LARGEST_FEE,
    LONGEST_CURRENCY,
    Terms,
    proposal_html,
    save_terms,
    saved_terms,
)
from howoften.dashboard.reports.web.quote import quote_html
from howoften.dashboard.sentences import plans as say
from howoften.dashboard.sentences.words import day_text
from howoften.dashboard.views.planner.form import SAVED, reopen
from howoften.dashboard.views.planner.prices import saving_to
from howoften.dashboard.widgets.downloads import hand_over
from howoften.dashboard.widgets.text import refusals, section
from howoften.data.store.projects import DEFAULT_PROJECT
from howoften.data.store.prompts import active_prompts
from howoften.data.store.saved_plans import PlanQuote, delete_quote, save_quote, saved_quotes


def download_quote(context: Context, quote: PlanQuote, key: str) -> None:
    """At cost, for the agency; or as a proposal, for its client."""
    if st.button("Download quote", key, icon=":material/download:"):
        page = quote_html(quote, _client(context))
        hand_over(page, _file_name(context, "quote", quote), "text/html")
    if st.button("Client proposal", f"{key}_proposal", icon=":material/description:"):
        _proposal_dialog(context, quote)


def _client(context: Context) -> str | None:
    project = context.project
    return project.name if project and project.name != DEFAULT_PROJECT else None


def _file_name(context: Context, kind: str, quote: PlanQuote) -> str:
    words = re.findall(r"\w+", f"{_client(context) or ''} {kind} {quote.name}".lower())
    return "-".join([*words, f"{quote.plan.brief.start}.html"])


@st.dialog("A proposal for your client", width="medium")
def _proposal_dialog(context: Context, quote: PlanQuote) -> None:
    db, project, planned = context.db, context.project, quote.plan.brief.prompts
    last = saved_terms(db, project.id) if project else Terms()
    known = [prompt.text for prompt in active_prompts(db, project.id)] if project else []
    st.caption("It shows your fee and the prompts, and no supplier or cost price.")
    with st.form("proposal", border=False):
        with st.container(horizontal=True):
            fee = st.number_input("Your fee", 0.0, LARGEST_FEE, last.fee, 100.0, key="proposal_fee")
            currency = st.text_input(
                "Currency", last.currency, LONGEST_CURRENCY, "proposal_currency"
            )
            billing = st.selectbox(
                "Charged", BILLING, BILLING.index(last.billing), key="proposal_billing"
            )
        agency = st.text_input("Your agency", last.agency, 100, "proposal_agency")
        listed = st.text_area(
            f"Prompts, one a line (the plan is for {planned:,})",
            "\n".join(known[:planned]),
            height=200,
        )
        pressed = st.form_submit_button("Download proposal", type="primary")
    if pressed:
        with refusals():
            terms = Terms(fee, printable(currency), billing, printable(agency))
            style = saved_style(db, project.id) if project else Style()
            page = proposal_html(quote, _client(context), terms, listed.splitlines(), style)
            if project:
                save_terms(db, project.id, terms)
            hand_over(page, _file_name(context, "proposal", quote), "text/html")


@st.dialog("Save this plan")
def save_dialog(context: Context, quote: PlanQuote) -> None:
    with st.form("save_plan", border=False):
        name = st.text_input("Name", quote.name, max_chars=100)
        st.caption("It keeps today's prices, so a quote you have sent stays the same.")
        if st.form_submit_button("Save", type="primary"):
            with refusals():
                save_quote(context.db, saving_to(context), replace(quote, name=name))
                st.toast("Saved. It is under Saved plans, further down this page.")
                st.rerun()


def opened_plan(context: Context) -> PlanQuote | None:
    if not (context.project and (asked := context.view.display.get(SAVED))):
        return None
    quotes = saved_quotes(context.db, context.project.id)
    return next((quote for number, quote in quotes.items() if str(number) in asked), None)


def saved_plans(context: Context) -> None:
    if not context.project or not (quotes := saved_quotes(context.db, context.project.id)):
        return
    section("Saved plans")
    for number, quote in quotes.items():
        with st.container(border=True, gap="xsmall"):
            with st.container(gap=None):
                st.markdown(f"**{md(quote.name)}** · {day_text(quote.plan.brief.start)}")
                st.caption(md(say.plan_sentence(quote.plan)))
            with st.container(horizontal=True, vertical_alignment="center"):
                start = bool(quote.plan.runs_per_cell) and st.button(
                    "Start", f"start_plan_{number}", icon=":material/play_arrow:"
                )
                st.button(
                    "Open",
                    f"open_plan_{number}",
                    icon=":material/tune:",
                    on_click=_open,
                    args=(number, quote),
                )
                download_quote(context, quote, f"quote_{number}")
                with st.popover("Delete", type="tertiary"):
                    st.button(
                        "Delete this plan for good",
                        key=f"delete_quote_{number}",
                        on_click=delete_quote,
                        args=(context.db, context.project.id, number),
                    )
            if start:
                with refusals():
                    _start(context, quote)


def _open(number: int, quote: PlanQuote) -> None:
    reopen(number)
    st.toast(md(f"“{quote.name}” is open at the top of this page."))


def _start(context: Context, quote: PlanQuote) -> None:
    """At the size that was saved, and at today's prices."""
    from howoften.dashboard.widgets.study_form import Pilot, start_pilot

    plan = quote.plan
    if say.rests_on_simulated(quote.basis) and set(plan.brief.prices) != {SIMULATED_ENGINE}:
        raise HowoftenError(
            "This plan rests on simulated answers, which cannot size a paid study. Open it and "
            "start it from there, and it is sized without them."
        )
    start_pilot(context, replace(Pilot.of(plan), note=say.saved_sentence(quote.name, plan)))
