"""From a file to a table with a row for each answer, whatever its layout."""

import re
from contextlib import suppress
from functools import partial

from howoften.core.errors import HowoftenError
from howoften.data.importers.fields import field_of, header_score, hints_at, is_export
from howoften.data.importers.formats.decoding import detect_encoding
from howoften.data.importers.formats.json_rows import NoRows, read_document
from howoften.data.importers.formats.opening import blaming, open_table
from howoften.data.importers.formats.table import InputFile, RowError, Table
from howoften.data.importers.mapping import chats, nested, tasks
from howoften.data.importers.mapping.by_content.contents import Column
from howoften.data.importers.mapping.by_content.field_map import map_fields
from howoften.data.importers.mapping.wide_form import engines_as_rows
from howoften.data.importers.reading import Choices

_REQUIRED = (("prompt", "prompt_id"), ("engine",), ("collected_at",), ("answer", "brands", "named"))


def plain_table(file: InputFile, choices: Choices) -> Table:
    """The rows as they lie in the file."""
    score = partial(header_score, chosen=[name for name in choices.columns.values() if name])
    table = open_table(file, score, encoding=choices.encoding, sheet=choices.sheet)
    return engines_as_rows(tasks.unpacked(table))


def load_table(file: InputFile, choices: Choices) -> Table:
    with blaming(file):
        try:
            plain = plain_table(file, choices)
        except NoRows:
            if whole := _whole_document(file, choices):
                return whole
            raise
        if is_export(plain.columns) or tasks.are_tasks(plain):
            return plain
        table = chats.messages_as_turns(plain)
        if table is plain and _hides_something(plain):
            table = nested.spread(plain)
        if plain.rectangular or not plain.sheets or choices.sheet:
            return table
        # The rows are one list of a JSON file, whose other parts may say more.
        keyed = len(plain.sheets) > 1 and all(
            nested.is_data_key(name.rpartition(".")[2]) for name in plain.sheets
        )
        is_part = (
            keyed
            or any(map(chats.is_message, plain.sample[:1]))
            or any(_is_answer(name, value) for name, value in plain.defaults.items())
        )
        lacks = _lacks(table, choices) if _may_lack(table) else 0
        if (is_part or lacks) and (whole := _whole_document(file, choices)):
            return whole if _lacks(whole, choices) < lacks + is_part else table
        return table


def _whole_document(file: InputFile, choices: Choices) -> Table | None:
    with suppress(RowError):  # Too large to hold, so its best list must do.
        document = read_document(file, detect_encoding(file, choices.encoding))
        return nested.spread_document(document)
    return None


def _hides_something(table: Table) -> bool:
    """Whether its rows have depths that may hold a field which their own columns lack."""
    deep = [
        value
        for row in table.sample[:30]
        for name, value in row.items()
        if field_of(name) not in ("brands", "citations", "retrieved", "entities")
        and isinstance(value, dict | list)
    ]
    if not deep:
        return False
    answers = [Column.of(table, name) for name in table.columns if _field(name) == "answer"]
    if _may_lack(table) or not any(each.words and not each.questions for each in answers):
        return True
    return "citations" not in map(_field, table.columns) and bool(re.search("https?:", str(deep)))


def _field(name: str) -> str | None:
    return field_of(name.rpartition(".")[2])


def _may_lack(table: Table) -> bool:
    """By the names alone, which is quick."""
    named = set(map(_field, [*table.columns, *table.defaults]))
    return any(named.isdisjoint(fields) for fields in _REQUIRED)


def _lacks(table: Table, choices: Choices) -> int:
    try:
        found = map_fields(table, choices.chosen, choices.given)
    except HowoftenError:  # A column that was chosen is not in it.
        return len(_REQUIRED) + 1
    return sum(not any(field in found for field in fields) for fields in _REQUIRED)


def _is_answer(name: str, value: object) -> bool:
    column = Column(name, [value])
    return hints_at("answer", name) and column.called("answer response reply") and column.prose
