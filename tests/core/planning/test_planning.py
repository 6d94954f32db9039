import math
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from statsmodels.stats.proportion import (
    proportion_confint,
    samplesize_confint_proportion,
    samplesize_proportions_2indep_onetail,
)

from howoften.core.errors import HowoftenError
from howoften.core.planning.early_stopping import precise_cells, stop_early
from howoften.core.planning.priced_plan import Brief, alternatives, make_plan, slower
from howoften.core.planning.rehearsal import adaptive_saving, rehearse
from howoften.core.planning.sample_size import (
    Alike,
    Measurement,
    clearly_persists,
    margin_of_difference,
    runs_for_change,
    runs_for_margin,
)
from howoften.core.simulated.counts import Noise, simulate, spread
from howoften.core.stats.change import compare
from howoften.core.stats.counts import Likeness
from howoften.core.stats.intervals import cell_rates
from tests.support.counts import counts, halves


def plan(question="margin", target=0.1, prices=None, **more):
    prices = {"chatgpt": 0.0006} if prices is None else prices
    return make_plan(Brief(question, target, prices, date(2026, 3, 1), **more))


@pytest.mark.parametrize(
    ("rate", "margin", "runs"), [(0.5, 0.15, 43), (0.5, 0.1, 97), (0.5, 0.05, 385), (0.2, 0.1, 62)]
)
def test_runs_for_a_margin(rate, margin, runs):
    assert runs_for_margin(margin, Measurement((rate,))) == runs
    assert runs == math.ceil(samplesize_confint_proportion(rate, margin))


@pytest.mark.parametrize("rate", [0, 0.01, 1])
def test_extreme_rates_are_sized_from_the_wilson_width(rate):
    runs = runs_for_margin(0.1, Measurement((rate,)))
    widths = [np.ptp(proportion_confint(rate * n, n, method="wilson")) for n in (runs, runs - 1)]
    assert widths[0] <= 0.2 < widths[1]


@pytest.mark.parametrize(("rate", "change", "power"), [(0.45, 0.1, 0.8), (0.1, 0.15, 0.9)])
def test_runs_for_a_cells_change_match_statsmodels(rate, change, power):
    expected = math.ceil(samplesize_proportions_2indep_onetail(change, rate, power))
    assert runs_for_change(change, "cell", Measurement((rate,), power=power)) == expected


def test_worked_change_figures():
    assert runs_for_change(0.1, "cell", Measurement((0.45,))) == 392
    assert margin_of_difference(100, Measurement()) == pytest.approx(0.139, abs=5e-4)


def test_a_change_in_any_cell_pays_for_the_correction():
    expected = math.ceil(samplesize_proportions_2indep_onetail(0.1, 0.45, 0.8, alpha=0.05 / 40))
    assert runs_for_change(0.1, "any-cell", Measurement((0.45,), cells=40)) == expected


@pytest.mark.parametrize(
    ("prompts", "days", "rho", "phi"), [(20, 14, 0, 0), (40, 7, 0.1, 0), (60, 14, 0.1, 0.5)]
)
def test_a_headline_plan_delivers_its_power_through_the_real_verdict(prompts, days, rho, phi):
    made = plan("change", 0.05, prompts=prompts, days=days, rho=rho, phi=phi, rates=(0.4,))
    runs = np.tile(spread(made.runs_per_cell, days), (prompts, 2))
    rng, rates = np.random.default_rng(0), np.repeat([[0.4, 0.45]], days, axis=1)
    reports = (simulate(rng, rates, runs, Noise(rho, phi=phi)).counts for _ in range(200))
    found = [compare(each, halves(days)).overall.verdict == "up" for each in reports]
    assert 0.75 <= np.mean(found) <= 0.92


def test_cost_is_cells_times_runs_times_price():
    made = plan(target=0.15, prices={"chatgpt": 0.0006, "gemini": 0.0006})
    assert made.costs == {"chatgpt": 0.516, "gemini": 0.516}
    assert (made.total_runs, made.cost) == (1720, 1.032)
    assert (made.runs_per_day, made.finish) == (123, date(2026, 3, 14))
    assert made.monthly_cost == pytest.approx(1.032 * 30 / 14)


def test_a_change_is_priced_for_both_periods():
    made = plan("change", change_in="cell", rates=(0.45,), prompts=1)
    assert (made.total_runs, made.finish) == (784, date(2026, 3, 28))


def test_an_unknown_price_is_not_zero():
    made = plan(prices={"chatgpt": 0.0006, "copilot": None})
    assert made.cost is made.monthly_cost is made.costs["copilot"] is None
    assert made.known_cost == 1.164


def test_a_budget_buys_the_plan_that_costs_it():
    made = plan("budget", 0.516)
    assert made.runs_per_cell == 43
    assert made.margin == pytest.approx(0.15, abs=1e-3)
    assert made.detectable("headline") < made.detectable("cell") < made.detectable("any-cell")
    assert plan("budget", 0.515).runs_per_cell == 42
    assert plan("budget", 0.012).detectable("cell") is None


def test_correlation_makes_more_days_cheaper():
    week, month = (plan(days=days, rho=0.05) for days in (7, 28))
    assert week.runs_per_cell > month.runs_per_cell > 97
    assert slower(week).brief.days == 14
    assert slower(plan()) is None


@pytest.mark.parametrize(("days", "rho", "phi"), [(28, 0.05, 0.3), (28, 0.1, 0.5), (90, 0.5, 0.5)])
def test_a_plan_for_answers_that_persist_gets_its_margin_on_the_page(days, rho, phi):
    def measured(made):
        runs = np.tile(made.brief.design.by_day(made.runs_per_cell), (600, 1))
        drawn = simulate(np.random.default_rng(0), np.array([[0.5]]), runs, Noise(rho, phi=phi))
        return cell_rates(drawn.counts)

    aware = measured(plan(target=0.15, days=days, rho=rho, phi=phi))
    assert np.mean(aware.high - aware.low) / 2 == pytest.approx(0.145, abs=0.012)
    assert 1.96 * aware.rate.std() == pytest.approx(0.145, abs=0.015)
    assert 1.96 * measured(plan(target=0.15, days=days, rho=rho)).rate.std() > 0.18


def test_a_few_runs_are_kept_apart_where_answers_persist():
    assert plan(target=0.25, days=60).days == 16
    apart = plan(target=0.25, days=60, phi=0.5, rho=0.5)
    assert (apart.days, apart.runs_per_cell <= 22) == (60, True)


def test_each_engine_is_sized_by_its_own_likeness():
    prices = {"chatgpt": 1, "perplexity": 1}
    mixed = {"chatgpt": Alike(0.1, 0), "perplexity": Alike(0, 0.5)}
    alone = [plan(days=28, rho=rho, phi=phi).runs_per_cell for rho, phi in mixed.values()]
    assert plan(prices=prices, days=28, measured=mixed).runs_per_cell == max(alone)


@pytest.mark.parametrize(
    ("cells", "days", "phi", "fewest", "most"),
    [(10, 7, 0, 0, 0.05), (40, 7, 0, 0, 0.05), (15, 28, 0, 0, 0.02), (20, 28, 0.5, 0.85, 1)],
)
def test_an_engine_is_said_to_persist_only_on_good_evidence(cells, days, phi, fewest, most):
    rng, said = np.random.default_rng(0), []
    for _ in range(200):
        rates, runs = rng.beta(0.3, 0.45, (cells, 1)), np.ones((cells, days), int)
        drawn = simulate(rng, rates, runs, Noise(phi=phi)).counts
        said.append(clearly_persists(drawn, cell_rates(drawn).phi)[0])
    assert fewest <= np.mean(said) <= most


def test_a_change_between_single_days_is_planned_as_it_will_be_judged():
    asked = {"change_in": "cell", "days": 1}
    assert plan("change", 0.2, rho_shown=True, **asked).days == 1
    assert plan("change", 0.2, **asked).days > 1


def test_days_that_cannot_reach_the_target_are_extended():
    made = plan(days=3, rho=0.3)
    assert made.brief.days > 28
    assert made.margin <= 0.1


def test_more_runs_cost_more_and_narrow_the_margin():
    curve = alternatives(plan())
    assert 97 in [one.runs_per_cell for one in curve]
    assert np.all(np.diff([one.cost for one in curve]) > 0)
    assert np.all(np.diff([one.margin for one in curve]) < 0)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"target": 10}, r"For 10%, give 0\.1"),
        ({"target": 0}, "margin must be"),
        ({"target": math.nan}, "margin must be"),
        ({"rates": (-0.1,)}, "rate must be"),
        ({"confidence": 95}, r"give 0\.95"),
        ({"prompts": 0}, "number of prompts"),
        ({"prices": {}}, "at least one engine"),
        ({"target": 0.01, "rho": 0.5}, "Even 365 days"),
        (
            {"prices": {"chatgpt": 1, "gemini": 1}, "measured": {"gemini": Alike(0.8, 0.8)}},
            "or leave out Gemini",
        ),
        ({"question": "budget", "target": 0.001}, "already costs"),
        ({"question": "budget", "prices": {"copilot": None}}, "Give one for copilot"),
        ({"question": "budget", "prices": {"simulated": 0}}, "free"),
    ],
)
def test_an_impossible_plan_names_its_cause(asked, cause):
    with pytest.raises(HowoftenError, match=cause):
        plan(**asked)


@pytest.mark.parametrize(
    ("asked", "share"),
    [
        ({}, 0.95),
        ({"question": "change", "change_in": "cell", "rates": (0.7,)}, 0.8),
        ({"question": "change", "change_in": "any-cell"}, 0.8),
        ({"question": "change", "target": 0.03}, 0.8),
        ({"rho": 0.05, "phi": 0.5, "days": 60}, 0.95),
        ({"question": "change", "change_in": "cell", "target": 0.2, "phi": 0.5, "days": 28}, 0.8),
    ],
)
def test_rehearsals_succeed_as_often_as_planned(asked, share):
    repeats = rehearse(plan(**asked), repeats=2000).repeats
    assert np.mean([repeat.good for repeat in repeats]) == pytest.approx(share, abs=0.03)


def test_stopping_early_saves_most_on_clear_cells():
    made = plan()
    assert adaptive_saving(made) < 0.05
    assert adaptive_saving(replace(made, brief=replace(made.brief, rates=(0, 0.5, 1)))) > 0.45


def stops(runs, margin, **alike):
    """Whether a cell that never names the brand can stop after these runs on each day."""
    never = replace(counts([[0] * len(runs)], runs), likeness=Likeness.given(1, **alike))
    return precise_cells(never, margin=margin)[0]


def test_a_cell_needs_fifteen_runs_over_three_days_to_stop():
    assert not stops([50, 50], 0.1)
    assert not stops([1] * 14, 0.3)
    assert stops([5, 5, 5], 0.3)
    assert not stops([0], 0.3)


def test_correlation_and_persistence_delay_stopping():
    assert stops([10] * 3, 0.1, rho=math.nan, phi=math.nan)
    assert not stops([10] * 3, 0.1, rho=0.3)
    assert stops([1] * 20, 0.1)
    assert not stops([1] * 20, 0.1, phi=0.3)


@pytest.mark.parametrize(("days", "phi"), [(14, 0.5), (28, 0.3)])
def test_ranges_still_cover_after_stopping_early_where_answers_persist(days, phi):
    rng, covered, saved = np.random.default_rng(0), [], []
    for _ in range(25):
        truth, runs = rng.beta(0.3, 0.45, 40), np.tile(spread(97, days), (40, 1))
        full = simulate(rng, truth[:, None], runs, Noise(0.1, phi=phi)).counts
        rates = cell_rates(stop_early(full, margin=0.1))
        covered.append((rates.low <= truth) & (truth <= rates.high))
        saved.append(1 - rates.n / 97)
    assert np.mean(covered) >= 0.93
    assert np.mean(saved) > 0.05


def test_a_stopped_cell_gets_no_more_runs():
    kept = stop_early(counts([[0] * 6, [3] * 6], 6), margin=0.1)
    assert kept.runs.sum(axis=1).tolist() == [18, 36]
