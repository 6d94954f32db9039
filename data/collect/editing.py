"""Changing a study while it runs. What was collected, or is under way, stays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from sqlalchemy import update
from sqlmodel import Session, col

from howoften.core.engines import engine_label, engine_name, is_grounded
from howoften.core.errors import HowoftenError
from howoften.core.markets import market_code, market_label
from howoften.core.money import to_usd
from howoften.data.collect import ledger, studies
from howoften.data.collect.background import wake
from howoften.data.collect.prompt_warnings import find_prompts
from howoften.data.collect.proposals import Proposal, check_with_providers, checked
from howoften.data.collect.replanning import (
    StudyChange,
    as_proposal,
    mark_on_trend,
    replan,
    work_out,
)
from howoften.data.store import tables
from howoften.data.store.collection_tables import Lane, Study, StudyPrompt
from howoften.data.store.database import Database
from howoften.data.store.prompts import distinct
from howoften.data.store.selections import select_prompts, selection


@dataclass(frozen=True, kw_only=True)
class StudyEdit:
    """Whatever is not given stays. `prompts`, `engines` and `markets` replace the whole choice."""

    prompts: Sequence[str] | None = None
    add_prompts: Sequence[str] = ()
    retire_prompts: Sequence[str] = ()
    """From this study alone."""
    engines: Sequence[str] | None = None
    add_engines: Sequence[str] = ()
    retire_engines: Sequence[str] = ()
    markets: Sequence[str] | None = None
    add_markets: Sequence[str] = ()
    retire_markets: Sequence[str] = ()
    runs: int | None = None
    """Like `days` and `every`, from the next round on."""
    days: int | None = None
    every: int | None = None
    cap: float | None = None
    monthly: bool | None = None
    prices: Mapping[str, float] = field(default_factory=dict)
    models: Mapping[str, str] = field(default_factory=dict)
    accept_grounding_terms: bool = False


def edit_study(
    db: Database, project_id: int, name: str, edit: StudyEdit, *, dry_run: bool = False
) -> StudyChange:
    """A dry run only reads, and asks no provider. A paused study stays paused."""
    with db.read() as session:
        study = studies.still_open(
            session.get_one(Study, studies.study_id(session, project_id, name))
        )
        change = _change(db, session, study, edit)
    if dry_run:
        return change
    if change.added.keys() & {"engine", "market"}:
        check_with_providers(change.after.proposal)
    with db.edit(project_id) as session:
        study = studies.still_open(ledger.lock_study(session, study.id))
        change = _change(db, session, study, edit)
        _apply(session, study, change)
    wake()
    return change


def _change(db: Database, session: Session, study: Study, edit: StudyEdit) -> StudyChange:
    before, stored = as_proposal(session, study), ledger.lanes_of(session, study.id)
    lanes = {lane.engine: lane for lane in stored if not lane.labels}
    after = _edited(study, before, edit)
    studies.check_cap(study, after.cap or 0, monthly=after.monthly, repeats=bool(after.every))
    if replace(after, cap=before.cap, monthly=before.monthly) == before and not (
        edit.prices or edit.models
    ):
        return work_out(session, study, after)
    if not lanes:
        raise HowoftenError(f'"{study.name}" only labels answers, so only its cap can change.')
    prices = {engine_name(engine): usd for engine, usd in edit.prices.items()}
    models = {engine_name(engine): model for engine, model in edit.models.items()}
    # An engine keeps the price and the model that it had, even while it was retired.
    kept = {e: lanes[e] for e in after.engines if e in lanes and e not in {*prices, *models}}
    known = [lanes[engine] for engine in after.engines if engine in lanes]
    wanted = replace(
        after,
        prices={engine: to_usd(lane.price) for engine, lane in kept.items()} | prices,
        models={lane.engine: lane.model for lane in known if lane.model} | models,
        accept_grounding_terms=edit.accept_grounding_terms or any(map(is_grounded, lanes)),
    )
    new = [text for text in after.prompts if text not in set(before.prompts)]
    quote = checked(db, study.project_id, wanted, new_prompts=new)
    change = work_out(session, study, after, [x for x in quote.lanes if x.engine not in kept])
    return replace(change, warnings=quote.warnings)


def _edited(study: Study, before: Proposal, edit: StudyEdit) -> Proposal:
    where = f'"{study.name}"'
    prompts = distinct(
        [*(before.prompts if edit.prompts is None else edit.prompts), *edit.add_prompts]
    )
    gone = set(find_prompts(edit.retire_prompts, prompts, where))

    def chosen(kind: str, tidied: Callable[[str], str], label: Callable[[str], str]) -> list[str]:
        whole = getattr(edit, kind)
        names = [
            *(getattr(before, kind) if whole is None else whole),
            *getattr(edit, f"add_{kind}"),
        ]
        names, retired = (
            list(map(tidied, names)),
            list(map(tidied, getattr(edit, f"retire_{kind}"))),
        )
        if stray := [each for each in retired if each not in names]:
            has = ", ".join(dict.fromkeys(names))
            raise HowoftenError(f"{where} does not ask {label(stray[0])}. Its {kind} are: {has}.")
        return _in_order(getattr(before, kind), [each for each in names if each not in retired])

    days = before.days if edit.days is None else edit.days
    after = replace(
        before,
        prompts=_in_order(before.prompts, [text for text in prompts if text not in gone]),
        engines=chosen("engines", engine_name, engine_label),
        markets=chosen("markets", market_code, lambda code: f"from {market_label(code)}"),
        runs=before.runs if edit.runs is None else edit.runs,
        days=days,
        design=before.design if days == before.days else "fixed" if days == 1 else "rolling",
        every=before.every if edit.every is None else edit.every,
        cap=before.cap if edit.cap is None else edit.cap,
        monthly=before.monthly if edit.monthly is None else edit.monthly,
    )
    if not after.every and (after.runs, after.days) != (before.runs, before.days):
        raise HowoftenError(
            f"{where} does not repeat, and a new number of answers or days holds from the next "
            "round. Let it repeat, or start another study."
        )
    if after.every and study.undecided:
        raise HowoftenError(f"{where} asks only undecided prompts, so it cannot repeat.")
    return after


def _in_order(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """Those that stay keep their order, so that the same choice compares equal."""
    staying = set(after)
    return list(dict.fromkeys([*(each for each in before if each in staying), *after]))


def _apply(session: Session, study: Study, change: StudyChange) -> None:
    after = change.after.proposal
    _choose_prompts(
        session, study, change.added.get("prompt", []), change.retired.get("prompt", [])
    )
    _choose_engines(session, study, change.after.lanes)
    study.markets = list(after.markets)
    replan(session, study, change)
    if after.every and after.every != study.every:
        began = study.created_at
        if study.next_round_at and study.every:
            began = study.next_round_at - timedelta(study.every)
        # The current round gets its days, whatever those of the next are.
        study.next_round_at = max(began + timedelta(max(after.every, study.days)), tables.now())
    study.runs, study.days, study.every = after.runs, after.days or 1, after.every
    study.design = after.design or study.design
    studies.apply_cap(session, study, after.cap or 0, monthly=after.monthly)
    mark_on_trend(session, study.project_id, [change])


def _choose_prompts(session: Session, study: Study, added: list[str], retired: list[str]) -> None:
    select_prompts(session, study, added)
    joining, leaving = set(added), set(retired)
    for place, prompt in selection(session, study.id):
        place.selected &= prompt.text not in leaving
        if prompt.text in joining and not prompt.active:
            # It comes back for this study alone, since no other's new cost was shown.
            prompt.active = True
            others = col(StudyPrompt.prompt_id) == prompt.id, col(StudyPrompt.study_id) != study.id
            session.exec(update(StudyPrompt).where(*others).values(selected=False))


def _choose_engines(session: Session, study: Study, wanted: Sequence[Lane]) -> None:
    new = {lane.engine: lane for lane in wanted if not lane.labels}
    for lane in ledger.lanes_of(session, study.id):
        if not lane.labels:
            lane.retired = lane.engine not in new
            terms = new.pop(lane.engine, lane)
            lane.model, lane.metered = terms.model, terms.metered
            lane.price, lane.reserve = terms.price, terms.reserve
    for lane in new.values():
        session.add(Lane(study_id=study.id, **lane.model_dump(exclude={"study_id"})))
