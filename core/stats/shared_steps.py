"""The day on which an engine's prompts all jumped together, as they do when its model changes."""

import numpy as np
from scipy.special import stdtr

from howoften.core.stats.counts import Bools, Counts, divide

_FEWEST_PROMPTS = 3
_SHARP = 0.5
"""Smaller steps leave enough disagreement between adjacent days not to pass for persistence."""
_CHANCE = 0.001


def after_shared_step(counts: Counts) -> Bools:
    """For each row and day, whether it comes after the sharpest step shared across its engine.

    Prompts that merely persist flip on days of their own and in both directions, so the step is
    tested against the spread between prompts.
    """
    runs, hits = (each.cumsum(axis=1) for each in (counts.runs, counts.hits))
    earlier = divide(hits, runs, np.nan)
    steps = divide(hits[:, -1:] - hits, runs[:, -1:] - runs, np.nan) - earlier
    after = np.zeros(counts.runs.shape, bool)
    for engine in np.unique(counts.engines):
        rows = counts.engines == engine
        seen, own = ~np.isnan(steps[rows]), np.nan_to_num(steps[rows])
        cells = seen.sum(axis=0)
        mean = divide(own.sum(axis=0), cells)
        if not (np.abs(mean) >= _SHARP).any():
            continue
        prompts = np.minimum(cells, len(np.unique(counts.prompts[rows])))
        error = np.sqrt(divide((seen * (own - mean) ** 2).sum(axis=0), cells * (prompts - 1)))
        chance = 2 * stdtr(np.maximum(prompts - 1, 1), -divide(np.abs(mean), error, np.inf))
        sizes = np.abs(mean) * (prompts >= _FEWEST_PROMPTS) * (chance < _CHANCE)
        if sizes.max() >= _SHARP:
            after[rows, sizes.argmax() + 1 :] = True
    return after
