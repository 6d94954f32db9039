"""Adaptive stopping: a cell is asked no more once its interval is narrow enough."""

from dataclasses import replace

import numpy as np

from howoften.core.stats.counts import Bools, Counts
from howoften.core.stats.intervals import cell_rates

FEWEST_RUNS = 15
FEWEST_DAYS = 3


def precise_cells(counts: Counts, *, margin: float, confidence: float = 0.95) -> Bools:
    """Which cells can stop: those whose range, as the pages would show it, is within the margin.

    >>> hits, rows = np.array([[0, 0, 0], [3, 2, 4]]), np.arange(2)
    >>> counts = Counts(np.full((2, 3), 6), hits, np.arange(3), rows * 0, rows)
    >>> precise_cells(counts, margin=0.1).tolist()
    [True, False]
    """
    rates = cell_rates(counts, confidence=confidence)
    enough = (rates.n >= FEWEST_RUNS) & (np.count_nonzero(counts.runs, axis=1) >= FEWEST_DAYS)
    return np.asarray(enough & (rates.high - rates.low <= 2 * margin))


def stop_early(
    counts: Counts, *, margin: float, confidence: float = 0.95, every: int = 1
) -> Counts:
    """What is left of a full collection if each cell stops once it is precise enough.

    The cells are looked at `every` so many days.
    """
    kept = replace(counts, runs=counts.runs.copy(), hits=counts.hits.copy())
    for column in range(every - 1, len(counts.days) - 1, every):
        done = precise_cells(
            kept.between(0, counts.days[column]), margin=margin, confidence=confidence
        )
        kept.runs[done, column + 1 :] = kept.hits[done, column + 1 :] = 0
    return kept
