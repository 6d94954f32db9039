"""An engine falls `silent`, or answers with a new `model`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from howoften.core.alerts.following import BASELINE_DAYS, FEWEST_BASELINE_DAYS
from howoften.core.alerts.results import Alert, NewModel, Silence
from howoften.core.findings.silence import MISSED_DAYS, missed_days
from howoften.core.stats.counts import Ints
from howoften.core.stats.model_changes import ModelChange

MODEL_NEWS_DAYS = 14
"""A model has no figure that could return, so its alert ends after this many calendar days."""
_RECENT_GAPS = 14


@dataclass(frozen=True)
class Silences:
    engine: str
    answered: Ints
    """Its days with an answer."""
    asked: Ints
    """The project's days with a run."""

    def covers(self, alert: Alert) -> bool:
        return alert.kind == "silent" and alert.engine == self.engine

    def look(self, day: int, earlier: Sequence[Alert]) -> list[Silence]:
        answered = self.answered[self.answered <= day]
        missed = missed_days(answered, self.asked[self.asked <= day])
        if missed < MISSED_DAYS or any(self.covers(one) and not one.ended for one in earlier):
            return []
        return [Silence(self.engine, date.fromordinal(answered[-1]), missed)]

    def is_over(self, alert: Alert, day: int) -> bool:
        assert isinstance(alert.facts, Silence)
        return bool(((self.answered > alert.facts.last.toordinal()) & (self.answered <= day)).any())


def outages(asked: Ints) -> list[Alert]:
    """Stretches without any run. Stored answers show one only once it is over.

    It must be twice as long as any recent gap, so a long weekend is none.
    """
    gaps, found = np.diff(asked), []
    for at in range(FEWEST_BASELINE_DAYS, len(gaps)):
        recent = gaps[:at][-_RECENT_GAPS:]
        missed = int(gaps[at] / np.median(recent)) - 1
        if missed >= MISSED_DAYS and gaps[at] >= 2 * recent.max():
            last, resumed = map(date.fromordinal, asked[at : at + 2].tolist())
            found.append(Alert(Silence("", last, missed), resumed, resumed))
    return found


@dataclass(frozen=True)
class NewModels:
    """A label is new when it gives most of a day's answers, and has not lately done so.

    So a stray answer, or two models that take turns, is no news.
    """

    engine: str
    labels: Mapping[int, Counter[str]]
    """Its answers by day and model."""

    def covers(self, alert: Alert) -> bool:
        return alert.kind == "model" and alert.engine == self.engine

    def look(self, day: int, earlier: Sequence[Alert]) -> list[NewModel]:
        days = [each for each in self._leading if each < day][-BASELINE_DAYS:]
        new = self._leading.get(day)
        if not days or not new or any(self._leading[each] == new for each in days):
            return []
        if any(self.covers(one) and one.raised.toordinal() >= day for one in earlier):
            return []
        old = self._leading[days[-1]]
        return [NewModel(ModelChange(date.fromordinal(day), self.engine, old, new))]

    def is_over(self, alert: Alert, day: int) -> bool:
        assert isinstance(alert.facts, NewModel)
        since = day - alert.raised.toordinal()
        went_back = since >= 0 and self._leading.get(day) == alert.facts.change.old
        return went_back or since > MODEL_NEWS_DAYS

    @cached_property
    def _leading(self) -> dict[int, str]:
        """The label behind most of a day's answers, or of a usual day's if this one has fewer."""
        leading, totals = {}, list[int]()
        for day, labels in sorted(self.labels.items()):
            label, answers = labels.most_common(1)[0]
            if 2 * answers > max(labels.total(), min(totals[-7:], default=0)):
                leading[day] = label
            totals.append(labels.total())
        return leading
