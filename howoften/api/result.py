"""What every function of the API returns, and what `--json` prints."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from howoften.dashboard.tables.columns import ResultTable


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
            name: each.table for name, each in figures.items() if isinstance(each, Rows)
        }
        figures |= {name: table.keyed(figures[name].rows) for name, table in self._tables.items()}
        self._figures = {"summary": summary} | {
            name: value if isinstance(value, pd.DataFrame) else _plain(value)
            for name, value in figures.items()
        }

    def __getitem__(self, name: str) -> Any:
        return self._figures[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._figures:
            raise AttributeError(name)
        return self._figures[name]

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
        return {name: _plain(value) for name, value in self.items()}


def for_people(result: Result) -> Iterator[str | pd.DataFrame]:
    """The lines and tables that a terminal shows."""
    yield "(Simulated data) " * bool(result.get("simulated")) + result.summary
    yield from result._details
    for name, table in result._tables.items():
        if table.brief and len(result[name]):
            yield table.in_words(result[name])


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(name): _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(each) for each in value]
    if isinstance(value, np.generic):
        value = value.item()
    if value is pd.NA or value is pd.NaT or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, Path) else value
