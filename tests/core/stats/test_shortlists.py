from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from howoften.core.stats.bootstrap import bootstrap_ratio
from howoften.core.stats.consistency import mean_consistency, position_stability, score_shortlists


def scored(*lists):
    return score_shortlists(lists, [1] * len(lists))


def mean_jaccard(lists):
    sets = map(set, lists)
    return np.mean([len(a & b) / len(a | b) for a, b in combinations(sets, 2)])


def test_consistency_is_the_mean_over_all_pairs():
    cell = scored("abc", "abd", "acde")
    assert cell.consistency.value == pytest.approx((2 / 4 + 2 / 5 + 2 / 5) / 3)
    assert (cell.core, cell.tail, len(cell.counts)) == (["a"], ["e"], 5)


def test_runs_with_fewer_than_two_brands_are_skipped():
    cell = scored("ab", "", "z", "ab")
    assert (cell.consistency.value, cell.consistency.n, cell.tail) == (1, 2, [])
    assert scored("ab", "a") is None


def test_identical_lists_still_leave_room_for_doubt():
    assert scored("ab", "ab", "ab", "ab").consistency.low == 0.75
    assert not scored("ab", "ab").consistency.bounded
    assert mean_consistency([scored("ab", "ab")] * 2, [0, 1]).low == 0.75


def test_a_cells_interval_leaves_out_one_day_at_a_time():
    lists = ["abc", "abc", "abd", "abde", "abc", "abce", "abcd", "abc", "abf", "abfc"]
    days = np.repeat(range(5), 2)
    without = [mean_jaccard(np.array(lists)[days != day]) for day in range(5)]
    margin = stats.t.ppf(0.975, 4) * np.sqrt(4 * np.var(without))
    found = score_shortlists(lists, days).consistency
    assert found.low == pytest.approx(mean_jaccard(lists) - margin)


def test_cells_weigh_the_same_however_many_runs_they_have():
    cells = [scored(*["ab"] * 10), scored("ab", "cd")]
    found = mean_consistency(cells, [0, 1])
    assert (found.value, found.n) == (0.5, 12)


def test_position_stability_counts_pairs_that_reach_the_position():
    places = position_stability([scored("abcx", "abd", "ac")], [0])
    assert [(place.value, place.n) for place in places] == [(1, 3), (1 / 3, 3), (0, 2)]


def test_loose_places_outlast_a_tail_that_more_runs_empty():
    cell = scored("abc", "abc", "abd", "abd", "abn")
    assert (cell.tail, cell.loose) == (["n"], ["c", "d", "n"])


def test_the_bootstrap_covers_the_truth_with_ten_prompts():
    rng = np.random.default_rng(4)
    prompts, covered = np.repeat(range(10), 3), 0
    for _ in range(300):
        values = np.repeat(rng.beta(4, 2, 10), 3)
        found = bootstrap_ratio(values, np.ones(30), prompts, n=30)
        covered += found.low <= 2 / 3 <= found.high
    assert 0.92 <= covered / 300 <= 0.98


def test_the_bootstrap_does_not_depend_on_the_order_of_prompts():
    values, prompts = np.array([0.1, 0.9, 0.4, 0.7, 0.5]), np.arange(5)
    forward, backward = (
        bootstrap_ratio(values, np.ones(5), p, n=5) for p in (prompts, 4 - prompts)
    )
    assert (forward.low, forward.high) == (backward.low, backward.high)
