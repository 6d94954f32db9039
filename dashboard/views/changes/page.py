"""Did it really change, and what went with it?"""

from collections.abc import Callable
from typing import get_args

import streamlit as st

from howoften.core.stats.periods import Step
from howoften.dashboard.context import Context
from howoften.dashboard.sentences import change as words
from howoften.dashboard.sentences.words import group_label
from howoften.dashboard.tables.results import CHANGES
from howoften.dashboard.views.changes.alerts import show_alert_history
from howoften.dashboard.views.changes.bars import cell_change_bars, change_bars
from howoften.dashboard.views.changes.campaign import campaign_check, events_editor
from howoften.dashboard.views.changes.why import show_why
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.findings.cards import load_findings
from howoften.dashboard.widgets.periods import choose_periods
from howoften.dashboard.widgets.tables import download, table
from howoften.dashboard.widgets.tabs import lazy_tabs
from howoften.dashboard.widgets.text import lead, method, note
from howoften.dashboard.widgets.trend import show_trend
from howoften.data.analysis.change import Changes, changes


def show(context: Context) -> None:
    top = st.container()
    periods = choose_periods(context)
    if periods is None:
        with top:
            more = "collect" if context.may_edit else "wait for"
            lead(words.NOTHING_TO_COMPARE, f"Choose a longer period, or {more} more answers.")
        context.link("planner", "Plan enough answers to see a change")
        return
    found = context.load(changes, periods)
    with top:
        lead(words.verdict_sentence(found), words.comparison_sentence(found))
        if caveats := words.caveats(found):
            note(" ".join(caveats))
    views = {
        **_why(context, found),
        "Prompts": _cells,
        "Engines, markets and topics": _groups,
        "Trend": _trend,
        "Campaign check": _campaign,
        "Alerts": lambda *_: show_alert_history(context),
    }
    lazy_tabs(views, "changes_tab", context, found)
    method(words.change_method(found.confidence))


def _why(context: Context, found: Changes) -> dict[str, Callable[..., None]]:
    """A tab only where there is a real move to explain."""
    groups = [change for members in found.groups.values() for change in members.values()]
    if any(change.real for change in (found.overall, *groups)):
        story = load_findings(context, found.periods)
        if story.move:
            return {"Why": lambda *_: show_why(context, story)}
    return {}


def _cells(context: Context, found: Changes) -> None:
    st.markdown(
        f"**{words.cells_sentence(found)}** Grey is before. Click a row to read its answers."
    )
    compared, moves = found.compared, found.class_moves
    if len(moves) and inputs.toggle(f"Only the {len(moves):,} that moved class", "moved"):
        st.caption(words.CLASS_MOVES)
        compared = moves
    if len(compared):
        cell_change_bars(context, found, compared, "cell_changes")
        download(found.cells, "changes", CHANGES, simulated=found.simulated)
    if len(found.branded):
        title = f"Prompts that name the brand, kept out of the verdict ({len(found.branded):,})"
        with st.expander(title):
            cell_change_bars(context, found, found.branded, "branded_changes")
    if len(unshared := found.of_kind("unshared")):
        with st.expander(f"Asked in only one period ({len(unshared):,})"):
            shape = CHANGES.only(
                "prompt", "engine", "market", "measured_in", "before_rate", "after_rate"
            )
            table(unshared, "not-compared", shape, simulated=found.simulated)


def _groups(context: Context, found: Changes) -> None:
    if not any(found.groups.values()):
        st.write(
            "There is only one engine, market and topic here, so the verdict above covers them."
        )
    for grouping, members in found.groups.items():
        rows = [
            (group_label(grouping, name), change, found.cells_behind(grouping, name))
            for name, change in members.items()
        ]
        if rows:
            st.markdown(f"**By {grouping}**")
            change_bars(context, found.periods, rows, f"by_{grouping}")
    if not context.outline.topics:
        context.link("settings", "Give your prompts topics to compare those too")


def _trend(context: Context, found: Changes) -> None:
    steps = {None: "Automatic", **{each: each.capitalize() for each in get_args(Step)}}
    step = inputs.pick_button("By", "step", steps)
    show_trend(context, found.periods.before.first, found.periods.after.last, step)
    if context.may_edit:
        st.markdown("**Your events** are marked on the trend and in reports.")
        events_editor(context)


def _campaign(context: Context, _: Changes) -> None:
    campaign_check(context)
