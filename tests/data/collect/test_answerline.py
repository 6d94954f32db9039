import json
from collections import Counter
from datetime import UTC, datetime

import pytest

import howoften
from howoften.core.engines import UNFORCED, engine_label, engine_name
from howoften.data.collect.providers.answerline_tasks import is_task, task_fields
from tests.support.collecting import PRICE, add, collect, standing, stored
from tests.support.providers import error

FAILURE = {"error": {"code": "ENGINE_ERROR", "message": "The page did not load"}}


def task(result, task_type="CHATGPT", **fields):
    head = {"id": "t1", "status": "COMPLETED", "taskType": task_type, **fields}
    return {"task": head, "response": {"result": result}}


def test_a_study_is_priced_then_sent_in_batches_of_500(db, answerline, cli):
    added = cli(
        *("study", "add", "Pilot", "--prompt", "Best CRM?", "--prompt", "Cheap CRM?"),
        *("--engine", "chatgpt", "--market", "US", "--runs", 260, "--cap", 1),
    )
    assert (added["total_runs"], added["cost"]) == (520, 0.312)
    assert not answerline.posts

    done = cli("collect", "--due", "--wait")
    assert [done[key] for key in ("collected", "failed", "pending", "spent")] == [520, 0, 0, 0.312]
    assert [len(call.body) for call in answerline.posts] == [500, 20]
    assert Counter(key.rpartition(":")[2] for key in answerline.ids) == {
        f"r{run}": 2 for run in range(260)
    }
    assert cli("collect", "--due", "--wait")["collected"] == 0
    run = stored()[0]
    assert (run.cost, run.design, run.searched, run.simulated) == (PRICE, "fixed", True, False)
    assert run.conditions["surface"] == "app"
    assert run.payload == answerline.view(run.payload["task"]["id"])


def test_each_engine_is_asked_in_its_own_way(answerline):
    engines = ["gemini", "ai-mode", "ai-overview", "chatgpt-no-search"]
    add(engines=engines, markets="California", runs=1, price=0.002)
    assert collect().spent == 0.0066
    asked = {item["taskType"]: item["payload"] for item, _ in answerline.tasks.values()}
    assert asked["GEMINI"]["state"] == "CA"
    assert asked["AIMODE"]["location"] == asked["GOOGLE"]["location"] == "California,United States"
    assert asked["GOOGLE"]["query"] == "Best invoicing tool?"
    assert "aioverview" in asked["GOOGLE"]["include"]
    assert asked["CHATGPT"]["disableWebSearch"] is True
    assert {(run.engine, run.market, run.status) for run in stored()} == {
        (engine, "US-CA", "ok") for engine in engines
    }


def test_a_dropped_reply_is_sent_again_under_the_same_header(db, answerline):
    answerline.script = [answerline.handle_and_drop, error(429), error(500)]
    add()
    assert collect().collected == 3
    assert len(answerline.tasks) == 3
    assert (
        len({(call.headers["Idempotency-Key"], str(call.body)) for call in answerline.posts}) == 1
    )


@pytest.mark.parametrize(("names_duplicates", "collected"), [(True, 3), (False, 0)])
def test_a_forgotten_header_is_still_not_billed_twice(answerline, names_duplicates, collected):
    def forget(call):
        answerline.replays.clear()
        return answerline.handle(call)

    answerline.script = [answerline.handle_and_drop, forget]
    answerline.names_duplicates = names_duplicates
    add()
    assert collect().collected == collected
    assert len(answerline.tasks) == 3
    assert standing()["spent"] == 0.0018
    assert standing()["possibly_billed"] == (0 if collected else 0.0018)


def test_a_call_in_doubt_for_a_day_is_given_up_since_its_keys_may_have_expired(answerline, clock):
    def drop_and_sleep(call):
        clock(days=1)
        return answerline.handle_and_drop(call)

    answerline.script = [drop_and_sleep]
    add()
    assert collect().failed == 3
    assert len(answerline.posts) == 1
    assert standing()["possibly_billed"] == 0.0018


def test_every_item_of_a_batch_is_checked(db, answerline):
    codes = {"r0": ["VALIDATION_ERROR"], "r1": ["INTERNAL"], "r2": ["INTERNAL"] * 9, "r3": []}
    answerline.item_error = lambda item: (codes[item["idempotencyKey"][-2:]] or [None]).pop()
    add(runs=4)
    done = collect()
    assert (done.collected, done.failed, done.pending, done.spent) == (2, 2, 0, 0.0012)
    assert len(codes["r2"]) == 5
    assert sorted(run.status for run in stored()) == ["failed", "failed", "ok", "ok"]
    assert "VALIDATION_ERROR" in " ".join(howoften.studies().failures["cause"])


def test_a_failed_task_is_excluded_and_sent_again_only_on_request(db, answerline, cli):
    answerline.response = lambda id_: FAILURE if id_ == "task-0" else answerline.answer(id_)
    add()
    assert (collect().failed, len(answerline.tasks)) == (1, 3)
    assert "The page did not load" in cli("study", "list")["failures"][0]["cause"]
    assert cli("rates", "--brand", "Norvik")["cells"][0]["excluded"] == 1

    assert cli("study", "retry", "Pilot")["retried"] == 1
    assert collect().collected == 1
    assert [standing()[key] for key in ("state", "failed", "spent")] == ["finished", 0, 0.0024]


def test_without_wait_a_later_run_fetches_the_answers(answerline, cli):
    answerline.finished = False
    add()
    assert cli("collect", "--due")["pending"] == 3
    assert standing()["reserved"] == 0.0018
    answerline.finished = True
    assert cli("collect", "--due")["collected"] == 3


def test_an_answer_keeps_the_time_at_which_it_was_collected(answerline, clock):
    answerline.finished = False
    add(runs=2)
    howoften.collect()
    item, _ = answerline.tasks["task-0"]
    answerline.tasks["task-0"] = item, datetime(2026, 3, 2, 9, 4, tzinfo=UTC)
    view = answerline.view

    def view_without_time(task_id, finished):
        seen = view(task_id)
        if task_id == "task-1":
            del seen["task"]["createdAt"]
        return seen

    answerline.view = view_without_time
    clock(days=2)
    collect()
    assert [f"{run.collected_at:%d %H:%M}" for run in stored()] == ["02 09:04", "02 09:00"]


def test_a_task_that_cannot_be_found_is_possibly_billed_and_sought_again_for_free(
    answerline, clock
):
    answerline.finished = False
    add()
    howoften.collect()
    tasks, answerline.tasks = answerline.tasks, {}
    clock(days=2)
    assert collect().failed == 3
    assert standing()["possibly_billed"] == 0.0018

    answerline.tasks, answerline.finished = tasks, True
    howoften.control_study("Pilot", "retry")
    assert (collect().collected, len(answerline.posts), standing()["possibly_billed"]) == (3, 1, 0)


def test_importing_a_collected_task_adds_nothing(answerline, cli, tmp_path):
    add()
    collect()
    saved = [
        answerline.view(id_) | {"payload": item["payload"]}
        for id_, (item, _) in answerline.tasks.items()
    ]
    (tmp_path / "tasks.json").write_text(json.dumps(saved))
    result = cli("import", tmp_path / "tasks.json")
    assert (result["imported"], result["duplicates"]) == (0, 3)


def test_a_saved_task_gives_only_what_it_states():
    bare = task_fields({"task": {"id": "t1", "status": "COMPLETED"}})
    assert (bare["status"], bare["citations"]) == ("empty", ())
    assert not bare.keys() & {"prompt", "engine", "market", "collected_at", "model", "searched"}

    result = {
        "text": "Try Norvik.",
        "model": "m1",
        "entities": [{"name": "Norvik"}, {}, None],
        "sources": [{"url": "https://a.example/"}],
        "citationPills": [{"url": "https://a.example/"}, {"url": "https://b.example/"}],
    }
    payload = {"prompt": "Best lock?", "country": "us", "state": "OH"}
    full = task_fields(task(result, payload=payload, completedAt="2026-03-01T23:30:00-02:00"))
    assert (full["engine"], full["market"], full["entities"]) == ("chatgpt", "US-OH", ("Norvik",))
    assert [source.url for source in full["citations"]] == [
        "https://a.example/",
        "https://b.example/",
    ]
    assert full["collected_at"] == datetime(2026, 3, 2, 1, 30, tzinfo=UTC)


def test_a_search_page_without_an_overview_is_not_a_miss():
    assert task_fields(task({"organicResults": []}, "GOOGLE"))["status"] == "no_overview"


def test_an_unfinished_task_is_refused_and_other_objects_are_not_tasks():
    with pytest.raises(howoften.HowoftenError, match="before it had finished"):
        task_fields({"task": {"id": "t1", "status": "QUEUED"}})
    assert not any(map(is_task, [None, [], {"task": "Buy milk"}, {"task": {"id": "t1"}}]))


@pytest.mark.parametrize(
    ("result", "searched"),
    [
        ({"sources": [{"url": "https://guide.example/a"}]}, True),
        ({"text": "Norvik (https://guide.example/?utm_source=chatgpt.com)"}, True),
        ({}, False),
    ],
)
def test_chatgpt_may_search_when_it_is_not_forced_to(answerline, result, searched):
    answerline.response = lambda _: {"result": {"text": "Norvik."} | result}
    add(engines="chatgpt-no-search", runs=1, price=PRICE)
    collect()
    (run,) = stored()
    assert answerline.posts[0].body[0]["payload"]["disableWebSearch"]
    assert (run.searched, run.conditions["search"]) == (searched, "not forced")
    assert (run.engine, engine_label(run.engine)) == (UNFORCED, "ChatGPT (search not forced)")
    assert engine_name("ChatGPT (no search)") == engine_name(engine_label(UNFORCED)) == UNFORCED


def overview_citing(*links):
    shown = {"text": "Norvik.", "sources": [{"url": link} for link in links]}
    return lambda _: {"result": {"aioverview": shown}}


def test_googles_opaque_links_are_resolved_at_no_cost(answerline, cli):
    plain = "https://www.google.com/goto?url=https%3A%2F%2Fguide.com%2Fa"
    opaque = ["https://www.google.com/goto?url=CAE1", "/goto?url=CAE2"]
    answerline.response = overview_citing(*opaque, plain)
    add(engines="ai-overview", runs=1, price=PRICE)
    assert collect().spent == PRICE
    assert [(each.url, each.resolved_url) for each in stored()[0].citations] == [
        (opaque[0], "https://review.example/1"),
        (opaque[1], "https://review.example/2"),
        (plain, None),
    ]
    assert "review.example" in str(cli("sources", "--brand", "Norvik"))


@pytest.mark.parametrize("reply", [error(404), error(502), (200, {}), (200, {"url": 3})])
def test_a_link_that_cannot_be_resolved_loses_no_answer(answerline, reply):
    answerline.response = overview_citing("https://www.google.com/goto?url=CAE1")
    answerline.goto = lambda _: reply
    add(engines="ai-overview", price=PRICE)
    assert collect().collected == 3
    assert {run.citations[0].resolved_url for run in stored()} == {None}
