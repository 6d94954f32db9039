"""A loopback AnswerLine that keeps its own books, and fails in the ways that it is told to."""

import hashlib
import hmac
import json
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from random import Random

from tests.support.providers import DROP, KEY, Loopback, error

SECRET = "whsec-test-0123456789"
_PAYLOAD_FIELDS = {"prompt", "query", "country", "state", "location", "include", "disableWebSearch"}


def signed(task, *, secret=SECRET, age=0):
    """A webhook's body and headers."""
    body = task if isinstance(task, bytes) else json.dumps(task).encode()
    moment = int(time.time() - age)
    digest = hmac.new(secret.encode(), f"{moment}.".encode() + body, hashlib.sha256).hexdigest()
    return body, {"Webhook-Signature": f"t={moment},v1={digest}"}


class FakeAnswerLine(Loopback):
    """Each task that it creates is billed. A duplicate's error does not give the original's id."""

    def __init__(self):
        super().__init__()
        self.lock = threading.RLock()
        self.tasks = {}
        """By id: the item that created it, and when."""
        self.ids = {}
        self.replays = {}
        self.countries = ["US", "DE", "GB"]
        self.credits = 1200
        self.goto = lambda url: (200, {"url": f"https://review.example/{url[-1]}"})
        self.finished = True
        self.names_duplicates = False
        self.script = []
        """Replies to the next POSTs. A function is given the call, and may `handle` it."""
        self.chances = {}
        """Of `429`, `500`, `500 after` doing the work, `drop`, `item` and a `slow` poll."""
        self.rng = Random(5)
        self.faults = Counter()
        self.item_error = lambda item: None
        self.response = self.answer
        self.on_call = lambda call: None

    @property
    def posts(self):
        return [call for call in self.calls if call.method == "POST"]

    def reply(self, call):
        with self.lock:
            if call.method == "POST" and self.script:
                scripted = self.script.pop(0)
                return scripted(call) if callable(scripted) else scripted
            # Batches are few, so they are hit more often.
            weight = 4 if call.method == "POST" else 1
            if self._strikes("429", weight):
                return error(429, "RATE_LIMIT_EXCEEDED")
            if self._strikes("500", weight):
                return error(500, "INTERNAL")
            reply = self.handle(call)
            if self._strikes("500 after", weight):
                reply = error(500, "INTERNAL")
            elif self._strikes("drop", weight):
                reply = DROP
        self.on_call(call)
        return reply

    def handle(self, call):
        if call.headers["Authorization"] != f"Bearer {KEY}":
            return error(401, "INVALID_KEY", f"Bad key: {call.headers['Authorization']}")
        if call.path.startswith("/v1/countries"):
            return 200, self.countries
        if call.path == "/v1/credits":
            return 200, {"remaining": self.credits, "perCycle": 5000}
        if call.path == "/v1/monitor/google/goto":
            return self.goto(call.body["url"])
        if call.method == "GET":
            task_id = call.path.rpartition("/")[2]
            if task_id not in self.tasks:
                return error(404, "NOT_FOUND", "No such task")
            return 200, self.view(task_id, self.finished and not self._strikes("slow"))
        header = call.headers["Idempotency-Key"]
        if header in self.replays:
            body, reply = self.replays[header]
            return reply if body == call.body else error(422, "IDEMPOTENCY_MISMATCH")
        self.replays[header] = call.body, self._create(call)
        return self.replays[header][1]

    def handle_and_drop(self, call):
        self.handle(call)
        return DROP

    def view(self, task_id, finished=True):
        item, created = self.tasks[task_id]
        task = {"id": task_id, "status": "QUEUED", "createdAt": created.isoformat()}
        task |= {"taskType": item["taskType"], "idempotencyKey": item["idempotencyKey"]}
        if not finished:
            return {"task": task}
        response = self.response(task_id)
        status = "FAILED" if "error" in response else "COMPLETED"
        return {"task": task | {"status": status}, "response": response}

    def answer(self, task_id):
        item = self.tasks[task_id][0]
        brand = Random(item["idempotencyKey"]).choice(["Norvik", "Zento"])
        result = {
            "text": f"{brand} is a solid pick. ({task_id})",
            "sources": [{"url": "https://guide.example/a", "label": "Guide"}],
        }
        return {"result": {"aioverview": result} if item["taskType"] == "GOOGLE" else result}

    def _create(self, call):
        if not call.path.endswith("/batch"):
            result = self._create_one(call.body)
            if not result["success"] and self.names_duplicates:
                result["error"]["details"] = {"taskId": self.ids[call.body["idempotencyKey"]]}
            return 200 if result["success"] else 409, result
        if not 1 <= len(call.body) <= 500:
            return error(400, "VALIDATION_ERROR")
        results = [self._create_one(item) | {"index": n} for n, item in enumerate(call.body)]
        return 200, {"results": results[::-1]}

    def _create_one(self, item):
        code = self.item_error(item)
        if item["payload"].keys() - _PAYLOAD_FIELDS:
            code = "VALIDATION_ERROR"
        elif item["idempotencyKey"] in self.ids:
            code = "RESOURCE_ALREADY_EXISTS"
        elif self._strikes("item"):
            code = "INTERNAL"
        if code:
            return {"success": False, "error": {"code": code}}
        task_id = self.ids[item["idempotencyKey"]] = f"task-{len(self.tasks)}"
        self.tasks[task_id] = item, datetime.now(UTC)
        return {"success": True, "task": {"id": task_id, "status": "QUEUED"}}

    def _strikes(self, fault, weight=1):
        struck = self.rng.random() < self.chances.get(fault, 0) * weight
        self.faults[fault] += struck
        return struck
