"""Figures with a range, and a cell's rate as a Wilson interval on its effective runs."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from howoften.core.errors import HowoftenError
from howoften.core.stats.counts import Bools, Counts, Floats, Ints


@dataclass(frozen=True)
class Interval:
    """A figure, never without its likely range and its count."""

    value: float
    low: float
    """Infinite, like `high`, where there is too little data for a range."""
    high: float
    n: int
    """What it rests on: runs, unless its owner says pairs."""

    @staticmethod
    def unbounded(value: float, n: int) -> "Interval":
        return Interval(value, -math.inf, math.inf, n)

    @property
    def bounded(self) -> bool:
        return math.isfinite(self.low)

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2


@dataclass(frozen=True)
class CellRates:
    """The rate of each row of a `Counts`. `rates[row]` is an `Interval`, or `None` without runs."""

    rate: Floats
    """NaN, like `low` and `high`, for a row without runs."""
    low: Floats
    high: Floats
    n: Ints
    hits: Ints
    effective: Floats
    """How many independent runs the row's runs are worth."""
    rho: Floats
    """Same-day correlation on the row's engine; NaN where the runs cannot show it."""
    snapshot: Bools
    """All the row's runs fall on one day, so its interval is only a floor."""

    def __len__(self) -> int:
        return len(self.n)

    def __getitem__(self, row: int) -> Interval | None:
        if not self.n[row]:
            return None
        return Interval(
            float(self.rate[row]), float(self.low[row]), float(self.high[row]), int(self.n[row])
        )


def z_score(confidence: float) -> float:
    """The two-sided normal quantile.

    >>> round(z_score(0.95), 2)
    1.96
    """
    if not 0 < confidence < 1:
        raise HowoftenError(f"Confidence must lie between 0 and 1, like 0.95, not {confidence:g}.")
    return float(ndtri((1 + confidence) / 2))


def divide(top: ArrayLike, bottom: ArrayLike, empty: float = 0.0) -> Floats:
    """`top / bottom`, and `empty` where `bottom` is zero."""
    top, bottom = np.asarray(top, dtype=float), np.asarray(bottom, dtype=float)
    result = np.full(np.broadcast_shapes(top.shape, bottom.shape), empty)
    np.divide(top, bottom, out=result, where=bottom != 0)
    return result


def wilson_bounds(rate: ArrayLike, runs: ArrayLike, confidence: float) -> tuple[Floats, Floats]:
    """Wilson's limits, element by element, for a number of runs that need not be whole."""
    rate = np.asarray(rate, dtype=float)
    pull = divide(z_score(confidence) ** 2, runs, np.nan)
    centre = (rate + pull / 2) / (1 + pull)
    half = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return np.where(rate == 0, 0.0, centre - half), np.where(rate == 1, 1.0, centre + half)


def wilson(
    hits: int, n: int, *, confidence: float = 0.95, effective: float | None = None
) -> Interval:
    """The rate of `hits` in `n` runs, which are independent unless `effective` says otherwise.

    Wilson (1927), Journal of the American Statistical Association 22, 209–212.

    >>> found = wilson(58, 100)
    >>> round(found.low, 3), round(found.high, 3)
    (0.482, 0.672)
    """
    if n < 1 or not 0 <= hits <= n:
        raise ValueError(f"{hits} of {n} is not a rate")
    low, high = wilson_bounds(hits / n, effective or n, confidence)
    return Interval(float(hits / n), float(low), float(high), int(n))


def implied_runs(rate: Interval, confidence: float) -> float:
    """The effective runs behind a Wilson interval, read back from its longer arm.

    >>> round(implied_runs(wilson(3, 40), 0.95), 6)
    40.0
    """
    limit = rate.low if rate.value > 0.5 else rate.high
    return limit * (1 - limit) * (z_score(confidence) / (rate.value - limit)) ** 2


def standard_error(rate: float, runs: float) -> float:
    """The binomial standard error; give it effective runs to allow for same-day correlation."""
    return float(np.sqrt(rate * (1 - rate) / runs))


def plain_margin(rate: float, runs: float, confidence: float = 0.95) -> float:
    """The textbook normal margin, which shrinks to nothing at 0% and 100%.

    >>> round(plain_margin(0.5, 100), 3)
    0.098
    """
    return z_score(confidence) * standard_error(rate, runs)


def effective_runs(runs_by_day: ArrayLike, rho: ArrayLike) -> Floats:
    """Runs over Kish's design effect, with days on the last axis. An unknown rho counts as 0.

    >>> float(effective_runs([10, 10, 10], 1 / 9))
    15.0
    """
    runs = np.asarray(runs_by_day, dtype=float)
    n = runs.sum(axis=-1)
    per_day = divide((runs**2).sum(axis=-1), n, 1.0)
    return divide(n, 1 + (per_day - 1) * np.nan_to_num(np.asarray(rho, dtype=float)))


def pooled_rho(*periods: Counts) -> Floats:
    """Same-day correlation for each row, by one-way ANOVA over days, pooled over its engine.

    NaN where no cell of the engine has both several days and several runs on one of them.
    Periods hold the same rows and keep their own means, so that a real change between them is
    not taken for correlation. Ridout, Demétrio and Firth (1999), Biometrics 55, 137–148.
    """
    engines = np.unique(periods[0].engines, return_inverse=True)[1]
    between, total = np.sum([_variance_components(period) for period in periods], axis=0)
    rho = divide(np.bincount(engines, between), np.bincount(engines, total), np.nan)
    return np.clip(rho, 0, 1)[engines]


def _variance_components(counts: Counts) -> tuple[Floats, Floats]:
    """Each row's between-day and total variance, times a weight for how well it shows them."""
    n, hits = counts.runs.sum(axis=1), counts.hits.sum(axis=1)
    days = np.count_nonzero(counts.runs, axis=1)
    squares = divide(counts.hits**2, counts.runs).sum(axis=1)
    within = divide(hits - squares, n - days)
    size = n - divide((counts.runs**2).sum(axis=1), n)
    between = squares - divide(hits**2, n) - (days - 1) * within
    # Solved cell by cell, so that cells sampled unevenly do not pass for a day effect.
    weight = divide(n - days, n) * (days > 1)
    return weight * between, weight * (between + size * within)


def cell_rates(counts: Counts, *, confidence: float = 0.95, rho: Floats | None = None) -> CellRates:
    """Every row's rate. `rho` is estimated from `counts` unless it is given."""
    rho = pooled_rho(counts) if rho is None else rho
    n, hits = counts.runs.sum(axis=1), counts.hits.sum(axis=1)
    rate = divide(hits, n, np.nan)
    effective = effective_runs(counts.runs, rho)
    low, high = wilson_bounds(rate, effective, confidence)
    snapshot = np.count_nonzero(counts.runs, axis=1) == 1
    return CellRates(rate, low, high, n, hits, effective, rho, snapshot)


def is_snapshot(counts: Counts) -> bool:
    """Whether there are runs, but no cell has them on more than one day."""
    return bool(np.count_nonzero(counts.runs, axis=1).max(initial=0) == 1)
