"""Probable classes and persistence, from stored runs to JSON, sentences and reports."""

import numpy as np
import pytest

import howoften
from howoften.core.simulated.counts import Noise, simulate
from howoften.core.stats.periods import Periods, parse_period
from howoften.dashboard.sentences.change import cells_sentence, class_move_text
from howoften.dashboard.sentences.rates import class_counts, classes_sentence
from howoften.data.analysis.change import changes
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.store.ingest import ingest
from tests.support.runs import run, runs, track

WEEKS = Periods(parse_period("2026-03-02..2026-03-08"), parse_period("2026-03-09..2026-03-15"))


def daily(prompt, outcomes, **fields):
    return [
        run("Norvik." if named else "Zento.", day=day, prompt=prompt, **fields)
        for day, named in enumerate(outcomes)
    ]


def tracker(days, prompts=12):
    """One answer a day on two engines in two markets. Perplexity repeats itself."""
    rng, found = np.random.default_rng(0), []
    for engine, phi in (("chatgpt", 0), ("perplexity", 0.6)):
        for market in ("US", "GB"):
            truth = rng.choice([0.02, 0.5, 0.98], (prompts, 1))
            hits = simulate(rng, truth, np.ones((prompts, days), int), Noise(phi=phi)).counts.hits
            for number, outcomes in enumerate(hits):
                place = {"engine": engine, "market": market, "topic": f"Topic {number % 3}"}
                found += daily(f"Question {number}?", outcomes, **place)
    return found


@pytest.fixture
def week(db, project):
    track(db, project, "Norvik")
    for number in range(12):
        ingest(db, project.id, daily(f"Question {number}?", [number < 4] * 7))
    ingest(db, project.id, daily("Mixed?", [1, 0, 1, 0, 0, 1, 0]) + daily("New?", [0] * 3))
    ingest(db, project.id, daily("Is Norvik good?", [1] * 7))


def test_a_week_of_daily_answers_gives_probable_classes_and_class_keeps_its_meaning(week, cli):
    found = cli("rates")
    cells = {cell["prompt"]: cell for cell in found["cells"]}
    keys = "class", "probable_class", "more_days"
    assert [cells["Question 0?"][key] for key in keys] == ["undecided", "stable", 2]
    assert [cells["Question 9?"][key] for key in keys] == ["undecided", "absent", 9]
    assert [cells["Mixed?"][key] for key in keys] == ["contested", None, None]
    assert 0.8 <= cells["Question 9?"]["probable_chance"] < 1
    assert cells["Mixed?"]["probable_chance"] is cells["New?"]["probable_chance"] is None
    assert found["classes"] == {"stable": 0, "contested": 1, "absent": 0, "undecided": 13}
    assert "About 9 more days at this pace would settle them." in found["summary"]


def test_counts_include_probable_classes_and_leave_branded_cells_out(week, db, project):
    found = rates(db, Scope(project.id))
    assert [number for number, _ in class_counts(found).values()] == [4, 1, 8, 1]
    assert classes_sentence(found) == (
        "Norvik is usually named for 4 prompts (probably), sometimes for 1 and rarely for 8 "
        "(probably). Another 1 needs more answers."
    )


def test_the_report_shows_probable_classes(week, tmp_path):
    howoften.report(out=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    for words in (
        "% sure): 9 more days to settle",
        "14 prompts on ChatGPT, plus 1 branded",
    ):
        assert words in page


@pytest.mark.parametrize("first", [None, "2026-03-12"])
def test_no_filter_changes_what_is_said_of_a_cell(db, project, first):
    track(db, project, "Norvik")
    ingest(db, project.id, tracker(14) + daily("Question 0?", [1] * 14, engine="simulated"))

    def cells(**filters):
        found = howoften.rates(start=first, **filters).to_dict()["cells"]
        return [cell for cell in found if cell["engine"] != "simulated"]

    everything = cells()
    assert any(cell["probable_class"] for cell in everything)
    for filters in (
        {"engines": ["perplexity"]},
        {"markets": ["GB"]},
        {"topics": ["Topic 1"], "markets": ["US"]},
        {"engines": ["chatgpt", "simulated"]},
    ):
        some = cells(**filters)
        assert 0 < len(some) < len(everything)
        assert all(cell in everything for cell in some)


def test_no_filter_changes_a_cells_classes_in_a_comparison(db, project):
    track(db, project, "Norvik")
    ingest(db, project.id, tracker(14))
    whole, some = (
        changes(db, Scope(project.id, topics=topics), WEEKS).cells.set_index("cell_id")
        for topics in ((), ("Topic 1",))
    )
    columns = ["best_class_before", "probable_chance_after", "low", "high"]
    assert some["probable_chance_after"].notna().any()
    assert some[columns].equals(whole.loc[some.index, columns])


def test_an_engine_that_repeats_itself_is_named_even_from_three_days(db, project, cli):
    track(db, project, "Norvik")
    ingest(db, project.id, tracker(28))
    for flags in ((), ("--from", "2026-03-27")):
        found = cli("rates", *flags)
        assert "Perplexity tends to repeat the previous day's result" in found["summary"]
        never = {cell["engine"]: cell["high"] for cell in found["cells"] if not cell["mentions"]}
        assert never["perplexity"] > 1.2 * never["chatgpt"]


def test_class_moves_include_probable_ones_and_no_count_includes_branded_cells(db, project):
    track(db, project, "Norvik")
    for number in range(10):
        ingest(db, project.id, daily(f"Question {number}?", [0] * 7 + [number == 0] * 7))
    ingest(db, project.id, daily("Is Norvik good?", [0] * 7 + [1] * 7))
    found = changes(db, Scope(project.id), WEEKS)
    (move,) = found.class_moves.to_dict("records")
    assert class_move_text(move).startswith("Probably absent (99% sure) → Probably stable (")
    assert (len(found.compared), len(found.branded), found.overall.cells) == (10, 1, 10)
    assert cells_sentence(found) == "1 prompt really changed and 9 show no clear change."


def test_one_day_a_period_takes_rho_from_other_days_or_says_that_it_is_assumed(db, project, cli):
    track(db, project, "Norvik")
    ingest(db, project.id, runs(40, 50) + runs(10, 50, day=1))
    flags = "change", "--before", "2026-03-02", "--after", "2026-03-03"
    found = cli(*flags)
    assert (found["cells"][0]["verdict"], found["assumed_rho"]) == ("noise", 0.3)
    assert "assumed (ρ = 0.3)" in found["summary"]

    ingest(db, project.id, [each for day in range(-90, -80) for each in runs(8, 10, day=day)])
    found = cli(*flags)
    assert (found["cells"][0]["verdict"], found["assumed_rho"]) == ("down", None)
    assert "assumed" not in found["summary"]
