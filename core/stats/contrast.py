"""The mean change of a set of cells, or that change less another set's, with its uncertainty."""

from dataclasses import dataclass

import numpy as np

from howoften.core.stats.counts import Bools, Counts, Floats
from howoften.core.stats.intervals import CellRates, cell_rates
from howoften.core.stats.likeness import for_verdict
from howoften.core.stats.variance import Variance, by_day, by_prompt, by_run, run_variance, welch_df

UNSEEN_DAY_EFFECT = 0.25
"""The standard deviation, in log-odds, allowed for a good or bad day where the runs fall on one
day and so cannot show it. It moves a rate of 50% by about 6 points."""


@dataclass(frozen=True)
class Contrast:
    """An estimate, judged by whichever of several t intervals is the widest."""

    estimate: float
    variances: tuple[Variance, ...]

    def margin(self, confidence: float) -> float:
        return max(variance.margin(confidence) for variance in self.variances)

    @property
    def p_value(self) -> float:
        return max(variance.p_value(self.estimate) for variance in self.variances)


def contrast(before: Counts, after: Counts, rows: Bools, less: Bools | None = None) -> Contrast:
    """The mean change of `rows`, minus that of `less`. All of them have runs in both periods.

    An interval over days alone misses slow drift, and one over prompts alone misses days on which
    everything moves. Both can be at work at once, so their two-way combination is a third
    candidate: Cameron, Gelbach and Miller (2011), Journal of Business & Economic Statistics 29.
    """
    sides = [rows] if less is None else [rows, less]
    weights = sum(sign * side / side.sum() for sign, side in zip((1, -1), sides, strict=False))
    used = np.flatnonzero(weights)
    weights, sides = np.asarray(weights)[used], [side[used] for side in sides]
    periods = for_verdict(before.of_cells(used)), for_verdict(after.of_cells(used))
    rates = [cell_rates(period) for period in periods]
    differences = rates[1].rate - rates[0].rate

    runs = sum(by_run(period, weights) for period in rates)
    days = _over_days(periods, rates, weights)
    variances = [Variance(runs), days]
    prompts = _over_prompts(differences, periods[0], sides)
    if prompts:
        df = welch_df([days.value, prompts.value], [days.df, prompts.df])
        variances += [prompts, Variance(max(days.value + prompts.value - runs, 0), df)]
    return Contrast(float(weights @ differences), tuple(variances))


def _over_days(periods: tuple[Counts, Counts], rates: list[CellRates], weights: Floats) -> Variance:
    parts = [by_day(*period, weights) for period in zip(periods, rates, strict=True)]
    unseen = sum(unseen_days(*period, weights) for period in zip(periods, rates, strict=True))
    # Degrees of freedom come from the design: a few days' own variances are too noisy a guide.
    sizes = [by_run(period, weights) for period in rates]
    df = welch_df([*sizes, unseen], [*(part.df for part in parts), np.inf])
    return Variance(sum(part.value for part in parts) + unseen, df)


def unseen_days(counts: Counts, rates: CellRates, weights: Floats) -> float:
    """The variance that a verdict allows for cells seen on a single day."""
    swing = weights * rates.snapshot * run_variance(rates) * UNSEEN_DAY_EFFECT
    return float(np.sum((swing @ (counts.runs > 0)) ** 2))


def _over_prompts(differences: Floats, counts: Counts, sides: list[Bools]) -> Variance | None:
    found = [by_prompt(differences[side], counts.prompts[side]) for side in sides]
    parts = [part for part in found if part]
    if not parts:
        return None
    df = welch_df([1 / (part.df + 1) for part in parts], [part.df for part in parts])
    return Variance(sum(part.value for part in parts), df)
