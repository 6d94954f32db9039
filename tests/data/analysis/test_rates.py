from datetime import UTC, date, datetime

import pytest

import howoften
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.store.brands import list_brands
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import update_settings
from tests.support.runs import run, runs, track


def test_a_cell_gets_its_wilson_interval_and_class(db, project, cli):
    ingest(db, project.id, runs(58, 100))
    found = cli("rates", "--brand", "Norvik")
    (cell,) = found["cells"]
    for figures in (cell, found["overall"]):
        assert [figures[key] for key in ("rate", "low", "high", "n")] == pytest.approx(
            [0.58, 0.482, 0.672, 100], abs=5e-4
        )
    assert (cell["mentions"], cell["class"]) == (58, "contested")
    assert "Norvik is named in 58% of answers (likely 48–67%, 100 answers)." in found["summary"]
    assert "single day" in found["summary"]


def test_empty_and_failed_runs_are_excluded_and_counted(db, project):
    unusable = [run(""), run("  \n"), run(None), run(status="failed"), run(status="truncated")]
    ingest(db, project.id, runs(3, 5) + unusable)
    found = rates(db, Scope(project.id, "Norvik"))
    assert (found.overall.value, found.overall.n) == (0.6, 5)
    assert found.excluded == {"empty": 3, "failed": 1, "truncated": 1}
    assert found.cells["excluded"].tolist() == [5]


def test_a_cell_without_a_usable_run_is_not_measured(db, project, cli):
    ingest(db, project.id, [run(status="failed")])
    found = cli("rates", "--brand", "Norvik")
    assert (found["overall"]["rate"], found["overall"]["n"]) == (None, 0)
    assert (found["cells"][0]["rate"], found["cells"][0]["excluded"]) == (None, 1)


def test_a_branded_prompt_is_shown_but_stays_out_of_the_headline(db, project):
    ingest(db, project.id, runs(10, 10, prompt="Is Norvik any good?") + runs(1, 10))
    found = howoften.rates("Norvik")
    assert found.overall["rate"] == 0.1
    assert found.cells.set_index("branded")["rate"].to_dict() == {True: 1.0, False: 0.1}


def test_a_name_inside_another_word_does_not_make_a_prompt_branded(db, project):
    ingest(db, project.id, [run("Ten makes the lightest pair.", prompt="Best tennis shoes?")])
    assert howoften.rates("Ten").overall["rate"] == 1


def test_sampling_one_cell_more_does_not_move_the_headline(db, project):
    ingest(db, project.id, runs(90, 100) + runs(1, 10, engine="gemini"))
    found = howoften.rates("Norvik")
    assert found.overall["rate"] == pytest.approx(0.5)
    assert {name: each["n"] for name, each in found.by_engine.items()} == {
        "chatgpt": 100,
        "gemini": 10,
    }


def test_an_untracked_brand_gives_the_same_figures_and_is_not_saved(db, project):
    ingest(db, project.id, runs(3, 7) + runs(4, 5, day=1, market="DE"))
    on_the_spot = howoften.rates("Norvik").to_dict()
    assert list_brands(db, project.id) == []
    track(db, project, "Norvik", "Zento")
    assert howoften.rates("norvik").to_dict() == on_the_spot


def test_dates_include_both_ends_and_filters_narrow(db, project, cli):
    ingest(
        db, project.id, [run(day=day, market=market) for day in range(5) for market in ("US", "GB")]
    )
    dated = ("rates", "--brand", "Norvik", "--from", "2026-03-03", "--to", "2026-03-05")
    assert cli(*dated)["overall"]["n"] == 6
    assert cli(*dated, "--market", "uk")["overall"]["n"] == 3
    assert "GB, US" in cli.refusal(*dated, "--market", "FR")


def test_days_follow_the_project_zone_and_a_plain_date_stays(db, project, monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    track(db, project, "Norvik")
    early = datetime(2026, 3, 1, 2, tzinfo=UTC)
    ingest(db, project.id, [run(collected_at=date(2026, 3, 1)), run(collected_at=early)])

    def named_on(day):
        return howoften.rates(start=day, end=day).cells["mentions"].sum()

    assert (named_on("2026-02-28"), named_on("2026-03-01")) == (0, 2)
    update_settings(db, project.id, timezone="America/Los_Angeles")
    assert (named_on("2026-02-28"), named_on("2026-03-01")) == (1, 1)


def test_settings_change_the_interval_and_the_class(db, project):
    ingest(db, project.id, runs(58, 100))
    update_settings(db, project.id, confidence=0.9, stable_from=0.45)
    cell = howoften.rates("Norvik").cells.iloc[0]
    assert (round(cell["low"], 3), cell["class"]) == (0.498, "stable")


@pytest.mark.parametrize(
    "bad", [{"timezone": "Mars/Olympus"}, {"absent_to": 0.8}, {"confidence": 1}]
)
def test_impossible_settings_are_refused(db, project, bad):
    with pytest.raises(howoften.HowoftenError):
        update_settings(db, project.id, **bad)


def test_the_simulated_engine_never_mixes_with_real_answers_unasked(db, project):
    ingest(db, project.id, runs(4, 4, engine="simulated", simulated=True))
    assert howoften.rates("Norvik").simulated
    ingest(db, project.id, runs(0, 3))
    real, asked = howoften.rates("Norvik"), howoften.rates("Norvik", engines="simulated")
    assert (real.overall["n"], real.simulated) == (3, False)
    assert (asked.overall["n"], asked.simulated) == (4, True)
