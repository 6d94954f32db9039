"""Stable, contested, absent or undecided: what a cell's interval allows one to say."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.counts import Floats, Ints, divide
from howoften.core.stats.intervals import Interval, z_score

CellClass = Literal["stable", "contested", "absent", "undecided"]
CLASSES: tuple[CellClass, ...] = ("stable", "contested", "absent", "undecided")
STABLE, CONTESTED, ABSENT, UNDECIDED = range(len(CLASSES))
"""Codes for arrays of classes: their places in `CLASSES`."""

# A rate that sits on a threshold would need runs without end.
MOST_RUNS = 10_000


DEFAULT_THRESHOLDS = ClassLimits()


def classify(rate: Interval | None, thresholds: ClassLimits = DEFAULT_THRESHOLDS) -> CellClass:
    """The class that the whole interval supports. A cell without runs is undecided.

    >>> from howoften.core.stats.intervals import wilson
    >>> [classify(wilson(*runs)) for runs in [(9, 9), (0, 16), (2, 5), (3, 3)]]
    ['stable', 'absent', 'contested', 'undecided']
    """
    return CLASSES[class_codes(rate.low, rate.high, thresholds)] if rate else "undecided"


def class_codes(
    low: ArrayLike, high: ArrayLike, thresholds: ClassLimits = DEFAULT_THRESHOLDS
) -> Ints:
    """`classify` for arrays of limits, which are NaN for a cell without runs."""
    low, high = np.asarray(low), np.asarray(high)
    inside = (thresholds.contested_from <= low) & (high <= thresholds.contested_to)
    codes = np.where(high <= thresholds.absent_to, ABSENT, np.where(inside, CONTESTED, UNDECIDED))
    return np.where(low >= thresholds.stable_from, STABLE, codes)


def leanings(rate: Floats, thresholds: ClassLimits, confidence: float) -> tuple[Ints, Floats]:
    """The class that each rate would reach if it held, and at how many effective runs.

    They are infinite for a rate that sits on a threshold, or that no class holds.
    """
    z = z_score(confidence)

    def to_clear(limit: float, side: int) -> Floats:
        """Wilson's interval solved for the runs at which it ends on `limit`."""
        room = np.fmax(side * (rate - limit), 0)
        return divide(limit * (1 - limit) * z**2, room**2, np.inf if 0 < limit < 1 else 0)

    stable, absent = to_clear(thresholds.stable_from, 1), to_clear(thresholds.absent_to, -1)
    lower, upper = to_clear(thresholds.contested_from, 1), to_clear(thresholds.contested_to, -1)
    contested = np.maximum(lower, upper)
    # Stable and absent say more than contested, so they win unless they take twice the runs.
    leans = np.argmin([stable, 2 * contested, absent], axis=0)
    needed = np.choose(leans, [stable, contested, absent])
    nearer = np.where(rate > (thresholds.absent_to + thresholds.stable_from) / 2, STABLE, ABSENT)
    return np.where(np.isinf(needed), nearer, leans), np.where(needed > MOST_RUNS, np.inf, needed)
