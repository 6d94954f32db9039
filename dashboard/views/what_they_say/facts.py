"""The figures that the answers state, the fact sheet, and marks."""

from typing import get_args

import streamlit as st

from howoften.core.engines import engine_label
from howoften.core.reading.facts import sheet_facts
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import said as words
from howoften.dashboard.sentences.words import shorten, some_of
from howoften.dashboard.tables.said import FACTS, fact_rows
from howoften.dashboard.views.what_they_say.pages import rests_on
from howoften.dashboard.views.what_they_say.quotes import read_button, show_quote
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, page_of
from howoften.data.analysis.said.claims import Claim
from howoften.data.analysis.said.summary import Said
from howoften.data.store import notes

CLAIMS_PER_PAGE = 6
BADGE_COLOURS = {
    "right": "green",
    "wrong": "red",
    "outdated": "orange",
    "matches": "gray",
    "differs": "orange",
}
SHEET_EXAMPLE = "Starter plan: $12 a month\nFounded in 2014\nRated 4.6/5\nFor ages 7–11"


def facts_tab(context: Context, found: Said) -> None:
    st.markdown(md(words.claims_sentence(found)))
    if context.may_edit:
        _sheet(context, found)
    elif found.notes.sheet:
        sheet = st.expander(md(f"The fact sheet for {found.brand}"), icon=":material/fact_check:")
        sheet.markdown("\n".join(f"- {md(line)}" for line in found.notes.sheet))
    if not found.claims:
        return
    cards = st.container(gap="xsmall")
    for claim in found.claims[page_of(len(found.claims), CLAIMS_PER_PAGE, "claims")]:
        with cards.container(border=True, gap="xxsmall"):
            _card(context, found, claim)
    download(FACTS.keyed(fact_rows(found)), "stated-facts", FACTS, simulated=found.simulated)


def _sheet(context: Context, found: Said) -> None:
    lines = found.notes.sheet
    with (
        st.expander(md(f"Your fact sheet for {found.brand}"), icon=":material/fact_check:"),
        form(context, f"sheet_{found.brand}", "\n".join(lines)) as sheet,
    ):
        typed = st.text_area(
            "What is true, one fact a line", sheet.stored, height=140, placeholder=SHEET_EXAMPLE
        )
        if sheet.submitted("Save the sheet", type="primary"):
            notes.save_sheet(context.db, context.scope.project_id, found.brand, typed)
            saved("The fact sheet is saved.")
    if unread := [f"“{shorten(line, 40)}”" for line in lines if not sheet_facts(line)]:
        st.caption(
            md(
                f"Nothing is compared with {some_of(unread)}: a line needs a price with its "
                "currency, a year, a rating or a range."
            )
        )


def _card(context: Context, found: Said, claim: Claim) -> None:
    key, mark = notes.claim_key(claim.fact), claim.mark
    title = f"{words.KIND_WORDS[claim.fact.kind]}: {claim.fact.value}"
    badge = f"Marked {mark.verdict}" if mark else words.SHEET_WORDS[claim.sheet]
    if badge:
        badge = f" :{BADGE_COLOURS[mark.verdict if mark else claim.sheet]}-badge[{badge}]"
    st.markdown(f"**{md(title)}**{badge}")
    show_quote(claim.quotes[0], words.claim_text(claim))
    if mark and mark.note:
        st.markdown(f":material/sticky_note_2: {md(mark.note)}")
    if claim.by_engine:
        bars = [Bar(engine_label(engine), rate) for engine, rate in claim.by_engine.items()]
        st.caption(md(f"How often each engine repeats it, of its answers on {found.brand}:"))
        plot(interval_bars(bars), f"repeats_{key}", alt="How often each engine repeats it")
    read_button(context, f"Answers that state {claim.fact.value}", claim.quotes, key)
    if context.may_edit:
        with st.expander("Mark it right, wrong or outdated", type="compact"):
            _mark_form(context, found, claim)
    rests_on(context, found, key, claim.quotes)


def _mark_form(context: Context, found: Said, claim: Claim) -> None:
    name = f"mark_{found.brand}_{notes.claim_key(claim.fact)}"
    with form(context, name, claim.mark) as marking:
        mark, choices = marking.stored, [None, *get_args(notes.Verdict)]
        verdict = st.radio(
            "This figure is",
            choices,
            choices.index(mark and mark.verdict),
            format_func=lambda choice: choice or "not marked",
            horizontal=True,
        )
        note = st.text_input("Note", mark.note if mark else "")
        if marking.submitted("Save the mark"):
            project_id = context.scope.project_id
            notes.mark_claim(context.db, project_id, found.brand, claim.fact, verdict, note)
            saved("Saved. Later answers that state it take the same mark.")
