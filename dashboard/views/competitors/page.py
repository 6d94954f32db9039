"""Who is named instead, and how settled the shortlists are."""

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.sentences.change import ASSUMED
from howoften.dashboard.sentences.competitors import leaderboard_method, leaderboard_sentence
from howoften.dashboard.sentences.consistency import CONSISTENCY_METHOD
from howoften.dashboard.sentences.rates import SNAPSHOT
from howoften.dashboard.views.competitors.leaderboard import leaderboard, sentiment
from howoften.dashboard.views.competitors.shortlists import most_named, openings, shortlists
from howoften.dashboard.widgets.suggestions import suggestions
from howoften.dashboard.widgets.tabs import lazy_tabs
from howoften.dashboard.widgets.text import lead, method, note, section
from howoften.dashboard.widgets.thinning import note_thinning
from howoften.data.analysis.competitors import competitors


def show(context: Context) -> None:
    board = context.load(competitors)
    alone = len(board.entries) == 1
    detail = "Brands are compared on the same answers. Click one to read the answers behind it."
    lead(leaderboard_sentence(board), "" if alone else detail)
    note_thinning(context, "the comparisons and shortlists")
    if board.snapshot and not alone:
        note(SNAPSHOT)
    if board.assumed and not alone:
        note(ASSUMED)
    details = {
        "Shortlists": shortlists,
        "Within reach": openings,
        "Most named": most_named,
        "Sentiment": sentiment,
    }
    if not alone:
        leaderboard(context, board)
        if context.may_edit:
            details["Find more competitors"] = suggestions
    elif context.may_edit:
        section("Brands found in the answers", "Track those that compete.")
        suggestions(context)
    st.space("xxsmall")
    lazy_tabs(details, "competitors_tab", context)
    method(leaderboard_method(board), CONSISTENCY_METHOD)
