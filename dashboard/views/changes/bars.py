"""Before and after, as bars that open their answers."""

import pandas as pd
import streamlit as st

from howoften.core.stats.change import Change
from howoften.core.stats.periods import Periods
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.palette import VERDICT_MARKS
from howoften.dashboard.sentences.change import class_move_text, periods_text, verdict_text
from howoften.dashboard.sentences.words import dotted, place
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import page_of
from howoften.data.analysis.answers import Which
from howoften.data.analysis.change import Changes

ROWS_PER_PAGE = 12

ChangeRow = tuple[str, Change, tuple[int, ...]]
"""A label, its change and the cells behind it."""


def change_bar(label: str, change: Change, detail: str = "") -> Bar:
    mark = VERDICT_MARKS[change.verdict]
    return Bar(label, change.after, mark, detail, verdict_text(change), earlier=change.before)


def open_compared(
    context: Context, periods: Periods, label: str, change: Change, cell_ids: tuple[int, ...]
) -> None:
    scope = context.scope.during(periods.before.first, periods.after.last)
    detail = f"{verdict_text(change)}. {periods_text(periods)}, newest first."
    open_answers(context, label, Which(cell_ids=cell_ids), detail=detail, scope=scope)


def change_bars(
    context: Context,
    periods: Periods,
    rows: list[ChangeRow],
    name: str,
    details: list[str] | None = None,
) -> None:
    chart = st.container()
    page = page_of(len(rows), ROWS_PER_PAGE, name)
    shown = list(zip(rows, details or [""] * len(rows), strict=True))[page]
    with chart:
        plot(
            interval_bars(
                [change_bar(label, change, detail) for (label, change, _), detail in shown]
            ),
            name,
            alt="Rates before, in grey, and after",
            on_pick=lambda row: open_compared(context, periods, *shown[row][0]),
        )


def cell_change_bars(context: Context, found: Changes, cells: pd.DataFrame, name: str) -> None:
    records, moves = cells.to_dict("records"), found.class_moves
    rows: list[ChangeRow] = [
        (cell["prompt"], cell["change"], (cell["cell_id"],)) for cell in records
    ]
    moved = cells["cell_id"].isin(moves["cell_id"]).tolist()
    details = [
        dotted(place(cell), class_move_text(cell) if move else "")
        for cell, move in zip(records, moved, strict=True)
    ]
    change_bars(context, found.periods, rows, name, details)
