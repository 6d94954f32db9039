import numpy as np
import pytest
from scipy.special import expit, logit
from statsmodels.stats.weightstats import DescrStatsW

from howoften.core.stats.leaderboard import Answers, head_to_head, mean_rank, share_of_voice


def layout(cells, days, repeats):
    return Answers(
        np.repeat(np.arange(cells), days * repeats),
        np.tile(np.repeat(np.arange(days), repeats), cells),
    )


def everything(answers):
    return np.ones(len(answers.cells), dtype=bool)


def simulate(rng, days, repeats, *, rho=0.0, shared=0.0, lead=0.0, cells=20, competitors=5):
    """Our standing against competitors whose true rate is `lead` below ours."""
    base = rng.choice([0.05, 0.2, 0.5, 0.8, 0.95], cells)
    rates = np.array([rng.permutation(base) for _ in range(competitors + 1)])[..., None]
    rates[1:] *= 1 - lead / base.mean()
    rates = expit(logit(rates) + shared * rng.normal(size=(competitors + 1, 1, days)))
    if rho:
        rates = rng.beta(rates * (1 / rho - 1), (1 - rates) * (1 / rho - 1))
    ours, *others = (rng.random((*rates.shape, repeats)) < rates[..., None]).reshape(len(rates), -1)
    answers = layout(cells, days, repeats)
    return [
        head_to_head(answers, ours, theirs, everything(answers), competitors=competitors).standing
        for theirs in others
    ]


@pytest.mark.parametrize(("days", "repeats"), [(2, 10), (3, 15), (7, 6), (14, 3), (28, 1)])
@pytest.mark.parametrize(("rho", "shared"), [(0, 0), (0.3, 0), (0.1, 0.3)])
def test_level_brands_are_rarely_called_apart(days, repeats, rho, shared):
    rng = np.random.default_rng(7)
    boards = [simulate(rng, days, repeats, rho=rho, shared=shared) for _ in range(150)]
    assert np.mean([set(board) != {"too_close"} for board in boards]) <= 0.07


@pytest.mark.parametrize(("days", "repeats"), [(2, 10), (3, 15), (7, 6)])
def test_very_large_shared_swings_over_few_days_are_rarely_called(days, repeats):
    rng = np.random.default_rng(7)
    boards = [simulate(rng, days, repeats, rho=0.1, shared=0.6) for _ in range(150)]
    assert np.mean([set(board) != {"too_close"} for board in boards]) <= 0.07


def test_a_real_lead_is_found():
    rng = np.random.default_rng(7)
    calls = np.array([simulate(rng, 14, 3, lead=0.12) for _ in range(40)])
    assert np.mean(calls == "ahead") >= 0.9


def test_one_cell_on_one_day_is_close_to_a_paired_t_interval():
    rng = np.random.default_rng(1)
    answers = layout(1, 1, 400)
    ours, theirs = rng.random((2, 400)) < [[0.6], [0.4]]
    lead = head_to_head(answers, ours, theirs, everything(answers), competitors=4).lead
    expected = DescrStatsW(ours.astype(float) - theirs).tconfint_mean(alpha=0.05 / 4)
    assert (lead.low, lead.high) == pytest.approx(expected, abs=0.001)


def test_off_topic_cells_asked_on_one_day_do_not_hide_a_wide_lead():
    week = layout(50, 7, 1)
    answers = Answers(np.append(week.cells, range(50, 100)), np.append(week.days, [0] * 50))
    ours, theirs = (np.random.default_rng(0).random((2, 400)) < [[0.9], [0.2]]) & (
        answers.cells < 50
    )
    found = head_to_head(answers, ours, theirs, everything(answers), competitors=5)
    assert found.standing == "ahead"
    assert found.lead.low > 0.15


def test_pairing_separates_brands_whose_own_ranges_overlap():
    answers = layout(1, 1, 100)
    ours, theirs = np.arange(100) < 60, np.arange(100) < 48
    found = head_to_head(answers, theirs, ours, everything(answers), competitors=1)
    assert (found.standing, found.only_us, found.only_them, found.both) == ("behind", 0, 12, 48)


@pytest.mark.parametrize("runs", [0, 1, 4])
def test_a_handful_of_answers_is_not_enough(runs):
    answers = layout(1, 1, runs)
    ours = everything(answers)
    assert head_to_head(answers, ours, ~ours, ours, competitors=1).standing == "insufficient"


def test_share_of_voice_weighs_cells_equally():
    answers = Answers(np.array([0, 0, 0, 0, 1, 1]), np.zeros(6, dtype=int))
    named, voices = np.array([1, 1, 1, 1, 0, 0], dtype=bool), np.array([1, 1, 2, 2, 1, 0])
    found = share_of_voice(answers, named, voices, everything(answers))
    assert found.value == pytest.approx((1 + 0) / (1.5 + 0.5))
    assert found.low < found.value < found.high


def test_mean_rank_counts_only_answers_that_name_the_brand():
    answers = layout(1, 1, 5)
    found = mean_rank(answers, np.array([1, 0, 2, 0, 6]), everything(answers))
    assert (found.value, found.n, found.low) == (pytest.approx(3), 3, 1)
    assert mean_rank(answers, np.zeros(5, dtype=int), everything(answers)) is None


def test_share_of_voice_and_mean_rank_cover_the_truth():
    rng = np.random.default_rng(3)
    answers, covered = layout(10, 7, 3), []
    for _ in range(300):
        ours, theirs = rng.random((2, 210)) < [[0.3], [0.6]]
        ranks = ours * rng.integers(1, 6, 210)
        share = share_of_voice(answers, ours, ours.astype(int) + theirs, everything(answers))
        rank = mean_rank(answers, ranks, everything(answers))
        covered.append((share.low <= 1 / 3 <= share.high, rank.low <= 3 <= rank.high))
    assert np.mean(covered, axis=0).min() >= 0.93
