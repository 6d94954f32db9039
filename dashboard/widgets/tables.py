"""Tables, each with a download, and paging."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from howoften.core.formula_guard import as_text
from howoften.dashboard.file_access import releasing
from howoften.dashboard.tables.columns import ResultTable

_LOOKS = {
    "long": st.column_config.TextColumn(width=300),
    # Streamlit's own "percent" format cuts digits off where it should round.
    "share": st.column_config.NumberColumn(format="%.0f%%"),
    "points": st.column_config.NumberColumn(format="%.1f"),
    "number": st.column_config.NumberColumn(format="%.2f"),
}


def table(
    frame: pd.DataFrame,
    name: str,
    shape: ResultTable | None = None,
    *,
    on_pick: Callable[[int], object] | None = None,
    simulated: bool = False,
) -> None:
    """Show an analysis's frame in a `shape`, or else one whose columns are its headings.

    `name` is its file's, and unique on the page. `on_pick` is given the position of a clicked row.
    """
    frame, columns = (shape.headed(frame), shape.columns) if shape else (frame, [])
    config = {each.heading: _LOOKS[each.kind] for each in columns if each.kind in _LOOKS}
    shares = [each.heading for each in columns if each.kind == "share"]
    shown = frame.assign(**{name: frame[name].astype(float) * 100 for name in shares})
    options: dict[str, Any] = {"hide_index": True, "column_config": config, "placeholder": "–"}
    if on_pick:
        key = picking_key(name)
        event = st.dataframe(
            shown, key=key, on_select="rerun", selection_mode="single-cell", **options
        )
        if event.selection.cells:
            forget_pick(name)
            on_pick(event.selection.cells[0][0])
    else:
        st.dataframe(shown, **options)
    download(frame, name, simulated=simulated)


def download(
    frame: pd.DataFrame, name: str, shape: ResultTable | None = None, *, simulated: bool = False
) -> None:
    release = releasing()
    st.download_button(
        "Download CSV",
        lambda: release(csv_bytes(shape.headed(frame) if shape else frame)),
        f"{'simulated-' * simulated}{name}.csv",
        "text/csv",
        key=f"download_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With the mark that tells Excel it is UTF-8, and no text that it would run."""

    def guarded(value: object) -> object:
        return as_text(value) if isinstance(value, str) else value

    safe = frame.map(guarded).rename(columns=guarded)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig", "replace")


def picking_key(name: str) -> str:
    """A key that changes after each pick, so that a click is acted on once and can be repeated."""
    return f"{name}_{st.session_state.get(f'{name}_picks', 0)}"


def forget_pick(name: str) -> None:
    st.session_state[f"{name}_picks"] = st.session_state.get(f"{name}_picks", 0) + 1


def page_of(total: int, size: int, key: str) -> slice:
    """Draw page numbers if they are needed, and give the chosen rows."""
    pages = math.ceil(total / size)
    number = st.pagination(pages, key=f"{key}_of_{total}") if pages > 1 else 1
    return slice((number - 1) * size, number * size)
