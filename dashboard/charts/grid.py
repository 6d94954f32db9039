"""Prompts down, engines across."""

from typing import Any

import pandas as pd

from howoften.dashboard.charts.rows import RowChart, block, glyph, line, pickable
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import class_mark, translucent
from howoften.dashboard.sentences.rates import class_name, class_text
from howoften.dashboard.sentences.words import NOT_MEASURED, evidence, percent, place
from howoften.data.analysis.figures import figure_in


def prompt_grid(cells: pd.DataFrame) -> RowChart:
    """Under each prompt, a row for each market. A click gives the cell's position in `cells`."""
    engines = sorted(cells["engine"].unique())
    prompts: dict[str, dict[str, dict[str, str]]] = {}
    for number, cell in enumerate(cells.to_dict("records")):
        markets = prompts.setdefault(cell["prompt"], {})
        markets.setdefault(cell["market"], {})[cell["engine"]] = _tile(number, cell)
    parts = []
    for prompt, markets in prompts.items():
        parts.append(line(prompt, "group"))
        for tiles in markets.values():
            parts.append(block("tiles", *(tiles.get(each, block("gap")) for each in engines)))
    return RowChart(block("grid", *parts))


def _tile(number: int, cell: Any) -> str:
    mark, words = class_mark(cell), line(NOT_MEASURED)
    if rate := figure_in(cell):
        figure = f"<b>{markup(percent(rate.value))}</b> {markup(class_name(cell).lower())}"
        words = block("", glyph(mark), figure) + line(evidence(rate), "quiet")
        if isinstance(cell["probable_class"], str):
            words += line(class_text(cell).removeprefix(class_name(cell)).strip(), "quiet")
    shade = translucent(mark.colour, 0.1 if mark.symbol.endswith("-open") else 0.25)
    return pickable(number, "tile", line(place(cell), "quiet"), words, style=f"background:{shade}")
