from itertools import combinations

import numpy as np
import pytest

from howoften.core.stats.volatility.pairs import pair_runs

CELLS = np.array([0, 0, 0, 0, 0, 1, 1])
DAYS = np.array([1, 1, 1, 2, 2, 2, 3])


def listed(pairs):
    return list(zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True))


@pytest.mark.parametrize(
    ("design", "rule", "expected"),
    [
        ("fixed", "adjacent", [(0, 1), (1, 2), (3, 4)]),
        ("rolling", "adjacent", [(2, 3), (5, 6)]),
        ("fixed", "all", [(0, 1), (0, 2), (1, 2), (3, 4)]),
        ("rolling", "all", [(0, 3), (0, 4), (1, 3), (1, 4), (2, 3), (2, 4), (5, 6)]),
        ("fixed", "baseline", [(0, 1), (0, 2), (3, 4)]),
        ("rolling", "baseline", [(0, 3), (0, 4), (5, 6)]),
    ],
)
def test_each_rule_pairs_within_a_cell_and_keeps_designs_apart(design, rule, expected):
    assert listed(pair_runs(CELLS, DAYS, design=design, rule=rule)) == expected


def test_runs_outside_the_selection_are_passed_over():
    among = np.array([1, 0, 1, 0, 0, 0, 0], dtype=bool)
    assert listed(pair_runs(CELLS, DAYS, design="fixed", among=among)) == [(0, 2)]


def test_no_runs_give_no_pairs():
    assert listed(pair_runs(CELLS[:0], DAYS[:0], design="rolling", rule="all")) == []


def test_a_sample_is_repeatable_and_holds_distinct_real_pairs():
    cells, days = np.repeat([0, 1], 30), np.tile(np.repeat([1, 2, 3], 10), 2)
    real = {
        (a, b) for a, b in combinations(range(60), 2) if cells[a] == cells[b] and days[a] != days[b]
    }
    first, again = (pair_runs(cells, days, design="rolling", rule="all", limit=50) for _ in "12")
    assert first.sampled
    assert listed(first) == listed(again)
    assert len(set(listed(first)) & real) == 50
    assert not pair_runs(cells, days, design="rolling", rule="all", limit=len(real)).sampled
