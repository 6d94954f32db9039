"""Choosing the two periods that every page compares."""

from datetime import date
from typing import get_args

import streamlit as st

from howoften.core.stats.periods import Periods
from howoften.dashboard.address import change_view
from howoften.dashboard.context import Context
from howoften.dashboard.sentences.change import event_text
from howoften.dashboard.view import MOST_DAYS, Comparison
from howoften.dashboard.widgets import inputs
from howoften.data.store.events import list_events


def choose_periods(context: Context) -> Periods | None:
    """Draw the pickers, and give `context.periods()`."""
    view = context.view
    with st.container(horizontal=True):
        inputs.pick("Compare", "compare", {way: way for way in get_args(Comparison)}, width=200)
        if view.compare == "Last N days":
            inputs.number("Days", "days", view.days, 1, MOST_DAYS, width=160)
        elif view.compare == "Around an event":
            _event(context)
            inputs.number("Days on each side", "days", view.days, 1, MOST_DAYS, width=160)
        elif view.compare == "Custom":
            usual = context.usual_custom_periods()
            inputs.period("Before", "before", view.before, usual.before, width=260)
            inputs.period("After", "after", view.after, usual.after, width=260)
    return context.periods()


def _event(context: Context) -> None:
    """The view holds only the day, which a link can give whatever becomes of the event."""
    day = context.view.event or context.usual_event_day()
    events = list_events(context.db, context.scope.project_id)
    if titles := {date.fromordinal(each.day): event_text(each) for each in reversed(events)}:
        first, wiring = inputs.showing(
            "saved_event", day if day in titles else None, lambda new: change_view(event=new)
        )
        index = list(titles).index(first) if first in titles else None
        st.selectbox(
            "Event", list(titles), index, titles.__getitem__, placeholder="Another day", **wiring
        )
    inputs.day("Day of the event", "event", day, width=160)
