"""Each volatility metric, with the two designs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from howoften.core.records import Design
from howoften.core.stats.volatility.metrics import Metric, Pooled, is_share
from howoften.dashboard.charts.layout import figure, quiet
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import BRAND, QUIET, translucent
from howoften.dashboard.sentences.volatility import (
    DESIGN_WORDS,
    METRIC_WORDS,
    figure_basis,
    value_text,
)
from howoften.dashboard.sentences.words import NOT_MEASURED

_ROW_HEIGHT = 50
_PANEL = 1.08
"""From one design's 0% to the next one's."""


def metric_panels(
    overall: Mapping[Design, Mapping[Metric, Pooled | None]], metrics: Sequence[Metric]
) -> go.Figure:
    """Shares are drawn from 0% to 100%. A click gives `row * designs + column`."""
    slots = [
        (column * _PANEL, row, metric, figures[metric])
        for row, metric in enumerate(metrics)
        for column, figures in enumerate(overall.values())
    ]
    shares = [(x, y + 0.22, found) for x, y, metric, found in slots if found and is_share(metric)]
    ranges = [(x + found.low, y, found.high - found.low) for x, y, found in shares if found.bounded]
    clickable = _bars([(x - 0.025, y, 1.05) for x, y, *_ in slots], 0.92, QUIET.colour, 0.06) | {
        "customdata": [[number] for number in range(len(slots))],
        "hovertext": "Compare two runs",
        "hoverinfo": "text",
    }
    points = {"type": "scatter", "hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}}
    dots = points | {
        "mode": "markers",
        "x": [x + found.value for x, _, found in shares],
        "y": [y for _, y, _ in shares],
        "marker": {"color": BRAND.colour, "size": 10},
    }
    texts = points | {
        "mode": "text",
        "x": [x for x, *_ in slots],
        "y": [y - 0.16 * bool(found and is_share(metric)) for _, y, metric, found in slots],
        "text": [_figure_text(metric, found) for *_, metric, found in slots],
        "textposition": "middle right",
        "textfont": {"size": 14, "color": BRAND.colour},
    }
    plain = {"showgrid": False, "zeroline": False, "tickfont": {"size": 13}, "automargin": True}
    return figure(
        [
            clickable,
            _bars([(x, y, 1.0) for x, y, _ in shares], 0.05, QUIET.colour, 0.3),
            _bars(ranges, 0.17, BRAND.colour, 0.42),
            dots,
            texts,
        ],
        _ROW_HEIGHT * len(metrics) + 30,
        barmode="overlay",
        xaxis=plain
        | {
            "range": [-0.03, _PANEL * len(overall) - 0.05],
            "side": "top",
            "tickvals": [column * _PANEL + 0.5 for column in range(len(overall))],
            "ticktext": [f"<b>{DESIGN_WORDS[design]}</b>" for design in overall],
        },
        yaxis=plain
        | {
            "range": [len(metrics) - 0.5, -0.5],
            "tickvals": list(range(len(metrics))),
            "ticktext": [
                f"{METRIC_WORDS[metric].name}<br>{quiet(METRIC_WORDS[metric].meaning)}"
                for metric in metrics
            ],
            "ticklabelstandoff": 8,
        },
    )


def _bars(
    spans: list[tuple[float, float, float]], width: float, colour: str, opacity: float
) -> dict[str, Any]:
    """Horizontal bars, each given as its start, its height on the page and its length."""
    return {
        "type": "bar",
        "orientation": "h",
        "base": [start for start, _, _ in spans],
        "y": [y for _, y, _ in spans],
        "x": [length for _, _, length in spans],
        "width": width,
        "marker": {"color": translucent(colour, opacity), "cornerradius": 4, "line": {"width": 0}},
        "unselected": {"marker": {"opacity": 1}},
        "hoverinfo": "skip",
    }


def _figure_text(metric: Metric, found: Pooled | None) -> str:
    if found is None:
        return quiet(NOT_MEASURED)
    return f"<b>{markup(value_text(metric, found.value))}</b> {quiet(figure_basis(metric, found))}"
