"""The finished mapping, and what it leaves unused."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from howoften.data.importers.formats.table import Table
from howoften.data.importers.mapping.by_content.contents import Column
from howoften.data.importers.mapping.by_content.guess import Guess
from howoften.data.importers.mapping.by_content.of_brands import RIVALS, find_brands, tells_naming
from howoften.data.importers.mapping.by_content.of_runs import find_details, find_essentials
from howoften.data.importers.mapping.columns import FieldMap, map_by_name


class Unused(NamedTuple):
    holds: str
    field: str
    """That which it could supply."""


def map_fields(table: Table, chosen: Mapping[str, str], given: Mapping[str, str]) -> FieldMap:
    """`chosen` names a column for a field, or none with an empty name; `given` holds values."""
    guess = Guess(table, map_by_name(table, chosen, given), {*chosen, *given})
    find_essentials(guess)
    find_brands(guess)
    find_details(guess)
    listed = guess.held("brands")
    only_rivals = bool(listed and listed.called(RIVALS) and "named" in guess)
    return FieldMap(guess.columns, guess.defaults, guess.doubts, only_rivals)


def unused_columns(table: Table, fields: FieldMap) -> Iterator[tuple[str, Unused]]:
    """Those that look useful."""
    used = {name for names in fields.columns.values() for name in names}
    for column in (Column.of(table, name) for name in table.columns if name not in used):
        if any(name.startswith(f"{column.name}.") for name in used):
            continue
        if column.links:
            yield column.name, Unused("links", "citations")
        elif column.questions:
            yield column.name, Unused("questions", "prompt")
        elif column.prose and (column.words >= 20 or "answer" not in fields):
            yield column.name, Unused("long text", "answer")
        elif "collected_at" not in fields.columns and column.dates:
            yield column.name, Unused("dates", "collected_at")
        elif "engine" not in fields.columns and column.engines:
            yield column.name, Unused("engines", "engine")
        elif "answer" not in fields and tells_naming(column) and column.yes_no:
            yield column.name, Unused("a yes or no", "named")
