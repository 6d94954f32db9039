"""Dropping files of answers in, and importing them."""

from typing import Any

import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.imports import import_sentence
from howoften.dashboard.sentences.words import count
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import progress_bar, refusals
from howoften.dashboard.widgets.upload_review import review
from howoften.data.importers.formats.opening import EXTENSIONS
from howoften.data.importers.formats.table import InputFile, Table
from howoften.data.importers.importing import import_readings
from howoften.data.importers.reading import Choices, Reading, load_table, prompt_lists
from howoften.data.importers.summary import preview

LAST_IMPORT = "last_import"
"""The project and the summaries of this tab's latest import."""
EXAMPLE = """\
prompt,engine,market,date,answer,citations
Best till for a small shop?,Simulated,US,2026-03-02,"Try Norvik, or Zento.",https://tills.example/
Best till for a small shop?,Simulated,US,2026-03-03,Zento is the easiest to set up.,
"""
_TABLES = "uploaded_tables"


def upload_form(context: Context) -> None:
    uploads = st.file_uploader(
        "Files of answers",
        type=list(EXTENSIONS),
        accept_multiple_files=True,
        key=picking_key("uploads"),
        label_visibility="collapsed",
    )
    if not uploads:
        st.session_state.pop(_TABLES, None)
        st.caption(
            "One row for each answer, with its prompt, engine and date, and its text or the brands "
            "it names. The Profound and Peec layouts are recognised."
        )
        st.download_button(
            "Example file",
            EXAMPLE,
            "example.csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        return
    st.session_state.pop(LAST_IMPORT, None)
    files = {each.file_id: InputFile.holding(each.name, each.getvalue()) for each in uploads}
    readings = _readings(files)
    ready = [reading for reading in readings if reading]
    label = "Import" if len(readings) < 2 else f"Import {len(readings)} files"
    if st.button(label, type="primary", disabled=len(ready) < len(readings), key="import"):
        with refusals():
            _import(context, ready)


def _readings(files: dict[str, InputFile]) -> list[Reading | None]:
    """Each file of answers, or `None` while it cannot be imported."""
    with st.spinner("Reading…"):
        loaded = {key: _load(key, file) for key, file in files.items()}
    tables = {key: table for key, table in loaded.items() if isinstance(table, Table)}
    prompts, lists = prompt_lists(tables)
    readings: list[Reading | None] = []
    for key, file in files.items():
        with st.container(border=True):
            st.markdown(f"**{md(file.name)}**")
            if key in lists:
                st.caption(f"Gives the wording of {count(len(lists[key]), 'prompt')}.")
                continue
            readings.append(None)
            with refusals():
                if isinstance(table := loaded[key], HowoftenError):
                    raise table
                readings[-1] = review(file, table, prompts, key, show_rows=len(readings) < 3)
    return readings


def _load(key: str, file: InputFile) -> Table | HowoftenError:
    """Read once for each sheet and encoding, not on every click."""
    choices = Choices(
        sheet=st.session_state.get(f"{key}_sheet"), encoding=st.session_state.get(f"{key}_encoding")
    )
    known: dict[str, Any] = st.session_state.setdefault(_TABLES, {})
    if key not in known or known[key][0] != choices:
        try:
            known[key] = choices, load_table(file, choices)
        except HowoftenError as refusal:
            return refusal
    table: Table = known[key][1]
    return table


def _import(context: Context, readings: list[Reading]) -> None:
    project = context.ensure_project(real=True)
    with progress_bar("Importing…") as progress:
        summaries = import_readings(context.db, project.name, readings, progress=progress)
    st.session_state[LAST_IMPORT] = project.id, summaries
    forget_pick("uploads")
    if any(
        summary.rejected or not set(summary.notices) <= set(preview(reading)[0].notices)
        for reading, summary in zip(readings, summaries, strict=True)
    ):  # The first-run page would move on without showing these.
        context.open("imports")
    st.toast(import_sentence(summaries))
    st.rerun()
