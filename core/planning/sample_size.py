"""What a number of runs can show, and how many runs a target takes."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri, stdtrit

from howoften.core.simulated.counts import spread
from howoften.core.stats.change import FEWEST_CELL_RUNS, FEWEST_RUNS
from howoften.core.stats.contrast import UNSEEN_DAY_EFFECT
from howoften.core.stats.intervals import effective_runs, plain_margin, wilson_bounds, z_score
from howoften.core.stats.variance import FEWEST_UNITS, Variance

ChangeIn = Literal["headline", "cell", "any-cell"]
"""`cell` is one chosen in advance; `any-cell` also survives the correction for all the cells."""
CHANGES_IN: tuple[ChangeIn, ...] = ("headline", "cell", "any-cell")

MOST_RUNS = 1_000_000
# The widest of several intervals is wider than any one; without this, 80% power came out as 77%.
_WIDEST_OF_SEVERAL = 1.1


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
    rho: float = 0.0
    day_swing: float = 0.0
    """The standard deviation of the headline between days, beyond sampling."""

    @property
    def hardest_rate(self) -> float:
        """Cells all get the same runs, so they are sized for the one nearest 50%."""
        return min(self.rates, key=lambda rate: abs(rate - 0.5))

    def effective(self, runs: int) -> float:
        return float(effective_runs(spread(runs, self.days), self.rho))

    def confidence_for(self, where: ChangeIn) -> float:
        """What a change must reach. A lone one among many cells faces Bonferroni's bound."""
        return 1 - (1 - self.confidence) / (self.cells if where == "any-cell" else 1)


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
    return runs >= FEWEST_CELL_RUNS and bool(change * math.sqrt(design.effective(runs)) >= need)


def headline_variance(change: float, runs: int, design: Measurement) -> Variance:
    """What the headline's verdict can expect to face if every cell moves by `change`."""
    before = np.array(design.rates)
    after = np.clip(before + (change if before.mean() <= 0.5 else -change), 0, 1)
    one_run = float(np.mean(before * (1 - before) + after * (1 - after))) / 2
    days = min(runs, design.days)
    swing = design.day_swing if days > 1 else max(design.day_swing, UNSEEN_DAY_EFFECT * one_run)
    value = 2 * one_run / (design.effective(runs) * design.cells) + 2 * swing**2 / days
    # The verdict takes the widest interval, so it pays for few days and for few prompts.
    units = next((n for n in (design.prompts, design.cells) if n >= FEWEST_UNITS), math.inf)
    doubt = 1 / (units - 1) + (1 / (2 * days - 2) if days > 1 else 0)
    return Variance(value * _WIDEST_OF_SEVERAL, 1 / doubt if doubt else math.inf)


def _fewest(enough: Callable[[int], bool]) -> int | None:
    runs = bisect_left(range(1, MOST_RUNS + 1), True, key=enough) + 1
    return runs if runs <= MOST_RUNS else None
