"""Describing a study, and when its runs are sent."""

from collections import Counter
from datetime import UTC, date, datetime
from itertools import product
from zoneinfo import ZoneInfo

import pytest

import howoften
from howoften.data.analysis.queries.outstanding import unfinished_days
from howoften.data.collect.providers.simulated import true_rate
from howoften.data.collect.schedule import spread
from howoften.data.store.ingest import ingest
from tests.support.collecting import PRICE, add, collect, standing, stored
from tests.support.runs import runs


@pytest.mark.parametrize(
    ("options", "design", "days"),
    [
        ({}, "fixed", 1),
        ({"days": 1}, "fixed", 1),
        ({"days": 5}, "rolling", 5),
        ({"design": "rolling"}, "rolling", 7),
        ({"design": "fixed", "days": 5}, "fixed", 1),
    ],
)
def test_a_study_is_fixed_unless_days_or_the_design_say_otherwise(options, design, days):
    added = add(**options)
    assert (added.design, added.days) == (design, days)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"engines": "perplexity"}, "No provider serves"),
        ({"engines": "grok"}, "No provider serves"),
        ({"markets": "EMEA"}, 'market "EMEA"'),
        ({"markets": "DE-BY"}, 'market "DE-BY"'),
        ({"markets": "US-ZZ"}, 'market "US-ZZ"'),
        ({"markets": ["US", "FR"]}, "cannot ask ChatGPT from France"),
        ({"engines": "gemini-api", "markets": "DE"}, "cannot serve the market DE"),
        ({"engines": "gemini-api-grounded"}, "Google's terms"),
        ({"engines": "copilot"}, "--price"),
        ({"engines": "openai-api", "models": {"openai-api": "x1"}}, "--price"),
        ({"engines": "openai-api", "cap": 0.1}, "does not cover one request"),
        ({"models": {"chatgpt": "x1"}}, "chooses its own model"),
        ({"price": 0}, "real price"),
        ({"price": {"gemini": 1}}, "which the study lacks"),
        ({"cap": float("nan")}, "A cap is"),
        ({"cap": -1}, "A cap is"),
        ({"prompts": [" "]}, "at least one prompt"),
        ({"prompts": "x" * 10_001}, "10,000 characters"),
        ({"runs": 0}, "at least one answer"),
        ({"runs": 10**9}, "Split it"),
        ({"days": 0}, "from 1 to 366 days"),
        ({"days": 7, "every": 3}, "must not overlap"),
        ({"margin": 10, "days": 7, "runs": 97}, "such as 0.1"),
        ({"margin": 0.1, "runs": 97}, "at least 3 days"),
        ({"margin": 0.1, "days": 7, "runs": 97}, "Add the brand first"),
        ({"label_with": "chatgpt"}, "Labels can come from"),
    ],
)
def test_what_cannot_be_collected_is_refused_up_front(answerline, options, words):
    with pytest.raises(howoften.HowoftenError, match=words):
        add(**options)
    assert howoften.studies().studies.empty
    assert not answerline.posts


def test_a_name_is_used_once_and_a_dry_run_saves_nothing(cli):
    flags = "--prompt", "A?", "--engine", "copilot", "--engine", "chatgpt", "--market", "uk"
    command = "study", "add", "Pilot", *flags, "--runs", 10, "--cap", 1, "--price", 0.002
    assert cli(*command, "--dry-run")["cost"] == 0.026
    cli("brand", "add", "Norvik")
    assert "has none yet" in cli.refusal("study", "pause", "Pilot")
    cli(*command)
    assert "already a study" in cli.refusal(*command)
    assert "The studies are: Pilot" in cli.refusal("study", "pause", "Other")


def test_branded_and_versus_prompts_are_warned_about():
    howoften.add_brand("Ten")
    assert add(prompts="Best tennis shoes?", dry_run=True).warnings == []
    branded, versus = add(prompts=["Is Ten any good?", "Zento vs. Ovesta"]).warnings
    assert "“Is Ten any good?”" in branded
    assert "“Zento vs. Ovesta”" in versus


@pytest.mark.parametrize(("runs", "days"), [(43, 7), (7, 7), (3, 7), (24, 1)])
def test_runs_are_spread_evenly_over_local_days_and_over_hours(runs, days):
    zone = ZoneInfo("Europe/Berlin")
    start = datetime(2026, 3, 26, 9, tzinfo=zone)  # The clocks change on the 29th.
    times = [moment.astimezone(zone) for moment in spread(runs, days, start)]
    by_day = Counter(moment.date() for moment in times)
    assert (times[0], times, len(times)) == (start, sorted(times), runs)
    assert len(by_day) == min(runs, days)
    assert max(by_day.values()) - min(by_day.values()) <= 1
    assert len({moment.hour for moment in times}) >= min(runs, 12) - 1


def test_a_daily_cron_job_keeps_a_rolling_study_to_its_plan(db, clock):
    add(engines="simulated", runs=21, days=7)
    collected = []
    for _ in range(8):
        collected.append(collect().collected)
        clock(days=1)
    assert (collected[0], sum(collected)) == (1, 21)
    assert max(collected) <= 4


def test_after_downtime_the_rest_is_spread_again(db, clock):
    add(engines="simulated", prompts=["A?", "B?"], runs=21, days=7)
    collect()
    clock(days=10)
    assert collect().collected == 2
    while collect().pending:
        clock(hours=12)
    by_day = Counter(run.collected_at.date() for run in stored() if run.prompt == "A?")
    assert (len(by_day) >= 8, max(by_day.values()) <= 4) == (True, True)


def test_a_recurring_study_skips_missed_rounds_and_ends_at_its_cap(db, clock):
    add(runs=2, every=7, cap=6 * PRICE)
    collected = []
    for days in (6, 1, 30, 7, 7):
        collected.append(collect().collected)
        clock(days=days)
    assert collected == [2, 0, 2, 2, 0]
    assert standing()["state"] == "capped"


def test_pausing_and_cancelling_send_nothing_new_but_fetch_what_is_paid_for(
    db, answerline, clock, cli
):
    answerline.finished = False
    add(runs=4, days=4)
    howoften.collect()
    assert cli("study", "pause", "Pilot")["state"] == "paused"
    answerline.finished = True
    clock(days=3)
    assert (collect().collected, len(answerline.tasks)) == (1, 1)
    assert cli("study", "resume", "Pilot")["state"] == "running"
    assert collect().collected == 1
    assert cli("study", "cancel", "Pilot")["skipped"] == 2
    clock(days=9)
    assert (collect().pending, len(answerline.tasks)) == (0, 2)
    assert "was cancelled" in cli.refusal("study", "resume", "Pilot")


def test_days_with_outstanding_runs_are_unfinished(db, project, answerline, clock):
    def days():
        with db.read() as session:
            return {date.fromordinal(day).day for day in unfinished_days(session, project.id)}

    answerline.finished = False
    add(runs=2, days=2)
    assert days() == {2}
    howoften.collect()
    clock(days=1)
    assert days() == {2, 3}
    answerline.finished = True
    clock(hours=14)
    collect()
    assert days() == set()


def prompt_with_rate(rate):
    prompts = (f"Which tool is best for job {number}?" for number in range(200))
    return next(prompt for prompt in prompts if true_rate("Norvik", prompt) == rate)


def test_adaptive_stopping_leaves_a_clear_cell_and_goes_on_with_a_contested_one(
    db, clock, monkeypatch
):
    monkeypatch.setattr("secrets.token_hex", lambda _: "seed")
    howoften.add_brand("Norvik")
    clear, contested = prompt_with_rate(0.02), prompt_with_rate(0.45)
    add(engines="simulated", prompts=[clear, contested], runs=64, days=8, margin=0.12)
    while collect().pending:
        clock(days=1)
    runs = Counter(run.prompt for run in stored())
    assert 15 <= runs[clear] <= 36
    assert runs[contested] >= 56
    assert standing()["skipped"] == 128 - runs.total()


@pytest.mark.parametrize(("spell", "fewest", "most"), [(0, 16, 28), (7, 36, 64)])
def test_stopping_waits_where_earlier_days_show_that_the_engine_repeats_itself(
    db, project, clock, monkeypatch, spell, fewest, most
):
    monkeypatch.setattr("howoften.data.collect.providers.simulated.true_rate", lambda *_: 0)
    howoften.add_brand("Norvik")
    for cell, day in product(range(4), range(-28, 0) if spell else ()):
        named = (day + cell) // spell % 2
        ingest(db, project.id, runs(named, 1, engine="simulated", prompt=f"{cell}?", day=day))
    add(engines="simulated", runs=64, days=16, margin=0.1)
    while collect().pending:
        clock(days=1)
    assert fewest <= standing()["collected"] <= most


def test_the_simulated_engine_is_free_labelled_and_steady(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda _: "seed")
    howoften.add_brand("Norvik")
    add(engines="simulated", prompts=list(map(prompt_with_rate, (0.25, 0.96))), runs=300, cap=0)
    assert collect().spent == 0
    found = howoften.rates()
    assert found.simulated
    assert sorted(found.cells["rate"]) == pytest.approx([0.25, 0.96], abs=0.06)
    assert all(run.collected_at <= datetime.now(UTC) and run.simulated for run in stored())


def test_collect_covers_every_project_unless_one_is_named(cli):
    for name in ("A", "B", "C"):
        add(engines="simulated", project=name)
    assert cli("collect", "--due", "--project", "B")["collected"] == 3
    assert cli("collect", "--due")["collected"] == 6
