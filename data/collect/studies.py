"""Starting, pausing, resuming, cancelling and retrying studies."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError, Setting
from howoften.core.money import dollars, to_usd
from howoften.data.collect import ledger
from howoften.data.collect.background import wake
from howoften.data.collect.labelling import plan_labels, unlabelled
from howoften.data.collect.pricing import cap_amount, check_cap_covers
from howoften.data.collect.proposals import StudyQuote, check_monthly
from howoften.data.collect.schedule import due_times, plan_round, skip_planned
from howoften.data.store import tables
from howoften.data.store.collection_tables import UNANSWERED, Lane, Study, Task
from howoften.data.store.database import Database
from howoften.data.store.prompts import tidy
from howoften.data.store.selections import asked_prompts, select_prompts


def start_study(db: Database, project_id: int, name: str, quote: StudyQuote) -> Study:
    proposal = quote.proposal
    if proposal.cap is None:
        raise HowoftenError("A study needs a spending cap.")
    with db.edit(project_id) as session:
        study = new_study(session, project_id, name, proposal.cap)
        select_prompts(session, study, proposal.prompts)
        study.markets, study.undecided = list(proposal.markets), quote.cells < proposal.all_cells
        study.runs, study.days = proposal.runs, proposal.days or 1
        study.design, study.every = proposal.design or "fixed", proposal.every
        study.margin = proposal.margin
        ledger.set_monthly(session, study, monthly=proposal.monthly)
        for lane in quote.lanes:
            session.add(Lane(study_id=study.id, **lane.model_dump(exclude={"study_id"})))
        plan_round(session, study, tables.now(), proposal.cells_on)
    wake()
    return study


def start_labelling(
    db: Database, project_id: int, lane: Lane, *, study: str | None, cap: float | None
) -> tuple[Study, int]:
    """Label a study's answers under its cap, or else all answers under a cap of their own.

    Also gives the number of stored answers to be labelled.
    """
    if (study is None) == (cap is None):
        raise HowoftenError(
            "Labelling needs either a cap of its own or a study whose cap to use.",
            Setting("cap", "USD"),
            Setting("study", "NAME"),
        )
    with db.edit(project_id) as session:
        if study is not None:
            payer = still_open(_lock_named(session, project_id, study))
        else:
            name = _unused_name(session, project_id, "Labelling")
            payer = new_study(session, project_id, name, cap or 0)
        check_cap_covers(payer.cap, lane)
        keys = unlabelled(session, project_id, payer.id if study else None)
        if not keys and not study:
            raise HowoftenError("No answer with text is waiting for model labels.")
        same = [each for each in ledger.lanes_of(session, payer.id) if each.labels]
        if same and (same[0].engine, same[0].model) != (lane.engine, lane.model):
            raise HowoftenError(f'"{payer.name}" is already labelled by {same[0].model}.')
        if not same:
            lane.study_id = payer.id
            session.add(lane)
            session.flush()
        plan_labels(session, payer, same[0] if same else lane, keys, tables.now())
    wake()
    return payer, len(keys)


def pause(db: Database, project_id: int, name: str) -> Study:
    """Send nothing new. Answers that are paid for are still fetched."""
    with _changing(db, project_id, name) as (_, study):
        still_open(study).state = "paused"
    return study


def resume(db: Database, project_id: int, name: str, *, cap: float | None = None) -> Study:
    """Go on after a pause, a run of failures or, with a higher `cap`, the old one."""
    with _changing(db, project_id, name) as (session, study):
        still_open(study).state = "active"
        if cap is not None:
            apply_cap(session, study, cap, monthly=study.monthly)
        for lane in ledger.lanes_of(session, study.id):
            _forgive(lane)
    return study


def set_cap(
    db: Database, project_id: int, name: str, cap: float, *, monthly: bool | None = None
) -> Study:
    """A paused study stays paused."""
    with _changing(db, project_id, name) as (session, study):
        monthly = study.monthly if monthly is None else monthly
        apply_cap(session, still_open(study), cap, monthly=monthly)
    return study


def apply_cap(session: Session, study: Study, cap: float, *, monthly: bool) -> None:
    check_cap(study, cap, monthly=monthly, repeats=bool(study.every))
    study.cap = cap_amount(cap)
    ledger.set_monthly(session, study, monthly=monthly)


def check_cap(study: Study, cap: float, *, monthly: bool, repeats: bool) -> None:
    """A monthly cap may go below this month's spending, since it is also the next month's."""
    check_monthly(monthly=monthly, repeats=repeats)
    amount, committed = cap_amount(cap), study.spent + study.reserved
    if not monthly and amount < committed and (amount != study.cap or study.monthly):
        raise HowoftenError(
            f"The cap cannot go below the {dollars(to_usd(committed))} already committed."
        )


def cancel(db: Database, project_id: int, name: str) -> Study:
    """Drop what has not been sent, for good. Answers that are paid for are still fetched."""
    with _changing(db, project_id, name) as (session, study):
        study.state, study.next_round_at = "cancelled", None
        for lane in ledger.lanes_of(session, study.id):
            skip_planned(session, lane)
    return study


def retry(db: Database, project_id: int, name: str, *, unknown: bool = False) -> tuple[Study, int]:
    """Plan failed runs again; with `unknown`, also those that may have been billed unanswered."""
    states = UNANSWERED if unknown else ("failed",)
    retried, now = 0, tables.now()
    with _changing(db, project_id, name) as (session, study):
        asked = asked_prompts(session, study.id)
        for lane in ledger.lanes_of(session, still_open(study).id):
            _forgive(lane)
            by_cell = defaultdict(list)
            failed = select(Task).where(Task.lane_id == lane.id, col(Task.state).in_(states))
            for task in session.exec(failed.order_by(col(Task.id))).all():
                if lane.labels or (
                    lane.asks and task.prompt in asked and task.market in study.markets
                ):
                    by_cell[task.id if lane.labels else (task.prompt, task.market)].append(task)
            for tasks in by_cell.values():
                times = due_times(session, study, len(tasks), now)
                for task, due_at in zip(tasks, times, strict=True):
                    _plan_again(task, due_at)
                retried += len(tasks)
            # Asking after a task is free, and it may only have been sought in the wrong account.
            lost = select(Task).where(Task.lane_id == lane.id, Task.state == "unknown")
            for task in session.exec(lost.where(col(Task.ticket).is_not(None))).all():
                ledger.move(study, task, "waiting", task.amount)
                retried += 1
    return study, retried


def study_id(session: Session, project_id: int, name: str) -> int:
    names = _names(session, project_id)
    for each, found in names.items():
        if each.casefold() == tidy(name).casefold():
            return found
    choices = f"The studies are: {', '.join(names)}." if names else "This project has none yet."
    raise HowoftenError(f'There is no study "{name}". {choices}')


def check_name(name: str) -> None:
    if not 0 < len(tidy(name)) <= 100:
        raise HowoftenError("A study's name needs between 1 and 100 characters.")


def free_name(db: Database, project_id: int | None, stem: str) -> str:
    with db.read() as session:
        return _unused_name(session, project_id, stem) if project_id else stem


def _unused_name(session: Session, project_id: int, stem: str) -> str:
    taken = {name.casefold() for name in _names(session, project_id)}
    names = (f"{stem} {number}" if number > 1 else stem for number in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)


def _names(session: Session, project_id: int) -> dict[str, int]:
    mine = select(Study.name, Study.id).where(Study.project_id == project_id)
    return dict(session.exec(mine.order_by(col(Study.id))).all())


def new_study(session: Session, project_id: int, name: str, cap: float) -> Study:
    check_name(name)
    name = tidy(name)
    if _unused_name(session, project_id, name) != name:
        raise HowoftenError(f'There is already a study "{name}". Choose another name.')
    study = Study(project_id=project_id, name=name, token=secrets.token_hex(8), cap=cap_amount(cap))
    study.created_at = tables.now()
    session.add(study)
    session.flush()
    return study


@contextmanager
def _changing(db: Database, project_id: int, name: str) -> Iterator[tuple[Session, Study]]:
    with db.edit(project_id) as session:
        yield session, _lock_named(session, project_id, name)
    wake()


def _lock_named(session: Session, project_id: int, name: str) -> Study:
    return ledger.lock_study(session, study_id(session, project_id, name))


def still_open(study: Study) -> Study:
    if study.state == "cancelled":
        raise HowoftenError(f'"{study.name}" was cancelled. Start a new study instead.')
    return study


def _forgive(lane: Lane) -> None:
    lane.failures, lane.problem, lane.problem_kind = 0, None, None
    if ledger.is_losing(lane):
        lane.silent_since = None
    lane.lost = None
    # What fell due while it was stopped has been held back until now, not left lying.
    lane.wait_until = max(filter(None, [lane.wait_until, tables.now()]))
    lane.resumes += 1


def _plan_again(task: Task, due_at: datetime) -> None:
    """What the failed attempt cost stays spent. The provider remembers its key, so that changes."""
    stem, _, attempt = task.key.partition(":try")
    task.key = f"{stem}:try{int(attempt or 1) + 1}"
    task.state, task.due_at, task.sent_at = "planned", due_at, None
    task.amount, task.doubtful, task.tries = 0, False, 0
    task.ticket = task.error = None
