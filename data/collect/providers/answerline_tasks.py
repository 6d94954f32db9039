"""Reading an AnswerLine task, whether it was polled, delivered by webhook or saved to a file."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from howoften.core.engines import NO_SEARCH, UNFORCED, served_by
from howoften.core.errors import HowoftenError
from howoften.data.collect.providers.base import Reply
from howoften.data.collect.providers.loose_json import at, inside, items, number, sources, text

TASK_TYPES = served_by("answerline")
_ENGINES = {kind: engine.removesuffix(NO_SEARCH) for engine, kind in TASK_TYPES.items()}


def is_task(obj: Any) -> bool:
    return bool(text(obj, "task", "id") and text(obj, "task", "status"))


def is_finished(task: Any) -> bool:
    return text(task, "task", "status") in ("COMPLETED", "FAILED")


def task_fields(obj: Any) -> dict[str, Any]:
    """The keyword arguments of `RunRecord` that a saved task states."""
    if not is_finished(obj):
        raise HowoftenError("This task was saved before it had finished, so it holds no answer.")
    asked = at(obj, "task", "payload") or at(obj, "payload") or at(obj, "request", "payload")
    task_type = text(obj, "task", "taskType") or text(obj, "taskType") or ""
    engine = _ENGINES.get(task_type, task_type.lower())
    if engine and at(asked, "disableWebSearch"):
        engine += NO_SEARCH
    place = [text(asked, "country"), text(asked, "state")]
    fields = {
        **as_asked(engine, parse(obj)),
        "prompt": text(asked, "prompt") or text(asked, "query"),
        "engine": engine or None,
        "market": "-".join(filter(None, place)).upper() if place[0] else None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def parse(task: Any) -> Reply:
    """The reply in a finished task."""
    name = f"answerline:{text(task, 'task', 'id')}".encode(errors="replace")
    reply = Reply(key=hashlib.blake2b(name, digest_size=16).hexdigest(), payload=task)
    if moment := _time(task):
        reply["collected_at"] = moment
    if number(task, "credits", "creditsCharged") == 0:
        reply["cost"] = 0.0
    if text(task, "task", "status") == "FAILED":
        return reply | Reply(status="failed", error=error_text(at(task, "response")))

    result = at(task, "response", "result")
    overview = at(result, "aioverview")
    is_search_page = text(task, "task", "taskType") == "GOOGLE" or at(result, "organicResults")
    if is_search_page and not overview:
        return reply | Reply(status="no_overview")
    shown = overview or result
    cited = sources(inside([shown], "sources") + inside([shown], "citationPills"))
    answer = text(shown, "markdown") or text(shown, "text")
    return reply | Reply(
        status="ok" if answer and answer.strip() else "empty",
        answer=answer,
        entities=tuple(filter(None, (text(each, "name") for each in items(result, "entities")))),
        citations=cited,
        model=text(result, "model"),
        # Queries are often left out, so their absence proves nothing.
        searched=True if cited or at(result, "searchQueries") else None,
    )


def as_asked(engine: str, reply: Reply) -> Reply:
    """Left to decide, ChatGPT has searched only if it shows a trace: a source or a tagged link."""
    if engine != UNFORCED or reply.get("status") != "ok" or reply.get("searched"):
        return reply
    return reply | Reply(searched="utm_source=chatgpt.com" in (reply.get("answer") or ""))


def error_text(holder: Any) -> str:
    error = at(holder, "error") or holder
    said = [text(error, "code"), text(error, "message"), text(error)]
    return ": ".join(filter(None, said)) or "no cause was given"


def _time(task: Any) -> datetime | None:
    for name in ("completedAt", "finishedAt", "createdAt"):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text(task, "task", name) or "")
            if 2000 < moment.year < 3000:  # Some servers write year 1 for "not yet".
                return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return None
