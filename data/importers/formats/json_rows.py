"""JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, no_progress
from howoften.data.collect.providers.answerline_tasks import is_task
from howoften.data.importers.fields import field_of, is_export
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.decoding import DAMAGED, Encoding, is_damaged
from howoften.data.importers.formats.json_stream import DECODER, JsonCursor, check_nesting, too_deep
from howoften.data.importers.formats.table import (
    SAMPLE_ROWS,
    HeaderScore,
    InputFile,
    Row,
    RowError,
    Rows,
    Table,
    check_width,
    only_read,
)

_Values = Callable[[Progress], Iterator[tuple[int, Any]]]
_Path = tuple[str, ...]
_WRAPPER_DEPTH = 4
_LISTS_OF_A_RUN = ("brands", "citations", "retrieved", "entities")
_LINE_PROBE = 500_000


class NoRows(HowoftenError):
    """Valid JSON whose answers, if it has any, are not in a plain list."""


@dataclass
class _Survey:
    """What one pass learns about rows whose keys may differ from each other."""

    columns: dict[str, str] = field(default_factory=dict)
    """Each name in lower case, with its first spelling."""
    filled: set[str] = field(default_factory=set)
    respelt: dict[str, str] = field(default_factory=dict)
    nested: set[str] = field(default_factory=set)
    sample: list[Row] = field(default_factory=list)

    def add(self, values: Iterable[Any]) -> "_Survey":
        for row in values:
            if isinstance(row, dict):
                self.nested.update(key for key, value in row.items() if isinstance(value, dict))
                self._add(self.flattened(row))
        return self

    def _add(self, row: Row) -> None:
        known = len(self.filled)
        for key in row:
            if key not in self.filled:
                if (first := self.columns.setdefault(key.strip().lower(), key)) != key:
                    self.respelt[key] = first
                if row[key] not in (None, "", []):
                    self.filled.add(key)
        check_width(len(self.columns))
        if len(self.sample) < SAMPLE_ROWS or len(self.filled) > known:
            self.sample.append(self.flattened(row))

    def flattened(self, row: Row) -> Row:
        """An object inside a row also supplies columns, such as `response.text`."""
        for key in () if not self.nested or is_task(row) else sorted(self.nested):
            if isinstance(inner := row.get(key), dict) and len(inner) <= 50:
                row.update({f"{key}.{name}": value for name, value in inner.items()})
        return {self.respelt.get(k, k): v for k, v in row.items()} if self.respelt else row

    def holds_runs(self, score: HeaderScore) -> int:
        return 100 if any(map(is_task, self.sample[:1])) else score(self.columns.values())


def read_json(
    file: InputFile, encoding: Encoding, score: HeaderScore, wanted: str | None = None
) -> Table:
    """Rows on lines, in an array, or under a key whose neighbours give defaults."""
    if _has_lines(file, encoding):
        values: _Values = partial(_lines, file, encoding)
        return _table(values, _Survey().add(v for _, v in values(no_progress)), encoding)

    arrays: dict[_Path, _Survey] = {}
    with encoding.open(file) as stream:
        cursor = JsonCursor(stream)
        outline = _outline(cursor, (), arrays)
        several = bool(cursor.peek())
    ranked = sorted(arrays, key=lambda path: -arrays[path].holds_runs(score))
    has_rows = any(
        field_of("".join(path[-1:])) not in _LISTS_OF_A_RUN and arrays[path].holds_runs(score)
        for path in ranked
    )
    is_one_run = isinstance(outline, dict) and (
        is_task(outline) or is_export(outline) or (not has_rows and score(outline) > 0)
    )
    if several or is_one_run:
        values = partial(_in_sequence, file, encoding)
        return _table(values, _Survey().add(v for _, v in values(no_progress)), encoding)
    if not ranked:
        raise NoRows("it holds no list of objects, one for each answer.")

    lists = {".".join(p): p for p in ranked if p == ranked[0] or arrays[p].holds_runs(score) >= 2}
    if wanted and wanted not in lists:
        raise HowoftenError(f"it has no list “{wanted}”. Its lists are: {', '.join(lists)}.")
    name = wanted or next(iter(lists))
    path = lists.pop(name)
    table = _table(partial(_under, path, file, encoding), arrays[path], encoding)
    unread = [only_read(name, list(lists))] if lists and not wanted else []
    return replace(
        table,
        defaults=_defaults(outline, path),
        sheets=[name, *lists],
        notices=[*table.notices, *unread],
    )


def read_document(file: InputFile, encoding: Encoding) -> Any:
    """A file's one JSON value, whole, which must be within the limit of a row."""
    with encoding.open(file) as stream:
        cursor = JsonCursor(stream)
        document = _checked(cursor.value())
        if cursor.peek():
            raise RowError("it holds more than one JSON value")
    return document


def _defaults(outline: Any, path: _Path) -> Row:
    """The plain values beside the rows, and beside each object that holds them."""
    found: Row = {}
    for key in path:
        for name, value in outline.items():
            inner = value if isinstance(value, dict) and name != key else {}
            found |= {f"{name}.{k}": v for k, v in inner.items()} | {name: value}
        outline = outline[key]
    return {name: value for name, value in found.items() if isinstance(value, str | int | float)}


def _table(values: _Values, survey: _Survey, encoding: Encoding) -> Table:
    def read(progress: Progress) -> Rows:
        for number, value in values(progress):
            if isinstance(value, dict):
                yield number, survey.flattened(value)
            elif isinstance(value, RowError):
                yield number, value
            else:
                yield number, RowError("it is not a JSON object")

    if not survey.sample:
        cause = next((row for _, row in read(no_progress)), "it has no rows")
        raise HowoftenError(f"no row can be read: {cause}.")
    return Table(
        columns=list(survey.columns.values()),
        read=read,
        sample=survey.sample,
        notices=encoding.notices,
    )


def _has_lines(file: InputFile, encoding: Encoding) -> bool:
    """Whether each line is a row, in which case a broken line spoils no other."""
    with encoding.open(file) as stream:
        first = stream.readline(_LINE_PROBE)
        while first.isspace():
            first = stream.readline(_LINE_PROBE)
        if len(first) == _LINE_PROBE and first.lstrip().startswith("{"):  # Ask the next line.
            while first and not first.endswith("\n"):
                first = stream.readline(_LINE_PROBE)
            following = stream.readline(_LINE_PROBE)
            if following.startswith("{") and isinstance(_line(following), dict):
                return True
            return bool(following.strip()) and file.name.lower().endswith((".jsonl", ".ndjson"))
        more = bool(stream.read(4096).strip())
    if file.name.lower().endswith((".jsonl", ".ndjson")):
        return more and first.strip() != "{" and not first.lstrip().startswith("[")
    return more and isinstance(_line(first), dict)


def _line(line: str) -> Any:
    try:
        value = DECODER.decode(line.strip().removeprefix("\ufeff").removesuffix(","))
        if line.count("[") + line.count("{") > limits.NESTING:
            check_nesting(value)
    except json.JSONDecodeError as error:
        return RowError(f"it is not valid JSON at character {error.pos + 1:,}")
    except RecursionError:
        return too_deep()
    except ValueError as error:
        return error if isinstance(error, RowError) else RowError("a number is too long")
    return value


def _lines(file: InputFile, encoding: Encoding, progress: Progress) -> Iterator[tuple[int, Any]]:
    with encoding.open(file) as stream:
        for number, line in enumerate(iter(partial(stream.readline, limits.ROW_CHARACTERS), ""), 1):
            if number % 256 == 0:
                progress(stream.buffer.tell() / file.size)
            if len(line) == limits.ROW_CHARACTERS and not line.endswith("\n"):
                while line and not line.endswith("\n"):
                    line = stream.readline(limits.ROW_CHARACTERS)
                cause = f"it is over the limit of {limits.ROW_CHARACTERS:,} characters"
                yield number, RowError(cause)
            elif not line.isspace():
                yield number, DAMAGED if is_damaged(line) else _line(line)


def _in_sequence(
    file: InputFile, encoding: Encoding, progress: Progress
) -> Iterator[tuple[int, Any]]:
    """Objects or arrays that simply follow each other, or a single object."""
    with encoding.open(file) as stream:
        cursor, number = JsonCursor(stream), 0
        while start := cursor.peek():
            for value in cursor.items() if start == "[" else [cursor.value()]:
                number += 1
                progress(stream.buffer.tell() / file.size)
                yield number, _checked(value)


def _under(
    path: _Path, file: InputFile, encoding: Encoding, progress: Progress
) -> Iterator[tuple[int, Any]]:
    with encoding.open(file) as stream:
        cursor = JsonCursor(stream)
        cursor.peek()
        for depth, wanted in enumerate(path, 1):
            for key in cursor.keys():  # noqa: SIM118
                if key == wanted:
                    cursor.peek()
                    break
                _outline(cursor, (*path[: depth - 1], key), {})
        for number, value in enumerate(cursor.items(), 1):
            if number % 256 == 0:
                progress(stream.buffer.tell() / file.size)
            yield number, value


def _outline(cursor: JsonCursor, path: _Path, arrays: dict[_Path, _Survey]) -> Any:
    """The value here with its arrays emptied. Each array of objects is surveyed on the way."""
    start = cursor.peek()
    if start == "[":
        survey = _Survey().add(map(_checked, cursor.items()))
        if survey.sample and len(arrays) < 100:
            if path in arrays:
                raise HowoftenError(f"it has two lists called “{'.'.join(path)}”.")
            arrays[path] = survey
        return []
    if start == "{" and len(path) < _WRAPPER_DEPTH:
        outline = {}
        for key in cursor.keys():  # noqa: SIM118
            outline[key] = _outline(cursor, (*path, key), arrays)
        return outline
    return _checked(cursor.value())


def _checked(value: Any) -> Any:
    check_nesting(value)
    return value
