"""Recording what came of a call. An answer, its cost and its task's end are one commit."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import update
from sqlmodel import Session, col, select

from howoften.core.engines import engine_label
from howoften.core.markets import market_label
from howoften.core.money import from_usd, to_usd
from howoften.core.records import RunRecord
from howoften.data.collect import ledger
from howoften.data.collect.claims import SHORTEST_POLL
from howoften.data.collect.labelling import answers_to, plan_labels, read_labels
from howoften.data.collect.providers.base import STOPS, Failure, Outcome, Reply, Ticket
from howoften.data.collect.providers.registry import provider_for
from howoften.data.collect.trouble import SILENT_AFTER
from howoften.data.store.bulk import storable
from howoften.data.store.collection_tables import UNDER_WAY, Batch, Lane, Study, Task
from howoften.data.store.database import Database
from howoften.data.store.ingest import store_runs
from howoften.data.store.rescoring import rescore_runs
from howoften.data.store.selections import prompt_text

MOST_TRIES = 4
FIRST_BACKOFF, LONGEST_BACKOFF = 0.25, 2.0
ACCOUNT_FAULTS = (*STOPS, "unreachable")
"""Failures that cost nothing and say nothing of the engine, so they use up no attempts."""


@dataclass
class Collected:
    collected: int = 0
    failed: int = 0
    spent: int = 0
    refused_markets: list[str] = field(default_factory=list)
    """A sentence for each market that an engine would not serve."""


def record_batch(
    db: Database,
    study: Study,
    lane: Lane,
    batch: Batch,
    result: Sequence[Outcome] | Failure,
    now: datetime,
    *,
    final: bool = False,
) -> Collected:
    """Record the end of a call. With `final`, a call in doubt is given up, not sent again."""
    whole = result if isinstance(result, Failure) else None
    listed = [result] * len(batch.task_keys) if isinstance(result, Failure) else result
    outcomes = dict(zip(batch.task_keys, listed, strict=True))
    with _recording(db, study, lane, outcomes, now) as recorder:
        stored = recorder.session.get(Batch, batch.key)
        if not stored or stored.attempts != batch.attempts:
            # Someone has taken the call over, so only what was really delivered still counts.
            recorder.apply({k: v for k, v in outcomes.items() if not isinstance(v, Failure)})
            return recorder.tally
        if final or not (whole and whole.kind == "lost" and recorder.stays_silent(batch)):
            recorder.end_silence(batch.key)
        failures = [each for each in listed if isinstance(each, Failure)]
        failures = [each for each in failures if each.kind != "market"]  # The engine is sound.
        if failures and not final:
            all_failed = len(failures) == len(listed)
            recorder.note_failure(failures, 1 if whole else len(failures) * all_failed)
        elif not failures and recorder.lane.problem_kind in ACCOUNT_FAULTS:
            recorder.clear_problem()
        # An earlier attempt may have gone through, whatever was said of this one.
        in_doubt = whole and (whole.kind in ("lost", "error") or batch.attempts > 1)
        if whole and in_doubt and provider_for(lane.engine).repeatable:
            if whole.kind not in ("rejected", "market") and not final:
                stored.owner = None
                return recorder.tally
            outcomes = dict.fromkeys(outcomes, Failure("lost", whole.message))
        recorder.session.delete(stored)
        recorder.apply(outcomes, provider_lost=not final)
        return recorder.tally


def record_replies(
    db: Database,
    study: Study,
    lane: Lane,
    outcomes: Mapping[str, Outcome],
    now: datetime,
    failure: Failure | None = None,
    *,
    polled_at: datetime | None = None,
) -> Collected:
    """Record polled or delivered replies by task key, and the failure that ended the polling."""
    with _recording(db, study, lane, outcomes, now) as recorder:
        lane = recorder.lane
        lane.polled_at = polled_at or lane.polled_at
        if failure and failure.kind == "lost":
            lane.silent_since = lane.silent_since or polled_at
        else:
            recorder.end_silence()
        recorder.apply(outcomes)
        if failure:
            recorder.note_failure([failure], 0)
        return recorder.tally


@contextmanager
def _recording(
    db: Database, study: Study, lane: Lane, outcomes: Mapping[str, Outcome], now: datetime
) -> Iterator["_Recorder"]:
    stores = any(isinstance(each, dict) or _may_end(each) for each in outcomes.values())
    with db.edit(study.project_id) if stores else db.write() as session:
        yield _Recorder(session, *ledger.lock_lane(session, lane), now)


def _may_end(outcome: Outcome) -> bool:
    return isinstance(outcome, Failure) and outcome.kind in ("error", "rejected", "market")


@dataclass
class _Recorder:
    session: Session
    study: Study
    lane: Lane
    now: datetime
    tally: Collected = field(default_factory=Collected)
    runs: list[RunRecord] = field(default_factory=list)

    def apply(self, outcomes: Mapping[str, Outcome], *, provider_lost: bool = True) -> None:
        """Outcomes may come twice and in any order: a task that has its reply ignores the rest.

        Without `provider_lost`, a lost reply was the collector's doing and is not held against
        the engine.
        """
        spent_before = self.study.spent
        tasks = select(Task).where(Task.lane_id == self.lane.id, col(Task.key).in_(outcomes))
        for task in self.session.exec(tasks.order_by(col(Task.id))).all():
            outcome = outcomes[task.key]
            if isinstance(outcome, Failure):
                if task.state in UNDER_WAY:
                    self._fail(task, outcome)
                    if outcome.kind == "lost" and provider_lost:
                        self.lane.lost = (self.lane.lost or 0) + 1
            elif isinstance(outcome, Ticket):
                if task.state in ("sending", "unknown"):
                    ledger.move(self.study, task, "waiting", task.amount)
                    task.ticket, task.error = storable(outcome.id), None
                    task.due_at = self.now + SHORTEST_POLL
            elif task.state in (*UNDER_WAY, "unknown"):
                self._answer(task, outcome)
        self.tally.spent = self.study.spent - spent_before
        if self.runs:
            self._store()

    def note_failure(self, failures: Sequence[Failure], attempts: int) -> None:
        """Count failed attempts against the lane, and hold it back for a while."""
        lane = self.lane
        failure = min(failures, key=lambda each: each.kind not in ACCOUNT_FAULTS)
        if failure.kind in ACCOUNT_FAULTS:
            lane.problem, lane.problem_kind = failure.message, failure.kind
        elif attempts:
            self._count_failures(attempts, failure.message)
        backoff = min(FIRST_BACKOFF * 2 ** min(max(lane.failures - 1, 0), 10), LONGEST_BACKOFF)
        until = self.now + timedelta(seconds=max(backoff, failure.retry_after or 0))
        lane.wait_until = max(until, lane.wait_until or until)

    def stays_silent(self, lost: Batch) -> bool:
        """Whether a lost call is part of a silence. One that is merely dropped is not."""
        lane = self.lane
        unbroken = lane.silent_since is not None and lane.silent_since <= lost.created_at
        timed_out = unbroken and self.now - lost.created_at >= SILENT_AFTER
        return bool(timed_out or lane.lost or provider_for(lane.engine).repeatable)

    def end_silence(self, ended: str = "") -> None:
        """The provider has been heard from. Calls that are still open count from now."""
        calls = select(Batch.key).where(Batch.lane_id == self.lane.id, Batch.key != ended)
        still_open = self.session.exec(calls.where(col(Batch.owner).is_not(None))).first()
        self.lane.silent_since = self.now if still_open else None

    def clear_problem(self) -> None:
        self.lane.problem = self.lane.problem_kind = None

    def _count_failures(self, attempts: int, message: str) -> None:
        lane = self.lane
        lane.failures += attempts
        if lane.failures >= ledger.FAILURES_TO_PROBE or ledger.attempts_left(self.study, lane) <= 0:
            lane.problem, lane.problem_kind = storable(message), "failing"

    def _fail(self, task: Task, failure: Failure) -> None:
        task.error = storable(failure.message)
        task.tries += failure.kind == "error"
        if failure.kind == "lost":
            ledger.move(self.study, task, "unknown", task.amount, doubtful=True)
            self.tally.failed += 1
        elif failure.kind == "market" and task.market:
            self._leave_out_market(task, failure)
        elif failure.kind in ("rejected", "market") or task.tries >= MOST_TRIES:
            self._end(task, Reply(status="failed", error=task.error), 0)
        else:
            wanted = self.study.state != "cancelled"
            ledger.move(self.study, task, "planned" if wanted else "skipped")
            task.sent_at = None

    def _leave_out_market(self, task: Task, failure: Failure) -> None:
        """The market's other runs would be refused too. A later round asks once more."""
        cause = (
            f"{engine_label(self.lane.engine)} cannot be asked from {market_label(task.market)}, "
            f"so that market's answers are left out. {failure.message}"
        )
        self.tally.refused_markets.append(cause)
        self._end(task, Reply(status="failed", error=storable(cause)), 0)
        unsent = update(Task).where(col(Task.lane_id) == self.lane.id, col(Task.state) == "planned")
        self.session.exec(unsent.where(col(Task.market) == task.market).values(state="skipped"))

    def _answer(self, task: Task, reply: Reply) -> None:
        lane, cost = self.lane, reply.get("cost")
        failed = reply.get("status") == "failed"
        if cost is None and not lane.metered and not failed:
            cost = to_usd(lane.price)
        if cost is not None and from_usd(cost) > lane.reserve:
            lane.reserve = from_usd(cost * 1.25)
        lane.answered_at = self.now
        if not ledger.is_losing(lane):
            lane.lost = None
        if failed:
            self._count_failures(1, f"The engine failed: {reply.get('error')}")
        else:
            lane.failures = 0
            if lane.problem_kind != "balance":  # Work paid for earlier says nothing of that.
                self.clear_problem()
        self._end(task, reply | Reply(cost=cost), None if cost is None else from_usd(cost))

    def _end(self, task: Task, reply: Reply, cost: int | None) -> None:
        """End a task. Where its cost is not known, all that was reserved counts as spent."""
        error = self._label(task, reply) if self.lane.labels else self._keep(task, reply)
        task.error = error and storable(error)[:500]
        amount = task.amount if cost is None else cost
        ledger.move(self.study, task, "failed" if error else "done", amount, doubtful=cost is None)
        self.tally.failed += bool(error)
        self.tally.collected += not error

    def _keep(self, task: Task, reply: Reply) -> str | None:
        engine = self.lane.engine
        provider = provider_for(engine)
        fields: dict[str, Any] = {
            "key": hashlib.blake2b(task.key.encode(), digest_size=16).hexdigest(),
            "prompt": prompt_text(self.session, self.study.id, task.prompt),
            "engine": engine,
            "market": task.market,
            # A queued task runs within minutes of being sent, however late it is fetched.
            "collected_at": (provider.repeatable and task.sent_at) or self.now,
            "design": self.study.design,
            "conditions": provider.conditions(engine, task.market),
            "simulated": provider.simulated,
        }
        run = RunRecord(**{**fields, **provider.as_asked(engine, reply)})
        task.run_key = run.key
        self.runs.append(run)
        return (run.error or "No cause was given.") if run.status == "failed" else None

    def _label(self, task: Task, reply: Reply) -> str | None:
        answer = answers_to(self.session, self.study.project_id, [task]).get(task.run_key)
        if answer is None:
            return None
        labels = read_labels(reply.get("answer") or "", answer.text or "")
        if labels is None:
            return reply.get("error") or "The model's reply held no labels."
        answer.model_labels = [list(label) for label in labels]
        rescore_runs(self.session, self.study.project_id, [answer.run_id])
        return None

    def _store(self) -> None:
        store_runs(self.session, self.study.project_id, self.runs)
        labellers = [each for each in ledger.lanes_of(self.session, self.study.id) if each.labels]
        if labellers and self.study.state != "cancelled":
            keys = [run.key for run in self.runs if run.status == "ok" and run.answer]
            plan_labels(self.session, self.study, labellers[-1], keys, self.now)
