"""Taking a rule through the days, so that a check and a replay cannot disagree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Protocol

import numpy as np

from howoften.core.alerts.results import Alert, Facts, key_of
from howoften.core.findings.evidence import Names
from howoften.core.stats.counts import Counts, Ints
from howoften.core.stats.incomplete_days import incomplete_day

BASELINE_DAYS, FEWEST_BASELINE_DAYS = 28, 5
"""Like every count of days in these rules, of days with answers: a weekly tracker's are weeks."""
SMALLEST = 0.03


class Rule(Protocol):
    """It may use nothing that came after the `day` that it is given, an ordinal."""

    def covers(self, alert: Alert) -> bool:
        """Whether the alert is one of this rule's."""

    def is_over(self, alert: Alert, day: int) -> bool:
        """Whether the figure of an alert in force has returned."""

    def look(self, day: int, earlier: Sequence[Alert]) -> Sequence[Facts]:
        """What is new. Facts with the key of an alert in force take its place."""


def follow(rules: Sequence[Rule], days: Sequence[int], known: Sequence[Alert] = ()) -> list[Alert]:
    """`known`, with those that ended marked so, and then the new alerts in order of day.

    A rule goes on from the last day on which it raised or ended one, and always sees the last day.
    """
    alerts = list(known)
    starts = [
        max(((one.ended or one.raised).toordinal() for one in known if rule.covers(one)), default=0)
        for rule in rules
    ]
    for day in days:
        today = date.fromordinal(day)
        for rule, start in zip(rules, starts, strict=True):
            if day < min(start, days[-1]):
                continue
            for place, alert in enumerate(alerts):
                if not alert.ended and rule.covers(alert) and rule.is_over(alert, day):
                    alerts[place] = replace(alert, ended=max(today, alert.raised))
            for facts in rule.look(day, alerts):
                alerts = [
                    replace(one, ended=today) if not one.ended and one.key == key_of(facts) else one
                    for one in alerts
                ]
                alerts.append(Alert(facts, today))
    return alerts


@dataclass(frozen=True)
class History:
    """A brand's counts on the prompts that do not name it."""

    brand: str
    counts: Counts
    """Every column has a run."""
    cell_ids: Ints
    labels: Mapping[str, Names]
    """Each cell's `prompt`, `engine` and `market`."""
    confidence: float = 0.95
    _seen: dict[int, Ints] = field(default_factory=dict, init=False, compare=False)

    def seen_by(self, day: int) -> Ints:
        """The columns up to this day. None if it has no answers, or they are not all in yet."""
        if day not in self._seen:
            recent = self.counts.between(day - 10 * BASELINE_DAYS, day)
            whole = day in recent.days and incomplete_day(recent) is None
            self._seen[day] = np.flatnonzero((self.counts.days <= day) & whole)
        return self._seen[day]

    def after(self, day: date, columns: Ints) -> Ints:
        return columns[self.counts.days[columns] > day.toordinal()]
