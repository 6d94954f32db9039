"""The loop that sends due runs and fetches their answers. Any number may share a database."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from queue import SimpleQueue
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.data.collect import calls, claims, ledger, presence
from howoften.data.collect.calls import CallResult, Job
from howoften.data.collect.keys import key_of
from howoften.data.collect.outcomes import Collected
from howoften.data.collect.providers.base import STOPS, Failure, Provider
from howoften.data.collect.providers.registry import connect, provider_for
from howoften.data.collect.survey import Work, rounds_due, survey
from howoften.data.store import tables
from howoften.data.store.collection_tables import Batch
from howoften.data.store.database import Database

BUSY_TICK_SECONDS = 0.2
SECONDS_TO_FINISH = 20
REST = timedelta(minutes=10)
LONGEST_HOLD = timedelta(minutes=5)
"""A longer Retry-After is left for a later run to wait out."""
_FAILURES_TO_REST = dict.fromkeys(STOPS, 1) | {"unreachable": 3}


class Rest(NamedTuple):
    """Why this collector leaves a lane alone, until a time, a new key or address, or a resume."""

    failure: Failure
    until: datetime
    provider: Provider
    resumes: int


@dataclass(eq=False)
class _Call:
    work: Work
    job: Job
    provider: Provider
    batch: Batch | None


class Collector:
    """Only one thread may use it. Its calls run in threads of their own and report back."""

    def __init__(self, db: Database, name: str, project_id: int | None) -> None:
        self.db, self.name, self.project_id = db, name, project_id
        self.tally = Collected()
        self.problems: list[Failure] = []
        """What held work back at the last step."""
        self.wake = threading.Event()
        self._calls: list[_Call] = []
        self._reports: SimpleQueue[tuple[_Call, CallResult | Exception]] = SimpleQueue()
        self._providers: dict[tuple[type[Provider], str, str | None], Provider] = {}
        self._failures: Counter[tuple[int, Job]] = Counter()
        self._rests: dict[tuple[int, Job], Rest] = {}
        self._proven: set[int] = set()
        self._first_look: dict[int, datetime] = {}
        self._served: dict[int, datetime] = {}
        self._renewed = tables.now()

    def run(self, *, wait: bool) -> None:
        """Send what is due and fetch what is ready; with `wait`, until all of it has ended."""
        while self.step(wait=wait):
            self.wake.wait(BUSY_TICK_SECONDS)

    def step(self, *, wait: bool = True) -> bool:
        """Start whatever can start now, and say whether there is more to come soon."""
        self.wake.clear()
        self._hear_reports()
        now = tables.now()
        if now - self._renewed > claims.LEASE / 6:
            mine = [call.batch.key for call in self._calls if call.batch]
            claims.renew_leases(self.db, mine, self.name, now)
            self._renewed = now
        with self.db.read() as session:
            rounds = rounds_due(session, self.project_id, now)
            works = survey(session, self.project_id, now)
        for study_id in rounds:
            with suppress(ledger.Gone):
                claims.start_round(self.db, study_id, now)
        self.problems = []
        more = bool(rounds)
        for work in sorted(works, key=lambda work: self._served.get(work.lane.id, now - REST)):
            with suppress(ledger.Gone):
                more |= self._serve(work, now, wait)
        return more or bool(self._calls)

    def finish(self) -> None:
        """Give the calls under way a moment to be recorded, since they may be paid for."""
        deadline = time.monotonic() + SECONDS_TO_FINISH
        while self._calls and time.monotonic() < deadline:
            time.sleep(0.05)
            with suppress(Exception):
                self._hear_reports()

    def _serve(self, work: Work, now: datetime, wait: bool) -> bool:
        if not (work.can_send or work.batches or work.next_poll):
            return False
        try:
            provider = self._provider(work.lane.engine)
        except HowoftenError as error:
            self.problems.append(Failure("key", str(error)))
            return False
        if work.wait_until and work.wait_until - now > LONGEST_HOLD:
            self.problems.append(Failure("busy", f"{provider.label} asked for a wait."))
            return False
        more = False
        if (work.can_send or work.batches) and not self._rests_from(work, "send", provider, now):
            more |= self._send(work, provider, now, wait)
        if work.next_poll and not self._rests_from(work, "poll", provider, now):
            more |= self._poll(work, provider, now, wait)
        return more

    def _send(self, work: Work, provider: Provider, now: datetime, wait: bool) -> bool:
        lane = work.lane
        orphans = [batch for batch in work.batches if self._is_orphan(batch, now)]
        elsewhere = wait and len(work.batches) > len(orphans)
        if provider.repeatable and ledger.is_halted(work.study, lane):
            orphans = [batch for batch in orphans if now - batch.created_at > calls.REPEATABLE_FOR]
        # One call at a time until one has worked, so that a bad key is tried only once.
        alone = provider.batch_size > 1 or lane.id not in self._proven or lane.failures
        busy = any(call.work.lane.id == lane.id and call.job == "send" for call in self._calls)
        if (orphans or work.can_send) and self._may_call(work, provider) and not (alone and busy):
            if orphans:
                batch = claims.take_over(self.db, lane, orphans[0], self.name, now)
            else:
                batch = claims.claim_batch(self.db, lane, self.name, now)
            if batch:
                job = partial(calls.send, self.db, provider, work, batch)
                self._start(_Call(work, "send", provider, batch), job, now)
        return bool(orphans or work.can_send or elsewhere)

    def _poll(self, work: Work, provider: Provider, now: datetime, wait: bool) -> bool:
        lane = work.lane
        if lane.id not in self._first_look:
            self._first_look[lane.id] = now
            claims.poll_again(self.db, lane)
            self.wake.set()
            return True
        due_by = now if wait else self._first_look[lane.id]
        due = bool(work.next_poll and work.next_poll <= due_by)
        if due and self._may_call(work, provider):
            tasks = claims.claim_polls(self.db, lane, due_by, now)
            job = partial(calls.poll, self.db, provider, work, tasks)
            self._start(_Call(work, "poll", provider, None), job, now)
        return wait or due

    def _may_call(self, work: Work, provider: Provider) -> bool:
        under_way = sum(call.provider is provider for call in self._calls)
        return not work.wait_until and under_way < provider.calls_at_once

    def _is_orphan(self, batch: Batch, now: datetime) -> bool:
        if batch.owner == self.name:
            return not any(call.batch and call.batch.key == batch.key for call in self._calls)
        return not batch.owner or batch.lease_until < now or presence.has_died(batch.owner)

    def _provider(self, engine: str) -> Provider:
        kind = provider_for(engine)
        account = kind, key_of(kind), kind.address()
        if account not in self._providers:
            self._providers[account] = connect(kind)
        return self._providers[account]

    def _start(self, call: _Call, job: Callable[[], CallResult], now: datetime) -> None:
        def work() -> None:
            try:
                self._reports.put((call, job()))
            except Exception as error:
                self._reports.put((call, error))
            self.wake.set()

        self._calls.append(call)
        self._served[call.work.lane.id] = now
        threading.Thread(target=work, name=f"howoften-{call.job}", daemon=True).start()
        self.wake.set()

    def _hear_reports(self) -> None:
        while not self._reports.empty():
            call, report = self._reports.get()
            self._calls.remove(call)
            if isinstance(report, ledger.Gone):
                continue
            if isinstance(report, Exception):
                self._rest(call, Failure("error", "An answer could not be recorded."))
                raise report
            self.tally.collected += report.tally.collected
            self.tally.failed += report.tally.failed
            self.tally.spent += report.tally.spent
            self.tally.refused_markets += report.tally.refused_markets
            self._judge(call, report)

    def _judge(self, call: _Call, report: CallResult) -> None:
        lane_id = call.work.lane.id
        if report.answered:
            self._proven.add(lane_id)
            self._failures[lane_id, "send"] = 0
        if report.failure:
            self._failures[lane_id, call.job] += 1
            most = _FAILURES_TO_REST.get(report.failure.kind, ledger.FAILURES_TO_PROBE)
            if self._failures[lane_id, call.job] >= most:
                self._rest(call, report.failure)
        elif call.job == "poll":
            self._failures[lane_id, "poll"] = 0
            if report.tally.failed and not report.answered:
                failing = Failure("error", "The engine keeps failing.")
                self._judge(
                    _Call(call.work, "send", call.provider, None), CallResult(Collected(), failing)
                )

    def _rest(self, call: _Call, failure: Failure) -> None:
        lane = call.work.lane
        rest = Rest(failure, tables.now() + REST, call.provider, lane.resumes)
        self._rests[lane.id, call.job] = rest

    def _rests_from(self, work: Work, job: Job, provider: Provider, now: datetime) -> bool:
        rest = self._rests.get((work.lane.id, job))
        if rest and rest.until > now and rest[2:] == (provider, work.lane.resumes):
            self.problems.append(rest.failure)
            return True
        return False


@contextmanager
def collector(db: Database, project_id: int | None = None) -> Iterator[Collector]:
    """A collector for one project, or for all of them."""
    with presence.present() as name:
        working = Collector(db, name, project_id)
        try:
            yield working
        finally:
            working.finish()
