"""A thousand tasks through every fault at once, judged by the provider's own books."""

import threading
import time
from collections import Counter
from random import Random

import httpx
from sqlmodel import select

import howoften
from howoften.data.collect.webhook import PATH
from howoften.data.store.collection_tables import Study
from tests.support.collecting import add, standing, stored, until
from tests.support.fake_answerline import signed
from tests.support.server import free_port

TASKS = 1000
CAP = 0.6
"""Pays for exactly `TASKS` of the 1,040 runs that are planned, so that the cap is put to work."""
KILLS = 6


class Webhooks(threading.Thread):
    """Delivers tasks in random order, some twice, and some as still queued after they finished."""

    def __init__(self, answerline, url):
        super().__init__(daemon=True)
        self.answerline, self.url = answerline, url
        self.statuses = Counter()
        self.stopped = threading.Event()

    def run(self):
        rng = Random(2)
        with httpx.Client(timeout=120, trust_env=False) as client:
            while not self.stopped.wait(0.2):
                ids = list(self.answerline.tasks)
                for finished in rng.choices([True, False], [3, 1], k=3) if ids else ():
                    task_id = rng.choice(ids)
                    for again in (finished, True, False):
                        body, headers = signed(self.answerline.view(task_id, again))
                        reply = client.post(self.url, content=body, headers=headers)
                        self.statuses[reply.status_code] += 1


class Killer:
    """Kills a collector at seeded points: in mid-call, or a moment after the reply has gone."""

    def __init__(self, collectors):
        self.collectors = collectors
        self.rng = Random(3)
        self.lock = threading.Lock()
        self.calls = Counter()
        self.points = {("POST", 1), ("POST", 3)}
        self.points |= {("GET", n) for n in self.rng.sample(range(20, 500), KILLS - 2)}
        self.kills = 0

    def __call__(self, call):
        with self.lock:
            self.calls[call.method] += 1
            if (call.method, self.calls[call.method]) not in self.points:
                return
            self.kills += 1
            # Only killing both is sure to hit the one that is sending.
            victims = self.rng.sample(self.collectors, 2 if call.method == "POST" else 1)
            delay = self.rng.uniform(0, 0.2) if self.kills > 1 else 0
        for victim in victims:
            killing = threading.Timer(delay, victim.kill)
            killing.start()
            if not delay:
                killing.join()


def edits(prompts):
    """Adds the later prompts one by one, while others, an engine and a market go and come back."""
    for early, late in zip(prompts[:5], prompts[5:], strict=True):
        howoften.add_prompts(late, studies="Pilot")
        yield howoften.retire_prompts([early, late]).studies["withdrawn"].sum()
        howoften.add_prompts([early, late])
        yield howoften.edit_study("Pilot", retire_engines="gemini", retire_markets="DE").withdrawn
        howoften.edit_study("Pilot", add_engines="gemini", add_markets="DE")


def test_no_answer_is_lost_stored_twice_or_billed_twice(db, answerline, spawn, monkeypatch):
    port = free_port()
    url = f"http://127.0.0.1:{port}{PATH}"
    monkeypatch.setenv("ANSWERLINE_WEBHOOK_URL", url)
    prompts = [f"Prompt {number}?" for number in range(10)]
    add(prompts=prompts[:5], engines=["chatgpt", "gemini"], markets=["US", "DE"], runs=26, cap=CAP)
    answerline.chances = {"429": 0.03, "500": 0.03, "500 after": 0.03, "drop": 0.03}
    answerline.chances |= {"item": 0.03, "slow": 0.1}

    receiver = spawn("webhook", "--port", port)
    collectors = [spawn("collect", "--due", "--wait") for _ in range(2)]
    answerline.on_call = killer = Killer(collectors)
    until(lambda: "Receiving" in receiver.log.read_text())
    webhooks = Webhooks(answerline, url)
    webhooks.start()

    until(lambda: answerline.tasks)
    editing, withdrawn = edits(prompts), []
    deadline = time.monotonic() + 900
    while (
        (edited := next(editing, None)) is not None
        or any(each.exitcode != 0 for each in collectors)
        or standing()["state"] in ("running", "stalled")
    ):
        withdrawn.append(edited)
        assert time.monotonic() < deadline
        with db.read() as session:
            study = session.exec(select(Study)).one()
        assert study.spent + study.reserved <= study.cap
        ended = all(each.exitcode == 0 for each in collectors)
        for place, process in enumerate(collectors):
            if process.exitcode or ended:
                assert process.exitcode <= 0, process.log.read_text()
                collectors[place] = spawn("collect", "--due", "--wait")
        time.sleep(0.2)
    webhooks.stopped.set()
    webhooks.join()

    billed = {id_: item["payload"]["prompt"] for id_, (item, _) in answerline.tasks.items()}
    kept = [(run.payload["task"]["id"], run.prompt) for run in stored() if run.status == "ok"]
    assert sorted(kept) == sorted(billed.items())
    assert len(billed) == TASKS
    cells = Counter(f"{item['taskType']}{item['payload']}" for item, _ in answerline.tasks.values())
    assert max(cells.values()) <= 26
    final = standing()
    assert (final["spent"], final["reserved"], final["possibly_billed"]) == (CAP, 0, 0)
    assert final["pending"] + final["failed"] == 40
    assert any(withdrawn)
    assert killer.kills == KILLS
    assert all(answerline.faults[fault] for fault in answerline.chances)
    assert webhooks.statuses.keys() == {200, 202}
