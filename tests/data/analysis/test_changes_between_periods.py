from datetime import UTC, datetime, timedelta

import pytest

import howoften
from howoften.core.stats.periods import Period, Periods
from howoften.data.analysis.change import usual_periods
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.timeline import timeline
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from tests.support.runs import START, run, runs

WEEKS = {"before": "2026-03-02..2026-03-08", "after": "2026-03-09..2026-03-15"}


def daily(named, days, prompts=range(10), total=4, **fields):
    return [
        each
        for day in days
        for prompt in prompts
        for each in runs(named, total, day=day, prompt=f"Question {prompt}?", **fields)
    ]


def test_a_real_rise_is_called_with_its_model_change(db, project, cli):
    ingest(db, project.id, daily(1, range(7), model="m1") + daily(3, range(7, 14), model="m2"))
    found = cli(
        "change", "--brand", "Norvik", "--before", WEEKS["before"], "--after", WEEKS["after"]
    )
    assert (found["overall"]["verdict"], found["overall"]["difference"]) == (
        "up",
        pytest.approx(0.5),
    )
    assert {cell["verdict"] for cell in found["cells"]} == {"up"}
    assert found["model_changes"] == [
        {"day": "2026-03-09", "engine": "chatgpt", "old": "m1", "new": "m2"}
    ]
    assert "Norvik is up 50 points" in found["summary"]
    assert "The model changed for ChatGPT on 9 Mar 2026" in found["summary"]


def test_two_markets_are_two_cells_and_never_a_change(db, project):
    nine = datetime(2026, 3, 8, 9, tzinfo=UTC)
    abroad = run("Zento is good.", market="DE", collected_at=nine + timedelta(days=1, minutes=1))
    ingest(db, project.id, [run(collected_at=nine), abroad])
    found = howoften.change("Norvik", **WEEKS)
    assert (found.overall["verdict"], found.overall["difference"]) == ("insufficient", None)
    assert found.cells.set_index("market")["measured_in"].to_dict() == {
        "US": "before",
        "DE": "after",
    }


def test_a_half_finished_batch_is_marked_and_no_drop_is_called(db, project):
    ingest(db, project.id, daily(8, range(7), total=10) + daily(0, [7], total=3))
    found = howoften.change("Norvik", before=WEEKS["before"], after="2026-03-09")
    assert found.incomplete
    assert "30 of the usual 100 answers" in found.summary
    assert "down" not in {found.overall["verdict"], *found.cells["verdict"]}


def test_an_engine_that_one_period_lacks_is_named_in_the_verdict(db, project):
    ingest(db, project.id, daily(1, range(14)) + daily(0, range(7), engine="gemini"))
    found = howoften.change("Norvik", **WEEKS)
    assert "steady at 25% (leaving out Gemini, measured in one period only)." in found.summary


def test_new_easy_prompts_are_listed_and_move_neither_verdict_nor_trend(db, project):
    ingest(db, project.id, daily(1, range(14)) + daily(4, range(7, 14), prompts=range(10, 20)))
    found = howoften.change("Norvik", **WEEKS)
    assert (found.overall["verdict"], found.overall["difference"]) == ("noise", 0)
    assert "steady at 25% on what both periods measured. A move of under 7.3" in found.summary
    assert found.cells["measured_in"].value_counts().to_dict() == {"both": 10, "after": 10}
    first, second = timeline(db, Scope(project.id, "Norvik"), "week").points
    assert first.rate.value == pytest.approx(second.rate.value)


def test_too_few_runs_says_what_would_be_enough(db, project):
    ingest(db, project.id, runs(1, 3) + runs(3, 12, day=7))
    assert "7 more answers in the earlier period" in howoften.change("Norvik", **WEEKS).summary


def test_an_unfinished_period_is_marked(db, project):
    ingest(db, project.id, daily(2, range(10)))
    assert "unfinished" in howoften.change("Norvik", **WEEKS).summary


def test_the_trend_carries_events_and_keeps_gaps(db, project):
    ingest(db, project.id, daily(2, [0, 1, 4], prompts=[0]))
    add_event(db, project.id, START + timedelta(1), "New page")
    found = timeline(db, Scope(project.id, "Norvik"))
    assert [point.segment for point in found.points] == [0, 0, 1]
    assert [each.label for each in found.happenings] == ["New page"]


def days(first, last):
    return Period(START + timedelta(first), START + timedelta(last))


@pytest.mark.parametrize(
    ("measured", "expected"),
    [
        (range(56), Periods(days(0, 27), days(28, 55))),
        (range(50, 56), Periods(days(50, 52), days(53, 55))),
        ([-40, 55], Periods(days(-67, -40), days(28, 55))),
        ([55], None),
    ],
)
def test_default_periods_follow_the_data(db, project, measured, expected):
    ingest(db, project.id, [run(day=day) for day in measured])
    chosen = days(28, 55)
    assert usual_periods(db, Scope(project.id, "Norvik", chosen.first, chosen.last)) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--before", "2026-03-02..2026-03-09", "--after", WEEKS["after"]], "must end before"),
        (["--before", "last week", "--after", WEEKS["after"]], "not a period"),
        (["--after", WEEKS["after"]], "both periods"),
    ],
)
def test_bad_periods_are_refused(db, project, cli, arguments, cause):
    assert cause in cli.refusal("change", "--brand", "Norvik", *arguments)
