from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.classes import ABSENT, CONTESTED, STABLE, UNDECIDED
from howoften.core.stats.counts import Likeness
from howoften.core.stats.probable import classed, likeliest
from tests.support.counts import counts

NEVER, ALWAYS = [0] * 7, [1] * 7
HALF = [1, 0, 1, 0, 0, 1, 0]


def test_the_same_week_says_more_where_the_other_cells_are_all_or_nothing():
    polar, mixed = (
        classed(counts([NEVER, *others], 1)) for others in ([NEVER, ALWAYS] * 20, [HALF] * 40)
    )
    assert polar.settled[0] == mixed.settled[0] == UNDECIDED
    assert (polar.probable[0], mixed.probable[0]) == (ABSENT, UNDECIDED)
    assert polar.chance[0] > 0.95
    assert np.isnan(mixed.chance[0])


@pytest.mark.parametrize("shape", [(0.3, 0.45), (1, 1), (2, 0.5)])
def test_with_many_cells_the_chance_is_that_of_the_true_prior(shape):
    rng = np.random.default_rng(0)
    hits = rng.binomial(10, rng.beta(*shape, 20_000))
    below = stats.beta(shape[0] + hits, shape[1] + 10 - hits).cdf([[0.2], [0.7]])
    exact = np.max([below[0], below[1] - below[0], 1 - below[1]], axis=0)
    assert np.abs(likeliest(hits / 10, 10, 10)[1] - exact).mean() < 0.03


def test_brands_on_a_leading_axis_are_fitted_apart():
    rates = np.random.default_rng(0).binomial(7, [[0.05], [0.5]], (2, 30)) / 7
    for together, alone in zip(likeliest(rates, 7, 7)[1], rates, strict=True):
        assert together == pytest.approx(likeliest(alone, 7, 7)[1])


def test_it_takes_four_answers_however_little_they_are_worth():
    table = counts([[0] * 7] * 40, [[1] * 3 + [0] * 4, [1] * 4 + [0] * 3] + [[1] * 7] * 38)
    found = classed(replace(table, likeness=Likeness.given(40, phi=0.5)))
    assert found.rates.effective[1] < 2.5
    assert found.probable[:2].tolist() == [UNDECIDED, ABSENT]


def test_a_settled_cell_and_one_without_runs_have_no_probable_class():
    found = classed(counts([[0] * 20, [0] * 20], [[1], [0]]))
    assert found.settled.tolist() == [ABSENT, UNDECIDED]
    assert found.probable.tolist() == found.leans.tolist() == [UNDECIDED] * 2
    assert np.isnan([found.chance, found.more_runs, found.more_days]).all()


def test_the_zones_follow_the_users_thresholds():
    table = counts([[1, 1, 0, 1, 1, 1, 1], [1, 1, 1, 0, 1, 1, 1]] * 20, 1)
    assert set(classed(table, ClassLimits(stable_from=0.6)).probable) == {STABLE}
    assert set(classed(table, ClassLimits(stable_from=0.97)).probable) == {CONTESTED}


def test_a_family_learns_only_from_itself():
    table = counts([NEVER] * 3 + [HALF] * 40, 1)
    apart = classed(table, families=np.arange(43) < 3)
    assert apart.chance[:3] == pytest.approx(classed(counts([NEVER] * 3, 1)).chance)


@pytest.mark.parametrize(
    ("runs", "every", "rho", "phi"),
    [(1, 1, 0, 0), (1, 1, 0, 0.5), (3, 1, 0.3, 0.3), (1, 7, 0, 0.5)],
)
def test_the_days_promised_settle_a_cell_and_many_fewer_do_not(runs, every, rho, phi):
    def after(days):
        asked = range(0, days, every)
        table = counts([0] * len(asked), runs, days=asked)
        return classed(replace(table, likeness=Likeness.given(1, rho, phi)))

    so_far = 4 * every + 1
    more = int(after(so_far).more_days[0])
    assert after(so_far + more).settled[0] == ABSENT
    assert after(so_far + more - 2 * every).settled[0] == UNDECIDED


def test_a_real_week_classes_most_cells_and_its_last_days_bear_out_its_first(shared):
    rows = pd.read_csv(shared / "data/spyglasses/prompt-consistency-chatgpt.csv")
    rows = rows[rows.intent_class == "headphones"]
    lists = rows.pivot(index="item_code", columns="run_date", values="brands_recommended")
    found = []
    for brand in ("sony", "bose", "sennheiser", "anker", "apple", "jbl"):
        hits = lists.fillna("").map(lambda names, brand=brand: brand in names.split("|")).to_numpy()
        week, early = classed(counts(hits, 1)), classed(counts(hits[:, :4], 1))
        best = [np.minimum(each.settled, each.probable) for each in (week, early)]
        found.append([week.settled, *best, hits[:, 4:].sum(axis=1)])
    settled, week, early, later_hits = np.concatenate(found, axis=1)
    later = {code: later_hits[early == code].mean() / 3 for code in (STABLE, CONTESTED, ABSENT)}
    zones = np.array([ABSENT, CONTESTED, CONTESTED, STABLE])[later_hits][early != UNDECIDED]
    agree = np.mean(zones == early[early != UNDECIDED])
    opposite = np.mean(np.abs(zones - early[early != UNDECIDED]) == ABSENT - STABLE)
    print(f"Settled {np.mean(settled != UNDECIDED):.1%}, classed {np.mean(week != UNDECIDED):.1%}")
    print(f"Of {len(zones)} early classes {agree:.1%} agree, {opposite:.1%} are opposite:", later)
    assert np.mean(week != UNDECIDED) >= 0.7
    assert later[ABSENT] < 0.2 < later[CONTESTED] < 0.7 < later[STABLE]
    assert agree >= 0.8
