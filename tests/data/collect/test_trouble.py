"""Trouble shows within minutes, to a reader that shares only the database with the collector."""

import threading
from datetime import UTC, datetime

import pytest

import howoften
from howoften.data.collect.collector import collector
from howoften.data.collect.progress import study_progress
from howoften.data.collect.providers import model_provider
from howoften.data.collect.trouble import open_troubles
from howoften.data.store.projects import ensure_project, update_settings
from tests.support.collecting import add, collect, standing, until
from tests.support.providers import DROP, error, openai_reply

APIS = ["openai-api", "anthropic-api", "perplexity-api", "gemini-api"]


@pytest.fixture(autouse=True)
def in_berlin(db, clock):
    """It is 10:00 there."""
    update_settings(db, ensure_project(db).id, timezone="Europe/Berlin")


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


def told(db):
    return [(each.kind, each.engine, each.headline) for each in open_troubles(db, None)]


@pytest.mark.parametrize("engine", [*APIS, "chatgpt"])
def test_a_call_without_a_reply_shows_while_its_collector_is_stuck(
    db, api, answerline, clock, cli, release, engine
):
    server = answerline if engine == "chatgpt" else api
    add(engines=engine, runs=2)
    server.calls.clear()
    server.script = [lambda _: release.wait(120) and error(429)]
    with collector(db) as stuck:
        stuck.step()
        until(lambda: server.calls)
        clock(minutes=3)
        assert (standing()["state"], told(db)) == ("running", [])
        clock(minutes=1)
        assert told(db) == [("no_reply", engine, "No reply since 10:00")]
        assert standing()["state"] == "stalled"
        assert "No reply since 10:00 (Europe/Berlin)" in " ".join(cli.text("study", "list").split())
        clock(days=1)
        assert told(db) == [("no_reply", engine, "No reply since 2 Mar, 10:00")]
        release.set()
    assert "no_reply" not in str(told(db))


def test_silence_is_counted_from_the_first_call_that_timed_out(
    db, api, clock, release, monkeypatch
):
    monkeypatch.setattr(model_provider, "TIMEOUT_SECONDS", 0.5)
    api.usual = lambda _: clock(minutes=5) or (release.wait(120) and DROP)
    add(engines="openai-api", runs=4, days=2)
    clock(hours=13)
    assert collect().failed == 2
    assert told(db) == [("no_reply", "openai-api", "No reply since 23:00")]
    api.usual = 200, openai_reply()
    clock(hours=24)
    assert collect().collected
    assert told(db) == []


def test_one_dropped_reply_is_no_silence(db, api, clock):
    api.script = [DROP]
    add(engines="openai-api", runs=2, days=2)
    assert collect().failed == 1
    clock(hours=2)
    assert (told(db), standing()["state"]) == ([], "running")


def test_polls_that_get_no_reply_show_until_one_does(db, answerline, clock):
    answerline.finished = False
    add()
    howoften.collect()
    answerline.chances = {"drop": 1}
    howoften.collect()
    clock(minutes=4)
    assert told(db) == [("no_reply", "chatgpt", "No reply since 10:00")]
    answerline.chances = {}
    howoften.collect()
    assert told(db) == []


def test_tasks_that_never_end_show_once_they_are_overdue(db, answerline, clock, cli):
    answerline.finished = False
    add()
    howoften.collect()
    clock(minutes=10)
    assert (howoften.collect().warnings, told(db)) == ([], [])
    clock(minutes=6)
    assert "has taken 3 requests and not finished them" in howoften.collect().warnings[0]
    assert told(db) == [("overdue", "chatgpt", "No reply since 10:00")]
    (listed,) = cli("study", "list")["studies"]
    assert (listed["state"], listed["troubles"][0]["kind"]) == ("stalled", "overdue")
    assert listed["troubles"][0]["since"].startswith("2026-03-02T09:00")
    answerline.finished = True
    assert (collect().collected, told(db), len(answerline.tasks)) == (3, [], 3)


def test_tasks_behind_a_queue_that_moves_are_not_overdue(db, answerline, clock):
    ended, view = set(), answerline.view
    answerline.view = lambda task_id, _: view(task_id, task_id in ended)
    for name in "First", "Second":
        add(name)
        howoften.collect()
    for task_id in "task-0", "task-1":
        clock(minutes=10)
        ended.add(task_id)
        assert (howoften.collect().collected, told(db)) == (1, [])
    clock(minutes=16)
    howoften.collect()
    assert [each.headline for each in open_troubles(db, None)] == [
        "No reply since 10:20",
        "No reply since 10:00",
    ]


def test_answers_that_nobody_has_fetched_are_not_blamed_on_the_provider(db, answerline, clock):
    answerline.finished = False
    add()
    howoften.collect()
    clock(hours=1)
    assert told(db) == [("uncollected", "chatgpt", "Not collected since 10:00")]
    assert standing()["state"] == "running"
    clock(hours=25)
    assert standing()["state"] == "stalled"


@pytest.mark.parametrize("engine", APIS)
def test_an_engine_that_loses_reply_after_reply_is_paused_and_the_others_go_on(
    db, api, clock, cli, engine
):
    api.usual = DROP
    add(engines=[engine, "chatgpt"], runs=30, cap=100)
    done = collect()
    assert (done.collected, done.failed, len(api.calls)) == (30, 5, 5)
    assert "is paused, since 5 replies in a row were lost" in done.warnings[0]
    clock(hours=5)
    assert (collect().failed, standing()["state"], told(db)[0][:2]) == (
        0,
        "stalled",
        ("losing", engine),
    )
    cli("study", "resume", "Pilot")
    assert told(db) == []
    assert (collect().failed, len(api.calls)) == (5, 10)


def test_a_resumed_engine_finishes_and_scattered_losses_pause_nothing(api):
    api.script = [DROP] * 5
    add(engines="openai-api", runs=20, cap=100)
    assert collect().collected == 0
    howoften.control_study("Pilot", "resume")
    api.script = [DROP, DROP, api.usual, api.usual, api.usual, api.usual] * 2 + [DROP]
    assert (collect().collected, standing()["state"]) == (10, "finished")


def test_a_queue_that_loses_its_tasks_is_sent_no_more(db, answerline, clock):
    answerline.finished = False
    add(prompts=[f"Prompt {number}?" for number in range(5)], runs=7, days=7)
    howoften.collect()
    answerline.tasks = {}
    clock(minutes=1)
    assert collect().failed == 5
    clock(days=2)
    collect()
    assert (told(db)[0][0], len(answerline.posts)) == ("losing", 1)


@pytest.mark.parametrize("engine", [*APIS, "chatgpt"])
def test_a_long_wait_is_shown_with_its_end_in_every_study(db, api, answerline, clock, cli, engine):
    server = answerline if engine == "chatgpt" else api
    server.script = [error(429, Retry_After=3600)]
    add(engines=engine)
    (warning,) = collect().warnings
    assert "Waiting until 11:01 (Europe/Berlin)" in warning
    add("Other", engines=engine)
    assert told(db) == [("waiting", engine, "Waiting until 11:01")] * 2
    for progress in study_progress(db, None):
        assert progress.standing == "running"
        assert progress.upcoming[0].at > datetime(2026, 3, 2, 10, tzinfo=UTC)
    assert "Waiting until 11:01" in " ".join(cli.text("study", "list").split())
    clock(minutes=61)
    assert told(db) == []


def test_a_round_that_nobody_starts_shows_and_a_resumed_study_is_not_late(db, clock):
    add(runs=1, every=1)
    collect()
    clock(hours=25)
    assert told(db) == [("uncollected", "chatgpt", "Not collected since 10:00")]
    howoften.control_study("Pilot", "pause")
    clock(days=9)
    assert told(db) == []
    assert howoften.control_study("Pilot", "resume").problems == []
