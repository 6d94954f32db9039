"""When runs fall due: spreading a round over days and hours, and doing so again after downtime."""

import math
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from itertools import product
from zoneinfo import ZoneInfo

from sqlalchemy import func, insert, update
from sqlmodel import Session, col, select

from howoften.data.collect.ledger import lanes_of
from howoften.data.store.bulk import chunks
from howoften.data.store.collection_tables import Lane, Study, Task
from howoften.data.store.selections import asked_prompts
from howoften.data.store.tables import Project

_GOLDEN = (math.sqrt(5) - 1) / 2


def spread(runs: int, days: int, start: datetime) -> list[datetime]:
    """Times for one cell's runs: the first at `start`, and as many on each calendar day.

    Days are those of `start`'s time zone. Steps of the golden ratio place each run within its
    share of the day, so that the hours differ even with one run a day.
    """
    by_day: dict[int, list[int]] = {}
    for run in range(runs):
        by_day.setdefault(run * days // runs, []).append(run)
    times = []
    for day, of_day in by_day.items():
        date = start.date() + timedelta(day)
        midnight = datetime.combine(date, time(), start.tzinfo)
        opens = max(start, midnight).astimezone(UTC)
        share = ((midnight + timedelta(1)).astimezone(UTC) - opens) / len(of_day)
        times += [opens + share * (slot + run * _GOLDEN % 1) for slot, run in enumerate(of_day)]
    return times


def due_times(session: Session, study: Study, runs: int, now: datetime) -> list[datetime]:
    """Times from now for this many runs of a cell, at the study's pace."""
    if study.design == "fixed":
        return [now] * runs
    zone = ZoneInfo(session.get_one(Project, study.project_id).timezone)
    return spread(runs, math.ceil(runs * study.days / study.runs), now.astimezone(zone))


def plan_round(
    session: Session,
    study: Study,
    now: datetime,
    cells_on: Callable[[str], list[tuple[int, str]]] | None = None,
) -> None:
    """Write down the study's next round. What is unsent of the last one is skipped.

    `cells_on` gives the prompts and markets to ask on an engine; by default, all of them.
    """
    study.round += 1
    if study.every:
        # Rounds keep their hour, unless a whole day was missed.
        planned = study.next_round_at or now
        start = planned if now - planned < timedelta(1) else now
        study.next_round_at = start + timedelta(study.every)
    times = due_times(session, study, study.runs, now)
    every = list(product(asked_prompts(session, study.id), study.markets))
    for lane in lanes_of(session, study.id):
        if not lane.asks:
            continue
        skip_planned(session, lane)
        cells = cells_on(lane.engine) if cells_on else every
        rows = (
            task_row(study, lane, prompt, market, run, due_at)
            for run, due_at in enumerate(times)
            for prompt, market in cells
        )
        for some in chunks(rows, 5000):
            session.connection().execute(insert(Task), some)


def task_row(
    study: Study, lane: Lane, prompt: int, market: str, run: int, due_at: datetime
) -> dict[str, object]:
    return {
        "lane_id": lane.id,
        "key": f"{study.token}:e{lane.id}:w{study.round}:p{prompt}:{market}:r{run}",
        "round": study.round,
        "prompt": prompt,
        "market": market,
        "run": run,
        "due_at": due_at,
    }


def skip_planned(session: Session, lane: Lane) -> None:
    planned = update(Task).where(col(Task.lane_id) == lane.id, col(Task.state) == "planned")
    session.connection().execute(planned.values(state="skipped"))


def respread_if_late(session: Session, study: Study, lane: Lane, now: datetime) -> None:
    """After downtime, go on from now at the planned pace and end later.

    Up to a day's share may catch up at once, so that a daily cron job keeps to the plan.
    """
    if study.design == "fixed" or lane.labels:
        return
    planned = (col(Task.lane_id) == lane.id, col(Task.state) == "planned")
    oldest = session.exec(select(func.min(Task.due_at)).where(*planned)).one()
    if not oldest or now - oldest <= min(timedelta(hours=25), timedelta(study.days) / 3):
        return
    slots = select(Task.run).where(*planned).group_by(col(Task.run))
    runs = session.exec(slots.order_by(func.min(Task.due_at), col(Task.run))).all()
    times = due_times(session, study, len(runs), now)
    for run, due_at in zip(runs, times, strict=True):
        moved = update(Task).where(*planned, col(Task.run) == run)
        session.connection().execute(moved.values(due_at=due_at))
    if study.next_round_at:
        study.next_round_at = max(study.next_round_at, times[-1] + timedelta(hours=1))
