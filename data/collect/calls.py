"""The two network jobs, sending and polling. Neither holds a transaction while it calls."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Literal, NamedTuple

from howoften.core.errors import HowoftenError
from howoften.data.collect.claims import poll_again
from howoften.data.collect.ledger import Gone
from howoften.data.collect.outcomes import Collected, record_batch, record_replies
from howoften.data.collect.providers.base import STOPS, Failure, Outcome, Provider, Ticket
from howoften.data.collect.survey import Work
from howoften.data.store import tables
from howoften.data.store.collection_tables import Batch, Lane, Task
from howoften.data.store.database import Database

REPEATABLE_FOR = timedelta(hours=20)
"""A provider may forget idempotency keys after a day, and would then bill a repeat."""
FINDABLE_AFTER = timedelta(seconds=10)
GIVEN_UP_AFTER = timedelta(days=3)
_SECONDS_TO_RECORD = 120
_POLLS_NOTED_EVERY = timedelta(minutes=1)

Job = Literal["send", "poll"]


class CallResult(NamedTuple):
    tally: Collected
    failure: Failure | None
    """Set if the call achieved nothing, or the account is at fault."""
    answered: bool = False


def send(db: Database, provider: Provider, work: Work, batch: Batch) -> CallResult:
    """Make a claimed call, or wind up an adopted one that it is not safe to make again."""
    result: Sequence[Outcome] | Failure
    too_old = tables.now() - batch.created_at > REPEATABLE_FOR
    final = batch.attempts > 1 and (too_old or not provider.repeatable)
    if final:
        result = Failure("lost", f"Collecting stopped before {provider.label}'s reply came.")
    else:
        try:
            sent = provider.send(batch.key, batch.requests)
            result = [keyless(each, provider.key) for each in sent]
        except Failure as failure:
            result = failure
    tally = _insist(
        db,
        work,
        lambda: record_batch(db, work.study, work.lane, batch, result, tables.now(), final=final),
    )
    if final:
        return CallResult(tally, None)
    return _report(tally, [result] if isinstance(result, Failure) else result)


def poll(db: Database, provider: Provider, work: Work, tasks: Sequence[Task]) -> CallResult:
    outcomes: dict[str, Outcome] = {}
    stop, reached, began = None, False, tables.now()
    for place, task in enumerate(tasks):
        age = tables.now() - (task.sent_at or task.due_at)
        try:
            reply = provider.poll(Ticket(task.ticket or ""))
        except Failure as failure:
            if failure.kind == "rejected":
                if age > FINDABLE_AFTER:
                    outcomes[task.key] = Failure("lost", f"The task is gone. {failure.message}")
            elif failure.kind not in ("error", "lost") or failure.retry_after or not reached:
                stop, unasked = failure, tasks[place + 1 :]
                break
            continue
        reached = True
        if reply is not None:
            outcomes[task.key] = keyless(reply, provider.key)
        elif age > GIVEN_UP_AFTER:
            outcomes[task.key] = Failure("lost", f"{provider.label} never finished the task.")
    tally = Collected()
    lane = work.lane
    news = lane.silent_since or not lane.polled_at or began - lane.polled_at > _POLLS_NOTED_EVERY
    if outcomes or stop or (reached and news):
        record = partial(
            record_replies, db, work.study, lane, outcomes, tables.now(), stop, polled_at=began
        )
        tally = _insist(db, work, record)
    if stop:
        poll_again(db, work.lane, [task.key for task in unasked])
    return CallResult(tally, None if reached else stop, tally.collected > 0)


def _report(tally: Collected, outcomes: Sequence[Outcome]) -> CallResult:
    failures = [each for each in outcomes if isinstance(each, Failure)]
    if stop := next((each for each in failures if each.kind in STOPS), None):
        return CallResult(tally, stop)
    if tally.refused_markets:
        return CallResult(tally, None, tally.collected > 0)
    if len(failures) == len(outcomes):
        return CallResult(tally, failures[0])
    if tally.failed == len(outcomes):
        return CallResult(tally, Failure("error", "The engine keeps failing."))
    return CallResult(tally, None, tally.collected > 0)


def keyless(outcome: Outcome, key: str) -> Outcome:
    """A reply is stored whole, so a server that echoes the key must not get it stored too."""
    if isinstance(outcome, Ticket) or len(key) < 8:
        return outcome
    if isinstance(outcome, Failure):
        return replace(outcome, message=outcome.message.replace(key, "[key]"))
    if key in (payload := json.dumps(outcome.get("payload"))):
        outcome["payload"] = json.loads(payload.replace(key, "[key]"))
        outcome["error"] = (error := outcome.get("error")) and error.replace(key, "[key]")
        outcome["answer"] = (answer := outcome.get("answer")) and answer.replace(key, "[key]")
    return outcome


def _insist(db: Database, work: Work, record: Callable[[], Collected]) -> Collected:
    """A paid answer is only in memory until this succeeds, so outlast a database restart."""
    deadline = time.monotonic() + _SECONDS_TO_RECORD
    while True:
        try:
            return record()
        except HowoftenError:
            if _is_deleted(db, work.lane):
                raise Gone from None
            if time.monotonic() > deadline:
                raise
            time.sleep(2)


def _is_deleted(db: Database, lane: Lane) -> bool:
    try:
        with db.read() as session:
            return session.get(Lane, lane.id) is None
    except HowoftenError:
        return False
