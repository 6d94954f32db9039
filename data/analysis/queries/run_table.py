"""A scope's usable runs as arrays, for figures that look at runs one by one."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import BigInteger, ColumnElement, Integer, and_, cast, func
from sqlmodel import col

from howoften.core.stats.counts import Bools, Counts, Ints
from howoften.data.analysis.scope import UNTRACKED, USABLE, Reader
from howoften.data.store.tables import Brand, Mention, Run

_RANKS = 1 << 15
"""More places than any list has, so that a run's id and a rank fit in one number."""


class RunTable:
    """The runs in order of id. Every array here has one entry a run."""

    def __init__(self, reader: Reader, *conditions: ColumnElement[bool], **more: Any) -> None:
        """`more` names whole-number or text expressions on `Run`, which come back in `columns`."""
        self.reader = reader
        found = reader.columns(Run, Run.id, *more.values(), only=and_(USABLE, *conditions))
        order = np.argsort(found[2], kind="stable")
        self.cells, self.ordinals, self.ids, *others = (values[order] for values in found)
        """`cells` are rows of `Reader.cells`."""
        self._index = pd.Index(self.ids)
        self.days = pd.factorize(self.ordinals, sort=True)[0]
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
        ranks, (run_ids, places) = np.zeros(len(self) + 1, np.int64), places_of(self.reader, brand)
        ranks[self.rows_of(run_ids)] = places  # Runs that are not here land in the spare entry.
        return ranks[:-1]

    def counts(self, hits: Bools | Ints) -> Counts:
        """These runs by cell and day, with a mask or the positions of those that are hits."""
        return self._runs.with_hits(self.cells[hits], self.ordinals[hits])

    @cached_property
    def _runs(self) -> Counts:
        return self.reader.counts_of(self.cells, self.ordinals)

    def fair_cells(self) -> Bools:
        """The cells whose prompts do not name the scope's brand, or all if no others have runs."""
        everything = np.ones(len(self.prompts), bool)
        unbranded = ~self.reader.branded() if self.reader.brands else everything
        return unbranded if unbranded[self.cells].any() else everything


def places_of(reader: Reader, brand: Brand) -> tuple[Ints, Ints]:
    """The ids of the runs that name a brand, and its rank in each."""
    if UNTRACKED in reader.scorer.ids:
        run_ids, ranks = reader.mentions("run_id", "rank", brand=brand).to_numpy(np.int64).T
        return run_ids, ranks
    packed = cast(Mention.run_id, BigInteger) * _RANKS + Mention.rank
    found = reader.columns(Mention, packed, only=col(Mention.brand_id) == brand.id)
    return np.divmod(found[2], _RANKS)


def flag(column: Any) -> ColumnElement[int]:
    """A true-or-false column as 1 or 0, and -1 where it is NULL."""
    return func.coalesce(cast(column, Integer), -1)


SEARCH_FLAGS = {"recorded": flag(Run.has_citations), "searched": flag(Run.searched)}
"""Whether a run's citations were recorded, and whether its engine says that it searched."""
