"""Shortlists: how alike they are, where they have room, and who is on them most."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from howoften.core.engines import engine_label
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import QUIET
from howoften.dashboard.sentences import consistency as words
from howoften.dashboard.sentences.words import place
from howoften.dashboard.tables.results import MOST_NAMED, OPENINGS, SHORTLISTS
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import table
from howoften.dashboard.widgets.text import section
from howoften.data.analysis.answers import Which
from howoften.data.analysis.consistency import Consistency, answers_listing, consistency

POSITIONS_SHOWN = 5


def shortlists(context: Context) -> None:
    found = context.load(consistency)
    st.markdown(md(words.consistency_sentence(found)))
    if not found.overall:
        return
    st.caption(md(f"{words.returning_basis(found)} {words.NOT_CORRECT}"))
    _engines_and_positions(context, found)
    section("Each prompt", "Least consistent first. Click a row to read its answers.")
    cells = found.cells.sort_values("consistency", kind="stable")
    table(
        cells,
        "shortlists",
        SHORTLISTS.without("branded"),
        on_pick=lambda row: _open_cell(context, cells.iloc[row]),
        simulated=found.simulated,
    )


def _engines_and_positions(context: Context, found: Consistency) -> None:
    def open_cells(title: str, cells: pd.DataFrame) -> None:
        open_answers(context, title, Which(cell_ids=tuple(cells["cell_id"].tolist())))

    engines, cells = list(found.by_engine), found.cells
    section("Each engine", "How far two of its shortlists overlap.")
    plot(
        interval_bars([Bar(engine_label(name), found.by_engine[name]) for name in engines]),
        "engine_overlap",
        alt="The overlap of shortlists on each engine",
        on_pick=lambda row: open_cells(
            engine_label(engines[row]), cells[cells["engine"] == engines[row]]
        ),
    )
    section("Each place on the list", "How often two answers put the same brand there.")
    places = enumerate(found.positions[:POSITIONS_SHOWN], 1)
    plot(
        interval_bars([Bar(f"Place {number}", mean, QUIET) for number, mean in places]),
        "positions",
        alt="The stability of each list position",
        on_pick=lambda _: open_cells("The answers compared", cells),
    )


def openings(context: Context) -> None:
    found = context.load(consistency)
    sentence = words.openings_sentence if found.overall else words.consistency_sentence
    st.markdown(md(sentence(found)))
    if (cells := found.openings).empty:
        return
    st.caption(
        "Loose places are those in an average answer that go to brands listed only once, or on "
        "under half the lists. Most room first; click a row to read its answers."
    )
    table(
        cells,
        "within-reach",
        OPENINGS,
        on_pick=lambda row: _open_cell(context, cells.iloc[row]),
        simulated=found.simulated,
    )


def most_named(context: Context) -> None:
    found = context.load(consistency)
    st.markdown(md(words.tally_sentence(found)))
    if found.tally.empty:
        return

    def open_brand(row: int) -> None:
        name = found.tally["name"].iloc[row]
        which = Which(run_ids=context.load(answers_listing, name))
        scope = replace(context.scope, brand=name)
        open_answers(context, f"Answers that list {name}", which, scope=scope)

    st.caption("Answers to a prompt that names a brand do not count for that brand.")
    table(found.tally, "most-named", MOST_NAMED, on_pick=open_brand, simulated=found.simulated)


def _open_cell(context: Context, cell: Any) -> None:
    detail = f"{place(cell)}. {words.shortlist_text(cell)}"
    open_answers(context, cell["prompt"], Which(cell_ids=(int(cell["cell_id"]),)), detail=detail)
