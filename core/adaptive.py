"""Adaptive stopping: a cell is asked no more once its interval is narrow enough."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from howoften.core.counts import Bools, Counts
from howoften.core.intervals import divide, effective_runs, pooled_rho, wilson_bounds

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
    return bool(_settled(runs_by_day, hits_by_day, margin, confidence, rho or 0))


def stop_early(counts: Counts, *, margin: float, confidence: float = 0.95) -> Counts:
    """What is left of a full collection if each cell stops on the day it is `settled`."""
    kept = replace(counts, runs=counts.runs.copy(), hits=counts.hits.copy())
    for column, day in enumerate(counts.days):
        so_far = kept.between(0, day)
        done = _settled(so_far.runs, so_far.hits, margin, confidence, pooled_rho(so_far))
        kept.runs[done, column + 1 :] = kept.hits[done, column + 1 :] = 0
    return kept


def _settled(
    runs: ArrayLike, hits: ArrayLike, margin: float, confidence: float, rho: ArrayLike
) -> Bools:
    n = np.sum(runs, axis=-1)
    rate = divide(np.sum(hits, axis=-1), n)
    low, high = wilson_bounds(rate, effective_runs(runs, rho), confidence)
    enough = (n >= FEWEST_RUNS) & (np.count_nonzero(runs, axis=-1) >= FEWEST_DAYS)
    return np.asarray(enough & (high - low <= 2 * margin))
