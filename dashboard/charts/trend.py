"""The headline over time, with its band, its rivals' lines and numbered happenings."""

from collections.abc import Sequence
from datetime import date, datetime, time
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from howoften.core.stats.trend import Point
from howoften.dashboard.charts.layout import figure, hover_text
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import BRAND, GRID, QUIET, translucent
from howoften.dashboard.sentences.change import happening_text
from howoften.dashboard.sentences.words import period_text, rate_text, shorten
from howoften.data.analysis.timeline import Timeline

# A narrower axis would make noise look like a cliff.
_LEAST_SPAN = 0.3
# Hues that mean nothing elsewhere. The dashes tell them apart without colour.
RIVAL_LINES = (("#8b90a0", "dash"), ("#b5835a", "dot"), ("#3aa6a6", "dashdot"))


def trend_chart(timeline: Timeline, rivals: Sequence[Timeline] = ()) -> go.Figure:
    """A click gives the position of a point in `trend_points`."""
    points, traces = timeline.points, []
    every = trend_points(timeline, rivals)
    for rank, (rival, (colour, dash)) in enumerate(zip(rivals, RIVAL_LINES, strict=False), 1):
        numbered = [(row, point) for row, (whose, point) in enumerate(every) if whose is rival]
        traces += _rival(rival.brand, numbered, {"color": colour, "dash": dash}, rank)
    for _, members in groupby(points, key=lambda point: point.segment):
        traces += _segment(list(members))
    traces.append(
        {
            "type": "scatter",
            "mode": "markers",
            "name": _legend_name(timeline.brand),
            "legendrank": 0,
            "x": [_middle(point) for point in points],
            "y": [point.rate.value for point in points],
            "marker": {
                "color": BRAND.colour,
                "size": 9 if len(points) < 40 else 5,
                "symbol": ["circle-open" if point.unfinished else "circle" for point in points],
                "line": {"width": 2, "color": BRAND.colour},
            },
            "cliponaxis": False,
            "customdata": [[row] for row in range(len(points))],
            "hovertext": [_hover(timeline.brand, point) for point in points],
            "hoverinfo": "text",
        }
    )
    heights = [point.rate.value for _, point in every]
    heights += [end for point in points for end in (point.rate.low, point.rate.high)]
    low, high = min(heights), max(heights)
    room = max(_LEAST_SPAN - (high - low), 0.04) / 2
    days = list(dict.fromkeys(each.day for each in timeline.happenings))
    short = (points[-1].period.last - points[0].period.first).days < 10
    return figure(
        traces,
        320 if rivals else 290,
        showlegend=bool(rivals),
        legend={"orientation": "h", "y": -0.12, "itemclick": False, "itemdoubleclick": False},
        xaxis={
            "type": "date",
            "tickformat": "%b %Y" if timeline.step == "month" else "%-d %b",
            "dtick": 86_400_000
            if short
            else "M1"
            if timeline.step == "month" and len(points) < 13
            else None,
        },
        yaxis={
            "range": [max(low - room, 0), min(high + room, 1)],
            "tickformat": ".0%",
            "gridcolor": GRID,
            "zeroline": False,
        },
        shapes=[_rule(day) for day in days],
        annotations=[_flag(timeline, day, number) for number, day in enumerate(days, 1)],
    )


def trend_points(timeline: Timeline, rivals: Sequence[Timeline]) -> list[tuple[Timeline, Point]]:
    """The brand's own points, then each rival's."""
    return [(each, point) for each in (timeline, *rivals) for point in each.points]


def happenings_key(timeline: Timeline) -> list[str]:
    """What each numbered line in the chart stands for."""
    by_day = groupby(timeline.happenings, key=lambda each: each.day)
    return [
        f"({number}) {'; '.join(map(happening_text, same))}"
        for number, (_, same) in enumerate(by_day, 1)
    ]


def _middle(point: Point) -> datetime:
    first, last = (datetime.combine(day, time()) for day in (point.period.first, point.period.last))
    return first + (last - first) / 2


def _legend_name(brand: str) -> str:
    return markup(shorten(brand, 24))


def _hover(brand: str, point: Point) -> str:
    return hover_text(f"{brand}, {period_text(point.period)}: {rate_text(point.rate)}")


def _rival(
    brand: str, numbered: list[tuple[int, Point]], line: dict[str, Any], rank: int
) -> list[dict[str, Any]]:
    segments = [list(same) for _, same in groupby(numbered, key=lambda pair: pair[1].segment)]
    return [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": _legend_name(brand),
            "showlegend": segment is segments[0],
            "legendrank": rank,
            "x": [_middle(point) for _, point in segment],
            "y": [point.rate.value for _, point in segment],
            "line": {"width": 1.5, **line},
            "marker": {"size": 4},
            "cliponaxis": False,
            "customdata": [[row] for row, _ in segment],
            "hovertext": [_hover(brand, point) for _, point in segment],
            "hoverinfo": "text",
        }
        for segment in segments
    ]


def _segment(points: list[Point]) -> list[dict[str, Any]]:
    x = [_middle(point) for point in points]
    line = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False}
    shade = translucent(BRAND.colour, 0.2)
    band = {
        "x": x + x[::-1],
        "y": [p.rate.high for p in points] + [p.rate.low for p in reversed(points)],
        "fill": "toself",
        "fillcolor": shade,
        # A point on its own has no band to fill, so its outline becomes a bar.
        "line": {"width": 9 * (len(points) == 1), "color": shade},
    }
    middle = {
        "x": x,
        "y": [p.rate.value for p in points],
        "line": {"color": BRAND.colour, "width": 2},
    }
    return [line | band, line | middle]


def _rule(day: date) -> dict[str, Any]:
    line = {"color": QUIET.colour, "width": 1, "dash": "dot"}
    return {"type": "line", "x0": day, "x1": day, "yref": "paper", "y0": 0, "y1": 1, "line": line}


def _flag(timeline: Timeline, day: date, number: int) -> dict[str, Any]:
    same = [happening_text(each) for each in timeline.happenings if each.day == day]
    return {
        "x": day,
        "y": 1,
        "yref": "paper",
        "yanchor": "bottom",
        "text": f"({number})",
        "hovertext": "<br>".join(map(hover_text, same)),
        "showarrow": False,
    }
