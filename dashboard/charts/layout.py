"""What all figures share."""

import textwrap
import unicodedata
from typing import Any

import plotly.graph_objects as go

from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import GRID

PERCENT_AXIS = {
    "range": [-0.02, 1.02],
    "tickformat": ".0%",
    "dtick": 0.25,
    "showgrid": True,
    "gridcolor": GRID,
    "zeroline": False,
}


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    """A figure that cannot be zoomed or dragged by accident."""
    base = {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 26, "b": 4},
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
    }
    drawn = go.Figure(traces, base | layout)
    return drawn.update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)


def wrapped(text: str, width: int, lines: int) -> list[str]:
    """Escaped lines of about `width` Latin characters, ending in … if some text is left over."""
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text[:200])
    width = round(width / (1 + wide / max(len(text[:200]), 1)))
    found = textwrap.wrap(text, width)
    if len(found) > lines:
        found[lines - 1] = found[lines - 1][: width - 1] + "…"
    return [markup(line) for line in found[:lines]]


def hover_text(text: str) -> str:
    return "<br>".join(wrapped(text, 70, 12))
