"""Prompts down, engines across."""

import pandas as pd
import plotly.graph_objects as go

from howoften.core.engines import engine_label
from howoften.core.markets import UNKNOWN_MARKET, market_label
from howoften.dashboard.charts.layout import figure, hover_text, quiet, wrapped
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import CLASS_MARKS, translucent
from howoften.dashboard.sentences.rates import class_text
from howoften.dashboard.sentences.words import NOT_MEASURED, count, likely, percent

_ROW_HEIGHT = 58


def prompt_grid(cells: pd.DataFrame) -> go.Figure:
    """One row for each prompt and market. A click gives the cell's position in `cells`."""
    rows, places = pd.factorize(pd.MultiIndex.from_frame(cells[["prompt", "market"]]))
    columns, engines = pd.factorize(cells["engine"], sort=True)
    records = cells.to_dict("records")
    marks = [CLASS_MARKS[cell["class"]] for cell in records]
    texts = [
        f"{mark.glyph} <b>{markup(percent(cell['rate']))}</b> {cell['class']}<br>"
        f"{likely(cell['low'], cell['high'])}, {count(cell['n'], 'run')}"
        if cell["n"]
        else NOT_MEASURED
        for cell, mark in zip(records, marks, strict=True)
    ]
    tiles = {
        "type": "bar",
        "orientation": "h",
        "base": columns - 0.49,
        "x": [0.98] * len(cells),
        "y": rows,
        "width": 0.92,
        "marker": {"color": [translucent(mark.colour, 0.25) for mark in marks], "cornerradius": 4},
        "customdata": [[row] for row in range(len(cells))],
        "hovertext": [f"{hover_text(cell['prompt'])}<br>{class_text(cell)}" for cell in records],
        "hoverinfo": "text",
    }
    words = {
        "type": "scatter",
        "mode": "text",
        "x": columns,
        "y": rows,
        "text": texts,
        "hoverinfo": "skip",
    }
    axis = {"showgrid": False, "zeroline": False, "automargin": True, "tickfont": {"size": 13}}
    return figure(
        [tiles, words],
        _ROW_HEIGHT * len(places) + 34,
        barmode="overlay",
        xaxis=axis
        | {
            "side": "top",
            "range": [-0.5, len(engines) - 0.5],
            "tickvals": list(range(len(engines))),
            "ticktext": [markup(engine_label(engine)) for engine in engines],
        },
        yaxis=axis
        | {
            "range": [len(places) - 0.5, -0.5],
            "tickvals": list(range(len(places))),
            "ticktext": [
                "<br>".join(
                    wrapped(prompt, 52, 2)
                    + [quiet(market_label(market))] * (market != UNKNOWN_MARKET)
                )
                for prompt, market in places
            ],
        },
    )
