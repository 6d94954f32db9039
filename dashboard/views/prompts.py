"""Where the brand is stable, contested or absent, cell by cell."""

import pandas as pd
import streamlit as st

from howoften.core.stats.classes import CLASSES
from howoften.dashboard.charts.grid import prompt_grid
from howoften.dashboard.context import Context
from howoften.dashboard.palette import CLASS_MARKS
from howoften.dashboard.sentences.rates import (
    CELL_MEANING,
    SNAPSHOT,
    classes_method,
    classes_sentence,
    persistence_sentence,
    probable_sentence,
    rates_method,
    rho_method,
)
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables.results import CELLS, WORKINGS
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.cells import cell_bars, open_cell
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download, page_of, table
from howoften.dashboard.widgets.text import lead, method, note
from howoften.data.analysis.rates import Rates, rates

ROWS_PER_PAGE = 20
ORDERS = {
    "By prompt": lambda cells: cells["prompt_id"],
    "Most contested": lambda cells: (cells["rate"] - 0.5).abs(),
    "Highest rate": lambda cells: -cells["rate"],
    "Lowest rate": lambda cells: cells["rate"],
    "Least certain": lambda cells: cells["low"] - cells["high"],
}
DISPLAYS = ("Bars", "Grid", "Table")
KINDS = {str(name): f"{CLASS_MARKS[name].glyph} {name.capitalize()}" for name in CLASSES}
KINDS["branded"] = "Branded"


def show(context: Context) -> None:
    found = context.load(rates)
    doubts = joined(probable_sentence(found), persistence_sentence(found))
    lead(classes_sentence(found), joined(CELL_MEANING, "Click one to read its answers.", doubts))
    if found.cells.empty:
        return
    if found.snapshot:
        note(SNAPSHOT)
    view, cells = _controls(found)
    if cells.empty:
        st.caption("No prompt matches. Clear the search or choose other classes.")
    elif view == "Table":
        _table(context, found, cells)
    else:
        (_bars if view == "Bars" else _grid)(context, cells)
        download(cells, "prompts", CELLS, simulated=found.simulated)
    method(rates_method(found), classes_method(found.thresholds), rho_method(found))


def _controls(found: Rates) -> tuple[str, pd.DataFrame]:
    cells = found.cells
    with st.container(horizontal=True, vertical_alignment="center"):
        view = inputs.pick_button("View", "prompts_view", {name: name for name in DISPLAYS})
        search = inputs.text(
            "Search",
            "prompts_search",
            placeholder="Search prompts",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        orders = {name: name for name in ORDERS}
        order = inputs.pick("Sort", "sort", orders, label_visibility="collapsed", width=170)
    with st.container(horizontal=True, vertical_alignment="center"):
        kinds = inputs.pick_many(
            "Classes", "classes", KINDS, pills=True, label_visibility="collapsed"
        )
        probable = cells["probable_class"].notna().any()
        only_probable = probable and inputs.toggle("Probable only", "probable")
    if kinds:  # A class has the cells that the headline counts in it, and no others.
        kind = found.headline_cells["best_class"].reindex(cells.index)
        cells = cells[kind.mask(cells["branded"], "branded").isin(kinds)]
    if only_probable:
        cells = cells[cells["probable_class"].notna()]
    cells = cells[cells["prompt"].str.contains(search.strip(), case=False, regex=False)]
    return view, cells.assign(order=ORDERS[order]).sort_values(["branded", "order"], kind="stable")


def _bars(context: Context, cells: pd.DataFrame) -> None:
    chart = st.container()
    shown = cells.iloc[page_of(len(cells), ROWS_PER_PAGE, "cells")]
    with chart:
        cell_bars(context, shown, "cell_bars")


def _grid(context: Context, cells: pd.DataFrame) -> None:
    chart, rows = st.container(), cells.groupby(["prompt_id", "market"], sort=False).ngroup()
    page = page_of(rows.nunique(), ROWS_PER_PAGE, "grid")
    shown = cells[(rows >= page.start) & (rows < page.stop)]
    with chart:
        plot(
            prompt_grid(shown),
            "prompt_grid",
            alt="Each prompt's rate on each engine",
            on_pick=lambda row: open_cell(context, shown.iloc[row]),
        )


def _table(context: Context, found: Rates, cells: pd.DataFrame) -> None:
    workings = inputs.toggle("Show the standard error and the plain margin", "workings")
    table(
        cells,
        "prompts",
        CELLS.without("mentions", "leans", "more_runs").plus(*WORKINGS * workings),
        on_pick=lambda row: open_cell(context, cells.iloc[row]),
        simulated=found.simulated,
    )
