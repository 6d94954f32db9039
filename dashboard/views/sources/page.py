"""Which sites the answers cite, and which go with being left out."""

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.sentences import sources as words
from howoften.dashboard.sentences.rates import SNAPSHOT
from howoften.dashboard.views.sources.lists import actions, changes, owners, source_bars
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.tabs import lazy_tabs
from howoften.dashboard.widgets.text import lead, method, note
from howoften.data.analysis.queries.cited import Level
from howoften.data.analysis.sources import sources

LEVELS: dict[Level, str] = {"site": "Sites", "page": "Pages"}


def show(context: Context) -> None:
    top, sites = st.container(), context.load(sources, "site")
    if not sites.top:
        lead(words.sources_sentence(sites), words.sources_basis(sites))
        with st.container(horizontal=True):
            context.link("imports", "Import answers with citations")
            context.link("collect", "Collect answers")
        return
    level = inputs.pick_button("List", "list", LEVELS)
    found = context.load(sources, level)
    with top:
        lead(words.sources_sentence(found), f"{words.sources_basis(found)} {words.NOT_OWNERS}")
        if found.snapshot:
            note(SNAPSHOT)
    if found.top:
        source_bars(context, found)
    views = {
        "Where to act": lambda: actions(context, sites),
        "What changed": lambda: changes(context, level),
        "Whose sites": lambda: owners(context, sites),
    }
    lazy_tabs(views, "sources_tab")
    method(words.sources_method(found))
