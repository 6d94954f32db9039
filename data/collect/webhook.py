"""Receiving AnswerLine's signed webhooks. Polling goes on too, so a missed one loses nothing."""

import json
from contextlib import suppress
from typing import Any

from sqlmodel import col, or_, select
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from howoften.core.errors import HowoftenError
from howoften.data.collect.calls import keyless
from howoften.data.collect.keys import find_key
from howoften.data.collect.ledger import Gone
from howoften.data.collect.outcomes import record_replies
from howoften.data.collect.providers.answerline_api import WEBHOOK_SECRET, AnswerLine, is_opaque
from howoften.data.collect.providers.answerline_tasks import is_finished, is_task, parse
from howoften.data.collect.providers.loose_json import text
from howoften.data.collect.providers.registry import connect
from howoften.data.store import tables
from howoften.data.store.bulk import storable
from howoften.data.store.collection_tables import Lane, Study, Task
from howoften.data.store.database import Database

PATH = "/webhooks/answerline"
LARGEST_BODY = 2 * 1024 * 1024


def routes(db: Database) -> list[Route]:
    async def receive(request: Request) -> JSONResponse:
        body = await _body(request)
        if body is None:
            return _say(413, f"The body is cut short, or larger than {LARGEST_BODY} bytes.")
        return await run_in_threadpool(_deliver, db, body, request.headers.get("Webhook-Signature"))

    return [Route(PATH, receive, methods=["POST"])]


async def _body(request: Request) -> bytes | None:
    """The body, counted as it arrives, since its declared length may be missing or false."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                return None
    except ClientDisconnect:
        return None
    return bytes(body)


def _deliver(db: Database, body: bytes, signature: str | None) -> JSONResponse:
    from answerline import verify_webhook

    secret = find_key(WEBHOOK_SECRET)
    if secret is None:
        return _say(403, "Webhooks are off, since no signing secret is set.")
    if not verify_webhook(body, signature, secret.value):
        return _say(401, "The signature is missing, wrong or too old.")
    try:
        task = json.loads(body)
    except (ValueError, RecursionError):
        task = None
    if not is_task(task):
        return _say(400, "The body is not a task.")
    try:
        if is_finished(task) and _record(db, task):
            return _say(200, "Stored.")
    except (HowoftenError, Gone):
        return _say(503, "The task could not be stored. Send it again.")
    return _say(202, "Ignored, since it is unfinished or no study is waiting for it.")


def _record(db: Database, task: Any) -> bool:
    ticket, key = (storable(text(task, "task", name) or "") for name in ("id", "idempotencyKey"))
    # By key as well, since a webhook can arrive before the reply that gives the id.
    query = select(Study, Lane, Task).select_from(Task).join(Lane).join(Study)
    query = query.where(or_(Task.ticket == ticket, Task.key == key))
    with db.read() as session:
        found = session.exec(query.where(col(Lane.engine).in_(AnswerLine.engines))).first()
    if found is None:
        return False
    study, lane, ours = found
    if ours.state not in ("done", "failed"):
        api_key = find_key(*AnswerLine.key_variables)
        reply = parse(task)
        if any(map(is_opaque, reply.get("citations") or ())):
            with suppress(HowoftenError):  # A receiver needs no key.
                reply = connect(AnswerLine).with_targets(reply)
        keyless(reply, api_key.value if api_key else "")
        record_replies(db, study, lane, {ours.key: reply}, tables.now())
    return True


def _say(status: int, message: str) -> JSONResponse:
    return JSONResponse({"message": message}, status)
