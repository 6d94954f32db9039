"""Cells as interval bars, as a table, and as a way to their answers."""

from typing import Any

import pandas as pd

from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.palette import class_mark
from howoften.dashboard.sentences.rates import class_text
from howoften.dashboard.sentences.words import place, rate_text
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.plots import plot
from howoften.data.analysis.answers import Which
from howoften.data.analysis.figures import figure_in


def cell_bars(context: Context, cells: pd.DataFrame, name: str) -> None:
    rows = cells.to_dict("records")
    bars = [
        Bar(
            place(cell),
            figure_in(cell),
            class_mark(cell),
            note=class_text(cell),
            group=cell["prompt"],
        )
        for cell in rows
    ]
    plot(
        interval_bars(bars),
        name,
        alt="The rate and likely range of each prompt on each engine",
        on_pick=lambda row: open_cell(context, rows[row]),
    )


def open_cell(context: Context, cell: Any) -> None:
    detail = f"{place(cell)}: {rate_text(figure_in(cell))}. {class_text(cell)}."
    open_answers(context, cell["prompt"], Which(cell_ids=(int(cell["cell_id"]),)), detail=detail)
