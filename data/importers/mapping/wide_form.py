"""Sheets kept by hand, with a row for each prompt and a column of answers for each engine."""

import re
from dataclasses import replace

from howoften.core.engines import is_known_engine
from howoften.core.records import Progress
from howoften.data.importers.fields import field_of
from howoften.data.importers.formats.table import Notice, RowError, Rows, Table, first_rows

_ENDING = re.compile(r"[\s_]*(?:answer|response)$", re.IGNORECASE)
_SHORTEST_ANSWER = 20


def engines_as_rows(table: Table) -> Table:
    """Such a table with a row for each answer; any other table as it is."""
    engines = {
        column: engine
        for column in table.columns
        if is_known_engine(engine := _ENDING.sub("", column))
        and any(len(str(cell)) >= _SHORTEST_ANSWER for cell in table.sampled(column))
    }
    if not engines or {"engine", "answer"} & set(map(field_of, table.columns)):
        return table

    def read(progress: Progress) -> Rows:
        for number, row in table.read(progress):
            if isinstance(row, RowError):
                yield number, row
                continue
            shared = {name: cell for name, cell in row.items() if name not in engines}
            for column, engine in engines.items():
                yield number, shared | {"engine": engine, "answer": row.get(column)}

    notice = Notice(f"These columns were read as each engine's answers: {', '.join(engines)}.")
    return replace(
        table,
        columns=[*(name for name in table.columns if name not in engines), "engine", "answer"],
        read=read,
        sample=first_rows(read),
        notices=[*table.notices, notice],
    )
