"""What every function of the API returns, and what `--json` prints."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from howoften.dashboard.tables.columns import ResultTable, is_missing


class Rows(NamedTuple):
    """A figure that is a table. The terminal prints its brief form, if it has one."""

    table: ResultTable
    rows: Any


class Result(Mapping[str, Any]):
    """A finding in words, and its figures under the command's JSON keys.

    Read `result.overall` or `result["overall"]`. Tables are DataFrames.
    """

    def __init__(self, summary: str, /, *details: str, **figures: Any) -> None:
        self._details = details
        self._tables = {
            name: Rows(each.table, list(each.rows)) if isinstance(each.rows, Iterator) else each
            for name, each in figures.items()
            if isinstance(each, Rows)
        }
        self._figures = {"summary": summary} | {
            name: self._tables.get(name) or (value if _is_frame(value) else _plain(value))
            for name, value in figures.items()
        }

    def __getitem__(self, name: str) -> Any:
        if isinstance(figure := self._figures[name], Rows):
            self._figures[name] = figure.table.keyed(figure.rows)
        return self._figures[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._figures:
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"<Result: {self['summary']} Keys: {', '.join(self)}>"

    def to_dict(self) -> dict[str, Any]:
        """JSON values only: tables as lists of rows, and `None` for what was not measured."""
        return {name: _plain(value) for name, value in self._figures.items()}


def for_people(result: Result, most_rows: int | None) -> Iterator[str | dict[str, list[str]]]:
    """The lines that a terminal shows, and its tables by column."""
    yield "(Simulated data) " * bool(result.get("simulated")) + result.summary
    yield from result._details
    for table, rows in result._tables.values():
        if table.brief and (records := table.records(rows)):
            yield table.texts(shown := records[:most_rows])
            if len(shown) < len(records):
                yield f"The first {len(shown)} of {len(records):,} rows. Add --all-rows for all."


def _is_frame(value: Any) -> bool:
    """Without loading pandas to ask."""
    return hasattr(type(value), "to_records")


def _plain(value: Any) -> Any:
    if isinstance(value, Rows):
        return _plain(value.table.records(value.rows))
    if _is_frame(value):
        return _plain(value.to_dict("records"))
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(name): _plain(each) for name, each in value.items()}
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if is_missing(value):
        return None
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, Path) else value
