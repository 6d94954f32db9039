"""A scope's usable runs as arrays, for figures that look at runs one by one."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import BigInteger, ColumnElement, Integer, String, cast, func, select
from sqlmodel import col

from howoften.core.stats.counts import Bools, Counts, Ints
from howoften.data.analysis.scope import UNTRACKED, Reader
from howoften.data.store.tables import Brand, Mention, Run

_RANKS = 1 << 15
"""More places than any list has, so that a run's id and a rank fit in one number."""


class RunTable:
    """The runs in order of id. Every array here has one entry a run."""

    def __init__(self, reader: Reader, *conditions: ColumnElement[bool], **more: Any) -> None:
        """`more` names whole-number or text expressions on `Run`, which come back in `columns`."""
        self.reader = reader
        usable = (*reader.where(Run), col(Run.status) == "ok", *conditions)
        wanted = (Run.id, Run.cell_id, Run.day, *more.values())
        ids, *rest = read_columns(reader, wanted, *usable)
        order = np.argsort(ids)
        cell_ids, days, *others = (values[order] for values in rest)
        self.ids = ids[order]
        self._index = pd.Index(self.ids)
        self.cells = reader.rows_of(cell_ids)
        """Rows of `Reader.cells`."""
        self._ordinals, self.days = days, np.unique(days, return_inverse=True)[1]
        """Each run's place among the days with runs."""
        self.columns = dict(zip(more, others, strict=True))
        self.prompts = reader.codes["prompts"]
        """A code for each cell, not each run."""
        self._ranks: dict[int, Ints] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, run_ids: Ints) -> Ints:
        """Each run's position, or -1 for one that is not here."""
        return np.asarray(self._index.get_indexer(pd.Index(run_ids)))

    def ranks(self, brand: Brand | None = None) -> Ints:
        """The rank of a brand, by default the scope's, or 0 where it is not named."""
        brand = brand or self.reader.brand
        if brand.id not in self._ranks:
            self._ranks[brand.id] = self._read_ranks(brand)
        return self._ranks[brand.id]

    def _read_ranks(self, brand: Brand) -> Ints:
        reader, ranks = self.reader, np.zeros(len(self) + 1, np.int64)
        if UNTRACKED in reader.scorer.ids:
            found = reader.mentions("run_id", "rank", brand=brand)
            run_ids, places = found.to_numpy(np.int64).T
        else:
            mine = col(Mention.brand_id) == brand.id, *reader.where(Mention)
            packed = cast(Mention.run_id, BigInteger) * _RANKS + Mention.rank
            run_ids, places = np.divmod(read_columns(reader, [packed], *mine)[0], _RANKS)
        ranks[self.rows_of(run_ids)] = places  # Runs that are not here land in the spare entry.
        return ranks[:-1]

    def counts(self, hits: Bools | Ints) -> Counts:
        """These runs by cell and day, with a mask or the positions of those that are hits."""
        return self._runs.with_hits(self.cells[hits], self._ordinals[hits])

    @cached_property
    def _runs(self) -> Counts:
        return self.reader.counts_of(self.cells, self._ordinals)

    def fair_cells(self) -> Bools:
        """The cells whose prompts do not name the scope's brand, or all if no others have runs."""
        everything = np.ones(len(self.prompts), bool)
        unbranded = ~self.reader.branded() if self.reader.brands else everything
        return unbranded if unbranded[self.cells].any() else everything


def read_columns(
    reader: Reader, columns: Sequence[Any], *conditions: ColumnElement[bool]
) -> list[NDArray[Any]]:
    """Whole numbers or text, without NULLs or line breaks, as one array a column.

    The database joins each column into one string, which is several times faster than fetching
    rows because the driver makes no object for each value.
    """
    joined = (func.aggregate_strings(cast(column, String), "\n") for column in columns)
    row = reader.session.connection().execute(select(*joined).where(*conditions)).one()
    return [
        np.fromstring(lines or "", dtype=np.int64, sep="\n")
        if isinstance(column.type, Integer)
        else np.array([] if lines is None else lines.split("\n"), dtype=object)
        for column, lines in zip(columns, row, strict=True)
    ]


def flag(column: Any) -> ColumnElement[int]:
    """A true-or-false column as 1 or 0, and -1 where it is NULL."""
    return func.coalesce(cast(column, Integer), -1)
