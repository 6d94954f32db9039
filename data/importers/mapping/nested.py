"""JSON at any depth, spread into a row for each answer with all that stands around it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from howoften.core.records import Progress, no_progress
from howoften.data.importers.fields import field_of, hints_at
from howoften.data.importers.formats.table import (
    SAMPLE_ROWS,
    Row,
    RowError,
    Rows,
    Table,
    check_width,
)
from howoften.data.importers.mapping import chats
from howoften.data.importers.mapping.by_content.contents import (
    Column,
    is_engine,
    is_question,
    word_count,
)
from howoften.data.importers.mapping.by_content.of_runs import ABOUT_THE_ANSWER, ANSWERED, ASKED

_Path = tuple[str, ...]
_EACH = "[]"
"""The step of a path that stands for every item of a list."""
_CODE = re.compile(r"[A-Za-z_ -]{0,12}\d[\w:.+ -]*|[\da-f-]{8,}")
_ROWS_SURVEYED = 30
_WIDEST_OBJECT = 50
# What an object says of itself, which is not true of each of several answers inside it.
_ITS_OWN = {"status", "error", "cost", "named", "rank", "truncated"}


def spread(table: Table) -> Table:
    """The table with a row for each answer that its rows hold; as it is if they hold none."""
    path = _path_to_answers([_regular(row) for row in table.sample[:_ROWS_SURVEYED]])
    if path is None:
        return table

    def read(progress: Progress) -> Rows:
        for number, row in table.read(progress):
            if isinstance(row, RowError):
                yield number, row
            else:
                own = {name: value for name, value in row.items() if not _is_copy(name, row)}
                yield from ((number, each) for each in _rows(_regular(own), path, ""))

    return _surveyed(replace(table, read=read))


def spread_document(document: Any) -> Table | None:
    """The answers anywhere in a whole file, numbered in their order."""
    regular = _regular(document)
    if (path := _path_to_answers([regular])) is None:
        return None
    return _surveyed(
        Table(columns=(), read=lambda _: enumerate(_rows(regular, path, ""), 1), sample=())
    )


def is_data_key(key: str) -> bool:
    """Whether a key is a value in disguise: an engine, a date, a prompt or an id."""
    if field_of(key):
        return False
    return is_engine(key) or is_question(key) or word_count(key) > 2 or bool(_CODE.fullmatch(key))


def _is_copy(name: str, row: Row) -> bool:
    """Whether the format's reader made this column from an object that is still in the row."""
    return "." in name and any(
        isinstance(row.get(name[:at]), dict) for at, letter in enumerate(name) if letter == "."
    )


def _surveyed(table: Table) -> Table:
    columns: dict[str, bool] = {}
    sample: list[Row] = []
    for _, row in table.read(no_progress):
        if isinstance(row, dict):
            news = {k: v not in (None, "", []) for k, v in row.items() if not columns.get(k)}
            columns |= news
            check_width(len(columns))
            if len(sample) < SAMPLE_ROWS or any(news.values()):
                sample.append(row)
    return replace(table, columns=list(columns), sample=sample, reshaped=True)


def _regular(value: Any) -> Any:
    """The value with every kind of repetition as a flat list, and split text joined."""
    if isinstance(value, list):
        if any(map(chats.is_message, value)):
            return chats.turns(value)
        messages = [each.get("message") for each in value if isinstance(each, dict)]
        if chats.is_conversation(messages):
            return chats.turns(messages)
        items = list(map(_regular, value))
        if all(isinstance(item, list) and not _is_plain(item) for item in items):
            return [inner for item in items for inner in item]
        return items
    if not isinstance(value, dict):
        return value
    if _is_keyed(value):
        return _regular([_under_key(key, item) for key, item in value.items()])
    found: Row = {}
    for key, item in value.items():
        if key in ("content", "parts") and _is_blocks(item):
            found[key] = chats.text_of(item)
            found |= {"annotations": links} if (links := chats.links_of(item)) else {}
        elif isinstance(item, dict | list) and is_engine(key) and "engines" not in value:
            found.setdefault("engines", []).append(_regular(_under_key(key, item)))
        else:
            found[key] = _regular(item) if isinstance(item, dict | list) else item
    return found


def _is_plain(items: list[Any]) -> bool:
    return bool(items) and not any(isinstance(item, dict | list) for item in items)


def _is_blocks(value: Any) -> bool:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        return False
    return any("text" in each and ("type" in each or len(each) == 1) for each in value)


def _is_keyed(value: Row) -> bool:
    items = list(value.values())
    if not items or not all(isinstance(item, dict | list | str | None) for item in items):
        return False
    if all(map(is_data_key, value)):
        return True
    if len(items) < 2 or any(map(field_of, value)):
        return False
    return all(isinstance(item, dict) and item.keys() == items[0].keys() for item in items)


def _under_key(key: str, item: Any) -> Row:
    if isinstance(item, dict) and not _is_keyed(item):
        return {"key": key} | item
    return {"key": key, "items" if isinstance(item, dict | list) else "value": item}


def _path_to_answers(documents: Sequence[Any]) -> _Path | None:
    """The way to the innermost list that the answers are in; empty if they are in none."""
    leaves: dict[_Path, list[Any]] = defaultdict(list)
    for document in documents:
        _gather(document, (), leaves)
    fits = {path: _fit(path, cells) for path, cells in leaves.items()}
    if not fits or not fits[best := max(fits, key=fits.__getitem__)]:
        return None
    while best and best[-1] != _EACH:
        best = best[:-1]
    return best


def _gather(value: Any, path: _Path, leaves: dict[_Path, list[Any]]) -> None:
    if isinstance(value, dict):
        is_link = not value.keys().isdisjoint(("url", "uri", "link"))
        for key, item in value.items():
            if field_of(key) in ("brands", "citations", "retrieved", "entities"):
                leaves[(*path, key)].append(item)
            elif not (is_link and key in ("text", "content")):  # A source's text, not an answer.
                _gather(item, (*path, key), leaves)
    elif isinstance(value, list):
        for item in value[:SAMPLE_ROWS]:
            _gather(item, (*path, _EACH), leaves)
    elif value not in (None, ""):
        leaves[path].append(value)


def _fit(path: _Path, cells: list[Any]) -> float:
    """How likely these values are the answers or, failing those, what the answers name."""
    names = [step for step in path if step != _EACH] or [""]
    column, field = Column(names[-1], cells), field_of(names[-1])
    if field == "brands" or (column.called("mentioned named") and column.yes_no):
        return 1 + len(cells) / (len(cells) + 1)
    if column.called(f"{ABOUT_THE_ANSWER} {ASKED}"):
        return 0
    longer = column.words / (column.words + 100)
    if column.words and field == "answer" and column.called(ANSWERED):
        return 4 + longer
    if not column.prose:
        return 0
    if any(hints_at("answer", name) for name in names[-2:]):
        return 3 + longer
    return 2 + longer if column.words >= 30 or names[-1] in ("value", "items") else 0.5 + longer / 2


def _rows(value: Any, path: _Path, name: str) -> Iterator[Row]:
    """`name` is that of the list or object that the value is in."""
    if not path:
        yield _flat(value, "") if isinstance(value, dict) else {"answer": value}
    elif path[0] == _EACH:
        for item in value if isinstance(value, list) else [value]:
            yield from _rows(item, path[1:], name)
    elif isinstance(value, dict):
        step = path[0]
        inner = list(_rows(value.get(step) or [], path[1:], name if step == "items" else step))
        around = {
            f"key {len(path)}" if key == "key" else key: item  # Each level may have one.
            for key, item in value.items()
            if key != step and (len(inner) < 2 or _is_shared(key, item))
        }
        shared = _flat(around, f"{name}." if name else "")
        check_width(len(shared))
        if inner or value.get(step) != [] or "error" in value:
            yield from (shared | row for row in inner or [{}])


def _is_shared(key: str, item: Any) -> bool:
    if isinstance(item, list):
        return len(item) == 1 and isinstance(item[0], dict) and "prompt" in item[0]
    return field_of(key) not in _ITS_OWN


def _flat(value: Row, prefix: str) -> Row:
    row = {}
    for key, item in value.items():
        row[prefix + key] = item
        if isinstance(item, list) and item and isinstance(item[-1], dict) and "prompt" in item[-1]:
            item = item[-1] if len(item) == 1 else None  # The request's one message.
        if isinstance(item, dict) and len(item) <= _WIDEST_OBJECT:
            row |= _flat(item, f"{prefix}{key}.")
    return row
