"""The project's list of prompts, and changing a study while it runs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from howoften.api.collection import PromptsFile, prices_for, prompts_given, quote_figures
from howoften.api.flags import DryRun, Flag, Names, ProjectName, StudyName
from howoften.api.result import Result, Rows
from howoften.api.selection import as_tuple
from howoften.dashboard.sentences.prompt_list import list_sentence
from howoften.dashboard.sentences.tracking_changes import (
    list_change_sentence,
    study_change_sentence,
)
from howoften.dashboard.tables.upkeep import PROMPT_LIST, STUDY_CHANGES
from howoften.data.collect import editing, prompt_list
from howoften.data.collect.prompt_list import ListChange, listing
from howoften.data.collect.replanning import StudyChange
from howoften.data.store.database import Database, database_to_read, open_database
from howoften.data.store.projects import (
    ensure_project,
    find_project,
    no_database,
    project_if_any,
    require_project,
)

_Texts = Annotated[Names, Flag("[TEXT]...")]
_NOT_SAVED = "Nothing was saved."
_NO_PROJECT = 0
"""No project has this id, so its list is empty."""


def prompts(*, project: ProjectName = None) -> Result:
    """The project's prompts, active and retired, and the studies that ask each."""
    db = database_to_read()
    found = project_if_any(db, project)
    listed = listing(db, found.id if found else _NO_PROJECT)
    return Result(
        no_database(db) or list_sentence(listed), prompts=Rows(PROMPT_LIST, map(_row, listed))
    )


def add_prompts(
    texts: _Texts = None,
    *,
    prompts_file: PromptsFile = None,
    topic: Annotated[str | None, Flag("--topic NAME", "Unless the file gives one.")] = None,
    stage: Annotated[str | None, Flag("--stage NAME", "The buying stage, likewise.")] = None,
    studies: Annotated[Names, Flag("--study NAME", "A study that is to ask them.")] = None,
    dry_run: DryRun = False,
    project: ProjectName = None,
) -> Result:
    """Add prompts to the list, bring retired ones back, or give some a topic or stage.

    They join only the `studies` that are named. One that is brought back also returns to the
    studies that it was in. One that the file marks as not active is retired.
    """
    given = [
        each._replace(topic=each.topic or topic, stage=each.stage or stage)
        for each in prompts_given(texts, prompts_file)
    ]
    prompt_list.check_given([each.text for each in given])
    if dry_run or studies:
        db = database_to_read()
        found = require_project(db, project) if studies else find_project(db, project)
    else:
        db = open_database()
        found = ensure_project(db, project)
    project_id = found.id if found else _NO_PROJECT
    change = prompt_list.add_prompts(
        db, project_id, given, studies=as_tuple(studies), dry_run=dry_run
    )
    return _list_result(db, project_id, change, dry_run)


def retire_prompts(
    texts: _Texts = None,
    *,
    prompts_file: PromptsFile = None,
    dry_run: DryRun = False,
    project: ProjectName = None,
) -> Result:
    """Stop asking prompts, in every study. Their answers stay."""
    in_file = prompts_given(None, prompts_file)
    # A whole list in which some are marked does not mean that all should go.
    marked = [each for each in in_file if not each.active] or in_file
    given = [*as_tuple(texts), *(each.text for each in marked)]
    db = database_to_read()
    project_id = require_project(db, project).id
    change = prompt_list.retire_prompts(db, project_id, given, dry_run=dry_run)
    return _list_result(db, project_id, change, dry_run)


def edit_study(
    name: StudyName,
    *,
    add_prompts: Annotated[Names, Flag("--add-prompt TEXT", "Repeat for more.")] = None,
    retire_prompts: Annotated[Names, Flag("--retire-prompt TEXT", "From this study alone.")] = None,
    add_engines: Annotated[Names, Flag("--add-engine NAME")] = None,
    retire_engines: Annotated[Names, Flag("--retire-engine NAME")] = None,
    add_markets: Annotated[Names, Flag("--add-market CODE")] = None,
    retire_markets: Annotated[Names, Flag("--retire-market CODE")] = None,
    prompts: Annotated[Names, Flag("--prompt TEXT", "Ask these and no others.")] = None,
    prompts_file: PromptsFile = None,
    engines: Annotated[Names, Flag("--engine NAME", "Ask these and no others.")] = None,
    markets: Annotated[Names, Flag("--market CODE", "Ask from these and no others.")] = None,
    runs: Annotated[int | None, Flag("--runs N", "For each cell, from the next round.")] = None,
    days: Annotated[int | None, Flag("--days N", "Of a round, from the next.")] = None,
    every: Annotated[int | None, Flag("--every DAYS", "Start a round this often.")] = None,
    cap: Annotated[float | None, Flag("--cap USD", "A paused study stays paused.")] = None,
    monthly: Annotated[
        bool | None, Flag("--monthly/--no-monthly", "Whether the cap is for each month.")
    ] = None,
    price: Annotated[
        float | Mapping[str, float] | None, Flag("--price [ENGINE=]USD", "The price of one run.")
    ] = None,
    models: Annotated[
        Mapping[str, str] | None, Flag("--model [ENGINE=]MODEL", "An API engine's model.")
    ] = None,
    accept_grounding_terms: Annotated[
        bool, Flag("--accept-grounding-terms", "Allow the gemini-api-grounded engine.")
    ] = False,
    dry_run: DryRun = False,
    project: ProjectName = None,
) -> Result:
    """Change a study's prompts, engines, markets, pace or cap while it runs. Its answers stay.

    `prompts` with `prompts_file`, `engines` and `markets` each replace the whole choice. A single
    `price` is for the engines that are named or, without any, for all of the study's.
    """
    db = database_to_read()
    project_id = require_project(db, project).id
    listed = [each for each in prompts_given(prompts, prompts_file) if each.active]
    named = (*as_tuple(engines), *as_tuple(add_engines))
    if isinstance(price, int | float) and not named:
        as_it_is = editing.edit_study(db, project_id, name, editing.StudyEdit(), dry_run=True)
        named = tuple(as_it_is.after.proposal.engines)
    edit = editing.StudyEdit(
        prompts=[each.text for each in listed] if prompts or prompts_file else None,
        add_prompts=as_tuple(add_prompts),
        retire_prompts=as_tuple(retire_prompts),
        engines=as_tuple(engines) or None,
        add_engines=as_tuple(add_engines),
        retire_engines=as_tuple(retire_engines),
        markets=as_tuple(markets) or None,
        add_markets=as_tuple(add_markets),
        retire_markets=as_tuple(retire_markets),
        runs=runs,
        days=days,
        every=every,
        cap=cap,
        monthly=monthly,
        prices=prices_for(db, project_id, named, price),
        models=models or {},
        accept_grounding_terms=accept_grounding_terms,
    )
    change = editing.edit_study(db, project_id, name, edit, dry_run=dry_run)
    if not dry_run:
        prompt_list.describe_listed(db, project_id, listed)
    return Result(
        study_change_sentence(change, done=not dry_run) + f" {_NOT_SAVED}" * dry_run,
        **quote_figures(change.after) | _figures(change),
        warnings=list(change.warnings),
    )


def _list_result(db: Database, project_id: int, change: ListChange, dry_run: bool) -> Result:
    return Result(
        list_change_sentence(change, done=not dry_run) + f" {_NOT_SAVED}" * dry_run,
        prompts=Rows(replace(PROMPT_LIST, brief=()), map(_row, listing(db, project_id))),
        studies=Rows(STUDY_CHANGES, map(_figures, change.studies)),
        warnings=change.warnings,
    )


def _row(listed: prompt_list.Listed) -> tuple[Any, ...]:
    prompt = listed.prompt
    return prompt.text, prompt.topic, prompt.stage, prompt.active, listed.studies


def _figures(change: StudyChange) -> dict[str, Any]:
    return {
        "name": change.name,
        "cost_before": change.before.cost,
        "cost": change.after.cost,
        "monthly_cost": change.after.monthly_cost,
        "planned": change.planned,
        "withdrawn": change.withdrawn,
    }
