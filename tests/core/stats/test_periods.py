from datetime import date, timedelta

import pytest

from howoften.core.errors import HowoftenError
from howoften.core.stats.periods import (
    Periods,
    around,
    default_periods,
    last_days,
    month_on_month,
    parse_period,
    week_on_week,
)

WEDNESDAY = date(2026, 1, 7)


def ranges(periods):
    return str(periods.before), str(periods.after)


def test_periods_follow_the_calendar_and_the_datas_last_day():
    assert ranges(week_on_week(WEDNESDAY)) == ("2025-12-29..2026-01-04", "2026-01-05..2026-01-11")
    assert ranges(month_on_month(WEDNESDAY)) == ("2025-12-01..2025-12-31", "2026-01-01..2026-01-31")
    assert ranges(last_days(WEDNESDAY, 3)) == ("2026-01-02..2026-01-04", "2026-01-05..2026-01-07")
    assert ranges(around(WEDNESDAY, 2)) == ("2026-01-05..2026-01-06", "2026-01-07..2026-01-08")


def test_a_period_that_outlasts_the_data_is_unfinished():
    periods = week_on_week(WEDNESDAY)
    assert periods.after.unfinished(WEDNESDAY)
    assert not periods.before.unfinished(WEDNESDAY)
    assert not periods.after.unfinished(periods.after.last)


@pytest.mark.parametrize(
    ("offsets", "lengths"),
    [(range(70), (28, 28)), (range(30), (14, 14)), (range(7), (3, 4)), ([0, 90], (1, 1))],
)
def test_default_periods_both_hold_data(offsets, lengths):
    days = [WEDNESDAY + timedelta(offset) for offset in offsets]
    periods = default_periods(days)
    assert (periods.before.days, periods.after.days) == lengths
    assert periods.after.last == days[-1]
    assert any(day in periods.before for day in days)


def test_one_day_has_nothing_to_compare():
    assert default_periods([WEDNESDAY]) is None


@pytest.mark.parametrize("text", ["", "last week", "2026-02-30..2026-03-01", "2026-01-01.."])
def test_a_bad_period_is_refused_with_an_example(text):
    with pytest.raises(HowoftenError, match="like 2026-03-01"):
        parse_period(text)


def test_backward_and_overlapping_periods_are_refused():
    with pytest.raises(HowoftenError, match="ends before it starts"):
        parse_period("2026-03-07..2026-03-01")
    with pytest.raises(HowoftenError, match="must end before"):
        Periods(parse_period("2026-03-01..2026-03-07"), parse_period("2026-03-07..2026-03-09"))
