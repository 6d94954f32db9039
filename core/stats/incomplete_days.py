"""Telling from the counts alone that the last day's answers are not all in."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from howoften.core.stats.counts import Counts

_DAYS_LOOKED_BACK = 7
_FULL_ENOUGH = 0.8


@dataclass(frozen=True)
class Incomplete:
    """A last day with clearly fewer runs than the days before it."""

    day: date
    runs: int
    usual: int
    """The runs that a day usually has."""


def incomplete_day(counts: Counts) -> Incomplete | None:
    """The last day with runs, if it looks like a batch that is still coming in."""
    totals = counts.runs.sum(axis=0)
    days, totals = counts.days[totals > 0], totals[totals > 0]
    earlier = totals[-1 - _DAYS_LOOKED_BACK : -1]
    # Judged against the quiet days, so that a schedule with light days raises no alarm.
    if not earlier.size or totals[-1] >= _FULL_ENOUGH * np.quantile(earlier, 0.25, method="lower"):
        return None
    return Incomplete(date.fromordinal(days[-1]), int(totals[-1]), round(np.median(earlier)))
