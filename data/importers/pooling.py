"""Many files of one layout as one table, so that they are read alike and reported once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from howoften.core.engines import is_known_engine
from howoften.core.records import Progress, no_progress
from howoften.data.importers.fields import field_of, is_export
from howoften.data.importers.formats.table import (
    SAMPLE_ROWS,
    InputFile,
    Notice,
    Part,
    Row,
    RowError,
    Rows,
    Table,
)
from howoften.data.importers.mapping.by_content.field_map import map_fields
from howoften.data.importers.mapping.columns import NEVER_DEFAULTS
from howoften.data.importers.mapping.identity import fingerprint

_FEWEST_LOOSE = 3
"""Fewer one-answer files than this, named one by one, stay imports of their own."""
_FROM_PATH = {"engine": "engine in its path", "collected_at": "date in its path"}
_DAY = re.compile(r"(?<!\d)20\d\d-[01]\d-[0-3]\d(?!\d)")


@dataclass
class _Pool:
    members: list[tuple[InputFile, Table]] = field(default_factory=list)
    names: dict[str, None] = field(default_factory=dict)

    def takes(self, table: Table) -> bool:
        names = {*table.columns, *table.defaults}
        if names <= self.names.keys() and not table.rectangular:
            return len(names) > 2 or len(names) == len(self.names)
        if table.rectangular:
            return names == self.names.keys()
        # A failed call's file has an error in place of the answer, but never another name for it.
        renamed = set(map(field_of, names - self.names.keys()))
        renamed &= set(map(field_of, self.names.keys() - names))
        shared = len(names & self.names.keys())
        return shared >= max(3, min(len(names), len(self.names)) / 2) and renamed <= {None}

    def add(self, file: InputFile, table: Table) -> None:
        self.names |= dict.fromkeys([*table.columns, *table.defaults])
        # Samples are held until the import ends, so keep few.
        kept = SAMPLE_ROWS // (len(self.members) + 1) + 1
        self.members.append((file, replace(table, sample=table.sample[: max(kept, 2)])))


def pooled(tables: Iterable[tuple[InputFile, Table]]) -> list[tuple[InputFile, Table]]:
    """The like files of a folder or zip as one, and so one-answer files wherever they are."""
    pools: list[_Pool] = []
    open_to: dict[tuple[str | None, bool], list[_Pool]] = defaultdict(list)
    for file, table in tables:
        poolable = (file.bundle or len(table.sample) == 1) and not is_export(table.columns)
        others = open_to[file.bundle, table.rectangular] if poolable else []
        if (pool := next((each for each in others if each.takes(table)), None)) is None:
            pools.append(pool := _Pool())
            others.append(pool)
        pool.add(file, table)
    found = []
    for pool in pools:
        few = len(pool.members) < (2 if pool.members[0][0].bundle else _FEWEST_LOOSE)
        found += pool.members if few else [_as_one(pool.members, list(pool.names))]
    return found


def _as_one(
    members: Sequence[tuple[InputFile, Table]], names: list[str]
) -> tuple[InputFile, Table]:
    first, layout = members[0]
    shared = [_shared(table) for _, table in members]
    columns = [
        n
        for n in names
        if any(n in t.columns or n in s for (_, t), s in zip(members, shared, strict=True))
    ]
    sample: list[Row] = []
    filled: set[str] = set()
    for (_, table), values in zip(members, shared, strict=True):
        for row in table.sample:
            news = {name for name, cell in row.items() if cell not in (None, "", [])} - filled
            if len(sample) < 2 * SAMPLE_ROWS or news:
                sample.append(values | row)
                filled |= news
    notices = list(dict.fromkeys(notice for _, table in members for notice in table.notices))[:10]
    table = Table(columns=columns, read=layout.read, sample=sample, rectangular=layout.rectangular)

    fields = map_fields(table, {}, {})
    for name, column in _FROM_PATH.items():
        found = [] if name in fields else [_in_path(name, file) for file, _ in members]
        if found and all(found):
            for values, value in zip(shared, found, strict=True):
                values[column] = value
            columns.append(column)
            sample[: len(shared)] = [r | {column: v} for r, v in zip(sample, found, strict=False)]
            notices.append(Notice(f"The {column.split()[0]} of each file was taken from its path."))

    parts, seen = [], set()
    for (file, each), values in zip(members, shared, strict=True):
        read = partial(_rows_with, values, each)
        if single := len(each.sample) == 1:  # A copy of a file is the same run.
            content = fingerprint(repr((values, each.sample)))
            single = content not in seen
            seen.add(content)
        parts.append(Part(file, read, single))

    def read_all(progress: Progress) -> Rows:
        for part in parts:
            yield from part.read(no_progress)

    name = first.bundle or f"{first.name} and {len(members) - 1:,} more"
    whole = replace(first, name=name, size=sum(file.size for file, _ in members))
    return whole, replace(
        table, read=read_all, notices=notices, parts=parts, reshaped=layout.reshaped
    )


def _shared(table: Table) -> Row:
    """The values that a file gives once for all its rows."""
    return {
        k: v
        for k, v in table.defaults.items()
        if field_of(k.rpartition(".")[2]) not in NEVER_DEFAULTS
    }


def _rows_with(shared: Row, table: Table, progress: Progress) -> Rows:
    for number, row in table.read(progress):
        yield number, row if isinstance(row, RowError) else shared | row


def _in_path(field: str, file: InputFile) -> str | None:
    if field == "collected_at":
        found = set(_DAY.findall(file.name))
    else:
        pieces = re.split(r"[/_. ]", file.name.lower())
        found = set(filter(is_known_engine, pieces)) or {
            word for piece in pieces for word in piece.split("-") if is_known_engine(word)
        }
    return found.pop() if len(found) == 1 else None
