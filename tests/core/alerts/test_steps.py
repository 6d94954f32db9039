"""The tests behind a drop or a rise, against SciPy, and a quick cut of their calibration."""

import numpy as np
import pytest
from scipy import stats

from benchmarks import alerts
from howoften.core.stats.steps import Sides, exact_z, z_over_days
from tests.support.counts import counts


def test_the_test_over_days_is_students():
    rng = np.random.default_rng(0)
    hits = rng.binomial(3, np.repeat([0.5, 0.4], [20, 5]), (30, 25))
    sides = Sides.of(counts(hits, np.full(hits.shape, 3)), np.arange(20), np.arange(20, 25))
    daily = hits.mean(axis=0)
    expected = stats.ttest_ind(daily[20:], daily[:20], alternative="less").pvalue
    assert stats.norm.cdf(z_over_days(sides)) == pytest.approx(expected)


def test_the_test_over_one_cells_answers_is_fishers():
    z = exact_z(np.array([35]), np.array([27]), np.array([28]), 26)
    expected = stats.fisher_exact([[26, 2], [1, 6]], alternative="greater").pvalue
    assert stats.norm.sf(z) == pytest.approx(expected)


def test_one_miss_in_a_perfect_record_is_no_drop():
    hits = np.ones((3, 30), int)
    hits[0, -2:] = 0
    found = counts(hits, np.ones_like(hits))
    assert alerts.moves(found, found.days) == []


@pytest.mark.slow
def test_quiet_quarters_seldom_raise_an_alert_and_a_drop_soon_does():
    rng, tracker = np.random.default_rng(0), alerts.MILD[0]
    ours, weekly = np.sum([alerts.false_move(rng, tracker) for _ in range(10)], axis=0)
    assert ours <= 3 < weekly
    days = np.array([alerts.days_to_alert(rng, tracker)[0] for _ in range(20)])
    assert (days <= alerts.WAIT).sum() >= 16
    assert np.median(days) <= 6
