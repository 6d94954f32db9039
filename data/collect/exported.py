"""A study as an export carries it: its design, its spending and how much it still has to ask."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field
from sqlalchemy import func, insert
from sqlmodel import Session, col, select

from howoften.core.engines import NO_SEARCH
from howoften.core.errors import HowoftenError
from howoften.core.money import MOST_USD, from_usd, to_usd
from howoften.core.records import Design
from howoften.data.collect import ledger
from howoften.data.collect.pricing import label_lane
from howoften.data.collect.proposals import (
    LONGEST_PROMPT,
    MOST_RUNS,
    Proposal,
    check_total,
    checked,
)
from howoften.data.collect.schedule import due_times, task_row
from howoften.data.collect.studies import new_study
from howoften.data.store import tables
from howoften.data.store.bulk import chunks
from howoften.data.store.collection_tables import OPEN, Lane, Study, Task
from howoften.data.store.database import Database
from howoften.data.store.prompts import tidy
from howoften.data.store.selections import asked_prompts, select_prompts, selection

_Count = Annotated[int, Field(ge=0, lt=10**9)]
_Usd = Annotated[float, Field(ge=0, le=1000 * MOST_USD)]
_Text = Annotated[str, AfterValidator(tidy), Field(min_length=1, max_length=LONGEST_PROMPT)]


class _Engine(BaseModel):
    engine: str
    model: str | None
    price: _Usd
    left: list[_Count] = []
    """The runs that this round still lacks, for each prompt and then each market."""


class ExportedStudy(BaseModel):
    name: str
    created_at: AwareDatetime
    cancelled: bool
    prompts: list[_Text]
    markets: list[str]
    engines: list[_Engine]
    labeller: _Engine | None
    runs: int
    days: int
    design: Design
    margin: float | None
    undecided: bool
    every: int | None
    round: _Count
    next_round_at: AwareDatetime | None
    collected: _Count
    cap: _Usd
    spent: _Usd
    renews_at: AwareDatetime | None
    spent_before: _Usd


def read_studies(session: Session, project_id: int) -> list[ExportedStudy]:
    """Those that only label are left out, since the labels travel with the answers."""
    mine = select(Study).where(Study.project_id == project_id, Study.runs > 0)
    return [_read(session, study) for study in session.exec(mine.order_by(col(Study.id))).all()]


def _read(session: Session, study: Study) -> ExportedStudy:
    held = {place.number: p.text for place, p in selection(session, study.id) if place.selected}
    engines, labeller, collected = [], None, study.collected_before
    for lane in ledger.lanes_of(session, study.id):
        terms = _Engine(engine=lane.engine, model=lane.model, price=to_usd(lane.price))
        if lane.labels:
            labeller = terms
            continue
        collected += ledger.count_tasks(session, lane, ["done"])
        if lane.asks:
            query = select(Task.prompt, Task.market, func.count()).where(Task.lane_id == lane.id)
            query = query.where(col(Task.state).in_(OPEN))
            rows = session.exec(query.group_by(col(Task.prompt), col(Task.market)))
            left = Counter({(prompt, market): runs for prompt, market, runs in rows})
            terms.left = [left[cell] for cell in product(held, study.markets)] if left else []
            engines.append(terms)
    same = {"name", "created_at", "markets", "runs", "days", "design", "margin", "undecided"}
    return ExportedStudy(
        **study.model_dump(include=same | {"every", "round", "next_round_at", "renews_at"}),
        cancelled=study.state == "cancelled",
        prompts=list(held.values()),
        engines=engines,
        labeller=labeller,
        collected=collected,
        cap=to_usd(study.cap),
        spent=to_usd(study.spent + study.reserved),
        spent_before=to_usd(study.spent_before),
    )


def restore_study(db: Database, project_id: int, given: ExportedStudy) -> bool:
    """Add it paused, with task keys of its own, and say whether it has anything left to ask."""
    lanes, markets = _checked(db, project_id, given)
    with db.edit(project_id) as session:
        study = new_study(session, project_id, given.name, given.cap)
        same = {"created_at", "runs", "days", "design", "margin", "undecided", "every", "round"}
        study.sqlmodel_update(given.model_dump(include=same | {"next_round_at", "renews_at"}))
        study.state, study.markets = "cancelled" if given.cancelled else "paused", markets
        study.spent, study.spent_before = from_usd(given.spent), from_usd(given.spent_before)
        study.collected_before = given.collected
        select_prompts(session, study, given.prompts)
        for lane in lanes:
            lane.study_id = study.id
            session.add(lane)
        session.flush()
        if given.cancelled:
            return False
        return bool(_plan_what_is_left(session, study, given, lanes) or study.next_round_at)


def _checked(db: Database, project_id: int, given: ExportedStudy) -> tuple[list[Lane], list[str]]:
    """A file is held to the rules of a new study, or it could pass its cap."""
    proposal = Proposal(
        prompts=given.prompts,
        engines=[each.engine for each in given.engines],
        markets=given.markets,
        runs=given.runs,
        cap=given.cap,
        monthly=given.renews_at is not None,
        days=given.days,
        design=given.design,
        every=given.every,
        margin=given.margin,
        prices={each.engine: each.price for each in given.engines},
        models={each.engine: each.model for each in given.engines if each.model},
        accept_grounding_terms=True,
    )
    found = checked(db, project_id, replace(proposal, prompts=given.prompts[:1]), new_prompts=())
    if given.every:
        check_total(proposal)
    cells = len(set(given.prompts)) * len(found.proposal.markets)
    if (
        len(found.lanes) != len(given.engines)
        or any(each.left and len(each.left) != cells for each in given.engines)
        or sum(min(runs, given.runs) for each in given.engines for runs in each.left) > MOST_RUNS
        or (given.next_round_at and not given.every)
    ):
        raise HowoftenError("Its plan is damaged.")
    lanes = found.lanes
    if labeller := given.labeller:
        lanes.append(
            label_lane(labeller.engine.removesuffix(NO_SEARCH), labeller.model, labeller.price)
        )
    return lanes, list(found.proposal.markets)


def _plan_what_is_left(
    session: Session, study: Study, given: ExportedStudy, lanes: list[Lane]
) -> int:
    asked, now = asked_prompts(session, study.id), tables.now()
    times = cache(lambda runs: due_times(session, study, min(runs, study.runs), now))
    cells = list(product(range(len(given.prompts)), study.markets))
    rows = [
        task_row(study, lane, prompt, market, run, due_at)
        for lane, terms in zip(lanes, given.engines, strict=False)
        for (prompt, market), runs in zip(cells, terms.left, strict=False)
        if runs and prompt in asked
        for run, due_at in enumerate(times(runs), study.runs - len(times(runs)))
    ]
    for some in chunks(rows, 5000):
        session.connection().execute(insert(Task), some)
    return len(rows)
