"""The row that `export` writes for a run, and that `import` reads back exactly."""

import json
from dataclasses import fields
from datetime import date, datetime
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from howoften.core.formula_guard import as_text, from_text
from howoften.core.records import RunRecord
from howoften.data.importers.fields import EXPORT_KEY
from howoften.data.importers.formats.table import Row, RowError

PROJECT = "howoften_project"
"""Holds the project's brands and settings, in the first row only."""

_FIELDS = [field.name for field in fields(RunRecord) if field.name != "key"]
COLUMNS = (*_FIELDS, EXPORT_KEY, PROJECT)
_TEXT = {"prompt", "engine", "market", "collected_at", "answer", "status", "error", "model"}
_TEXT |= {"topic", "design", EXPORT_KEY}
_OBJECT_LISTS = ("citations", "retrieved", "labels", "model_labels", "corrections")


def to_row(run: RunRecord) -> Row:
    row = {name: getattr(run, name) for name in _FIELDS}
    for name in _OBJECT_LISTS:
        row[name] = row[name] and [_without_gaps(item._asdict()) for item in row[name]]
    return row | {"collected_at": run.collected_at.isoformat(), EXPORT_KEY: run.key}


def to_cells(row: Row) -> list[str]:
    """A row for a spreadsheet: text is guarded against being a formula, and the rest is JSON."""
    return [
        ""
        if (value := row.get(name)) is None
        else as_text(value if name in _TEXT else json.dumps(value, ensure_ascii=False))
        for name in COLUMNS
    ]


def from_cells(cells: Row) -> Row:
    row = {}
    for name, cell in cells.items():
        if not isinstance(cell, str):
            row[name] = cell
        elif name in _TEXT and cell:
            row[name] = from_text(cell)
        elif name in COLUMNS and cell:
            try:
                row[name] = json.loads(
                    cell.lower() if cell in ("TRUE", "FALSE") else from_text(cell)
                )
            except (ValueError, RecursionError):
                raise RowError(f"its {name} cell is not valid JSON") from None
    return row


def to_run(row: Row) -> RunRecord:
    values = {name: row[name] for name in _FIELDS if row.get(name) is not None}
    key, moment = row.get(EXPORT_KEY), values.get("collected_at")
    if not isinstance(key, str) or not 0 < len(key) <= 64:
        raise RowError(
            f"it has no {EXPORT_KEY}. Put runs that you add by hand in a file of their own"
        )
    try:
        if isinstance(moment, str):
            moment = (date if len(moment) == 10 else datetime).fromisoformat(moment)
        if not isinstance(moment, date) or not 1970 <= moment.year < 3000:
            raise ValueError(moment)
    except ValueError:
        raise RowError(f"“{str(moment)[:60]}” is not a date as export writes it") from None
    try:
        return _records().validate_python(values | {"key": key, "collected_at": moment})
    except ValidationError as error:
        problem = error.errors()[0]
        raise RowError(f"its {problem['loc'][0]} cannot be read: {problem['msg']}") from None


@cache
def _records() -> TypeAdapter[RunRecord]:
    return TypeAdapter(RunRecord)


def _without_gaps(item: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in item.items() if value is not None}
