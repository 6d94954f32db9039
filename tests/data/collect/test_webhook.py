import httpx
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

import howoften
from howoften.data.collect import outcomes
from howoften.data.collect.webhook import LARGEST_BODY, PATH, routes
from howoften.data.store.database import open_database
from tests.support.collecting import add, collect, standing, stored, until
from tests.support.fake_answerline import signed
from tests.support.providers import DROP
from tests.support.server import free_port


@pytest.fixture
def post():
    def deliver(body, headers):
        client = TestClient(Starlette(routes=routes(open_database())))
        return client.post(PATH, content=body, headers=headers).status_code

    return deliver


@pytest.fixture
def task(answerline):
    """The webhook for a study's one task, which has been sent but not fetched."""
    answerline.finished = False
    add(runs=1)
    howoften.collect()
    return answerline.view("task-0")


def test_repeated_and_out_of_order_webhooks_store_one_answer(db, answerline, task, post):
    queued = answerline.view("task-0", finished=False)
    assert [post(*signed(each)) for each in (task, queued, task)] == [200, 202, 200]
    assert collect().collected == 0
    assert (len(stored()), standing()["spent"], standing()["state"]) == (1, 0.0006, "finished")


def test_a_delivered_answer_has_its_google_links_resolved(task, post):
    task["response"]["result"]["sources"] = [{"url": "https://www.google.com/goto?url=CAE1"}]
    assert post(*signed(task)) == 200
    assert stored()[0].citations[0].resolved_url == "https://review.example/1"


def test_a_webhook_may_come_before_the_reply_to_its_batch(db, answerline, post):
    def deliver_then_drop(call):
        answerline.handle(call)
        statuses.append(post(*signed(answerline.view("task-0"))))
        return DROP

    statuses = []
    answerline.script = [deliver_then_drop]
    add()
    assert (collect().collected, statuses) == (2, [200])
    assert (len(stored()), len(answerline.tasks), standing()["spent"]) == (3, 3, 0.0018)


def test_unsigned_stale_altered_and_oversized_webhooks_store_nothing(task, post):
    body, headers = signed(task)
    huge, huge_headers = signed(task | {"padding": "x" * LARGEST_BODY})
    assert post(body, {}) == 401
    assert post(*signed(task, age=600)) == 401
    assert post(*signed(task, secret="another")) == 401
    assert post(body.replace(b"solid", b"awful"), headers) == 401
    assert post(body + b" ", headers) == 401
    assert post(huge, huge_headers) == 413
    assert post(iter([huge]), huge_headers) == 413
    assert [post(*signed(each)) for each in (b"{", b"[]", b"[" * 100_000)] == [400] * 3
    assert post(*signed(task | {"task": {"id": "other", "status": "COMPLETED"}})) == 202
    assert (stored(), standing()["spent"]) == ([], 0)


def test_without_a_secret_nothing_is_accepted(task, post, monkeypatch, cli):
    monkeypatch.setenv("ANSWERLINE_WEBHOOK_SECRET", "")
    assert post(*signed(task, secret="")) == 403
    assert "ANSWERLINE_WEBHOOK_SECRET" in cli.refusal("webhook")


def test_a_webhook_is_acknowledged_only_after_its_commit(task, post, monkeypatch):
    def disk_full(*_):
        raise howoften.HowoftenError("The disk is full.")

    with monkeypatch.context() as broken:
        broken.setattr(outcomes, "store_runs", disk_full)
        assert post(*signed(task)) == 503
    assert standing()["pending"] == 1
    assert (post(*signed(task)), len(stored())) == (200, 1)


def test_the_receiver_runs_alone_on_its_own_port(task, spawn):
    port = free_port()
    process = spawn("webhook", "--port", port)
    until(lambda: "Receiving" in process.log.read_text())
    body, headers = signed(task)
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
        assert client.get("/").status_code == 404
        assert client.post(PATH, content=b"x" * (LARGEST_BODY + 1)).status_code == 413
        assert client.post(PATH, content=body, headers=headers).status_code == 200
    assert len(stored()) == 1
