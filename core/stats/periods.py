"""Date ranges, and pairs of them to compare, anchored on the data's dates and never on today."""

from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from howoften.core.errors import HowoftenError
from howoften.core.stats.counts import Counts, Ints

Step = Literal["day", "week", "month"]


@dataclass(frozen=True, order=True)
class Period:
    """A range of days, both ends included."""

    first: date
    last: date

    def __post_init__(self) -> None:
        if self.last < self.first:
            raise HowoftenError(f"The period {self} ends before it starts.")

    def __str__(self) -> str:
        return f"{self.first}..{self.last}"

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def of(self, counts: Counts) -> Counts:
        return counts.between(self.first.toordinal(), self.last.toordinal())

    def unfinished(self, latest: date) -> bool:
        """Whether the data, whose last day is `latest`, stop before this period does."""
        return self.first <= latest < self.last


@dataclass(frozen=True)
class Periods:
    """Two periods to compare. They share no day."""

    before: Period
    after: Period

    def __post_init__(self) -> None:
        if self.before.last >= self.after.first:
            raise HowoftenError(
                f"The earlier period ({self.before}) must end before the later one "
                f"({self.after}) starts."
            )


def parse_period(text: str) -> Period:
    """Read `2026-03-01..2026-03-07`, or a single day.

    >>> parse_period("2026-03-01..2026-03-07").days, parse_period("2026-03-01").days
    (7, 1)
    """
    first, dots, last = text.partition("..")
    try:
        return Period(
            *(date.fromisoformat(day.strip()) for day in (first, last if dots else first))
        )
    except ValueError:
        raise HowoftenError(
            f"{text!r} is not a period. Give two real dates, like 2026-03-01..2026-03-07."
        ) from None


def calendar_period(day: date, step: Step) -> Period:
    """The day, the week from Monday to Sunday, or the month that holds `day`."""
    if step == "month":
        return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))
    if step == "week":
        return Period(_shift(day, -day.weekday()), _shift(day, 6 - day.weekday()))
    return Period(day, day)


def week_on_week(latest: date) -> Periods:
    """The calendar week that holds the data's last day, against the week before."""
    return _step_on_step(latest, "week")


def month_on_month(latest: date) -> Periods:
    """The calendar month that holds the data's last day, against the month before.

    >>> print(month_on_month(date(2026, 3, 10)).before)
    2026-02-01..2026-02-28
    """
    return _step_on_step(latest, "month")


def last_days(latest: date, days: int) -> Periods:
    """The data's last `days` days, against as many before them."""
    return around(_shift(latest, 1 - days), days)


def around(day: date, days: int = 28) -> Periods:
    """The `days` days before an event, against as many from its day on."""
    if days < 1:
        raise HowoftenError("A period needs at least one day.")
    return Periods(Period(_shift(day, -days), _shift(day, -1)), Period(day, _shift(day, days - 1)))


def default_periods(days: Sequence[date]) -> Periods | None:
    """What to compare when the user has not said, given the days with runs in order.

    The last four, two or one weeks against as many before, whichever the data cover; failing that
    the later half of the days against the earlier half. `None` with fewer than two days.
    """
    if len(days) < 2:
        return None
    for length in (28, 14, 7):
        periods = last_days(days[-1], length)
        if days[0] <= periods.before.first and any(day in periods.before for day in days):
            return periods
    middle = len(days) // 2
    return Periods(Period(days[0], days[middle - 1]), Period(days[middle], days[-1]))


def _step_on_step(latest: date, step: Step) -> Periods:
    after = calendar_period(latest, step)
    return Periods(calendar_period(_shift(after.first, -1), step), after)


def _shift(day: date, days: int) -> date:
    return date.fromordinal(min(max(day.toordinal() + days, 1), date.max.toordinal()))


def spread_days(days: Ints, runs: int, most: int) -> Ints:
    """As many of these days, which hold `runs` answers, as hold about `most`, and at least four.

    >>> spread_days(np.arange(1, 11), 1000, 400).tolist()
    [1, 4, 7, 10]
    """
    wanted = min(len(days), max(4, len(days) * most // max(runs, 1)))
    return np.sort(days[np.linspace(len(days) - 1, 0, wanted).round().astype(int)])
