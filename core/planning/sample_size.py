"""What a number of runs can show, and how many runs a target takes."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from howoften.core.simulated.counts import spread
from howoften.core.stats.change import FEWEST_CELL_RUNS, FEWEST_RUNS
from howoften.core.stats.contrast import UNSEEN_DAY_EFFECT
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.intervals import effective_runs, plain_margin, wilson_bounds, z_score
from howoften.core.stats.likeness import ASSUMED_RHO
from howoften.core.stats.variance import FEWEST_UNITS, Variance

ChangeIn = Literal["headline", "cell", "any-cell"]
"""`cell` is one chosen in advance; `any-cell` also survives the correction for all the cells."""
CHANGES_IN: tuple[ChangeIn, ...] = ("headline", "cell", "any-cell")

MOST_RUNS = 1_000_000
# The widest of several intervals is wider than any one; without this, 80% power came out as 77%.
_WIDEST_OF_SEVERAL = 1.1
_PERSISTS, _BEYOND_CHANCE = 0.3, 2.5


class Alike(NamedTuple):
    """How alike one engine's answers are."""

    rho: float = 0.0
    """On one day."""
    phi: float = 0.0
    """From one day to the next."""


def clearly_persists(counts: Counts, phi: Floats) -> Bools:
    """The rows whose engine's `phi` is too large to ignore, and too large to be chance."""
    rate = divide(counts.hits.sum(axis=1), counts.runs.sum(axis=1))
    # Only a cell whose answers vary can show it, and its first days only set its level.
    days = np.maximum(np.count_nonzero(counts.runs, axis=1) - 3, 0) * 4 * rate * (1 - rate)
    evidence = np.sqrt(np.bincount(counts.engines, days))[counts.engines]
    return np.asarray((phi >= _PERSISTS) & (phi * evidence >= _BEYOND_CHANCE))


@dataclass(frozen=True)
class Measurement:
    """Everything about a measurement except its number of runs."""

    rates: tuple[float, ...] = (0.5,)
    """The rate expected of every cell, or the rates seen so far."""
    confidence: float = 0.95
    power: float = 0.8
    """The chance of finding a real change of the planned size."""
    days: int = 14
    """In one period."""
    prompts: int = 1
    cells: int = 1
    alike: tuple[Alike, ...] = (Alike(),)
    """For each engine."""
    day_swing: float = 0.0
    """The standard deviation of the headline between days, beyond sampling."""
    rho_shown: bool = False
    """Whether stored runs show each engine's `rho` well enough to judge a single day by it."""

    @property
    def for_verdict(self) -> "Measurement":
        """As a change is judged: one day's repeats count as alike, unless shown not to be."""
        if self.days > 1 or self.rho_shown:
            return self
        alike = tuple(Alike(max(rho, ASSUMED_RHO), phi) for rho, phi in self.alike)
        return replace(self, alike=alike)

    @property
    def hardest_rate(self) -> float:
        """Cells all get the same runs, so they are sized for the one nearest 50%."""
        return min(self.rates, key=lambda rate: abs(rate - 0.5))

    @property
    def persists(self) -> bool:
        return any(engine.phi for engine in self.alike)

    def by_day(self, runs: int) -> Ints:
        """A cell's runs on each day. Where answers persist, a few are kept as far apart as can be.

        >>> Measurement(days=7, alike=(Alike(phi=0.5),)).by_day(3).tolist()
        [1, 0, 1, 0, 1, 0, 0]
        """
        return _by_day(runs, self.days, self.persists)

    def worth(self, runs: int) -> tuple[float, ...]:
        """A cell's effective runs on each engine."""
        return _worth(runs, self.days, self.persists, self.alike)

    def effective(self, runs: int) -> float:
        """On the engine where they are worth least."""
        return min(self.worth(runs))

    def confidence_for(self, where: ChangeIn) -> float:
        """What a change must reach. A lone one among many cells faces Bonferroni's bound."""
        return 1 - (1 - self.confidence) / (self.cells if where == "any-cell" else 1)


def _by_day(runs: int, days: int, apart: bool) -> Ints:
    if apart and runs < days:
        return np.bincount(np.arange(runs) * days // runs, minlength=days)
    return spread(runs, days)


@lru_cache(maxsize=4096)
def _worth(runs: int, days: int, apart: bool, alike: tuple[Alike, ...]) -> tuple[float, ...]:
    by_day = np.tile(_by_day(runs, days, apart), (len(alike), 1))
    return tuple(effective_runs(by_day, *np.array(alike).T).tolist())


def margin_at(runs: int, design: Measurement) -> float:
    """A cell's margin: the normal one, or near 0% and 100%, where that collapses, Wilson's."""
    rate, effective = design.hardest_rate, design.effective(runs)
    low, high = wilson_bounds(rate, effective, design.confidence)
    return max(plain_margin(rate, effective, design.confidence), float(high - low) / 2)


def runs_for_margin(margin: float, design: Measurement) -> int | None:
    """Runs a cell, or `None` if the design's days cannot reach the margin.

    >>> [runs_for_margin(margin, Measurement()) for margin in (0.15, 0.10, 0.05)]
    [43, 97, 385]
    """
    return _fewest(lambda runs: margin_at(runs, design) <= margin)


def margin_of_difference(runs: int, design: Measurement) -> float:
    """The margin of a cell's change between two periods with these runs each.

    >>> round(margin_of_difference(100, Measurement()), 3)
    0.139
    """
    return math.sqrt(2) * margin_at(runs, design)


def changed_rate(rate: float, change: float) -> float:
    """The rate after a change towards 50%, which is the harder direction to detect."""
    return min(rate + change, 1.0) if rate <= 0.5 else max(rate - change, 0.0)


def runs_for_change(change: float, where: ChangeIn, design: Measurement) -> int | None:
    """Runs a cell in each period, or `None` if the design's days cannot show the change.

    For a cell: Fleiss, Levin and Paik (2003), Statistical Methods for Rates and Proportions,
    section 4.2, without the continuity correction.

    >>> runs_for_change(0.10, "cell", Measurement(rates=(0.45,)))
    392
    """
    return _fewest(lambda runs: _detects(change, where, runs, design))


def detectable_change(runs: int, where: ChangeIn, design: Measurement) -> float | None:
    """The smallest change, to a tenth of a point, that these runs find with the design's power."""
    room = max(design.hardest_rate, 1 - design.hardest_rate)
    steps = range(1, int(room * 1000) + 1)
    at = bisect_left(steps, True, key=lambda step: _detects(step / 1000, where, runs, design))
    return steps[at] / 1000 if at < len(steps) else None


def _detects(change: float, where: ChangeIn, runs: int, design: Measurement) -> bool:
    if where == "headline":
        variance = headline_variance(change, runs, design)
        headroom = stdtrit(variance.df, design.power) * math.sqrt(variance.value)
        enough = runs * design.cells >= FEWEST_RUNS
        return enough and bool(change >= variance.margin(design.confidence) + headroom)
    before = design.hardest_rate
    after = changed_rate(before, change)
    middle = (before + after) / 2
    need = z_score(design.confidence_for(where)) * math.sqrt(2 * middle * (1 - middle))
    need += ndtri(design.power) * math.sqrt(before * (1 - before) + after * (1 - after))
    effective = design.for_verdict.effective(runs)
    return runs >= FEWEST_CELL_RUNS and bool(change * math.sqrt(effective) >= need)


def headline_variance(change: float, runs: int, design: Measurement) -> Variance:
    """What the headline's verdict can expect to face if every cell moves by `change`."""
    before = np.array(design.rates)
    after = np.clip(before + (change if before.mean() <= 0.5 else -change), 0, 1)
    one_run = float(np.mean(before * (1 - before) + after * (1 - after))) / 2
    days = min(runs, design.days)
    swing = design.day_swing if days > 1 else max(design.day_swing, UNSEEN_DAY_EFFECT * one_run)
    one_cell = one_run * float(np.mean(1 / np.array(design.for_verdict.worth(runs))))
    value = 2 * one_cell / design.cells + 2 * swing**2 / days
    # The verdict takes the widest interval, so it pays for few days and for few prompts.
    units = next((n for n in (design.prompts, design.cells) if n >= FEWEST_UNITS), math.inf)
    phi = max(engine.phi for engine in design.alike)
    fresh_days = max(days * (1 - phi) / (1 + phi), 2)
    doubt = 1 / (units - 1) + (1 / (2 * fresh_days - 2) if days > 1 else 0)
    return Variance(value * _WIDEST_OF_SEVERAL, 1 / doubt if doubt else math.inf)


def _fewest(enough: Callable[[int], bool]) -> int | None:
    runs = bisect_left(range(1, MOST_RUNS + 1), True, key=enough) + 1
    return runs if runs <= MOST_RUNS else None
