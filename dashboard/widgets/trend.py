"""The trend, with its key and a way to each point's answers."""

from datetime import date, timedelta

import streamlit as st

from howoften.core.stats.periods import Step, calendar_period
from howoften.dashboard.charts.trend import happenings_key, trend_chart
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.change import trend_notes
from howoften.dashboard.sentences.words import period_text, rate_text
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.plots import plot
from howoften.data.analysis.answers import Which
from howoften.data.analysis.timeline import timeline

LEAST_DAYS = 70


def show_trend(context: Context, first: date, last: date, step: Step | None = None) -> None:
    """These days, and enough before them to show what is usual."""
    first = min(first, last - timedelta(LEAST_DAYS - 1))
    scope = context.scope.during(calendar_period(first, step or "week").first, last)
    found = context.load(timeline, step, scope=scope)
    if len(found.points) < 2:
        st.caption(f"A trend appears once there are answers from more than one {found.step}.")
        return

    def open_point(row: int) -> None:
        point = found.points[row]
        during = scope.during(point.period.first, point.period.last)
        open_answers(
            context, period_text(point.period), Which(), detail=rate_text(point.rate), scope=during
        )

    plot(trend_chart(found), "trend", alt=f"The rate by {found.step}", on_pick=open_point)
    st.caption("  \n".join(map(md, [*happenings_key(found), trend_notes(found)])))
