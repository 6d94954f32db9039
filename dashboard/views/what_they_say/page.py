"""What the answers say of the brand, whether it is true, and where they got it."""

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.sentences import said as words
from howoften.dashboard.views.what_they_say.facts import facts_tab
from howoften.dashboard.views.what_they_say.objections import objections_tab
from howoften.dashboard.views.what_they_say.pages import pages_tab
from howoften.dashboard.views.what_they_say.reasons import reasons_tab
from howoften.dashboard.views.what_they_say.search import search_tab
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.tabs import lazy_tabs
from howoften.dashboard.widgets.text import lead, method, note
from howoften.data.analysis.said.sample import USUAL_SAMPLE
from howoften.data.analysis.said.summary import what_they_say

LARGER_SAMPLE = 5_000


def show(context: Context) -> None:
    top = st.container(gap="xsmall")
    larger = "yes" in context.view.address.get("read_more", ())
    with st.spinner("Reading the answers…"):
        found = context.load(what_they_say, LARGER_SAMPLE if larger else USUAL_SAMPLE)
    with top:
        lead(words.said_sentence(found), words.said_basis(found))
        if found.sampled or larger:
            inputs.toggle(f"Read up to {LARGER_SAMPLE:,} answers, which takes longer", "read_more")
        if other_languages := words.language_note(found):
            note(other_languages)
    if not found.read:
        if found.named:
            context.link("imports", "Import answers with their text")
        search_tab(context)
        return
    views = {
        "Reasons": lambda: reasons_tab(context, found),
        "Objections": lambda: objections_tab(context, found),
        "Facts": lambda: facts_tab(context, found),
        "Sources": lambda: pages_tab(context, found),
        "Search": lambda: search_tab(context),
    }
    lazy_tabs(views, "say_tab")
    method(*words.METHOD)
