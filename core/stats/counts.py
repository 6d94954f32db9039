"""Runs and mentions by cell and day: all that the statistics need to know."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Likeness:
    """How alike the answers of each row's engine are. NaN where the runs cannot show it."""

    rho: Floats
    """The correlation between a cell's runs on one day."""
    phi: Floats
    """The correlation between a cell's results on one day and on the next."""
    rho_shown: Bools
    """Enough days stand behind `rho` to judge a single day by it."""

    @classmethod
    def given(cls, rows: int, rho: ArrayLike = 0, phi: ArrayLike = 0) -> "Likeness":
        rhos, phis = (np.broadcast_to(np.asarray(each, float), rows) for each in (rho, phi))
        return cls(rhos, phis, ~np.isnan(rhos))

    def of_cells(self, rows: Bools | Ints) -> "Likeness":
        return Likeness(self.rho[rows], self.phi[rows], self.rho_shown[rows])


@dataclass(frozen=True)
class Counts:
    """One row a cell and one column a day. A row may hold no runs."""

    runs: Ints
    """Usable runs."""
    hits: Ints
    """Those of them that name the brand (or cite the source)."""
    days: Ints
    """Each column's `date.toordinal()`, ascending, with days without runs left out."""
    engines: Ints
    """A code for each row's engine, over which `Likeness` is pooled."""
    prompts: Ints
    """A code for each row's prompt."""
    likeness: Likeness | None = None
    """Where it is known. Otherwise each statistic estimates it from the rows that it is given."""
    elsewhere: "Callable[[], Counts | None] | None" = None
    """Reads more days, under the same engine codes, if these are too few to show `Likeness`."""

    @classmethod
    def of_runs(
        cls, rows: Ints, days: Ints, runs: ArrayLike = 1, *, engines: Ints, prompts: Ints
    ) -> "Counts":
        """Sum runs by their row and their day's ordinal. `with_hits` then adds the hits.

        >>> one, rows, days = np.zeros(1, int), np.zeros(3, int), np.array([7, 7, 9])
        >>> counts = Counts.of_runs(rows, days, engines=one, prompts=one)
        >>> counts.runs.tolist(), counts.with_hits(rows, days, [1, 0, 1]).hits.tolist()
        ([[2, 1]], [[1, 1]])
        """
        first = days.min() if len(days) else 0
        columns = np.flatnonzero(np.bincount(days - first)) + first
        summed = _summed(len(engines), columns, rows, days, runs)
        return cls(summed, np.zeros_like(summed), columns, engines, prompts)

    def with_hits(self, rows: Ints, days: Ints, hits: ArrayLike = 1) -> "Counts":
        """The same runs with these hits, which must lie among them."""
        return replace(self, hits=_summed(len(self.engines), self.days, rows, days, hits))

    def of_cells(self, rows: Bools | Ints) -> "Counts":
        return replace(
            self,
            runs=self.runs[rows],
            hits=self.hits[rows],
            engines=self.engines[rows],
            prompts=self.prompts[rows],
            likeness=self.likeness and self.likeness.of_cells(rows),
        )

    def between(self, first: int, last: int) -> "Counts":
        """The same cells on these days, both ends included."""
        kept = (self.days >= first) & (self.days <= last)
        return replace(self, runs=self.runs[:, kept], hits=self.hits[:, kept], days=self.days[kept])


def divide(top: ArrayLike, bottom: ArrayLike, empty: float = 0.0) -> Floats:
    """`top / bottom`, and `empty` where `bottom` is zero."""
    top, bottom = np.asarray(top, dtype=float), np.asarray(bottom, dtype=float)
    result = np.full(np.broadcast(top, bottom).shape, empty, dtype=float)
    np.divide(top, bottom, out=result, where=bottom != 0)
    return result


def _summed(height: int, columns: Ints, rows: Ints, days: Ints, amounts: ArrayLike) -> Ints:
    slots = rows * len(columns) + columns.searchsorted(days)
    sums = np.bincount(slots, np.broadcast_to(amounts, len(slots)), height * len(columns))
    return sums.astype(np.int64).reshape(height, len(columns))
