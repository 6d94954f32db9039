"""The trend, with its key and a way to each point's answers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

import streamlit as st

from howoften.core.stats.periods import Step, calendar_period
from howoften.dashboard.charts.trend import RIVAL_LINES, happenings_key, trend_chart, trend_points
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.change import trend_notes
from howoften.dashboard.sentences.words import joined, period_text, rate_text
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.plots import plot
from howoften.data.analysis.answers import Which
from howoften.data.analysis.timeline import timeline

LEAST_DAYS = 70
FEWEST_A_DAY, MOST_THIN_DAYS = 30, 14
"""Days with fewer answers zigzag by chance, so more than two weeks of them are drawn by week."""


def show_trend(
    context: Context, first: date, last: date, step: Step | None = None, rivals: Sequence[str] = ()
) -> None:
    """These days, and enough before them to show what is usual. The first `rivals` get lines."""
    first = min(first, last - timedelta(LEAST_DAYS - 1))
    scope = context.scope.during(calendar_period(first, step or "week").first, last)
    found = context.load(timeline, step, scope=scope)
    thin = sum(point.rate.n for point in found.points) < FEWEST_A_DAY * len(found.points)
    if not step and found.step == "day" and thin and len(found.points) > MOST_THIN_DAYS:
        found = context.load(timeline, "week", scope=scope)
    if len(found.points) < 2:
        st.caption(f"A trend appears once there are answers from more than one {found.step}.")
        return
    lines = [
        context.load(timeline, found.step, False, scope=replace(scope, brand=name))
        for name in rivals[: len(RIVAL_LINES)]
    ]

    def open_point(row: int) -> None:
        whose, point = trend_points(found, lines)[row]
        during = replace(scope, brand=whose.brand).during(point.period.first, point.period.last)
        title = f"{whose.brand}, {period_text(point.period)}"
        open_answers(context, title, Which(), detail=rate_text(point.rate), scope=during)

    plot(trend_chart(found, lines), "trend", alt=f"The rate by {found.step}", on_pick=open_point)
    hint = "Point at a rival’s line for its range." * bool(lines)
    notes = joined(f"Each point is a {found.step}.", trend_notes(found), hint)
    st.caption("  \n".join(map(md, [*happenings_key(found), notes])))
