"""Short ways to make `Counts`."""

from datetime import timedelta

import numpy as np

from howoften.core.simulated.counts import FIRST_DAY
from howoften.core.stats.counts import Counts
from howoften.core.stats.periods import around


def counts(hits, runs, *, engines=None, prompts=None, days=None):
    """One row of `hits` a cell, on consecutive days. `runs` is broadcast to match."""
    hits = np.atleast_2d(hits).astype(np.int64)
    cells, width = hits.shape
    return Counts(
        np.broadcast_to(runs, hits.shape).astype(np.int64),
        hits,
        FIRST_DAY.toordinal() + np.array(range(width) if days is None else days),
        np.array([0] * cells if engines is None else engines),
        np.array(range(cells) if prompts is None else prompts),
    )


def halves(days):
    """The first `days` days against the next."""
    return around(FIRST_DAY + timedelta(days), days)


def stepped(before, after, *, days=14, runs=3, seed=0, **layout):
    """Independent runs of cells whose rates step from `before` to `after` after `days` days."""
    rates = np.repeat(np.column_stack([before, after]), days, axis=1)
    return counts(np.random.default_rng(seed).binomial(runs, rates), runs, **layout)
