"""Sheets kept by hand, with a row for each prompt and a column for each engine."""

import re
from dataclasses import replace

from howoften.core.engines import is_known_engine
from howoften.core.records import Progress
from howoften.data.importers.fields import field_of
from howoften.data.importers.formats.table import (
    Notice,
    RowError,
    Rows,
    Table,
    first_rows,
    is_blank,
)
from howoften.data.importers.mapping import values

_ENDING = re.compile(r"[\s_]*(?:answer|response|mention(?:ed)?)$", re.IGNORECASE)
_SHORTEST_ANSWER = 20


def engines_as_rows(table: Table) -> Table:
    """Such a table with a row for each answer; any other table as it is."""
    headed = {
        column: engine
        for column in table.columns
        if is_known_engine(engine := _ENDING.sub("", column)) and table.sampled(column)
    }
    fields = set(map(field_of, table.columns))
    engines, holds = {c: e for c, e in headed.items() if _has_text(table, c)}, "answer"
    if not engines and len(headed) > 1 and not fields & {"brands", "named"}:
        engines, holds = {c: e for c, e in headed.items() if _has_yes_or_no(table, c)}, "mentioned"
    if not engines or fields & {"engine", "answer"}:
        return table

    def read(progress: Progress) -> Rows:
        for number, row in table.read(progress):
            if isinstance(row, RowError):
                yield number, row
                continue
            shared = {name: cell for name, cell in row.items() if name not in engines}
            for column, engine in engines.items():
                if holds == "answer" or not is_blank(row.get(column)):  # A blank was not checked.
                    yield number, shared | {"engine": engine, holds: row.get(column)}

    notice = Notice(f"These columns were read as each engine's answers: {', '.join(engines)}.")
    return replace(
        table,
        columns=[*(name for name in table.columns if name not in engines), "engine", holds],
        read=read,
        sample=first_rows(read),
        notices=[*table.notices, notice],
    )


def _has_text(table: Table, column: str) -> bool:
    cells = [] if "mention" in column.lower() else table.sampled(column)
    return any(isinstance(cell, str) and len(cell) >= _SHORTEST_ANSWER for cell in cells)


def _has_yes_or_no(table: Table, column: str) -> bool:
    return all(values.reads(values.named, cell) for cell in table.sampled(column))
