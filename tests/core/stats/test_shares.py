import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint, proportions_ztest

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


def test_for_many_lone_answers_the_gap_is_the_score_test():
    one = [True] * 300 + [False] * 700, range(1000)
    other = [True] * 250 + [False] * 750, range(1000, 2000)
    expected = proportions_ztest([300, 250], [1000, 1000])[0]
    assert gap_z(one, other) == pytest.approx(expected, rel=0.01)
    assert gap_z(([False] * 9, range(9)), ([False] * 9, range(9))) == 0


@pytest.mark.parametrize("prompts", [5, 12, 40])
def test_brands_that_differ_only_by_prompt_seldom_show_a_gap(prompts):
    rng, clusters = np.random.default_rng(0), np.repeat(np.arange(prompts), 8).tolist()

    def brand():
        return (
            rng.random(len(clusters)) < rng.beta(0.6, 1.4, prompts)[clusters]
        ).tolist(), clusters

    assert np.mean([abs(gap_z(brand(), brand())) > 1.96 for _ in range(600)]) < 0.07
