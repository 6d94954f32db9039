"""Means and ratios with an interval, for figures that are not a plain rate."""

import numpy as np
from scipy.special import ndtr, stdtrit

from howoften.core.stats.counts import Floats, Ints
from howoften.core.stats.intervals import Interval

RESAMPLES = 2000


def t_multiple(degrees: float, confidence: float) -> float:
    """Standard errors in a two-sided t interval.

    >>> round(t_multiple(9, 0.95), 3)
    2.262
    """
    return float(stdtrit(degrees, (1 + confidence) / 2))


def bootstrap_ratio(
    totals: Floats, weights: Floats, prompts: Ints, *, n: int, confidence: float = 0.95
) -> Interval | None:
    """Σ totals / Σ weights over cells, with a seeded bootstrap that redraws whole prompts.

    The percentiles are widened for few prompts as in Hesterberg (2015), "What teachers should know
    about the bootstrap". One prompt gives no interval, and no weight no estimate.

    >>> bootstrap_ratio(np.array([1.0, 3.0]), np.array([4.0, 4.0]), np.array([0, 1]), n=8)
    Interval(value=0.5, low=0.25, high=0.75, n=8)
    """
    measured = weights > 0
    if not measured.any():
        return None
    _, prompt = np.unique(prompts[measured], return_inverse=True)
    totals, weights = (np.bincount(prompt, v[measured]).astype(float) for v in (totals, weights))
    value, count = float(totals.sum() / weights.sum()), len(totals)
    if count < 2:
        return Interval.unbounded(value, n)
    # Sorting makes the draw independent of the order in which prompts were stored.
    order = np.lexsort((totals.round(9), weights))
    drawn = order[np.random.default_rng(0).integers(count, size=(RESAMPLES, count))]
    tail = float(ndtr(-np.sqrt(count / (count - 1)) * t_multiple(count - 1, confidence)))
    low, high = np.quantile(
        totals[drawn].sum(axis=1) / weights[drawn].sum(axis=1), [tail, 1 - tail]
    )
    return Interval(value, min(float(low), value), max(float(high), value), n)
