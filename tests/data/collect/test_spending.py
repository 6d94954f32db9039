"""The cap, retries, and what stops a collector."""

import threading
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from sqlmodel import func, select

import howoften
from howoften.core.errors import HowoftenError
from howoften.data.collect.background import collecting
from howoften.data.collect.collector import collector
from howoften.data.store.collection_tables import Batch, Lane, Study, Task
from howoften.data.store.projects import delete_project
from tests.support.collecting import PRICE, add, collect, standing, stored, until
from tests.support.providers import DROP, error, openai_reply
from tests.support.server import free_port


def test_the_cap_stops_a_study_evenly_and_a_higher_one_lets_it_go_on(db, answerline, cli):
    options = {"prompts": ["A?", "B?"], "engines": ["chatgpt", "gemini"], "runs": 10}
    assert "about 20 of the 40 answers" in add(cap=20 * PRICE, **options).warnings[0]
    done = collect()
    assert (done.collected, done.pending, done.spent) == (20, 20, 0.012)
    assert "reached its cap" in done.warnings[0]
    assert set(Counter((run.prompt, run.engine) for run in stored()).values()) == {5}
    assert standing()["state"] == "capped"

    assert "already committed" in cli.refusal("study", "resume", "Pilot", "--cap", 0.01)
    cli("study", "resume", "pilot", "--cap", 0.024)
    assert collect().collected == 20
    assert (standing()["spent"], len(answerline.tasks)) == (0.024, 40)


def test_an_api_request_reserves_a_bound_and_settles_to_its_real_cost(db, api):
    seen = []
    api.usual = lambda _: seen.append(standing()) or (200, openai_reply())
    add(engines="openai-api", runs=30, cap=0.5)
    done = collect()
    assert all(0.2 < each["reserved"] <= 0.5 - each["spent"] for each in seen)
    assert 10 < done.collected == len(api.calls) < 30
    assert standing()["spent"] == round(0.022 * done.collected, 9)


def test_an_answer_dearer_than_its_reservation_raises_the_next_one(api):
    api.usual = 200, openai_reply(usage={"input_tokens": 195_000, "output_tokens": 0})
    add(engines="openai-api", runs=9, cap=0.7)
    assert (collect().spent, len(api.calls)) == (0.4, 1)


def test_lost_replies_count_against_the_cap_and_are_retried_only_when_asked_for(api, cli):
    api.usual = DROP
    add(engines="openai-api", runs=10, cap=0.6)
    assert (collect().failed, standing()["state"]) == (2, "capped")
    assert "Unknown, possibly billed" in " ".join(cli.text("study", "list").split())
    assert cli("study", "retry", "Pilot")["retried"] == 0
    assert cli("study", "retry", "Pilot", "--unknown")["retried"] == 2
    assert (collect().collected, len(api.calls)) == (0, 2)


@pytest.mark.parametrize("fault", ["task", "free task", "item", "500", "429", "drop"])
def test_a_retry_storm_on_answerline_stays_within_a_cap_of_20_requests(answerline, fault):
    view = answerline.view
    answerline.response = lambda _: {"error": "Blocked"}
    if fault == "free task":
        answerline.view = lambda *args: view(*args) | {"credits": {"creditsCharged": 0}}
    answerline.chances = {fault: 1}
    add(runs=100, cap=20 * PRICE)
    for _ in range(5):
        assert collect().collected == 0
    assert 0 < len(answerline.posts) <= 20
    assert len(answerline.tasks) + answerline.faults["item"] <= 20
    assert standing()["state"] in ("stalled", "capped")


@pytest.mark.parametrize("reply", [error(500), error(429), error(400), DROP])
def test_a_retry_storm_on_an_api_stays_within_a_cap_of_20_requests(api, reply):
    api.usual = reply
    add(engines="openai-api", runs=100, cap=20 * 0.07)
    for _ in range(12):
        with suppress(HowoftenError):  # Rejecting one request after another is an error.
            assert collect().warnings
    assert 0 < len(api.calls) <= 20


def test_a_failing_engine_holds_up_no_other_and_recovers_by_itself(api):
    api.usual = error(503)
    add(engines=["openai-api", "simulated"], runs=8)
    done = collect()
    assert (done.collected, len(api.calls)) == (8, 12)
    assert "OpenAI API has failed 12 times in a row" in done.warnings[0]
    api.usual = 200, openai_reply()
    assert collect().pending == 0


def test_retry_after_is_waited_out(answerline):
    times = []
    answerline.script = [
        lambda _: times.append(datetime.now(UTC)) or error(429, Retry_After=1),
        lambda call: times.append(datetime.now(UTC)) or answerline.handle(call),
    ]
    add()
    assert collect().collected == 3
    assert times[1] - times[0] >= timedelta(seconds=1)


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_binds_later_collectors_and_other_studies(api, clock, as_date):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1))
    api.script = [error(429, Retry_After=later if as_date else 3600)]
    add(engines="openai-api")
    collect()
    add("Other", engines="openai-api")
    assert "asked for a wait" in collect().warnings[0]
    assert len(api.calls) == 1
    clock(minutes=61)
    assert collect().collected == 6


@pytest.mark.parametrize(
    ("engine", "reply", "words"),
    [
        ("chatgpt", error(401), "ANSWERLINE_API_KEY"),
        ("chatgpt", error(403, "INSUFFICIENT_CREDITS"), "out of credit"),
        ("openai-api", error(401, "invalid_api_key"), "OPENAI_API_KEY"),
        ("openai-api", error(429, "insufficient_quota"), "out of credit"),
        ("anthropic-api", error(400, "", "Your credit balance is too low"), "out of credit"),
        ("perplexity-api", error(402), "out of credit"),
        ("gemini-api", error(400, "", "API key not valid."), "GEMINI_API_KEY"),
    ],
)
def test_a_bad_key_or_empty_balance_stops_at_once_and_loses_nothing(
    api, answerline, cli, engine, reply, words
):
    server = answerline if engine == "chatgpt" else api
    server.script = [reply] * 9
    add(engines=engine)
    assert words in cli.refusal("collect", "--due", "--wait")
    assert len(server.script) == 8
    assert [standing()[key] for key in ("state", "pending", "spent")] == ["stalled", 3, 0]
    server.script = []
    assert collect().collected == 3


def test_a_balance_that_runs_out_in_mid_batch_keeps_what_was_paid_for(answerline, cli):
    answerline.item_error = lambda _: "INSUFFICIENT_CREDITS" if len(answerline.tasks) > 1 else None
    add(runs=5)
    assert "out of credit" in cli.refusal("collect", "--due", "--wait")
    assert [standing()[key] for key in ("collected", "pending", "state")] == [2, 3, "stalled"]


@pytest.mark.parametrize(
    "engine", ["chatgpt", "openai-api", "anthropic-api", "perplexity-api", "gemini-api"]
)
def test_being_offline_costs_nothing_and_fails_no_run(monkeypatch, engine):
    for vendor in ("ANSWERLINE", "OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.setenv(f"{vendor}_BASE_URL", f"http://127.0.0.1:{free_port()}")
    add(engines=engine)
    done = collect()
    assert (done.failed, done.pending, done.spent, standing()["reserved"]) == (0, 3, 0, 0)
    assert "cannot be reached" in done.warnings[0]


@pytest.fixture
def held(api):
    """OpenAI answers only once this is set."""
    release = threading.Event()
    api.usual = lambda _: release.wait(120) and (200, openai_reply())
    yield release
    release.set()


def test_after_a_kill_a_restart_resumes_at_once(db, api, held, spawn):
    add(engines="openai-api")
    process = spawn("collect", "--due")
    until(lambda: api.calls)
    process.kill()
    process.join()
    held.set()
    done = howoften.collect()
    assert (done.collected, done.failed, done.pending, len(api.calls)) == (2, 1, 0, 3)
    assert howoften.studies().failures["unknown"].all()


def test_a_silent_machine_keeps_its_claim_until_its_lease_ends_and_its_late_answer_counts(
    db, api, held, clock, monkeypatch, tmp_path
):
    add(engines="openai-api", runs=1)
    with collector(db) as first:
        first.step()
        until(lambda: api.calls)
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another-machine"))
        clock(minutes=2)
        first.step()
        clock(minutes=2)
        assert howoften.collect().failed == 0
        clock(minutes=2)
        assert howoften.collect().failed == 1
        held.set()
    assert [standing()[key] for key in ("collected", "spent", "possibly_billed")] == [1, 0.022, 0]
    assert len(api.calls) == 1


def test_deleting_a_project_in_mid_call_removes_its_studies(db, project, api, held):
    add(engines="openai-api")
    with collector(db) as working:
        working.step()
        until(lambda: api.calls)
        delete_project(db, project.id)
        held.set()
        working.run(wait=True)
    with db.read() as session:
        for table in (Study, Lane, Task, Batch):
            assert session.scalar(select(func.count()).select_from(table)) == 0


def test_collectors_in_the_background_share_the_work(db, api):
    with collecting(db), collecting(db), collecting(db):
        add(engines=["openai-api", "simulated"], runs=20)
        until(lambda: howoften.studies().studies["state"][0] == "finished")
    assert (len(api.calls), len(stored()), standing()["spent"]) == (20, 40, 0.44)
