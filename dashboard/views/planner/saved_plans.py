"""Saving a plan, and downloading it as a quote."""

import re
from dataclasses import replace

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.reports.web.quote import quote_html
from howoften.dashboard.sentences.plans import plan_sentence
from howoften.dashboard.sentences.words import day_text
from howoften.dashboard.views.planner.prices import saving_to
from howoften.dashboard.widgets.downloads import hand_over
from howoften.dashboard.widgets.text import refusals, section
from howoften.data.store.projects import DEFAULT_PROJECT
from howoften.data.store.saved_plans import PlanQuote, delete_quote, save_quote, saved_quotes


def download_quote(context: Context, quote: PlanQuote, key: str) -> None:
    if not st.button("Download quote", key, icon=":material/download:"):
        return
    project = context.project
    client = project.name if project and project.name != DEFAULT_PROJECT else None
    words = re.findall(r"\w+", f"{client or ''} quote {quote.name}".lower())
    name = "-".join([*words, f"{quote.plan.brief.start}.html"])
    hand_over(quote_html(quote, client), name, "text/html")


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


def saved_plans(context: Context) -> None:
    if not context.project or not (quotes := saved_quotes(context.db, context.project.id)):
        return
    section("Saved plans")
    for number, quote in quotes.items():
        with st.container(horizontal=True, border=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(f"**{md(quote.name)}** · {day_text(quote.plan.brief.start)}")
                st.caption(md(plan_sentence(quote.plan)))
            download_quote(context, quote, f"quote_{number}")
            with st.popover("Delete", type="tertiary"):
                st.button(
                    "Delete this plan for good",
                    key=f"delete_quote_{number}",
                    on_click=delete_quote,
                    args=(context.db, context.project.id, number),
                )
