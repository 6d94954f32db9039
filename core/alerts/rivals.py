"""`overtaken`: the brand clearly led a rival, and on the same prompts the rival clearly leads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from howoften.core.alerts.following import BASELINE_DAYS, FEWEST_BASELINE_DAYS, SMALLEST, History
from howoften.core.alerts.moves import rates_of
from howoften.core.alerts.results import Alert, Overtaken
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.steps import Sides, daily_excess, pooled_variance, z_of_t

WINDOWS = (3, 7, 14, 28)
Z_BEHIND, Z_AHEAD, Z_SIGNS = 3.5, 2.5, 2.0
SKIPPED_DAYS = (0, 28, 56)
"""Between the days of the lead and the latest ones. A slow overtaking spends weeks level."""


@dataclass(frozen=True)
class Overtaking:
    history: History
    rival: str
    theirs: Counts
    """The same runs as the history's, with the rival's hits."""
    fair: Bools
    """The cells whose prompts do not name the rival either."""

    def covers(self, alert: Alert) -> bool:
        facts, pair = alert.facts, (self.history.brand, self.rival)
        return isinstance(facts, Overtaken) and (facts.brand, facts.rival) == pair

    def look(self, day: int, earlier: Sequence[Alert]) -> list[Overtaken]:
        history, columns = self.history, self.history.seen_by(day)
        if last := next((one for one in reversed(earlier) if self.covers(one)), None):
            if not last.ended:
                return []
            columns = history.after(last.ended, columns)
        for size in WINDOWS:
            if len(columns) <= size or self._daily[columns[-size:]].mean() >= 0:
                continue
            for skipped in SKIPPED_DAYS:
                before = columns[: -size - skipped][-BASELINE_DAYS:]
                if len(before) < FEWEST_BASELINE_DAYS or self._daily[before].mean() <= 0:
                    continue
                sides = self._fairly(Sides.of(history.counts, before, columns[-size:]))
                if self._changed_places(sides):
                    own = rates_of(sides, history.confidence)
                    theirs = rates_of(replace(sides, counts=self.theirs), history.confidence)
                    return [Overtaken(history.brand, self.rival, sides.periods, *own, *theirs)]
        return []

    def is_over(self, alert: Alert, day: int) -> bool:
        """When the brand has been level or ahead for 14 days, or well ahead for 7."""
        since = self.history.after(alert.raised, self.history.seen_by(day))
        return any(
            len(since) >= size and self._daily[since[-size:]].mean() >= lead
            for size, lead in ((7, SMALLEST), (14, 0))
        )

    def still_shown(self, facts: Overtaken) -> bool:
        sides = self._fairly(Sides.during(self.history.counts, facts.periods))
        return bool(sides.rows.any()) and self._lead(sides, sides.after) < 0

    def _changed_places(self, sides: Sides) -> bool:
        if not sides.rows.any():
            return False
        ahead, behind = self._lead(sides, sides.before), self._lead(sides, sides.after)
        if ahead <= 0 or behind > -SMALLEST:
            return False
        rows = np.flatnonzero(sides.rows)
        both = [np.ix_(rows, columns) for columns in (sides.before, sides.after)]
        days = [daily_excess(self._leads[kept], self.theirs.runs[kept] > 0) for kept in both]
        variance, freedom = pooled_variance(*days)
        if freedom < 1:
            return False
        was, now = (
            z_of_t(lead, variance / cells.sum(), freedom)
            for lead, (_, cells) in zip((ahead, behind), days, strict=True)
        )
        # A sign test, since days that never vary make any t huge.
        latest = self._leads[both[1]]
        signs = latest.sum() / math.sqrt((latest**2).sum())
        return was >= Z_AHEAD and now <= -Z_BEHIND and signs <= -Z_SIGNS

    def _fairly(self, sides: Sides) -> Sides:
        return replace(sides, rows=sides.rows & self.fair)

    def _lead(self, sides: Sides, columns: Ints) -> float:
        theirs = replace(sides, counts=self.theirs)
        return float((sides.rates(columns) - theirs.rates(columns)).mean())

    @cached_property
    def _leads(self) -> Floats:
        """The brand's rate minus the rival's, by cell and day."""
        return divide(self.history.counts.hits - self.theirs.hits, self.theirs.runs)

    @cached_property
    def _daily(self) -> Floats:
        """The same by day, on whichever cells were asked."""
        asked = np.count_nonzero(self.theirs.runs[self.fair], axis=0)
        return divide(self._leads[self.fair].sum(axis=0), asked)
