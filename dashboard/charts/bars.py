"""Interval bars: a dot for each rate on a bar for its likely range, with the figures beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from howoften.core.stats.intervals import Interval
from howoften.dashboard.charts.layout import PERCENT_AXIS, figure, hover_text, quiet, wrapped
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import BRAND, QUIET, Mark, translucent
from howoften.dashboard.sentences.words import NOT_MEASURED, evidence, percent

_LINE_HEIGHT = 17


@dataclass(frozen=True)
class Bar:
    """One row. All text is plain; it is escaped here."""

    label: str
    rate: Interval | None
    mark: Mark = BRAND
    detail: str = ""
    """A quieter line under the label."""
    note: str = ""
    """A line beside the figures, such as the class or the verdict."""
    earlier: Interval | None = None
    """The same rate in an earlier period, drawn in grey above."""


def interval_bars(bars: Sequence[Bar], *, label_width: int = 58) -> go.Figure:
    """A click anywhere on a row gives its position."""
    labels = [
        wrapped(bar.label, label_width, 2) + [quiet(bar.detail)] * bool(bar.detail) for bar in bars
    ]
    figures = [_figures(bar) for bar in bars]
    # Rows are as tall as their text, so the y axis counts pixels.
    heights = [
        _LINE_HEIGHT * max(map(len, texts)) + 14 for texts in zip(labels, figures, strict=True)
    ]
    middles = [sum(heights[:row]) + height / 2 for row, height in enumerate(heights)]
    marks = []
    for bar, middle in zip(bars, middles, strict=True):
        if bar.earlier:
            marks.append((bar.earlier, QUIET, middle - 8))
        if bar.rate:
            marks.append((bar.rate, bar.mark, middle + 8 * bool(bar.earlier)))
    rows = {
        "type": "bar",
        "orientation": "h",
        "x": [1] * len(bars),
        "y": middles,
        "width": [height - 4 for height in heights],
        "marker": {"color": translucent(QUIET.colour, 0.06), "line": {"width": 0}},
        "customdata": [[row] for row in range(len(bars))],
        "hovertext": [hover_text(bar.label) for bar in bars],
        "hoverinfo": "text",
    }

    def text_axis(texts: list[list[str]], **placing: Any) -> dict[str, Any]:
        return placing | {
            "range": [sum(heights), 0],
            "tickvals": middles,
            "ticktext": ["<br>".join(lines) for lines in texts],
            "tickfont": {"size": 13},
            "ticklabelstandoff": 8,
            "showgrid": False,
            "zeroline": False,
            "automargin": True,
        }

    return figure(
        [rows, *_marks(marks), {"type": "scatter", "x": [None], "y": [None], "yaxis": "y2"}],
        sum(heights) + 30,
        barmode="overlay",
        xaxis=PERCENT_AXIS | {"side": "top", "tickangle": 0},
        yaxis=text_axis(labels),
        yaxis2=text_axis(figures, side="right", overlaying="y"),
    )


def _figures(bar: Bar) -> list[str]:
    def line(rate: Interval | None) -> str:
        return (
            f"<b>{markup(percent(rate.value))}</b> {quiet(evidence(rate))}"
            if rate
            else NOT_MEASURED
        )

    lines = [line(bar.rate)]
    if bar.earlier:
        lines.insert(0, quiet(f"was {percent(bar.earlier.value)} {evidence(bar.earlier)}"))
    if bar.note:
        glyph = f'<span style="color:{bar.mark.colour}">{bar.mark.glyph}</span>'
        lines.append(f"{glyph} {markup(bar.note)}")
    return lines


def _marks(marks: list[tuple[Interval, Mark, float]]) -> list[dict[str, Any]]:
    shared = {"y": [y for *_, y in marks], "hoverinfo": "skip"}
    ranges = {
        "type": "bar",
        "orientation": "h",
        "base": [max(rate.low, 0) for rate, *_ in marks],
        "x": [min(rate.high, 1) - max(rate.low, 0) for rate, *_ in marks],
        "width": 9,
        "marker": {
            "color": [translucent(mark.colour, 0.42) for _, mark, _ in marks],
            "cornerradius": 4,
            "line": {"width": 0},
        },
        "unselected": {"marker": {"opacity": 1}},
    }
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": [rate.value for rate, *_ in marks],
        "cliponaxis": False,
        "marker": {
            "color": [mark.colour for _, mark, _ in marks],
            "symbol": [mark.symbol for _, mark, _ in marks],
            "size": 11,
            "line": {"width": 2, "color": [mark.colour for _, mark, _ in marks]},
        },
        "unselected": {"marker": {"opacity": 1}},
    }
    return [shared | ranges, shared | dots]
