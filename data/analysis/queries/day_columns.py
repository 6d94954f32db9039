"""Columns of runs, mentions and citations as arrays, each day of them read once a revision.

A page's analyses look at overlapping days, and would otherwise each scan the same index.
"""

import secrets
from bisect import bisect, bisect_left
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Integer, Select, String, bindparam, cast, func, select
from sqlmodel import Session

Stretch = tuple[int, int]
"""The ordinals of a first and a last day."""
Arrays = list[NDArray[Any]]
_BETWEEN_TEXTS = f"\x1f{secrets.token_hex(2)}"
"""No text will hold this, while one may hold any single character."""


def literal_ids(ids: list[int]) -> Any:
    """Ids for `in_`, written into the statement."""
    return bindparam(None, ids, expanding=True, literal_execute=True, type_=Integer)


@dataclass
class _Held:
    by_day: dict[int, Arrays] = field(default_factory=dict)
    asked: list[Stretch] = field(default_factory=list)


class DayColumns:
    """For one revision of one project. Two threads may read a day twice, which does no harm."""

    def __init__(self) -> None:
        self._held: dict[Hashable, _Held] = {}

    def read(
        self,
        session: Session,
        day: Any,
        columns: Sequence[Any],
        conditions: Sequence[ColumnElement[bool]],
        stretches: Sequence[Stretch],
    ) -> Arrays:
        """Each row's day, and then its `columns`: whole numbers or text, never NULL.

        The database joins a day's values into one string, which is several times faster than
        fetching rows because the driver makes no object for each value.
        """
        is_sqlite = session.get_bind().dialect.name == "sqlite"
        joined = (
            func.aggregate_strings(
                column if is_sqlite else cast(column, String), _separator(column)
            )
            for column in columns
        )
        query = select(day, func.count(), *joined).where(*conditions).group_by(day)
        held = self._held.setdefault(_identity(query), _Held())
        gaps = [gap for each in stretches for gap in _gaps(each, held.asked)]
        wanted = [day.between(first, last) for first, last in gaps if first < last]
        if lone := [first for first, last in gaps if first == last]:
            wanted.append(day.in_(literal_ids(lone)))
        for among in wanted:
            rows = session.connection().execute(query.where(among)).all()
            held.by_day.update(_by_day(rows, columns))
        held.asked = sorted([*held.asked, *gaps])

        known = sorted(held.by_day.copy())
        days = [
            each for a, b in stretches for each in known[bisect_left(known, a) : bisect(known, b)]
        ]
        parts = [held.by_day[each] for each in days] or [[_parsed(each, []) for each in columns]]
        sizes = [len(part[0]) for part in parts[: len(days)]]
        ordinals = np.repeat(np.array(days, np.int64), sizes)
        return [ordinals, *map(np.concatenate, zip(*parts, strict=True))]


def _identity(query: Select[*tuple[Any, ...]]) -> Hashable:
    """By SQLAlchemy's own cache key, since writing out the SQL takes longer than many a query."""
    key = query._generate_cache_key()
    assert key is not None
    return key.key, repr([each.effective_value for each in key.bindparams])


def _gaps(wanted: Stretch, asked: Sequence[Stretch]) -> Iterator[Stretch]:
    """The parts of `wanted` outside these stretches, which are in order."""
    first, last = wanted
    for start, end in asked:
        if first < start <= last:
            yield first, start - 1
        if start <= last:
            first = max(first, end + 1)
    if first <= last:
        yield first, last


def _by_day(rows: Sequence[Any], columns: Sequence[Any]) -> dict[int, Arrays]:
    whole = [_parsed(column, [row[at] for row in rows]) for at, column in enumerate(columns, 2)]
    edges = pairwise(accumulate((row[1] for row in rows), initial=0))
    return {
        row[0]: [values[start:end] for values in whole]
        for row, (start, end) in zip(rows, edges, strict=True)
    }


def _separator(column: Any) -> str:
    return " " if isinstance(column.type, Integer) else _BETWEEN_TEXTS


def _parsed(column: Any, lists: list[str]) -> NDArray[Any]:
    lines = _separator(column).join(lists)
    if isinstance(column.type, Integer):
        return np.fromstring(lines, dtype=np.int64, sep=" ")
    # Equal texts share one object, which keeps a million of them small.
    shared: dict[str, str] = {}
    texts = lines.split(_BETWEEN_TEXTS) if lists else []
    return np.fromiter(map(shared.setdefault, texts, texts), object, len(texts))
