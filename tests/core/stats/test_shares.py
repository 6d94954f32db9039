import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint, proportions_ztest

from howoften.core.stats.intervals import wilson
from howoften.core.stats.shares import clustered_share, gap_z


def test_lone_answers_give_wilsons_interval():
    share = clustered_share([True] * 12 + [False] * 28, range(40))
    assert (share.low, share.high) == pytest.approx(proportion_confint(12, 40, method="wilson"))


def test_the_range_holds_the_truth_when_repeats_agree():
    rng, clusters = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    held = 0
    for _ in range(500):
        hits = rng.random(200) < rng.beta(0.6, 1.4, 40)[clusters]
        share = clustered_share(hits.tolist(), clusters.tolist())
        held += share.low <= 0.3 <= share.high
    assert held / 500 > 0.92


def test_the_gap_is_the_score_test():
    expected = proportions_ztest([30, 10], [100, 80])[0]
    assert gap_z(wilson(30, 100), wilson(10, 80), 0.95) == pytest.approx(expected)
    assert gap_z(wilson(0, 5), wilson(0, 9), 0.95) == 0
