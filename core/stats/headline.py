"""One rate for many cells."""

import numpy as np

from howoften.core.stats.counts import Counts
from howoften.core.stats.intervals import Interval, cell_rates, wilson_bounds, z_score
from howoften.core.stats.variance import by_day, by_run


def headline(counts: Counts, *, confidence: float = 0.95) -> Interval | None:
    """The mean of the rates of the cells that have runs, or `None` if none has.

    Each cell weighs the same, and the interval speaks of these cells only. The wider of two
    margins, one over runs and one over whole days, is turned into an effective number of runs
    for a Wilson interval, after Korn and Graubard (1998), Survey Methodology 24, 193–201.
    One cell's headline is that cell's own rate.

    >>> runs, hits = np.array([[100], [10]]), np.array([[90], [1]])
    >>> found = headline(Counts(runs, hits, np.array([1]), np.zeros(2, int), np.arange(2)))
    >>> found.value, found.n
    (0.5, 110)
    """
    counts = counts.of_cells(counts.runs.sum(axis=1) > 0)
    cells = len(counts.runs)
    if not cells:
        return None
    rates = cell_rates(counts, confidence=confidence)
    if cells == 1:
        return rates[0]

    rate, weights = float(rates.rate.mean()), np.full(cells, 1 / cells)
    if 0 < rate < 1:
        over_days = by_day(counts, rates, weights).margin(confidence) / z_score(confidence)
        effective = rate * (1 - rate) / max(by_run(rates, weights), over_days**2)
    else:
        effective = 1 / float(np.sum(weights**2 / rates.effective))
    low, high = wilson_bounds(rate, effective, confidence)
    return Interval(rate, float(low), float(high), int(rates.n.sum()))
