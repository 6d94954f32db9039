"""AnswerLine tasks saved as JSON. They become rows, so that what they lack can be given."""

from dataclasses import replace
from typing import Any

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, RunRecord, no_progress
from howoften.data.collect.providers.answerline_tasks import is_task, task_fields
from howoften.data.importers.fields import field_of
from howoften.data.importers.formats.table import Row, RowError, Rows, Table, first_rows

_OPEN_FIELDS = ("prompt", "engine", "market", "collected_at", "topic")
_PARSED: Any = object()
"""Holds the rest of a task's fields, under a key that no file can have."""


def unpacked(table: Table) -> Table:
    """A table of tasks as one of runs; any other table as it is."""
    if not any(map(is_task, table.sample)):
        return table

    def read(progress: Progress) -> Rows:
        for number, task in table.read(progress):
            yield number, task if isinstance(task, RowError) else _row(task)

    stated = {name for _, row in read(no_progress) if isinstance(row, dict) for name in row}
    columns = [*(name for name in _OPEN_FIELDS if name in stated), "answer"]
    return replace(table, columns=columns, read=read, sample=first_rows(read))


def are_tasks(table: Table) -> bool:
    return any(_PARSED in row for row in table.sample[:1])


def completed(run: RunRecord, row: Row) -> RunRecord:
    """With the task's own key, so that one which was also collected is not counted twice."""
    return replace(run, **row[_PARSED]) if _PARSED in row else run


def _row(task: Row) -> Row | RowError:
    if not is_task(task):
        return RowError("it is not a task, unlike the other rows")
    try:
        fields = task_fields(task)
    except HowoftenError as error:
        return RowError(str(error).rstrip("."))
    beside = {field_of(name): value for name, value in task.items() if isinstance(value, str)}
    row = {name: value for name in _OPEN_FIELDS if (value := fields.pop(name, beside.get(name)))}
    return row | {"answer": fields.get("answer"), _PARSED: fields}
