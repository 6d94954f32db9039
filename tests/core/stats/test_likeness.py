from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import toeplitz
from statsmodels.tsa.stattools import acf

from howoften.core.simulated.counts import Noise, simulate
from howoften.core.stats.campaign import campaign_lift
from howoften.core.stats.change import compare
from howoften.core.stats.counts import Likeness
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import cell_rates, effective_runs, wilson
from howoften.core.stats.likeness import likeness
from howoften.core.stats.periods import Period, Periods
from howoften.core.stats.shared_steps import after_shared_step
from howoften.core.stats.trend import trend
from tests.support.counts import counts, halves, stepped


def tracker(phi, cells=200, days=28, runs=1, rho=0):
    rng = np.random.default_rng(0)
    asked = np.broadcast_to(runs, (cells, days)).astype(np.int64)
    return simulate(rng, rng.uniform(0.1, 0.9, (cells, 1)), asked, Noise(rho, phi=phi)).counts


@pytest.mark.parametrize(("days", "phi"), [(1, 0.5), (7, 0.3), (28, 0.9), (14, 0)])
def test_days_are_worth_what_the_formula_for_a_mean_of_an_autoregression_says(days, phi):
    factor = 1 + 2 * sum((1 - k / days) * phi**k for k in range(1, days))
    assert effective_runs([1] * days, 0, phi) == pytest.approx(days / factor)
    assert effective_runs([4] * days, 0.2, phi) == pytest.approx(4 * days / 1.6 / factor)


def test_a_gap_lets_persistence_fade():
    days = np.array([0, 1, 5, 6, 30])
    correlations = toeplitz(0.6 ** np.arange(31))[np.ix_(days, days)]
    assert effective_runs([1] * 5, 0, 0.6, days) == pytest.approx(25 / correlations.sum())
    assert effective_runs(np.isin(range(31), days), 0, 0.6) == pytest.approx(
        25 / correlations.sum()
    )


def test_repeats_on_a_persisting_engine_are_not_taken_for_independent():
    assert effective_runs([9], np.nan, 0.5) == pytest.approx(9 / 5)


def test_phi_matches_the_autocorrelation_of_a_long_series():
    table = tracker(0.5, cells=1, days=2000)
    assert likeness(table).phi[0] == pytest.approx(acf(table.hits[0], nlags=1)[1], abs=0.03)


def test_each_engine_gets_its_own_phi():
    engines = np.arange(400) % 2
    table = replace(tracker(0.5 * engines, cells=400), engines=engines)
    assert likeness(table).phi == pytest.approx(0.5 * engines, abs=0.04)


def test_persistence_does_not_hide_same_day_correlation():
    found = likeness(tracker(0.5, cells=2000, days=7, runs=10, rho=0.2))
    assert (found.rho[0], found.phi[0]) == pytest.approx((0.2, 0.5), abs=0.03)


def test_missed_days_and_heavy_days_are_not_taken_for_persistence():
    gaps = np.random.default_rng(1).random((2000, 28)) < 0.6
    pilot_then_weekly = [8, 8, 8] + [0, 0, 0, 0, 1] * 5
    assert likeness(tracker(0, 2000, runs=gaps)).phi[0] < 0.05
    assert likeness(tracker(0, 2000, runs=pilot_then_weekly)).phi[0] < 0.05
    assert likeness(tracker(0.5, 2000, runs=gaps)).phi[0] == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("table", [tracker(0.5, days=4), counts([[0] * 9, [1] * 9], 1)])
def test_phi_is_unknown_without_days_that_could_show_it(table):
    assert np.isnan(likeness(table).phi).all()


def test_a_real_change_is_not_taken_for_persistence():
    table, periods = stepped([0.05] * 200, [0.45] * 200, days=7, runs=1), halves(7)
    assert likeness(table).phi[0] > 0.15
    assert likeness(table, periods.before, periods.after).phi[0] < 0.1


@pytest.mark.parametrize("prompts", [3, 10])
def test_an_engine_that_drops_the_brand_in_mid_period_is_a_fall(prompts):
    table = counts([[1] * 21 + [0] * 7] * prompts, 1)
    found = compare(table, halves(14)).overall
    assert (found.verdict, found.difference) == ("down", pytest.approx(-0.5))


def test_persistence_is_still_measured_on_both_sides_of_a_shared_step():
    rates = np.repeat([[0.85, 0.15]], 14, axis=1).repeat(200, axis=0)
    asked = np.ones(rates.shape, np.int64)
    table = simulate(np.random.default_rng(0), rates, asked, Noise(0, phi=0.3)).counts
    assert likeness(table).phi[0] == pytest.approx(0.3, abs=0.1)


def test_prompts_that_only_persist_share_no_step():
    assert not after_shared_step(tracker(0.8, cells=30)).any()


def test_persistence_widens_cells_the_headline_the_trend_and_the_lift():
    table = tracker(0.6, cells=40)
    naive = replace(table, likeness=Likeness.given(40))
    assert (cell_rates(table).effective < 0.4 * cell_rates(naive).effective).all()
    assert headline(table).margin > 1.5 * headline(naive).margin
    assert trend(table)[0].rate.margin > 1.3 * trend(naive)[0].rate.margin
    stuck = replace(table, likeness=Likeness.given(40, phi=0.9))
    ours, plain = (campaign_lift(each, halves(14), np.arange(40) < 12) for each in (stuck, naive))
    assert ours.high - ours.low > plain.high - plain.low


def test_other_days_are_read_only_when_the_chosen_ones_show_too_little():
    history, read = tracker(0.5), []

    def elsewhere():
        read.append(True)
        return history

    likeness(replace(history, elsewhere=elsewhere))
    assert not read
    short = replace(history.between(0, history.days[2]), elsewhere=elsewhere)
    assert likeness(short).phi[0] == pytest.approx(0.5, abs=0.05)


def test_one_day_a_period_is_judged_at_an_assumed_rho_and_says_so():
    found = compare(counts([[70, 25]], 100), halves(1))
    (cell,) = found.cells
    assert (cell.verdict, cell.watch, cell.assumed) == ("noise", True, True)
    assert (found.overall.verdict, found.overall.assumed) == ("noise", True)
    assert cell.before == wilson(70, 100)
    known = replace(counts([[70, 25]], 100), likeness=Likeness.given(1, rho=0.3))
    assert replace(cell, before=None, after=None, watch=False, assumed=False) == replace(
        compare(known, halves(1)).cells[0], before=None, after=None, watch=False
    )


def test_one_answer_a_day_needs_no_assumption():
    found = compare(counts([[0, 1]] * 30, 1), halves(1)).overall
    assert (found.verdict, found.assumed) == ("up", False)


def test_other_days_give_rho_without_crossing_the_change():
    table = stepped([0.7] * 5, [0.25] * 5, days=5, runs=100)
    before, after = halves(5).before.last, halves(5).after.first
    found = compare(table, Periods(Period(before, before), Period(after, after)))
    assert {(cell.verdict, cell.assumed) for cell in found.cells} == {("down", False)}


def test_the_estimate_is_the_ratio_of_disagreements():
    table = tracker(0.4, days=10)
    differ = {1: [], 4: []}
    for first, second in combinations(range(10), 2):
        if (gap := min(second - first, 4)) in differ:
            differ[gap].append(table.hits[:, first] != table.hits[:, second])
    expected = 1 - np.mean(differ[1]) / np.mean(differ[4])
    assert likeness(table).phi[0] == pytest.approx(expected, abs=0.002)
