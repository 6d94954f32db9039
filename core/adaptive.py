"""Adaptive stopping: a cell is asked no more once its interval is narrow enough."""

import numpy as np
from numpy.typing import ArrayLike

from howoften.core.counts import Bools
from howoften.core.intervals import divide, effective_runs, wilson_bounds

FEWEST_RUNS = 15
FEWEST_DAYS = 3


def settled(
    runs_by_day: ArrayLike,
    hits_by_day: ArrayLike,
    *,
    margin: float,
    confidence: float = 0.95,
    rho: float | None = None,
) -> bool:
    """Whether one cell can stop, given its usable runs and its mentions on each day so far.

    `rho` is its engine's same-day correlation; `None` or NaN means not known.

    >>> settled([6, 6, 6], [0, 0, 0], margin=0.1), settled([6, 6, 6], [3, 2, 4], margin=0.1)
    (True, False)
    """
    return bool(
        settled_cells(runs_by_day, hits_by_day, margin=margin, confidence=confidence, rho=rho or 0)
    )


def settled_cells(
    runs: ArrayLike, hits: ArrayLike, *, margin: float, confidence: float, rho: ArrayLike
) -> Bools:
    """`settled` for many cells at once, with days on the last axis."""
    n = np.sum(runs, axis=-1)
    rate = divide(np.sum(hits, axis=-1), n)
    low, high = wilson_bounds(rate, effective_runs(runs, rho), confidence)
    enough = (n >= FEWEST_RUNS) & (np.count_nonzero(runs, axis=-1) >= FEWEST_DAYS)
    return np.asarray(enough & (high - low <= 2 * margin))
