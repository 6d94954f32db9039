"""A quick, seeded cut of benchmarks/calibration.py, and the same question put to real answers."""

from dataclasses import replace
from datetime import timedelta
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration import PROMISES
from howoften.core.simulated.counts import FIRST_DAY
from howoften.core.stats.change import compare
from howoften.core.stats.periods import around
from tests.support.counts import counts

pytestmark = pytest.mark.slow

REPORTS = 600


@pytest.mark.parametrize("promise", PROMISES, ids=lambda promise: promise.what)
def test_promise_holds_on_average_over_its_scenarios(promise):
    figures = promise.measure(REPORTS // len(promise.scenarios))
    assert promise.holds(figures[:, 0].mean())


def test_cell_ranges_hold_where_plain_wilson_fails_worst():
    coverage = PROMISES[0]
    hardest = replace(coverage.scenarios[0], days=3, per_day=15, rho=0.3)
    ((ours, plain),) = coverage.measure(200, [hardest])
    assert coverage.holds(ours)
    assert plain < 0.75


def test_splitting_a_real_week_seldom_gives_a_change(shared):
    rows = pd.read_csv(shared / "data/spyglasses/prompt-consistency-chatgpt.csv")
    rows = rows[rows.intent_class == "headphones"]
    lists = rows.pivot(index="item_code", columns="run_date", values="brands_recommended")
    periods = around(FIRST_DAY + timedelta(3), 4)
    called = []
    for brand in ("sony", "bose", "sennheiser", "anker", "apple", "jbl"):
        hits = lists.fillna("").map(lambda names, brand=brand: brand in names.split("|")).to_numpy()
        assert hits.any()
        for before in combinations(range(7), 3):
            order = [*before, *(day for day in range(7) if day not in before)]
            called.append(compare(counts(hits[:, order], 1), periods).overall.real)
    print(f"{sum(called)} of {len(called)} splits are called")
    assert len(called) == 210
    assert np.mean(called) <= 0.07
