"""Runs and mentions by cell and day: all that the statistics need to know."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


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
    """A code for each row's engine, over which same-day correlation is pooled."""
    prompts: Ints
    """A code for each row's prompt."""

    def of_cells(self, rows: Bools | Ints) -> "Counts":
        return Counts(
            self.runs[rows], self.hits[rows], self.days, self.engines[rows], self.prompts[rows]
        )

    def between(self, first: int, last: int) -> "Counts":
        """The same cells on these days, both ends included."""
        kept = (self.days >= first) & (self.days <= last)
        return Counts(
            self.runs[:, kept], self.hits[:, kept], self.days[kept], self.engines, self.prompts
        )
