"""Figures with a range, and a cell's rate as a Wilson interval on its effective runs."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from howoften.core.errors import HowoftenError
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.likeness import likeness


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
    phi: Floats
    """Likewise, the correlation from one day to the next."""
    persistence: Floats
    """How many times larger `phi` makes the variance of the row's rate."""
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


def effective_runs(
    runs_by_day: ArrayLike, rho: ArrayLike, phi: ArrayLike = 0, days: Ints | None = None
) -> Floats:
    """How many independent runs these are worth. Days are on the last axis.

    `rho` gives each day Kish's design effect, and days k apart are correlated by `phi` to the
    power k. `days` numbers the columns; by default they follow each other. An unknown `phi` counts
    as 0, and an unknown `rho` as `phi`: one day's answers are no less alike than two days'.

    >>> round(float(effective_runs([10, 10, 10], 1 / 9)), 6)
    15.0
    >>> round(float(effective_runs([1] * 7, 0, 0.5)), 1)
    2.9
    """
    runs = np.asarray(runs_by_day, dtype=float)
    return divide(runs.sum(axis=-1) ** 2, sum(_variances(runs, rho, phi, days)))


def _variances(
    runs: Floats, rho: ArrayLike, phi: ArrayLike, days: Ints | None
) -> tuple[Floats, Floats]:
    """The variance of the hits, in units of one run's: within days, and what persistence adds."""
    rho, phi = np.asarray(rho, dtype=float), np.fmax(phi, 0.0)
    daily = runs * (1 + (runs - 1) * np.where(np.isnan(rho), phi, rho)[..., None])
    within = daily.sum(axis=-1)
    carried = across = np.zeros_like(within)
    if phi.any():
        gaps = np.ones(runs.shape[-1], int)[1:] if days is None else np.diff(days)
        spreads = np.moveaxis(np.sqrt(daily), -1, 0)
        for gap, earlier, later in zip(gaps.tolist(), spreads[:-1], spreads[1:], strict=True):
            carried = (carried + earlier) * (phi if gap == 1 else phi**gap)
            across = across + carried * later
    return within, 2 * across


def cell_rates(counts: Counts, *, confidence: float = 0.95) -> CellRates:
    """Every row's rate, on the runs that it is worth given the `likeness` of its answers."""
    alike = likeness(counts)
    n, hits = counts.runs.sum(axis=1), counts.hits.sum(axis=1)
    rate = divide(hits, n, np.nan)
    within, across = _variances(counts.runs.astype(float), alike.rho, alike.phi, counts.days)
    effective = divide(n**2, within + across)
    low, high = wilson_bounds(rate, effective, confidence)
    snapshot = np.count_nonzero(counts.runs, axis=1) == 1
    persistence = 1 + divide(across, within)
    return CellRates(
        rate, low, high, n, hits, effective, alike.rho, alike.phi, persistence, snapshot
    )


def is_snapshot(counts: Counts) -> bool:
    """Whether there are runs, but no cell has them on more than one day."""
    return bool(np.count_nonzero(counts.runs, axis=1).max(initial=0) == 1)
