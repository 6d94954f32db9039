"""What a new choice of prompts, engines and markets does to a study's cost and current round."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import product
from typing import NamedTuple, cast

from sqlalchemy import insert, update
from sqlmodel import Session, col, select

from howoften.core.money import to_usd
from howoften.core.records import Design
from howoften.data.collect import ledger
from howoften.data.collect.proposals import Proposal, StudyQuote, check_total, priced
from howoften.data.collect.schedule import due_times, task_row
from howoften.data.store import tables
from howoften.data.store.bulk import chunks
from howoften.data.store.collection_tables import Lane, Study, Task
from howoften.data.store.prompts import CellKey, prompt_key
from howoften.data.store.selections import asked_prompts, selection
from howoften.data.store.tracking_changes import note_changes

KINDS = ("prompt", "engine", "market")


class _Run(NamedTuple):
    cell: CellKey
    run: int
    due_at: datetime
    withdrawn_id: int | None
    """The task to plan again, if it has one."""


class _Stored(NamedTuple):
    id: int
    round: int
    run: int
    state: str


@dataclass(frozen=True)
class StudyChange:
    name: str
    before: StudyQuote
    after: StudyQuote
    to_plan: Sequence[_Run]
    to_withdraw: Sequence[int]
    left: int
    """Unsent runs of the current round, after the change."""
    warnings: Sequence[str] = ()

    @property
    def planned(self) -> int:
        """Runs that the current round gains."""
        return len(self.to_plan)

    @property
    def withdrawn(self) -> int:
        return len(self.to_withdraw)

    @property
    def added(self) -> dict[str, list[str]]:
        """By kind, for the kinds that gain something."""
        return _only_in(self.after.proposal, self.before.proposal)

    @property
    def retired(self) -> dict[str, list[str]]:
        return _only_in(self.before.proposal, self.after.proposal)

    @property
    def changes_work(self) -> bool:
        """Whether anything else will be asked. A finished study is past retiring from."""
        differs = self.added or self.retired
        return bool(self.planned or self.withdrawn or (differs and self.after.proposal.every))

    @property
    def changed(self) -> bool:
        return self.before.proposal != self.after.proposal or self.before.cost != self.after.cost


def as_proposal(session: Session, study: Study) -> Proposal:
    """The study as it stands."""
    lanes = ledger.lanes_of(session, study.id)
    return Proposal(
        prompts=[each.text for each in asked_prompts(session, study.id).values()],
        engines=[lane.engine for lane in lanes if lane.asks],
        markets=list(study.markets),
        runs=study.runs,
        cap=to_usd(study.cap),
        monthly=study.monthly,
        days=study.days,
        design=cast(Design, study.design),
        every=study.every,
        margin=study.margin,
    )


def work_out(
    session: Session, study: Study, after: Proposal, new_lanes: Iterable[Lane] = ()
) -> StudyChange:
    """What would follow from making the study `after`. It only reads."""
    before, stored = as_proposal(session, study), ledger.lanes_of(session, study.id)
    by_engine = {lane.engine: lane for lane in (*stored, *new_lanes) if not lane.labels}
    labellers = [lane for lane in stored if lane.labels]
    tasks = _tasks_by_cell(session, study, stored)
    if study.undecided:
        held = [prompt.text for _, prompt in selection(session, study.id)]
        markets = {*study.markets, *(market for _, market, _ in tasks)}
        settled = set(product(held, markets, (lane.engine for lane in stored))) - tasks.keys()
        before, after = replace(before, settled=settled), replace(after, settled=settled)
    check_total(after)
    cells = _cells(after)
    to_plan = _runs_for(session, study, cells.keys() - _cells(before).keys(), tasks)
    to_withdraw, left = [], Counter(each.cell[2] for each in to_plan)
    for cell, its in tasks.items():
        planned = [task.id for task in its if task.state == "planned"]
        if cell in cells:
            left[cell[2]] += len(planned)
        else:
            to_withdraw += planned
    labelling = sum(lane.price for lane in labellers)
    cost = sum(runs * (by_engine[engine].price + labelling) for engine, runs in left.items())
    spent = study.spent
    if after.monthly:
        spent = ledger.cap_spent(study) if study.monthly else spent - ledger.earlier(session, study)
    committed = to_usd(spent + study.reserved)
    was = priced(before, [lane for lane in stored if not lane.retired])
    now = priced(after, [*(by_engine[engine] for engine in after.engines), *labellers])
    place = {cell: number for number, cell in enumerate(cells)}
    return StudyChange(
        study.name,
        was,
        replace(now, committed=committed, unsent_cost=to_usd(cost), next_round=study.next_round_at),
        sorted(to_plan, key=lambda each: (each.run, place[each.cell])),
        to_withdraw,
        left.total(),
    )


def replan(session: Session, study: Study, change: StudyChange) -> None:
    """Bring the tasks into line, once the study has its new prompts, engines and markets."""
    session.flush()
    connection = session.connection()
    for ids in chunks(change.to_withdraw, 2000):
        connection.execute(update(Task).where(col(Task.id).in_(ids)).values(state="withdrawn"))
    numbers = {each.text: number for number, each in asked_prompts(session, study.id).items()}
    lanes = {lane.engine: lane for lane in ledger.lanes_of(session, study.id) if lane.asks}
    new, back = [], []
    for (prompt, market, engine), run, due_at, withdrawn_id in change.to_plan:
        if withdrawn_id is None:
            new.append(task_row(study, lanes[engine], numbers[prompt], market, run, due_at))
        else:
            again = {"state": "planned", "due_at": due_at, "prompt": numbers[prompt]}
            back.append({"id": withdrawn_id} | again)
    for rows in chunks(new, 5000):
        connection.execute(insert(Task), rows)
    if back:
        session.exec(update(Task), params=back)


def mark_on_trend(session: Session, project_id: int, changes: Iterable[StudyChange]) -> None:
    marks = (
        (kind, prompt_key(name) if kind == "prompt" else name, added)
        for change in changes
        if change.changes_work
        for added, by_kind in ((True, change.added), (False, change.retired))
        for kind, names in by_kind.items()
        for name in names
    )
    note_changes(session, project_id, marks)


def _tasks_by_cell(
    session: Session, study: Study, lanes: Sequence[Lane]
) -> dict[CellKey, list[_Stored]]:
    """Those of the current round, and any of an earlier one that are planned again."""
    texts = {place.number: prompt.text for place, prompt in selection(session, study.id)}
    found = defaultdict(list)
    columns = Task.prompt, Task.market, Task.id, Task.round, Task.run, Task.state
    current = (col(Task.round) == study.round) | (col(Task.state) == "planned")
    for lane in lanes:
        if not lane.labels:
            query = select(*columns).where(Task.lane_id == lane.id, current)  # type: ignore[call-overload]
            for prompt, market, *task in session.exec(query):
                found[texts[prompt], market, lane.engine].append(_Stored(*task))
    return dict(found)


def _runs_for(
    session: Session,
    study: Study,
    cells: Iterable[CellKey],
    tasks: dict[CellKey, list[_Stored]],
) -> list[_Run]:
    """Each cell gets what it lacks of this round, at the study's pace, until the next begins."""
    now = tables.now()

    @cache
    def times_for(runs: int) -> list[datetime]:
        times = due_times(session, study, runs, now) if runs else []
        return [at for at in times if not study.next_round_at or at < study.next_round_at]

    found = []
    for cell in cells:
        its = [task for task in tasks.get(cell, ()) if task.round == study.round]
        withdrawn = {task.run: task.id for task in its if task.state == "withdrawn"}
        lacking = sorted(withdrawn) if its else list(range(study.runs))
        times = times_for(len(lacking))
        # The last numbers, so that after downtime they are spread with the other cells' last runs.
        for run, due_at in zip(lacking[len(lacking) - len(times) :], times, strict=True):
            found.append(_Run(cell, run, due_at, withdrawn.get(run)))
    return found


def _cells(proposal: Proposal) -> dict[CellKey, None]:
    every = product(proposal.prompts, proposal.markets, proposal.engines)
    return dict.fromkeys(cell for cell in every if cell not in (proposal.settled or ()))


def _only_in(these: Proposal, those: Proposal) -> dict[str, list[str]]:
    found = {}
    for kind in KINDS:
        others = set(getattr(those, f"{kind}s"))
        if names := [name for name in getattr(these, f"{kind}s") if name not in others]:
            found[kind] = names
    return found
