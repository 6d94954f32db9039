"""The Planner's days until cells have a class, against studies whose true rates are known."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from benchmarks.planning import FLAT, from_nothing, from_stored, share
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Brief, classed_within, make_plan
from howoften.core.planning.time_to_class import SeenCell, progress
from howoften.core.stats.class_limits import ClassLimits
from tests.support.counts import counts


def brief(target=0.9, **more):
    usual = {"prompts": 60, "rates": (0.4,)}
    return Brief("classed", target, {"chatgpt": 0.0006}, date(2026, 3, 1), **usual | more)


@pytest.mark.parametrize("options", [{}, {"target": 0.75}, {"cells": 12}, {"pace": 3}])
def test_a_study_of_the_planned_length_classes_the_planned_share(options):
    results = from_nothing(np.random.default_rng(1), 120, **options)
    end, shares = results[0][0], [reached for _, reached in results]
    assert np.mean(shares) == pytest.approx(end.share, abs=0.02)
    assert 0.7 <= np.mean([end.low <= each <= end.high for each in shares]) <= 0.95


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"shape": FLAT}, {"phi": 0.5, "days": 14}])
def test_stored_answers_foretell_how_many_more_days_it_takes(options):
    ends, shares = zip(*from_stored(np.random.default_rng(2), 8, cells=150, **options), strict=True)
    assert np.mean(shares) == pytest.approx(np.mean([end.share for end in ends]), abs=0.03)


def test_four_days_of_real_answers_foretell_the_share_classed_after_seven(shared):
    rows = pd.read_csv(shared / "data/spyglasses/prompt-consistency-chatgpt.csv")
    rows = rows[rows.intent_class == "headphones"].fillna("")
    lists = rows.pivot(index="item_code", columns="run_date", values="brands_recommended")
    errors = []
    for brand in ("sony", "bose", "sennheiser", "anker", "apple", "jbl"):
        week = counts(lists.map(lambda names, brand=brand: brand in names.split("|")).to_numpy(), 1)
        seen = tuple(SeenCell("chatgpt", 4, hits, 4) for hits in week.hits[:, :4].sum(axis=1))
        *_, last = progress(brief(prompts=len(seen), seen=seen).tracking, 3)
        errors.append(abs(last.share - share(week)))
    assert np.median(errors) < 0.02
    assert max(errors) < 0.15


def test_the_plan_ends_on_the_first_day_that_gets_there():
    made = make_plan(brief())
    assert made.classed.share >= 0.9 > max(x.share for x in made.progress if x.days < made.days)
    assert made.progress[-1].days > made.days


def test_it_is_priced_by_its_days_and_pace():
    made = make_plan(brief(pace=2))
    assert made.runs_per_cell == 2 * made.days
    assert made.cost == pytest.approx(60 * 2 * made.days * 0.0006)
    assert (made.runs_per_day, (made.finish - made.brief.start).days + 1) == (120, made.days)


def test_where_answers_persist_it_takes_longer_and_asking_less_often_costs_less():
    daily, spaced = (make_plan(brief(phi=0.5, rho=0.5, pace=pace)) for pace in (1, 1 / 3))
    assert daily.days > 2 * make_plan(brief()).days
    assert spaced.days < 1.6 * daily.days
    assert spaced.cost < 0.55 * daily.cost


def test_cells_that_already_have_a_class_need_nothing_but_new_ones_do():
    seen = tuple(SeenCell("chatgpt", 30, hits, 30) for hits in [0, 30] * 30)
    made = make_plan(brief(seen=seen))
    assert (made.days, made.total_runs, made.cost, made.runs_per_day) == (0, 0, 0, 0)
    twice = make_plan(brief(seen=seen, markets=2))
    assert twice.progress[0].share == pytest.approx(0.5, abs=0.02)
    assert twice.days == 4


def test_a_deadline_gets_the_slowest_pace_that_meets_it():
    made = classed_within(brief(days=5))
    assert (made.days <= 5, made.brief.pace > 1) == (True, True)
    assert classed_within(brief(days=365)).brief.pace == 1 / 7


def test_the_projects_thresholds_count():
    strict = ClassLimits(0.95, 0.05, 0.05, 0.95)
    assert make_plan(replace(brief(), limits=strict)).days > make_plan(brief()).days


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"target": 90}, r"For 90%, give 0\.9"),
        ({"target": 1}, "from 0.1 to 0.99"),
        ({"target": 0.99, "phi": 0.9, "rho": 0.9}, "Even 365 days at this pace"),
    ],
)
def test_a_share_that_cannot_be_reached_names_its_cause(asked, cause):
    with pytest.raises(HowoftenError, match=cause):
        make_plan(brief(**asked))
