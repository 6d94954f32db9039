"""Choosing two periods to compare."""

from datetime import date

import streamlit as st

from howoften.core.stats import periods as rules
from howoften.core.stats.periods import Period, Periods
from howoften.dashboard.context import Context
from howoften.dashboard.sentences.change import event_text
from howoften.data.analysis.change import usual_periods
from howoften.data.store.events import list_events

WAYS = (
    "Previous period",
    "Week on week",
    "Month on month",
    "Last N days",
    "Around an event",
    "Custom",
)


def choose_periods(context: Context) -> Periods | None:
    """`None` if the data are too short for any. The choice holds across pages."""
    assert context.outline.span is not None
    span = context.outline.span
    latest = min(context.scope.last or span.last, span.last)
    with st.container(horizontal=True):
        way = st.selectbox("Compare", WAYS, key="compare", bind="query-params", width=200)
        if way == "Week on week":
            return rules.week_on_week(latest)
        if way == "Month on month":
            return rules.month_on_month(latest)
        if way == "Last N days":
            return rules.last_days(latest, _days("Days"))
        if way == "Around an event":
            return rules.around(_event_day(context, span), _days("Days on each side"))
        usual = context.load(usual_periods)
        if way == "Custom":
            usual = usual or rules.last_days(latest, 7)
            return Periods(_range("Before", usual.before), _range("After", usual.after))
        return usual


def _days(label: str) -> int:
    return st.number_input(
        label, 1, 730, 14, key="compare_days", persist_state="session", width=160
    )


def _event_day(context: Context, span: Period) -> date:
    events = list_events(context.db, context.scope.project_id)[::-1]
    days = {event_text(event): date.fromordinal(event.day) for event in events}
    if days:
        return days[st.selectbox("Event", list(days), key="compare_event", persist_state="session")]
    middle = span.first + (span.last - span.first) / 2
    return st.date_input("Day of the event", middle, format="YYYY-MM-DD", width=200)


def _range(label: str, usual: Period) -> Period:
    days = st.date_input(
        label,
        (usual.first, usual.last),
        format="YYYY-MM-DD",
        key=f"compare_{label}",
        persist_state="session",
        width=260,
    )
    return Period(min(days), max(days)) if days else usual
