"""AnswerLine: the consumer apps, asked through queued tasks that are safe to send twice."""

import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ClassVar

from howoften.core.engines import NO_SEARCH, NOT_FORCED, UNFORCED
from howoften.core.markets import market_label
from howoften.core.records import Source
from howoften.core.urls import locate
from howoften.data.collect.providers.answerline_tasks import (
    TASK_TYPES,
    as_asked,
    error_text,
    is_finished,
    is_task,
    parse,
)
from howoften.data.collect.providers.base import (
    Failure,
    Json,
    Outcome,
    Provider,
    Question,
    Reply,
    Ticket,
)
from howoften.data.collect.providers.failures import explained, refusal
from howoften.data.collect.providers.loose_json import at, items, number, text

WEBHOOK_URL = "ANSWERLINE_WEBHOOK_URL"
WEBHOOK_SECRET = "ANSWERLINE_WEBHOOK_SECRET"
_DUPLICATE = ("RESOURCE_ALREADY_EXISTS", "RESOURCE_CONFLICT")
_FINAL = ("VALIDATION", "INVALID", "UNSUPPORTED", "MODEL_UNAVAILABLE")
_GOTO = re.compile(r"(https?://(www\.)?google\.[a-z.]{2,6})?/goto\?")
_SECONDS_WITHOUT_GOTO = 60


class AnswerLine(Provider):
    label = "AnswerLine"
    engines: ClassVar = dict.fromkeys(TASK_TYPES)
    key_variables = ("ANSWERLINE_API_KEY",)
    batch_size = 500
    repeatable = True
    lists_countries = True
    as_asked = staticmethod(as_asked)

    def __init__(self, key: str, timeout: float | None = None) -> None:
        from answerline import DEFAULT_BASE_URL, Client

        super().__init__(key)
        # The collector retries, so that every attempt is counted and survives a restart.
        address = os.environ.get("ANSWERLINE_BASE_URL") or DEFAULT_BASE_URL
        self.client = Client(key, address, max_retries=0).with_options(timeout=timeout)
        self._goto_failed = -float(_SECONDS_WITHOUT_GOTO)

    @classmethod
    def request(cls, question: Question) -> Json:
        task_type = TASK_TYPES[question.engine]
        country, _, state = question.market.partition("-")
        payload: Json = {"country": country}
        if task_type == "GOOGLE":
            payload |= {"query": question.prompt, "include": {"aioverview": {"markdown": True}}}
        else:
            payload |= {"prompt": question.prompt, "include": {"markdown": True}}
        if state and task_type in ("GOOGLE", "AIMODE"):
            payload["location"] = market_label(question.market).replace(", US", ",United States")
        elif state:
            payload["state"] = state
        if question.engine.endswith(NO_SEARCH):
            payload["disableWebSearch"] = True
        task: Json = {"taskType": task_type, "idempotencyKey": question.key, "payload": payload}
        if url := os.environ.get(WEBHOOK_URL):
            task["webhook"] = {"url": url}
        return task

    @classmethod
    def conditions(cls, engine: str, market: str) -> Json:
        search = NOT_FORCED if engine == UNFORCED else True
        return {"surface": "app", "provider": cls.label, "search": search, "location": market}

    def send(self, batch_key: str, requests: Sequence[Json]) -> Sequence[Outcome]:
        # `create_batch` would make up a header of its own, which a restart could not repeat.
        with explained(self):
            body, _ = self.client.request(
                "POST", "/v1/async/task/batch", list(requests), {"Idempotency-Key": batch_key}
            )
        results = {str(each.get("index")): each for each in items(body, "results")}
        if missing := {str(index) for index in range(len(requests))} - results.keys():
            raise Failure("lost", f"AnswerLine's reply left out {len(missing)} of the tasks.")
        return [self._outcome(results[str(index)], task) for index, task in enumerate(requests)]

    def _outcome(self, result: Json, task: Json) -> Outcome:
        if result.get("success") and (task_id := text(result, "task", "id")):
            return Ticket(task_id)
        code = text(result, "error", "code") or ""
        if code in _DUPLICATE or result.get("success"):
            if task_id := _id_in(result) or self._id_of_duplicate(task):
                return Ticket(task_id)
            return Failure("lost", "AnswerLine has this task already, but did not give its id.")
        failure = refusal(self, 422 if any(word in code for word in _FINAL) else 500, result, {})
        if failure.kind in ("rejected", "error", "busy"):
            failure.message = f"AnswerLine refused the task ({error_text(result)[:300]})."
        return failure

    def _id_of_duplicate(self, task: Json) -> str | None:
        """Sent alone, a duplicate is refused again, but that refusal may name the original."""
        from answerline import ApiError

        with explained(self):
            try:
                return _id_in(self.client.request("POST", "/v1/async/task", task)[0])
            except ApiError as error:
                return _id_in(error.body)

    def poll(self, ticket: Ticket) -> Reply | None:
        with explained(self):
            task = self.client.get_task(ticket.id)
        if not is_task(task):
            raise Failure("error", "AnswerLine's reply was not a task.")
        return self.with_targets(parse(task)) if is_finished(task) else None

    def with_targets(self, reply: Reply) -> Reply:
        """Learn where Google's opaque links lead, which is free. No answer is lost over one."""
        cited = reply.get("citations") or ()
        links = [each.url for each in cited if is_opaque(each)]
        if not links or time.monotonic() - self._goto_failed < _SECONDS_WITHOUT_GOTO:
            return reply
        with ThreadPoolExecutor(8) as pool:
            found = dict(zip(links, pool.map(self._target, links), strict=True))
        if all(isinstance(each, Failure) and each.kind != "rejected" for each in found.values()):
            self._goto_failed = time.monotonic()  # Or every answer would wait out its time-outs.
        targets = {link: url for link, url in found.items() if isinstance(url, str)}
        resolved = (each._replace(resolved_url=targets.get(each.url)) for each in cited)
        return reply | Reply(citations=tuple(resolved))

    def _target(self, link: str) -> Any:
        whole = "https://www.google.com" * link.startswith("/") + link
        try:
            with explained(self):
                return self.client.with_options(max_retries=1).google_goto(whole)
        except Failure as failure:
            return failure

    def check(self) -> str:
        with explained(self):
            body = self.client.credits()
        remaining = number(body, "remaining")
        if remaining == 0:
            raise refusal(self, 402, None, {})
        left = "" if remaining is None else f" The account has {remaining:,.0f} credits left."
        return f"The key works.{left}"

    def remedy(self, said: str) -> str:
        return "Check the account's settings with AnswerLine."

    def countries(self, engine: str) -> set[str] | None:
        model = engine.removesuffix(NO_SEARCH).replace("-", "")
        with suppress(Failure), explained(self):
            body = self.client.with_options(timeout=5).countries(model)
            listed = body if isinstance(body, list) else at(body, "countries") or at(body, "data")
            codes = {text(each) or text(each, "code") or "" for each in listed}
            return {code.upper() for code in codes if len(code) == 2} or None
        return None


def is_opaque(source: Source) -> bool:
    return bool(_GOTO.match(source.url)) and not locate(source).page


def _id_in(body: Any) -> str | None:
    return text(body, "task", "id") or text(body, "error", "details", "taskId")
