"""How far a weighted sum of cells' rates could be off: by run, by day and by prompt.

The headline, its change and a campaign's lift are all such sums, with different weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from howoften.core.stats.counts import Counts, Floats, Ints, divide
from howoften.core.stats.intervals import CellRates

FEWEST_UNITS = 3
"""With fewer prompts (or cells) than this, their spread says next to nothing."""


@dataclass(frozen=True)
class Variance:
    """An estimated variance, and how much evidence it rests on."""

    value: float
    df: float = np.inf
    """Degrees of freedom for a t interval."""

    def margin(self, confidence: float) -> float:
        return float(stdtrit(self.df, (1 + confidence) / 2) * np.sqrt(self.value))

    def p_value(self, estimate: float) -> float:
        return float(2 * stdtr(self.df, -divide(abs(estimate), np.sqrt(self.value), np.inf)))


def welch_df(sizes: Sequence[float], dfs: Sequence[float]) -> float:
    """Satterthwaite's degrees of freedom for a sum of variances of about these sizes."""
    return float(divide(sum(sizes) ** 2, np.sum(np.square(sizes) / np.array(dfs)), np.inf))


def run_variance(rates: CellRates) -> Floats:
    """The variance of one run in each cell, unbiased where the runs allow and never zero."""
    overall = (rates.rate.mean() * rates.n.sum() + 1) / (rates.n.sum() + 2)
    pooled = overall * (1 - overall)
    own = divide(rates.rate * (1 - rates.rate) * rates.effective, rates.effective - 1)
    own = np.where(rates.effective >= 2, own, pooled)
    # Four runs' worth of the pooled value: a few unanimous cells do not prove certainty.
    repeats = (rates.n - 1).sum()
    return np.asarray((repeats * own + 4 * pooled) / (repeats + 4))


def by_run(rates: CellRates, weights: Floats) -> float:
    """The variance if cells were independent of each other. No estimate may go below it."""
    return float(np.sum(weights**2 * run_variance(rates) / rates.effective))


def by_day(counts: Counts, rates: CellRates, weights: Floats) -> Variance:
    """The variance shown by whole days, on which cells may all move together.

    Clustered by day with the leverage correction of Bell and McCaffrey (2002), Survey
    Methodology 28, 169–181. On an even design it is the t interval over daily means.
    Days that persist both vary less about their mean and leave that mean less sure: each is undone.
    """
    share = counts.runs / rates.n[:, None]
    residual = counts.hits / rates.n[:, None] - share * rates.rate[:, None]
    asked = np.count_nonzero(counts.runs, axis=1)
    scaled = weights * np.sqrt(rates.persistence * divide(asked - 1, asked - rates.persistence, 1))
    value = np.sum((scaled @ divide(residual, np.sqrt(1 - share))) ** 2)
    # Cells seen on a single day leave no residual.
    unseen = by_run(rates, weights * rates.snapshot)
    pull = np.abs(weights * ~rates.snapshot) @ share
    if not pull.any():
        return Variance(unseen)
    days = pull.sum() ** 2 / np.sum(pull**2)
    seen = by_run(rates, weights * ~rates.snapshot)
    return Variance(float(value + unseen), welch_df([seen, unseen], [max(days - 1, 1), np.inf]))


def day_swing(counts: Counts, rates: CellRates) -> float:
    """The standard deviation of the headline between days, beyond what its runs explain."""
    weights = np.full(len(rates), 1 / len(rates))
    days = by_day(counts, rates, weights)
    excess = max(days.value - by_run(rates, weights), 0)
    return float(np.sqrt(excess * np.count_nonzero(counts.runs.sum(axis=0))))


def by_prompt(differences: Floats, prompts: Ints) -> Variance | None:
    """The variance of the mean of cells' changes, shown by how much prompts disagree.

    A prompt's cells move together, so they count as one unit. With too few prompts the cells are
    the units, and with too few cells there is no estimate.
    """
    units = np.unique(prompts, return_inverse=True)[1]
    if units.max() + 1 < FEWEST_UNITS:
        units = np.arange(len(differences))
    if units.max() + 1 < FEWEST_UNITS:
        return None
    share = np.bincount(units) / len(units)
    residual = np.bincount(units, differences - differences.mean()) / len(units)
    return Variance(float(np.sum(residual**2 / (1 - share))), max(1 / np.sum(share**2) - 1, 1))
