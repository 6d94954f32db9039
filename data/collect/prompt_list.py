"""Adding to the project's list of prompts and retiring from it, with what that does to studies."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError
from howoften.data.collect import ledger
from howoften.data.collect.background import wake
from howoften.data.collect.budgets import budgets
from howoften.data.collect.prompt_warnings import case_warnings, find_prompts, prompt_warnings
from howoften.data.collect.proposals import check_lengths
from howoften.data.collect.replanning import (
    StudyChange,
    as_proposal,
    mark_on_trend,
    replan,
    work_out,
)
from howoften.data.collect.studies import still_open, study_id
from howoften.data.store.collection_tables import Study, StudyPrompt
from howoften.data.store.database import Database
from howoften.data.store.prompts import ListedPrompt, merged, project_prompts, put_in_list
from howoften.data.store.scoring import spec_of, tracked_brands
from howoften.data.store.selections import select_prompts, selection
from howoften.data.store.tables import Prompt


class Listed(NamedTuple):
    prompt: Prompt
    studies: list[str]
    """The open studies that ask it."""


@dataclass(frozen=True, kw_only=True)
class ListChange:
    added: list[str] = field(default_factory=list)
    brought_back: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    """Those that were active, or retired, already."""
    studies: list[StudyChange]
    """Those that will ask something else."""
    warnings: list[str]


def listing(db: Database, project_id: int) -> list[Listed]:
    with db.read() as session:
        still_asking = [each.study for each in budgets(session, project_id)]
        query = select(StudyPrompt.prompt_id, Study.name).join(Study).order_by(col(Study.id))
        query = query.where(Study.project_id == project_id, col(Study.name).in_(still_asking))
        names = defaultdict(list)
        for prompt_id, name in session.exec(query.where(col(StudyPrompt.selected))):
            names[prompt_id].append(name)
        prompts = project_prompts(session, project_id)
    return [Listed(each, names[each.id] if each.active else []) for each in prompts]


def add_prompts(
    db: Database,
    project_id: int,
    prompts: Sequence[ListedPrompt],
    *,
    studies: Sequence[str] = (),
    dry_run: bool = False,
) -> ListChange:
    """They join the named studies only. A retired one also returns to those that it was in."""
    given = merged(prompts)
    texts = [each.text for each in given]
    check_given(texts)
    with db.read() if dry_run else db.edit(project_id) as session:
        active = {each.text: each.active for each in project_prompts(session, project_id)}
        added = [text for text in texts if text not in active]
        back = [text for text in texts if not active.get(text, True)]
        named = {study_id(session, project_id, name) for name in studies}
        changes = []
        for study in _studies(session, project_id, named, lock=not dry_run):
            before, joining = as_proposal(session, study), texts
            if study.id not in named:
                held = {p.text for place, p in selection(session, study.id) if place.selected}
                joining = [text for text in back if text in held]
            elif not before.engines:
                raise HowoftenError(f'"{study.name}" only labels answers, so it takes no prompts.')
            if joining:
                after = replace(before, prompts=list(dict.fromkeys([*before.prompts, *joining])))
                changes.append((study, work_out(session, still_open(study), after)))
        brands = list(map(spec_of, tracked_brands(session, project_id)))
        warnings = [*case_warnings(added, active), *prompt_warnings(added, brands)]
        if not dry_run:
            for prompt in put_in_list(session, project_id, given):
                prompt.active = True
            for study, change in changes:
                select_prompts(session, study, change.added.get("prompt", []))
            _apply(session, project_id, changes)
    wake()
    return ListChange(
        added=added,
        brought_back=back,
        unchanged=[text for text in texts if active.get(text)],
        studies=[change for _, change in changes if change.changes_work],
        warnings=warnings,
    )


def retire_prompts(
    db: Database, project_id: int, texts: Sequence[str], *, dry_run: bool = False
) -> ListChange:
    """No study asks them any more. Their answers stay, and those under way are still fetched."""
    check_given(texts)
    with db.read() if dry_run else db.edit(project_id) as session:
        stored = {each.text: each for each in project_prompts(session, project_id)}
        found = find_prompts(texts, stored, "This project")
        retired = dict.fromkeys(text for text in found if stored[text].active)
        changes = []
        for study in _studies(session, project_id, (), lock=not dry_run):
            before = as_proposal(session, study)
            staying = [text for text in before.prompts if text not in retired]
            if staying != before.prompts:
                changes.append((study, work_out(session, study, replace(before, prompts=staying))))
        if not dry_run:
            for text in retired:
                stored[text].active = False
            _apply(session, project_id, changes)
    affected = [change for _, change in changes if change.changes_work]
    return ListChange(
        retired=list(retired),
        unchanged=[text for text in found if text not in retired],
        studies=affected,
        warnings=[
            f"“{change.name}” is left without a prompt, and asks nothing until it gets one."
            for change in affected
            if not change.after.proposal.prompts
        ],
    )


def describe_listed(db: Database, project_id: int, prompts: Sequence[ListedPrompt]) -> None:
    """Keep the topics and stages that a file gave a study's prompts."""
    if described := [each for each in merged(prompts) if each.topic or each.stage]:
        with db.edit(project_id) as session:
            put_in_list(session, project_id, described)


def check_given(texts: Sequence[str]) -> None:
    if not any(text.strip() for text in texts):
        raise HowoftenError("No prompt was given.")
    check_lengths(texts)


def _studies(
    session: Session, project_id: int, named: Collection[int], *, lock: bool
) -> list[Study]:
    mine = select(Study.id).where(Study.project_id == project_id)
    mine = mine.where((col(Study.state) != "cancelled") | col(Study.id).in_(named))
    return [
        ledger.lock_study(session, each) if lock else session.get_one(Study, each)
        for each in session.exec(mine.order_by(col(Study.id))).all()
    ]


def _apply(session: Session, project_id: int, changes: list[tuple[Study, StudyChange]]) -> None:
    for study, change in changes:
        replan(session, study, change)
    mark_on_trend(session, project_id, (change for _, change in changes))
