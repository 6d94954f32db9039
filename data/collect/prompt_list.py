"""Adding to the project's list of prompts and retiring from it, with what that does to studies."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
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
from howoften.data.store.prompts import (
    ListedPrompt,
    list_prompts,
    merged,
    project_prompts,
    put_in_list,
)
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
    described: list[str] = field(default_factory=list)
    """Those that were in the list, and get another topic or stage."""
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
    """They join the named studies only. A retired one also returns to those that it was in.

    One that is given as not active is retired.
    """
    given = merged(prompts)
    check_given([each.text for each in given])
    texts = [each.text for each in given if each.active]
    with db.read() if dry_run else db.edit(project_id) as session:
        stored = {each.text: each for each in project_prompts(session, project_id)}
        given = _with_known_topics(given, stored.values())
        active = {text: each.active for text, each in stored.items()}
        added = [text for text in texts if text not in active]
        back = [text for text in texts if not active.get(text, True)]
        retired = [each.text for each in given if not each.active and active.get(each.text, True)]
        described = [each.text for each in given if _describes(each, stored.get(each.text))]
        named = {study_id(session, project_id, name) for name in studies}
        changes, leaving = [], set(retired)
        for study in _studies(session, project_id, named, lock=not dry_run):
            before, joining = as_proposal(session, study), texts
            if study.id not in named:
                held = {p.text for place, p in selection(session, study.id) if place.selected}
                joining = [text for text in back if text in held]
            elif not before.engines:
                raise HowoftenError(f'"{study.name}" only labels answers, so it takes no prompts.')
            staying = [text for text in before.prompts if text not in leaving]
            if joining or staying != before.prompts:
                after = replace(before, prompts=list(dict.fromkeys([*staying, *joining])))
                changes.append((study, work_out(session, still_open(study), after)))
        brands = list(map(spec_of, tracked_brands(session, project_id)))
        warnings = [*case_warnings(added, active), *prompt_warnings(added, brands)]
        if not dry_run:
            for prompt, each in zip(put_in_list(session, project_id, given), given, strict=True):
                prompt.active = each.active
            for study, change in changes:
                select_prompts(session, study, change.added.get("prompt", []))
            _apply(session, project_id, changes)
    wake()
    affected = [change for _, change in changes if change.changes_work]
    warnings += [
        f"“{change.name}” is left without a prompt, and asks nothing until it gets one."
        for change in affected
        if not change.after.proposal.prompts
    ]
    return ListChange(
        added=added,
        brought_back=back,
        retired=retired,
        described=described,
        unchanged=[each.text for each in given if active.get(each.text) == each.active],
        studies=affected,
        warnings=warnings,
    )


def retire_prompts(
    db: Database, project_id: int, texts: Sequence[str], *, dry_run: bool = False
) -> ListChange:
    """No study asks them any more. Their answers stay, and those under way are still fetched."""
    check_given(texts)
    known = [each.text for each in list_prompts(db, project_id)]
    found = [
        ListedPrompt(each, active=False) for each in find_prompts(texts, known, "This project")
    ]
    return add_prompts(db, project_id, found, dry_run=dry_run)


def _with_known_topics(given: list[ListedPrompt], stored: Iterable[Prompt]) -> list[ListedPrompt]:
    """`PRICE` beside `Price` would split a topic's answers in two."""
    known = [each.topic for each in stored if each.topic]
    topics = [*known, *(each.topic for each in given if each.topic)]
    first = {topic.casefold(): topic for topic in reversed(topics)}
    spelling = {topic: first[topic.casefold()] for topic in set(topics).difference(known)}
    return [each._replace(topic=spelling.get(each.topic or "", each.topic)) for each in given]


def _describes(given: ListedPrompt, stored: Prompt | None) -> bool:
    return stored is not None and (
        given.topic not in (None, stored.topic) or given.stage not in (None, stored.stage)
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
