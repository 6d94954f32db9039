"""One dropped file: what it lacks, how its columns are read, and its first rows."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import pandas as pd
import streamlit as st

from howoften.core.engines import REAL_ENGINES, engine_label
from howoften.core.markets import UNKNOWN_MARKET, country_codes, market_label
from howoften.core.records import RunRecord
from howoften.dashboard.escaping import md, printable
from howoften.dashboard.sentences.words import count, day_text, shorten, some_of
from howoften.data.importers.fields import PROJECT
from howoften.data.importers.formats.decoding import ENCODING
from howoften.data.importers.formats.table import InputFile, Table
from howoften.data.importers.reading import Choices, Reading
from howoften.data.importers.summary import NO_MARKET, preview

FIELD_LABELS = {
    "prompt": "Prompt",
    "engine": "Engine",
    "market": "Market",
    "collected_at": "Date",
    "answer": "Answer text",
    "brands": "List of brands",
    "citations": "Sources",
    "model": "Model",
    "topic": "Topic",
    "status": "Status",
    "run_id": "Run id",
    "prompt_id": "Prompt id",
    "brand": "One brand a row",
    "rank": "Its position",
    "sentiment": "Its sentiment",
    "named": "Named, yes or no",
    "repeat": "Repeat number",
    PROJECT: "Client (a project for each)",
}
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "mac_roman": "Old Mac",
}
PREVIEW_ROWS = 5


def review(
    file: InputFile, table: Table, prompts: Mapping[str, str], key: str, *, show_rows: bool
) -> Reading | None:
    """The file as the user wants it read, or `None` while a question is open."""

    def read(choices: Choices) -> Reading:
        return Reading(file, table, choices, prompts)

    reading = read(Choices())
    if reading.is_export:
        st.caption("An export from howoften, with its brands, reviews and settings.")
        return reading
    questions, rows = st.container(horizontal=True), st.container()
    unclear = "answer" in reading.missing and not reading.lacks_brand
    with st.expander("Change how it is read", expanded=unclear):
        shown = _shown_columns(reading, key)
        # Only what the guess gets wrong counts as chosen, as on the command line.
        while wrong := {f: c for f, c in shown.items() if c != _column_of(reading, f)}:
            if wrong.items() <= reading.choices.columns.items():
                break
            reading = read(Choices(columns={**reading.choices.columns, **wrong}))
    with questions:
        reading = read(replace(reading.choices, values=_given_values(reading, key)))
        if doubt := reading.date_doubt:
            order = st.radio(
                md(doubt.question),
                list(doubt.readings),
                None,
                format_func=doubt.readings.__getitem__,
                horizontal=True,
                key=f"{key}_order",
            )
            reading = read(replace(reading.choices, date_order=order))
    with rows:
        if "answer" in reading.missing and not reading.lacks_brand:
            st.warning("Choose below which column holds the answer text or the list of brands.")
        elif reading.missing or reading.date_doubt:
            st.caption("The file leaves this open. Answer above, or choose a column below.")
        else:
            _preview(reading, show_rows)
            return reading
    return None


def _column_of(reading: Reading, field: str) -> str:
    return (
        reading.choices.project_column if field == PROJECT else reading.fields.column(field)
    ) or ""


def _shown_columns(guessed: Reading, key: str) -> dict[str, str]:
    table, chosen = guessed.table, {}
    if len(table.sheets) > 1:
        sheets = sorted(table.sheets)
        st.selectbox("Sheet", sheets, sheets.index(table.sheets[0]), key=f"{key}_sheet", width=260)
    doubtful = not table.parts and any(notice.setting == ENCODING for notice in table.notices)
    if doubtful or st.session_state.get(f"{key}_encoding"):
        st.selectbox(
            "Alphabet",
            list(ENCODINGS),
            None,
            format_func=ENCODINGS.__getitem__,
            placeholder="As detected",
            key=f"{key}_encoding",
            width=260,
        )
    options = ["", *table.columns]
    others = [field for field in guessed.fields.columns if field not in FIELD_LABELS]
    labels = FIELD_LABELS | {field: field.capitalize() for field in others}
    slots = [slot for _ in range(0, len(labels), 4) for slot in st.columns(4)]
    for slot, (field, label) in zip(slots, labels.items(), strict=False):
        guess = guessed.fields.column(field) or ""
        chosen[field] = slot.selectbox(
            label,
            options,
            options.index(guess),
            format_func=lambda name: name or "No column",
            key=f"{key}_{table.sheets[:1]}_{field}",
        )
    return chosen


def _given_values(reading: Reading, key: str) -> dict[str, str]:
    hints, missing = reading.hints, reading.missing
    given: dict[str, object] = {}
    if "prompt" in missing:
        given["prompt"] = st.text_input("What was asked?", key=f"{key}_asked").strip()
    if reading.lacks_brand:
        asks = md(f"Which brand does “{reading.fields.column('named')}” speak of?")
        given["brand"] = st.text_input(asks, key=f"{key}_whose", width=360).strip()
    if "engine" in missing:
        given["engine"] = st.selectbox(
            "Which engine answered?",
            REAL_ENGINES,
            REAL_ENGINES.index(hints["engine"]) if hints.get("engine") in REAL_ENGINES else None,
            format_func=engine_label,
            accept_new_options=True,
            key=f"{key}_answered",
            width=260,
        )
    if "collected_at" in missing:
        given["collected_at"] = st.date_input(
            "When were they collected?",
            hints.get("collected_at"),
            min_value=date(2020, 1, 1),
            max_value=date(2099, 12, 31),
            key=f"{key}_when",
            width=260,
        )
    if "market" not in reading.fields and "state" not in reading.fields:
        given["market"] = st.selectbox(
            "In which market? (optional)",
            country_codes(),
            None,
            format_func=market_label,
            placeholder="Unknown",
            accept_new_options=True,
            key=f"{key}_where",
            width=260,
        )
    return {field: str(value) for field, value in given.items() if value}


def _preview(reading: Reading, show_rows: bool) -> None:
    summary, runs = preview(reading)
    if reading.choices.project_column:
        projects = [each.project or "" for each in reading.by_project(None)]
        st.markdown(md(f"Goes into {count(len(projects), 'project')}: {some_of(projects, 12)}."))
    if runs and show_rows:
        st.dataframe(
            pd.DataFrame(map(_shown, runs[:PREVIEW_ROWS])).dropna(axis="columns", how="all"),
            hide_index=True,
            placeholder="–",
            column_config={
                name: st.column_config.TextColumn(width=width)
                for name, width in (("Prompt", 200), ("Answer", 240), ("Brands", 170))
            },
        )
    for notice in summary.notices:
        if notice != NO_MARKET:  # asked above
            st.caption(f":material/info: {md(notice.text)}")
    if summary.bad_rows:
        bad = summary.bad_rows[0]
        where = f"{bad.file}, row" if reading.table.parts else "Row"
        st.warning(
            md(f"Some rows cannot be read and will be listed. {where} {bad.row}: {bad.cause}")
        )


def _shown(run: RunRecord) -> dict[str, object]:
    texts = {
        "Prompt": run.prompt,
        "Engine": engine_label(run.engine),
        "Market": None if run.market == UNKNOWN_MARKET else market_label(run.market),
        "Date": day_text(run.collected_at),
        "Answer": run.answer and " ".join(run.answer[:400].split()),
        "Brands": run.brands and ", ".join(run.brands),
        "Status": None if run.status == "ok" else run.status.replace("_", " "),
    }
    shown = {name: printable(shorten(text, 300)) if text else None for name, text in texts.items()}
    return {**shown, "Sources": None if run.citations is None else len(run.citations)}
