"""Two runs of one cell, with what only one of them has marked."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from howoften.core.reading.links import sources_of
from howoften.core.records import Design
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import answer_html, markup
from howoften.dashboard.sentences.words import moment_text, place, shorten
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.two_runs import CellRun, Side, compare_runs, runs_in_cell, telling_pair


@st.dialog("Two answers side by side", width="large", on_dismiss="rerun")
def open_side_by_side(context: Context, cells: pd.DataFrame, design: Design) -> None:
    with refusals():
        side_by_side(context, cells, design, _pick_in_dialog)


def _pick_in_dialog(label: str, _: str, titles: dict[int, str], default: int | None = None) -> int:
    ids = list(titles)
    return st.selectbox(label, ids, ids.index(default or ids[0]), titles.__getitem__)


def side_by_side(
    context: Context,
    cells: pd.DataFrame,
    design: Design | None = None,
    pick: Callable[..., int] = inputs.pick,
) -> None:
    """`cells` are offered in the order given, and the first runs shown are a pair of `design`."""
    labels = {
        cell["cell_id"]: f"{shorten(cell['prompt'], 90)} · {place(cell)}"
        for cell in cells.to_dict("records")
    }
    if not labels:
        st.caption("No prompt has two such answers.")
        return
    cell_id = pick("Prompt", "cell", labels)
    runs = context.load(runs_in_cell, cell_id)
    if len(runs) < 2:
        return
    names = {run.id: _run_label(number, run) for number, run in enumerate(runs, 1)}
    columns, chosen = st.columns(2, border=True), []
    sides = {"this_run": "This answer", "against": "Against"}
    for column, side_name, run in zip(columns, sides, telling_pair(runs, design), strict=True):
        with column:
            chosen.append(pick(sides[side_name], side_name, names, run.id))
    for column, side in zip(columns, context.load(compare_runs, *chosen), strict=False):
        column.html(_side_html(side))
    st.caption("Marked brands, sites and words are in that answer only.")


def _run_label(number: int, run: CellRun) -> str:
    named = f"named, rank {run.rank}" if run.rank else "not named"
    return f"Answer {number} · {moment_text(run.when)} · {named}"


def _side_html(side: Side) -> str:
    run = side.answer.run
    sites = "not recorded" if sources_of(run) is None else _marked(side.sites)
    facts = {"Brands": _marked(side.brands), "Sites": sites}
    if run.model:
        facts["Model"] = markup(run.model)
    lines = "<br>".join(f"<b>{name}:</b> {value}" for name, value in facts.items())
    text = answer_html(run.answer or "The text was not kept.", side.differing)
    # Much of an answer can differ, which would be hard to read in a brand's strong mark.
    body = f"<p>{lines}</p>{text}".replace(
        "<mark>", '<mark style="font-weight: inherit; background: #f5c21140">'
    )
    return f'<div class="answer" dir="auto">{body}</div>'


def _marked(names: list[tuple[str, bool]]) -> str:
    shown = (f"<mark>{markup(name)}</mark>" if only else markup(name) for name, only in names)
    return ", ".join(shown) or "none"
