"""Stable, contested, absent or undecided: what a cell's interval allows one to say."""

import math
from dataclasses import dataclass
from typing import Literal

from howoften.core.errors import HowoftenError
from howoften.core.stats.intervals import Interval, implied_runs, z_score

CellClass = Literal["stable", "contested", "absent", "undecided"]
CLASSES: tuple[CellClass, ...] = ("stable", "contested", "absent", "undecided")

# A rate that sits on a threshold would need runs without end.
MOST_RUNS = 10_000


@dataclass(frozen=True)
class ClassLimits:
    """Where an interval must lie to earn each class."""

    stable_from: float = 0.70
    absent_to: float = 0.20
    contested_from: float = 0.10
    contested_to: float = 0.90

    def __post_init__(self) -> None:
        if not 0 < self.absent_to < self.stable_from < 1:
            raise HowoftenError(
                "The absent threshold must be below the stable one, and both between 0% and 100%."
            )
        if not 0 <= self.contested_from < self.contested_to <= 1:
            raise HowoftenError(
                "The contested range must run from low to high, between 0% and 100%."
            )


DEFAULT_THRESHOLDS = ClassLimits()


@dataclass(frozen=True)
class Outlook:
    """Where an undecided cell is heading if its rate holds."""

    leans: CellClass
    more_runs: int | None
    """About how many more runs, on separate days, would settle it; `None` if none would."""


def classify(rate: Interval | None, thresholds: ClassLimits = DEFAULT_THRESHOLDS) -> CellClass:
    """The class that the whole interval supports. A cell without runs is undecided.

    >>> from howoften.core.stats.intervals import wilson
    >>> [classify(wilson(*runs)) for runs in [(9, 9), (0, 16), (2, 5), (3, 3)]]
    ['stable', 'absent', 'contested', 'undecided']
    """
    if rate is None:
        return "undecided"
    if rate.low >= thresholds.stable_from:
        return "stable"
    if rate.high <= thresholds.absent_to:
        return "absent"
    if thresholds.contested_from <= rate.low and rate.high <= thresholds.contested_to:
        return "contested"
    return "undecided"


def outlook(
    rate: Interval | None, thresholds: ClassLimits = DEFAULT_THRESHOLDS, *, confidence: float = 0.95
) -> Outlook | None:
    """Which way an undecided cell leans; `None` for one that is settled or has no runs.

    >>> from howoften.core.stats.intervals import wilson
    >>> outlook(wilson(0, 12))
    Outlook(leans='absent', more_runs=4)
    """
    if rate is None or classify(rate, thresholds) != "undecided":
        return None
    p, z = rate.value, z_score(confidence)

    def runs_to_clear(limit: float) -> float:
        """Wilson's interval solved for the runs at which it ends on `limit`."""
        return limit * (1 - limit) * (z / (p - limit)) ** 2 if p != limit else math.inf

    needed: dict[CellClass, float] = {}
    if p >= thresholds.stable_from:
        needed["stable"] = runs_to_clear(thresholds.stable_from)
    if p <= thresholds.absent_to:
        needed["absent"] = runs_to_clear(thresholds.absent_to)
    if thresholds.contested_from <= p <= thresholds.contested_to:
        edges = thresholds.contested_from, thresholds.contested_to
        needed["contested"] = max(map(runs_to_clear, edges))
    if not needed:
        return Outlook("stable" if p > thresholds.contested_to else "absent", None)

    # Stable and absent say more than contested, so they win unless they take twice the runs.
    leans = min(needed, key=lambda name: needed[name] * (2 if name == "contested" else 1))
    if needed[leans] > MOST_RUNS:
        return Outlook(leans, None)
    return Outlook(leans, max(1, math.ceil(needed[leans] - implied_runs(rate, confidence))))
