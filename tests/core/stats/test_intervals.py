import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.proportion import proportion_confint

from howoften.core.errors import HowoftenError
from howoften.core.simulated.counts import Noise, simulate
from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.classes import CLASSES, classify
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import cell_rates, is_snapshot, plain_margin, wilson
from howoften.core.stats.likeness import likeness
from howoften.core.stats.probable import classed
from tests.support.counts import counts

shares = st.integers(1, 400).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@pytest.mark.parametrize(("hits", "n", "limits"), [(0, 20, (0, 0.161)), (58, 100, (0.482, 0.672))])
def test_worked_intervals(hits, n, limits):
    found = wilson(hits, n)
    assert (found.low, found.high) == pytest.approx(limits, abs=5e-4)


@given(shares, st.sampled_from([0.8, 0.95, 0.99]))
def test_wilson_matches_statsmodels(share, confidence):
    found = wilson(*share, confidence=confidence)
    expected = proportion_confint(*share, alpha=1 - confidence, method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-9)
    assert 0 <= found.low <= found.value <= found.high <= 1


def test_plain_margin_matches_statsmodels():
    low, high = proportion_confint(58, 100, method="normal")
    assert plain_margin(0.58, 100) == pytest.approx((high - low) / 2)


def test_confidence_given_in_percent_is_refused():
    with pytest.raises(HowoftenError, match=r"like 0\.95"):
        wilson(1, 2, confidence=95)


def test_one_run_a_day_is_plain_wilson():
    assert cell_rates(counts([1, 0, 1, 1, 0], 1))[0] == wilson(3, 5)


def test_one_day_is_plain_wilson_and_marked_as_a_snapshot():
    table = counts([58], 100)
    rates = cell_rates(table)
    assert rates[0] == wilson(58, 100)
    assert np.isnan(rates.rho[0])
    assert rates.snapshot[0]
    assert is_snapshot(table)
    assert not is_snapshot(counts([1, 1], 2))


def test_a_cell_without_runs_has_no_rate():
    rates = cell_rates(counts([[0, 0], [1, 2]], [[0, 0], [3, 3]]))
    assert rates[0] is None
    assert rates[1].n == 6


def test_rho_matches_a_nested_anova():
    hits = np.array([[0, 4, 1, 5], [2, 2, 5, 0], [5, 4, 5, 3]])
    runs = pd.DataFrame(
        (cell, f"{cell}/{day}", int(run < named))
        for (cell, day), named in np.ndenumerate(hits)
        for run in range(5)
    ).set_axis(["cell", "day", "named"], axis=1)
    table = anova_lm(ols("named ~ C(cell)", runs).fit(), ols("named ~ C(day)", runs).fit())
    between = table.ss_diff[1] / table.df_diff[1]
    within = table.ssr[1] / table.df_resid[1]
    rho = (between - within) / (between + 4 * within)
    rates = cell_rates(counts(hits, 5))
    assert rates.rho == pytest.approx([rho] * 3)
    assert rates.effective == pytest.approx([20 / (1 + 4 * rho)] * 3)


def test_rho_is_pooled_within_an_engine_and_clipped():
    table = counts([[0, 6, 0], [6, 0, 6], [3, 3, 3]], 6, engines=[7, 7, 2])
    assert likeness(table).rho == pytest.approx([1, 1, 0])


def test_uneven_sampling_is_not_taken_for_correlation():
    runs = np.repeat([[20] * 30, [2] + [1] * 29], 100, axis=0)
    rates = np.repeat([[0.02], [0.5]], 100, axis=0)
    assert likeness(simulate(np.random.default_rng(0), rates, runs, Noise()).counts).rho[0] < 0.02


@pytest.mark.parametrize(
    ("name", "examples"),
    [
        ("stable", [(9, 9), (38, 43)]),
        ("absent", [(0, 16), (2, 43)]),
        ("contested", [(2, 5), (20, 43)]),
        ("undecided", [(3, 3), (0, 12), (35, 43), (8, 8), (0, 15)]),
    ],
)
def test_worked_classes(name, examples):
    assert {classify(wilson(*example)) for example in examples} == {name}


def test_users_thresholds_decide_the_class():
    assert classify(wilson(35, 43), ClassLimits(stable_from=0.6)) == "stable"
    with pytest.raises(HowoftenError, match="below the stable"):
        ClassLimits(stable_from=0.2, absent_to=0.3)


def outlook(hits, n, *thresholds):
    found = classed(counts([hits], n), *thresholds)
    return CLASSES[found.leans[0]], found.more_runs[0]


def test_an_undecided_cell_says_where_it_leans():
    assert outlook(3, 3) == ("stable", 6)
    assert outlook(0, 12) == ("absent", 4)
    assert outlook(35, 43)[0] == "stable"
    assert outlook(1, 2)[0] == "contested"
    assert np.isnan(outlook(9, 9)[1])
    assert np.isnan(outlook(1, 4, ClassLimits(contested_from=0.4))[1])


@given(shares)
def test_the_runs_promised_settle_a_cell_whose_rate_holds(share):
    if not np.isnan(more := outlook(*share)[1]):
        assert classify(wilson(*share, effective=share[1] + more)) != "undecided"


def test_sampling_one_cell_more_does_not_move_the_headline():
    assert headline(counts([[8], [2]], 10)).value == 0.5
    assert headline(counts([[800], [2]], [[1000], [10]])).value == 0.5


def test_the_headline_of_one_cell_is_that_cell():
    assert headline(counts([[1], [0]], [[10], [0]])) == wilson(1, 10)
    assert headline(counts([[0]], 0)) is None


@pytest.mark.parametrize(
    "hits", [[[0, 0]] * 4, [[3, 3]] * 4, [[3, 3], [0, 0]], [[3], [0]], [[1, 1], [2, 2]]]
)
def test_the_headline_never_has_zero_width(hits):
    found = headline(counts(hits, 3))
    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.margin > 0.05


def test_one_run_a_cell_is_about_wilson_on_all_runs():
    found = headline(counts([[1]] * 30 + [[0]] * 70, 1))
    assert found.margin == pytest.approx(wilson(30, 100).margin, rel=0.02)


def test_days_on_which_all_cells_move_give_the_t_interval_over_days():
    daily = np.array([8, 12, 9, 11, 7, 13, 10, 10, 12, 8])
    found = headline(counts([daily] * 40, 20))
    low, high = stats.t.interval(0.95, 9, 0.5, stats.sem(daily / 20))
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.002)


def test_the_headline_covers_the_truth_on_a_ragged_design():
    rng, inside = np.random.default_rng(0), []
    for _ in range(400):
        runs = rng.poisson(rng.choice([0.3, 1, 5], (30, 1)), (30, 10))
        drawn = simulate(rng, rng.uniform(0.05, 0.95, (30, 1)), runs, Noise(0.1, 0.3))
        found = headline(drawn.counts)
        inside.append(found.low <= drawn.truth[runs.any(axis=1)].mean() <= found.high)
    assert np.mean(inside) >= 0.93
