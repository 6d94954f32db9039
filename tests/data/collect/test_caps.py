"""Monthly caps, how long a cap lasts, and the cap that is suggested."""

from collections import Counter
from zoneinfo import ZoneInfo

import pytest

import howoften
from howoften.core.planning.caps import Pace
from howoften.data.collect.budgets import budgets
from howoften.data.collect.proposals import Proposal, quote
from howoften.data.store import tables
from howoften.data.store.database import open_database
from tests.support.collecting import PRICE, add, collect, standing, stored


def budget():
    with open_database().read() as session:
        return next(iter(budgets(session)), None)


def quoted(**options):
    study = {"prompts": ["A?"], "engines": ["chatgpt"], "markets": ["US"], "runs": 7, "cap": None}
    return quote(open_database(), None, Proposal(**study | {"prices": {"chatgpt": 1}} | options))


def test_a_monthly_cap_stops_tracking_and_renews_in_the_projects_zone(db, clock, answerline):
    howoften.add_prompts("A?")
    howoften.settings(timezone="Asia/Tokyo")
    clock(days=25)
    add(runs=2, every=1, cap=5 * PRICE, monthly=True)
    sent = Counter()
    for hours in (24, 24, 24, 24, 5.9, 0.2, 24, 24, 24):
        warnings = (done := collect()).warnings
        sent[tables.now().astimezone(ZoneInfo("Asia/Tokyo")).month] += done.collected
        if hours == 0.2:
            assert (standing()["state"], budget().reached, sent) == ("capped", True, {3: 5})
            assert "goes on by itself on 1 Apr" in warnings[0]
        clock(hours=hours)
    assert (sent, len(answerline.tasks)) == ({3: 5, 4: 5}, 10)
    assert (standing()["spent"], standing()["cap_spent"]) == pytest.approx((10 * PRICE, 5 * PRICE))
    clock(days=90)
    assert (budget().spent, budget().reached) == (0, False)
    assert collect().collected == 2


def test_a_cap_that_turns_monthly_counts_this_months_spending(db, clock):
    add(runs=2, every=20)
    for _ in range(3):  # On 2 and 22 March, and 11 April.
        collect()
        clock(days=20 if len(stored()) < 6 else 0)
    howoften.edit_study("Pilot", cap=PRICE, monthly=True)
    assert (budget().spent, budget().reached) == (2 * PRICE, True)
    with pytest.raises(howoften.HowoftenError, match="already committed"):
        howoften.edit_study("Pilot", monthly=False)


def test_a_cap_is_lowered_without_resuming(cli):
    add(runs=5)
    howoften.control_study("Pilot", "pause")
    assert "runs out before" in cli("study", "edit", "Pilot", "--cap", 2 * PRICE)["summary"]
    assert (standing()["state"], collect().collected) == ("paused", 0)
    howoften.control_study("Pilot", "resume")
    assert collect().collected == 2


@pytest.mark.parametrize(
    ("runs", "days", "every", "answers"), [(2, 1, 3, 7), (3, 3, 3, 8), (2, 2, 5, 6)]
)
def test_a_cap_lasts_as_long_as_was_said(clock, runs, days, every, answers):
    clock(hours=14, minutes=58)
    added = add(runs=runs, days=days, every=every, cap=answers * PRICE)
    assert f"lasts about {added.cap_days} days" in added.summary
    clock(minutes=1)
    short = None
    for day in range(20):
        collect()
        owed = sum(runs // days for past in range(day + 1) if past % every < days)
        if day == 2:
            assert abs(howoften.edit_study("Pilot").cap_days - (added.cap_days - 2)) <= 1
        if len(stored()) < owed:
            short = day
            break
        clock(days=1)
    assert short == added.cap_days


def test_a_cap_that_will_end_tracking_is_near_before_it_is_reached(clock):
    add(runs=9, every=7, cap=10 * PRICE)
    assert not budget().near
    collect()
    assert (budget().near, budget().reached) == (True, False)
    howoften.control_study("Pilot", "cancel")
    assert budget() is None


@pytest.mark.parametrize(("days", "every"), [(1, 1), (1, 7), (7, 7), (7, 28), (1, 30), (10, 90)])
def test_a_suggested_monthly_cap_covers_any_month(days, every):
    pace = {"days": days, "every": every, "monthly": True}
    daily = [7 / days * (day % every < days) for day in range(400)]
    dearest = max(sum(daily[start : start + 31]) for start in range(360))
    assert Pace(7, days, every).spent_in(31) == pytest.approx(dearest)
    cap = quoted(**pace).suggested_cap()
    assert cap == pytest.approx(dearest * 1.1, abs=0.01)
    assert quoted(**pace, cap=cap).cap_days is None
    assert quoted(**pace, cap=dearest - 0.5).cap_days < 31


def test_a_suggested_cap_lasts_a_year_but_never_exceeds_the_budget():
    assert quoted(every=7, cap=quoted(every=7).suggested_cap()).cap_days > 365
    assert quoted().suggested_cap() == 7.7
    assert quoted().suggested_cap(7.5) == quoted(every=7, monthly=True).suggested_cap(7.5) == 7.5
