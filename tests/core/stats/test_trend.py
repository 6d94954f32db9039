import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from howoften.core.stats.headline import headline
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.trend import trend
from tests.support.counts import counts, stepped


def test_with_the_same_cells_each_point_is_that_periods_headline():
    table = stepped([0.2, 0.5, 0.9], [0.4, 0.6, 0.9], days=7)
    points = trend(table, "week")
    assert len(points) == 2
    for point in points:
        expected = headline(point.period.of(with_likeness(table)))
        assert vars(point.rate) == pytest.approx(vars(expected))
        assert not point.adjusted


def test_gaps_stay_gaps():
    points = trend(counts([1, 2, 0, 1], [3, 3, 0, 3], days=[0, 1, 2, 5]), "day")
    assert [point.segment for point in points] == [0, 0, 1]


def test_adding_easy_prompts_is_not_a_rise():
    table = counts([[2] * 4] * 5 + [[0, 0, 9, 9]] * 5, [[10] * 4] * 5 + [[0, 0, 10, 10]] * 5)
    points = trend(table, "day")
    assert [point.rate.value for point in points] == pytest.approx([0.55] * 4)
    assert [point.measured for point in points] == pytest.approx([0.2, 0.2, 0.55, 0.55])
    assert [point.adjusted for point in points] == [True, True, False, False]


def test_ragged_cells_match_a_two_way_regression():
    rng = np.random.default_rng(0)
    runs = 20 * (rng.random((12, 6)) < 0.7)
    hits = rng.binomial(runs, rng.uniform(0.3, 0.7, (12, 1)))
    grid = pd.DataFrame(np.ndindex(12, 6), columns=["cell", "day"]).assign(rate=hits.ravel() / 20)
    fitted = ols("rate ~ C(cell) + C(day)", grid[runs.ravel() > 0]).fit().predict(grid)
    found = [point.rate.value for point in trend(counts(hits, runs), "day")]
    assert found == pytest.approx(fitted.groupby(grid.day).mean().tolist())


def test_a_wholly_new_prompt_set_breaks_the_line():
    points = trend(counts([[2, 2, 0], [0, 0, 9]], [[10, 10, 0], [0, 0, 10]]), "day")
    assert [(point.segment, point.new_cells) for point in points] == [
        (0, False),
        (0, False),
        (1, True),
    ]


def test_an_unfinished_period_is_marked():
    weeks = trend(counts([1] * 10, 3), "week")
    assert [point.unfinished for point in weeks] == [False, True]
    days = trend(counts([5, 5, 0], [10, 10, 3]), "day")
    assert [point.unfinished for point in days] == [False, False, True]


def test_no_runs_give_no_points():
    assert trend(counts([0, 0], 0), "month") == []
