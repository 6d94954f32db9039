"""The sites and pages to work on, and the searches that lead engines to them."""

import streamlit as st

from howoften.core.engines import engine_label
from howoften.core.stats.intervals import Interval
from howoften.dashboard.charts.small import Share, share_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import sources as words
from howoften.dashboard.sentences.findings import quoted
from howoften.dashboard.sentences.sites import searches_sentence
from howoften.dashboard.sentences.words import count, dotted, listed, some_of
from howoften.dashboard.tables.results import sites_to_go_after
from howoften.dashboard.tables.sites import SEARCHES, search_rows
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.findings.actions import action_cards
from howoften.dashboard.widgets.findings.cards import load_findings
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, page_of, table
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.answers import Which
from howoften.data.analysis.findings.sites import engine_searches
from howoften.data.analysis.sources import Sources, answers_citing

SEARCHES_PER_PAGE = 10


def where_to_act(context: Context, found: Sources) -> None:
    periods = None
    with refusals():
        periods = context.periods()
    story = load_findings(context, periods)
    if placed := [action for action in story.actions if action.target]:
        action_cards(context, placed)
        testing = " Mark an action as done to test it." * context.may_edit
        st.caption(f"This shows what goes together, not a cause.{testing}")
    else:
        st.write("No site stands out as one to work on next.")
    if story.done or len(placed) < len(story.actions):
        context.link("overview", "See all actions and work done →")
    if found.gaps is None:
        st.markdown(md(words.actions_sentence(found)))
        if context.may_edit:
            context.link("competitors", "Find competitors")
    if found.actions:
        _longer_list(context, found)


def _longer_list(context: Context, found: Sources) -> None:
    def open_site(row: int) -> None:
        action = found.actions[row]
        which = Which(run_ids=context.load(answers_citing, "site", action.site, True))
        title = f"Answers that cite {action.site} and name only competitors"
        open_answers(context, title, which, detail=words.action_text(found, action))

    title = f"{count(len(found.actions), 'open site')} cited where only competitors are named"
    with st.expander(title):
        st.markdown(md(f"{words.actions_sentence(found)} {words.NOT_CAUSE}"))
        shape = sites_to_go_after(found).without("owner")
        table(
            found.action_table(),
            "sites-to-act-on",
            shape,
            on_pick=open_site,
            simulated=found.simulated,
        )


def searches(context: Context, simulated: bool) -> None:
    found = context.load(engine_searches)
    st.markdown(md(searches_sentence(found)))
    if not found.searches:
        return
    chart = st.container()
    shown = found.searches[page_of(len(found.searches), SEARCHES_PER_PAGE, "searches")]
    shares = []
    for search in shown:
        share, engines = len(search.run_ids) / found.telling, map(engine_label, search.engines)
        figure = dotted(count(len(search.run_ids), "answer"), listed(engines))
        shares.append(Share(search.query, Interval.unbounded(share, found.telling), figure=figure))

    def open_search(row: int) -> None:
        search = shown[row]
        title = f"Answers that searched for {quoted(search.query, 200)}"
        detail = f"Asked {some_of(list(map(quoted, search.prompts)))}."
        open_answers(context, title, Which(run_ids=search.run_ids), detail=detail)

    with chart:
        plot(share_bars(shares), "searches", alt="How often each was run", on_pick=open_search)
    download(search_rows(found), "searches", SEARCHES, simulated=simulated)
