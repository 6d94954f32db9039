from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

from howoften.core.simulated.counts import FIRST_DAY
from howoften.core.stats.campaign import campaign_lift
from howoften.core.stats.change import benjamini_hochberg, compare
from howoften.core.stats.counts import Likeness
from howoften.core.stats.incomplete_days import incomplete_day
from tests.support.counts import counts, halves, stepped


def independent(hits, runs):
    """Counts from an engine whose other days have shown its answers to be independent."""
    table = counts(hits, runs)
    return replace(table, likeness=Likeness.given(len(table.runs)))


@pytest.mark.parametrize(("old", "new"), [(12, 30), (0, 9), (50, 41), (25, 25)])
def test_a_cells_change_matches_statsmodels(old, new):
    (cell,) = compare(independent([old, new], 50), halves(1)).cells
    expected = confint_proportions_2indep(new, 50, old, 50, method="newcomb")
    assert (cell.low, cell.high) == pytest.approx(expected)
    assert cell.p_value == pytest.approx(proportions_ztest([new, old], [50, 50])[1])


def test_the_correction_matches_statsmodels():
    for p_values in np.random.default_rng(0).beta(0.3, 2, (50, 20)):
        expected = multipletests(p_values, method="fdr_bh")[0]
        assert benjamini_hochberg(p_values, 0.05).tolist() == expected.tolist()


def test_a_change_that_fails_the_correction_is_worth_watching():
    alone = compare(independent([[40, 56]], 100), halves(1)).cells[0]
    among_many = compare(independent([[40, 56]] + [[50, 50]] * 20, 100), halves(1)).cells
    assert (alone.verdict, alone.watch) == ("up", False)
    assert (among_many[0].verdict, among_many[0].watch) == ("noise", True)
    assert not among_many[1].watch


def test_a_real_change_is_not_taken_for_same_day_correlation():
    found = compare(counts([2, 3, 2, 8, 7, 8], 10), halves(3))
    assert found.cells[0].verdict == found.overall.verdict == "up"


def test_noise_says_how_large_a_change_could_hide():
    found = compare(stepped([0.5] * 10, [0.5] * 10), halves(14)).overall
    assert found.verdict == "noise"
    assert found.hiding == max(abs(found.low), abs(found.high))
    assert 0.05 < found.hiding < 0.2


def test_too_few_runs_say_how_many_are_missing():
    found = compare(counts([0, 2], 2), halves(1))
    assert (found.overall.verdict, found.overall.more_runs) == ("insufficient", (8, 8))
    assert (found.cells[0].verdict, found.cells[0].more_runs) == ("insufficient", (3, 3))


def test_a_few_prompts_moving_do_not_move_the_headline():
    table = counts([[10] * 28] * 18 + [[2] * 14 + [18] * 14] * 2, 20)
    found = compare(table, halves(14))
    low, high = stats.ttest_1samp([0] * 18 + [0.8] * 2, 0).confidence_interval()
    assert (found.overall.low, found.overall.high) == pytest.approx((low, high))
    assert [cell.verdict for cell in found.cells] == ["noise"] * 18 + ["up"] * 2


def test_cells_of_one_prompt_count_as_one_witness():
    hits = [[10] * 28] * 30 + [[4] * 14 + [16] * 14] * 6
    assert compare(counts(hits, 20), halves(14)).overall.verdict == "up"
    together = counts(hits, 20, prompts=np.arange(36) // 6)
    assert compare(together, halves(14)).overall.verdict == "noise"


def test_one_bad_day_for_all_cells_is_not_a_drop():
    daily = np.array([10, 11, 9, 10, 10, 11, 2, 10])
    found = compare(counts([daily] * 40, 20), halves(4)).overall
    low, high = stats.ttest_ind(daily[4:] / 20, daily[:4] / 20).confidence_interval()
    assert found.verdict == "noise"
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)


@pytest.mark.parametrize(("after", "verdict"), [(0.56, "noise"), (0.8, "up"), (0.2, "down")])
def test_two_single_days_must_differ_by_more_than_a_good_day_could(after, verdict):
    found = compare(stepped([0.5] * 100, [after] * 100, days=1, runs=50), halves(1))
    assert found.snapshot
    assert found.overall.verdict == verdict


def test_one_cell_with_many_runs_gets_a_headline_verdict():
    assert compare(independent([70, 25], 100), halves(1)).overall.verdict == "down"


def test_markets_are_never_compared_as_time():
    found = compare(counts([[20, 0], [0, 0]], [[20, 0], [0, 20]], prompts=[0, 0]), halves(1))
    assert (found.overall.verdict, found.overall.difference) == ("insufficient", None)
    assert [(bool(cell.before), bool(cell.after)) for cell in found.cells] == [
        (True, False),
        (False, True),
    ]


def test_easy_prompts_added_later_are_listed_and_not_compared():
    hits = [[1] * 14] * 10 + [[0] * 7 + [3] * 7] * 10
    runs = [[3] * 14] * 10 + [[0] * 7 + [3] * 7] * 10
    found = compare(counts(hits, runs), halves(7))
    assert (found.overall.verdict, found.overall.cells) == ("noise", 10)
    assert found.overall.difference == pytest.approx(0)
    assert [cell.before is None for cell in found.cells] == [False] * 10 + [True] * 10


def test_branded_cells_get_a_verdict_but_stay_out_of_the_headline():
    table = independent([[10, 90], [50, 50]], 100)
    found = compare(table, halves(1), in_headline=np.array([False, True]))
    assert found.cells[0].verdict == "up"
    assert found.overall.difference == 0


def test_a_half_finished_day_is_left_out():
    found = compare(counts([[7, 7, 7, 7, 7, 0]] * 10, [10] * 5 + [3]), halves(3))
    assert (found.incomplete.runs, found.incomplete.usual) == (30, 100)
    assert found.incomplete.day == FIRST_DAY + timedelta(5)
    assert found.left_out
    assert found.overall.difference == pytest.approx(0)


def test_no_drop_is_called_on_a_half_finished_day_alone():
    found = compare(counts([[9, 0]] * 10, [10, 3]), halves(1), groups={"all": np.ones(10, bool)})
    assert found.incomplete
    assert not found.left_out
    for change in (found.overall, found.groups["all"]):
        assert (change.verdict, change.withheld) == ("insufficient", True)
    assert compare(counts([[9, 0]] * 10, 10), halves(1)).overall.verdict == "down"


def test_a_schedule_with_light_days_is_not_half_finished():
    assert incomplete_day(counts([0] * 8, [9, 3, 9, 3, 9, 3, 9, 3])) is None
    assert incomplete_day(counts([0], 5)) is None


def test_groups_are_corrected_together():
    table = counts([[40] * 5 + [47] * 5] + [[50] * 10] * 15, 100)
    groups = {row: np.arange(16) == row for row in range(16)}
    assert compare(table, halves(5), groups={0: groups[0]}).groups[0].verdict == "up"
    among_many = compare(table, halves(5), groups=groups).groups[0]
    assert (among_many.verdict, among_many.watch) == ("noise", True)


def test_the_group_that_moved_is_found():
    first = np.arange(40) < 20
    table = stepped([0.4] * 40, np.where(first, 0.2, 0.4))
    groups = {"one": first, "other": ~first, "none": np.zeros(40, bool)}
    found = compare(table, halves(14), groups=groups).groups
    assert [change.verdict for change in found.values()] == ["down", "noise", "insufficient"]


TARGETED = np.arange(30) < 10


def test_lift_is_the_targeted_change_less_the_rest():
    table = counts([[6] * 14 + [13] * 14] * 10 + [[6] * 14 + [8] * 14] * 20, 20)
    found = campaign_lift(table, halves(14), TARGETED)
    assert found.verdict == "up"
    assert found.lift == pytest.approx(0.25)
    assert found.low < 0.25 < found.high
    assert not found.drifting


def test_a_rise_everywhere_is_no_lift():
    found = campaign_lift(stepped([0.3] * 30, [0.6] * 30), halves(14), TARGETED)
    assert (found.targeted.verdict, found.verdict) == ("up", "noise")


def test_groups_already_drifting_apart_get_a_warning():
    rates = np.where(TARGETED[:, None], np.linspace(0.1, 0.9, 28), 0.4)
    table = counts(np.random.default_rng(0).binomial(10, rates), 10)
    found = campaign_lift(table, halves(14), TARGETED)
    assert found.drifting
    assert found.prior_drift > 0.1


def test_a_lift_needs_untouched_prompts():
    found = campaign_lift(stepped([0.3] * 5, [0.6] * 5), halves(14), np.ones(5, bool))
    assert (found.verdict, found.lift) == ("insufficient", None)
