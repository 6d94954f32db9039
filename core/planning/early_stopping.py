"""Adaptive stopping: a cell is asked no more once its interval is narrow enough."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from howoften.core.stats.counts import Bools, Counts
from howoften.core.stats.intervals import divide, effective_runs, pooled_rho, wilson_bounds

FEWEST_RUNS = 15
FEWEST_DAYS = 3


def settled_cells(
    runs: ArrayLike, hits: ArrayLike, *, margin: float, confidence: float = 0.95, rho: ArrayLike = 0
) -> Bools:
    """Which cells can stop, given their usable runs and mentions, with days on the last axis.

    `rho` is each cell's same-day correlation, NaN where it is not known.

    >>> settled_cells([[6, 6, 6], [6, 6, 6]], [[0, 0, 0], [3, 2, 4]], margin=0.1).tolist()
    [True, False]
    """
    n = np.sum(runs, axis=-1)
    rate = divide(np.sum(hits, axis=-1), n)
    low, high = wilson_bounds(rate, effective_runs(runs, rho), confidence)
    enough = (n >= FEWEST_RUNS) & (np.count_nonzero(runs, axis=-1) >= FEWEST_DAYS)
    return np.asarray(enough & (high - low <= 2 * margin))


def stop_early(counts: Counts, *, margin: float, confidence: float = 0.95) -> Counts:
    """What is left of a full collection if each cell stops on the day it is settled."""
    kept = replace(counts, runs=counts.runs.copy(), hits=counts.hits.copy())
    for column, day in enumerate(counts.days):
        so_far = kept.between(0, day)
        done = settled_cells(
            so_far.runs, so_far.hits, margin=margin, confidence=confidence, rho=pooled_rho(so_far)
        )
        kept.runs[done, column + 1 :] = kept.hits[done, column + 1 :] = 0
    return kept
