"""Did the last few days step away from the days before? Tests strict enough for a daily look."""

import math
from dataclasses import dataclass, replace
from datetime import date
from functools import reduce

import numpy as np
from scipy.special import gammaln, ndtri, stdtr

from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.intervals import effective_runs
from howoften.core.stats.likeness import likeness
from howoften.core.stats.periods import Period, Periods

_NORMAL_FROM = 50
"""With this much variance in a count of hits, the normal curve is as good as the exact sum."""
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Sides:
    """Two sets of days, as columns of `counts`, and the cells that were asked in both."""

    counts: Counts
    before: Ints
    after: Ints
    rows: Bools

    @classmethod
    def of(cls, counts: Counts, before: Ints, after: Ints) -> "Sides":
        shared = counts.runs.take(before, 1).any(axis=1) & counts.runs.take(after, 1).any(axis=1)
        return cls(counts, before, after, np.asarray(shared))

    @classmethod
    def during(cls, counts: Counts, periods: Periods) -> "Sides":
        return cls.of(counts, columns_in(counts, periods.before), columns_in(counts, periods.after))

    @property
    def periods(self) -> Periods:
        before, after = (
            Period(*map(date.fromordinal, self.counts.days[side[[0, -1]]].tolist()))
            for side in (self.before, self.after)
        )
        return Periods(before, after)

    def part(self, columns: Ints) -> Counts:
        """The shared cells on these days, which know of no other day."""
        counts, rows = self.counts, self.rows
        runs, hits = counts.runs.take(columns, 1)[rows], counts.hits.take(columns, 1)[rows]
        return Counts(runs, hits, counts.days[columns], counts.engines[rows], counts.prompts[rows])

    def rates(self, columns: Ints) -> Floats:
        """Each shared cell's rate on these days."""
        part = self.part(columns)
        return divide(part.hits.sum(axis=1), part.runs.sum(axis=1))

    @property
    def difference(self) -> float:
        """The headline after minus before, or 0 if no cell is shared."""
        changes = self.rates(self.after) - self.rates(self.before)
        return float(changes.mean()) if changes.size else 0.0


def columns_in(counts: Counts, period: Period) -> Ints:
    ends = period.first.toordinal(), period.last.toordinal() + 1
    return np.arange(*counts.days.searchsorted(ends))


def z_over_days(sides: Sides) -> float:
    """Student's t test of the daily headlines, as the z with the same tail.

    Each cell is measured against its own mean and a day weighs as much as it has cells, so that
    a day which lacks some cells is no higher or lower for it.
    """
    both = sides.part(np.concatenate([sides.before, sides.after]))
    values, weights = daily_excess(both.hits / np.maximum(both.runs, 1), both.runs > 0)
    cut = len(sides.before)
    groups = (values[:cut], weights[:cut]), (values[cut:], weights[cut:])
    variance, freedom = pooled_variance(*groups)
    if freedom < 1:
        return 0.0
    before, after = (float(each @ weight / weight.sum()) for each, weight in groups)
    spread = variance * sum(1 / weight.sum() for _, weight in groups)
    return z_of_t(after - before, spread, freedom)


def daily_excess(values: Floats, asked: Bools) -> tuple[Floats, Floats]:
    """For each day, how far its cells stood above their own means, and how many they were."""
    weights = asked.astype(float)
    values, cells = values * weights, weights.sum(axis=0)
    usual = values.sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
    return (values.sum(axis=0) - usual @ weights) / np.maximum(cells, 1), cells


def pooled_variance(*groups: tuple[Floats, Floats]) -> tuple[float, int]:
    """Of a value of weight 1 around its group's mean, and the degrees of freedom."""
    if not all(weights.any() for _, weights in groups):
        return math.inf, 0
    squares = sum(w @ (values - values @ w / w.sum()) ** 2 for values, w in groups)
    freedom = sum(np.count_nonzero(weights) - 1 for _, weights in groups)
    return float(squares / max(freedom, 1)), int(freedom)


def z_of_t(estimate: float, variance: float, freedom: int) -> float:
    """The normal deviate that is as rare as this t.

    >>> round(z_of_t(2.228, 1, 10), 2)
    1.96
    """
    if abs(estimate) < _ROUNDING:
        return 0.0
    t = abs(estimate) / max(math.sqrt(variance), _ROUNDING)
    return math.copysign(float(ndtri(stdtr(freedom, -t))), estimate)


def z_over_answers(sides: Sides, way: float) -> float:
    """How rare it is for chance to put so many of each cell's hits after (`way` > 0) or before.

    Days on which nothing varies make any t huge, so one miss in a perfect record needs this test
    too. It is exact for independent answers, and is then marked down for how alike they are.
    """
    before, after = sides.part(sides.before), sides.part(sides.after)
    fuller = after if way > 0 else before
    runs = before.runs.sum(axis=1) + after.runs.sum(axis=1)
    hits = before.hits.sum(axis=1) + after.hits.sum(axis=1)
    varies = (hits > 0) & (hits < runs)
    if not varies.any():
        return 0.0
    drawn, found = fuller.runs[varies].sum(axis=1), int(fuller.hits[varies].sum())
    z = exact_z(runs[varies], hits[varies], drawn, found)
    weights = hits * (runs - hits) / runs**2
    return z / math.sqrt(float(np.average(_design_effects(sides), weights=weights)))


def exact_z(runs: Ints, hits: Ints, drawn: Ints, found: int) -> float:
    """The z of finding at least `found` hits, in all, when `drawn` of each row's runs are taken.

    This is the exact form of the Cochran–Mantel–Haenszel test, and Fisher's for one row.
    """
    share = hits / runs
    variance = float((drawn * share * (1 - share) * (runs - drawn) / (runs - 1)).sum())
    if variance > _NORMAL_FROM:
        return float((found - 0.5 - drawn @ share) / math.sqrt(variance))
    chances = reduce(np.convolve, map(_hypergeometric, runs, hits, drawn))
    return float(-ndtri(min(chances[found:].sum(), 1)))


def _hypergeometric(runs: int, hits: int, drawn: int) -> Floats:
    found = np.arange(min(hits, drawn) + 1)
    cells = found, hits - found, drawn - found, runs - hits - drawn + found
    ways = -sum((gammaln(each + 1.0) for each in cells), np.zeros(len(found)))
    chances = np.exp(ways - ways.max())
    return np.asarray(chances / chances.sum())


def _design_effects(sides: Sides) -> Floats:
    """How many times each shared cell's difference varies more than independent answers' would."""
    everyone = replace(sides, rows=np.ones_like(sides.rows))
    periods = sides.periods
    both = everyone.part(np.concatenate([sides.before, sides.after]))
    alike = likeness(both, periods.before, periods.after).of_cells(sides.rows)
    parts = sides.part(sides.before), sides.part(sides.after)
    worth = sum(1 / effective_runs(each.runs, alike.rho, alike.phi, each.days) for each in parts)
    return np.asarray(worth / sum(1 / each.runs.sum(axis=1) for each in parts))
