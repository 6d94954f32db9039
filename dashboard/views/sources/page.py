"""Which sites the answers cite, whose they are, and which to work on."""

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.sentences import sources as words
from howoften.dashboard.sentences.rates import SNAPSHOT
from howoften.dashboard.sentences.sites import SITES_METHOD, sites_basis, sites_sentence
from howoften.dashboard.views.sources.acting import searches, where_to_act
from howoften.dashboard.views.sources.lists import changes, owners, source_bars
from howoften.dashboard.views.sources.sites import (
    kind_bars,
    site_bars,
    site_editor,
)
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.tabs import lazy_tabs
from howoften.dashboard.widgets.text import lead, method, note
from howoften.dashboard.widgets.thinning import note_thinning
from howoften.data.analysis.findings.sites import Sites, cited_site_profiles, ranked_sites
from howoften.data.analysis.queries.cited import Level
from howoften.data.analysis.sources import Sources, sources

LEVELS: dict[Level, str] = {"site": "Sites", "page": "Pages"}


def show(context: Context) -> None:
    top, ranked = st.container(), context.load(ranked_sites)
    if not (ranked.top or (sites := context.load(sources, "site")).top):
        lead(words.sources_sentence(sites), words.sources_basis(sites))
        with st.container(horizontal=True):
            context.link("imports", "Import answers with citations")
            context.link("tracking", "Collect answers")
        return
    level = inputs.pick_button("List", "list", LEVELS)
    if level == "site" and ranked.top:
        with top:
            lead(sites_sentence(ranked), sites_basis(ranked))
        site_bars(context, ranked)
    else:
        found = context.load(sources, level)
        with top:
            lead(words.sources_sentence(found), words.sources_basis(found))
        if found.top:
            source_bars(context, found)
    # Beside the ranked sites only the leader's rate is told, and each rate takes time.
    sites = context.load(sources, "site", top=1)
    found = sites if level == "site" else context.load(sources, level)
    if found.snapshot:
        with top:
            note(SNAPSHOT)
    views = {
        "Where to act": lambda: where_to_act(context, sites),
        "What changed": lambda: changes(context, level),
        "Whose sites": lambda: _whose(context, ranked, sites),
        "Searches": lambda: searches(context, sites.simulated),
    }
    lazy_tabs(views, "sources_tab")
    note_thinning(context, "the lists of pages, owners and open sites")
    among_all = f"{words.sources_sentence(found)} {words.sources_basis(found)}"
    method(SITES_METHOD, among_all, words.sources_method(found))


def _whose(context: Context, ranked: Sites, sites: Sources) -> None:
    if context.may_edit and (profiles := context.load(cited_site_profiles)):
        site_editor(context, profiles)
    if ranked.by_kind:
        kind_bars(context, ranked)
    owners(context, sites)
