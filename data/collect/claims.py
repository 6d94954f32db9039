"""Taking work. Each claim is one short transaction, committed before anything is sent."""

import math
import uuid
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import func, update
from sqlmodel import Session, col, select

from howoften.core.money import to_usd
from howoften.data.collect import ledger
from howoften.data.collect.labelling import answers_to, label_prompt
from howoften.data.collect.pricing import reprice
from howoften.data.collect.providers.base import Question
from howoften.data.collect.providers.registry import provider_for
from howoften.data.collect.schedule import plan_round, respread_if_late
from howoften.data.collect.stopping import skip_settled
from howoften.data.store.collection_tables import UNDER_WAY, Batch, Lane, Study, Task
from howoften.data.store.database import Database
from howoften.data.store.scoring import tracked_brands
from howoften.data.store.selections import asked_prompts

LEASE = timedelta(minutes=3)
"""How long a silent collector on another machine keeps its claims."""
POLLS_A_CLAIM = 50
SHORTEST_POLL, LONGEST_POLL = timedelta(seconds=0.5), timedelta(seconds=30)


def start_round(db: Database, study_id: int, now: datetime) -> None:
    with db.write() as session:
        study = ledger.lock_study(session, study_id)
        if study.state == "active" and study.next_round_at and study.next_round_at <= now:
            plan_round(session, study, now)


def claim_batch(db: Database, lane: Lane, owner: str, now: datetime) -> Batch | None:
    """Reserve the cost of some due tasks, and write down the exact call that will send them."""
    provider = provider_for(lane.engine)
    with db.write() as session:
        study, lane = ledger.lock_lane(session, lane)
        reprice(lane, lane.answered_at or study.created_at)
        room = min(ledger.room(session, study, lane), provider.batch_size)
        if not room or (lane.wait_until and lane.wait_until > now):
            return None
        respread_if_late(session, study, lane, now)
        if room > 1:
            room = min(room, _fair_share(session, study, lane, now))
        tasks = _due(session, lane, "planned", now, room)
        unchecked = tasks and (not lane.checked_at or lane.checked_at < tasks[-1].due_at)
        if study.margin and unchecked and not lane.labels:
            skip_settled(session, study, lane, now)
            tasks = _due(session, lane, "planned", now, room)
        questions = _questions(session, study, lane, tasks)
        for task in tasks:
            if task.key in questions:
                ledger.move(study, task, "sending", lane.reserve)
                task.sent_at = now
            else:
                ledger.move(study, task, "skipped" if lane.labels else "withdrawn")
        if not questions:
            return None
        batch = Batch(
            key=str(uuid.uuid4()),
            lane_id=lane.id,
            task_keys=list(questions),
            requests=[provider.request(question) for question in questions.values()],
            created_at=now,
            owner=owner,
            lease_until=now + LEASE,
        )
        session.add(batch)
        lane.silent_since = lane.silent_since or now
        return batch


def _due(session: Session, lane: Lane, state: str, now: datetime, most: int) -> list[Task]:
    due = select(Task).where(Task.lane_id == lane.id, Task.state == state, Task.due_at <= now)
    return list(session.exec(due.order_by(col(Task.due_at), col(Task.id)).limit(most)))


def _fair_share(session: Session, study: Study, lane: Lane, now: datetime) -> int:
    """When the cap cannot pay for all that is due, each engine gets the same share of its runs."""
    due = select(Lane.id, Lane.reserve, func.count()).join(Task).where(Lane.study_id == study.id)
    due = due.where(Task.state == "planned", Task.due_at <= now).group_by(col(Lane.id))
    rows = session.exec(due).all()
    wanted = study.reserved + sum(reserve * count for _, reserve, count in rows)
    mine = sum(count for lane_id, _, count in rows if lane_id == lane.id)
    if not (lane.reserve and wanted):
        return mine
    sent = ledger.count_tasks(session, lane, UNDER_WAY)
    return max(1, math.ceil((mine + sent) * ledger.unspent(study) / wanted) - sent)


def _questions(
    session: Session, study: Study, lane: Lane, tasks: list[Task]
) -> dict[str, Question]:
    if lane.labels:
        answers = answers_to(session, study.project_id, tasks)
        prompts = {
            task.key: label_prompt(answer.text or "")
            for task in tasks
            if (answer := answers.get(task.run_key)) and answer.model_labels is None
        }
    else:
        # A task that was under way when it was retired can come back as planned.
        asked = asked_prompts(session, study.id, [task.prompt for task in tasks])
        prompts = {
            task.key: asked[task.prompt].text
            for task in tasks
            if task.prompt in asked and task.market in study.markets and not lane.retired
        }
    brands = tuple(brand.name for brand in tracked_brands(session, study.project_id))
    most = to_usd(lane.reserve)
    return {
        task.key: Question(task.key, prompt, lane.engine, task.market, lane.model, brands, most)
        for task in tasks
        if (prompt := prompts.get(task.key))
    }


def take_over(db: Database, lane: Lane, seen: Batch, owner: str, now: datetime) -> Batch | None:
    """Adopt a call whose end is not known, unless someone has touched it since it was seen."""
    with db.write() as session:
        _, lane = ledger.lock_lane(session, lane)
        batch = session.get(Batch, seen.key)
        untouched = (seen.attempts, seen.owner, seen.lease_until)
        if not batch or (batch.attempts, batch.owner, batch.lease_until) != untouched:
            return None
        batch.owner, batch.lease_until = owner, now + LEASE
        batch.attempts += 1
        lane.silent_since = lane.silent_since or now
        return batch


def renew_leases(db: Database, keys: Collection[str], owner: str, now: datetime) -> None:
    for key in keys:
        with db.write() as session:
            mine = update(Batch).where(col(Batch.key) == key, col(Batch.owner) == owner)
            session.connection().execute(mine.values(lease_until=now + LEASE))


def claim_polls(db: Database, lane: Lane, due_by: datetime, now: datetime) -> list[Task]:
    """Tasks to ask after. Their next turn is set now, so a poll that dies needs no recovery."""
    with db.write() as session:
        ledger.lock_study(session, lane.study_id)
        tasks = _due(session, lane, "waiting", due_by, POLLS_A_CLAIM)
        for task in tasks:
            waited = now - (task.sent_at or now)
            task.due_at = now + min(max(waited / 10, SHORTEST_POLL), LONGEST_POLL)
        return tasks


def poll_again(db: Database, lane: Lane, keys: Collection[str] | None = None) -> None:
    """Make these waiting tasks, or all of the lane's, due to be asked after."""
    with db.write() as session:
        ledger.lock_study(session, lane.study_id)
        waiting = update(Task).where(col(Task.lane_id) == lane.id, col(Task.state) == "waiting")
        if keys is not None:
            waiting = waiting.where(col(Task.key).in_(keys))
        session.connection().execute(waiting.values(due_at=Task.sent_at))
