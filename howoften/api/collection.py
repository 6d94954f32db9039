"""Studies, and collecting their answers."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from howoften.api.flags import DryRun, FilePath, Flag, Names, ProjectName, StudyName
from howoften.api.remedies import with_remedies
from howoften.api.result import Result, Rows
from howoften.api.selection import as_tuple
from howoften.core.engines import SIMULATED_ENGINE, engine_name
from howoften.core.errors import HowoftenError
from howoften.core.money import dollars, to_usd
from howoften.core.records import Design
from howoften.dashboard.delivery.routine import keeping_routine, run_routine
from howoften.dashboard.sentences import collection as sentences
from howoften.dashboard.sentences.tracking_changes import cap_lasts_sentence
from howoften.dashboard.sentences.words import count, joined
from howoften.dashboard.tables.upkeep import FAILURES, STUDIES
from howoften.data.analysis.plan import settled_cells
from howoften.data.analysis.scope import Scope
from howoften.data.collect import studies as stored
from howoften.data.collect.background import collecting
from howoften.data.collect.collector import collector
from howoften.data.collect.keys import key_of
from howoften.data.collect.labelling import count_unlabelled
from howoften.data.collect.pricing import label_lane
from howoften.data.collect.progress import StudyProgress, study_progress
from howoften.data.collect.prompt_list import describe_listed
from howoften.data.collect.proposals import (
    Proposal,
    StudyQuote,
    check_with_providers,
    quote,
    unpriced,
)
from howoften.data.collect.providers.base import STOPS
from howoften.data.collect.providers.registry import provider_for
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.prompt_lists import read_prompt_list
from howoften.data.store.database import Database, database_to_read, open_database
from howoften.data.store.projects import (
    ensure_project,
    find_project,
    no_database,
    project_if_any,
    require_project,
)
from howoften.data.store.prompts import ListedPrompt, active_prompts

PromptsFile = Annotated[
    FilePath | None, Flag("--prompts-file FILE", "A prompt a line, or a prompt column.")
]


def add_study(
    name: StudyName,
    *,
    prompts: Annotated[Names, Flag("--prompt TEXT", "Repeat for more.")] = None,
    prompts_file: PromptsFile = None,
    engines: Annotated[Names, Flag("--engine NAME", "Repeat for more.")],
    markets: Annotated[Names, Flag("--market CODE", "A country (DE) or US state (US-CA).")],
    runs: Annotated[int, Flag("--runs N", "Runs for each cell.")],
    cap: Annotated[float, Flag("--cap USD", "The most it may ever spend.")],
    monthly: Annotated[bool, Flag("--monthly", "The cap is for each calendar month.")] = False,
    days: Annotated[int | None, Flag("--days N", "Spread the runs over this many days.")] = None,
    design: Annotated[
        Design | None, Flag("--design", "Default: fixed, unless --days is above 1.")
    ] = None,
    every: Annotated[int | None, Flag("--every DAYS", "Start a round this often.")] = None,
    margin: Annotated[
        float | None, Flag("--margin E", "Stop a cell early at this, such as 0.1.")
    ] = None,
    undecided: Annotated[
        bool, Flag("--undecided", "Ask only the cells whose class is not settled.")
    ] = False,
    price: Annotated[
        float | Mapping[str, float] | None, Flag("--price [ENGINE=]USD", "The price of one run.")
    ] = None,
    models: Annotated[
        Mapping[str, str] | None, Flag("--model [ENGINE=]MODEL", "An API engine's model.")
    ] = None,
    label_with: Annotated[
        str | None, Flag("--label-with ENGINE", "Have a model label answers.")
    ] = None,
    accept_grounding_terms: Annotated[
        bool, Flag("--accept-grounding-terms", "Allow the gemini-api-grounded engine.")
    ] = False,
    dry_run: DryRun = False,
    project: ProjectName = None,
) -> Result:
    """Check, price and plan a study. Nothing is sent until a collector runs.

    Without `days` or `design` it is fixed: every run is due at once. A single `price` is for the
    engines whose price is unknown or, if there are none, for all of them.

    With `undecided`, the runs go only to the cells that `rates` does not give a settled class, and
    the prompts are by default the project's.
    """
    db = database_to_read() if dry_run else open_database()
    found = find_project(db, project)
    project_id = found.id if found else None
    listed = [each for each in prompts_given(prompts, prompts_file) if each.active]
    texts, settled = [each.text for each in listed], None
    if undecided:
        project_id = require_project(db, project).id
        settled = settled_cells(db, Scope(project_id))
        if not (texts or prompts_file):
            texts = [each.text for each in active_prompts(db, project_id)]
    proposal = Proposal(
        prompts=texts,
        engines=as_tuple(engines),
        markets=as_tuple(markets),
        runs=runs,
        cap=cap,
        monthly=monthly,
        days=days,
        design=design,
        every=every,
        margin=margin,
        prices=prices_for(db, project_id, as_tuple(engines), price),
        models=models or {},
        label_with=label_with,
        accept_grounding_terms=accept_grounding_terms,
        settled=settled,
    )
    quoted = quote(db, project_id, proposal)
    check_with_providers(quoted.proposal)
    outcome = "Nothing was saved."
    if not dry_run:
        project_id = project_id or ensure_project(db, project).id
        name = stored.start_study(db, project_id, name, quoted).name
        describe_listed(db, project_id, listed)
        outcome = f'"{name}" is planned, with a cap of {dollars(cap)}{" a month" * monthly}.'
    lasts = cap_lasts_sentence(quoted) if every else ""
    return Result(
        joined(sentences.price_sentence(quoted), outcome, lasts),
        name=name,
        **quote_figures(quoted),
        warnings=quoted.warnings,
    )


def prompts_given(texts: Names, file: FilePath | None) -> list[ListedPrompt]:
    listed = read_prompt_list(InputFile.at(Path(file).expanduser())) if file else []
    return [*map(ListedPrompt, as_tuple(texts)), *listed]


def prices_for(
    db: Database,
    project_id: int | None,
    engines: Sequence[str],
    price: float | Mapping[str, float] | None,
) -> Mapping[str, float]:
    if not isinstance(price, int | float):
        return price or {}
    paid = [each for each in map(engine_name, engines) if each != SIMULATED_ENGINE]
    return dict.fromkeys(unpriced(db, project_id, paid) or paid, price)


def quote_figures(quoted: StudyQuote) -> dict[str, Any]:
    proposal = quoted.proposal
    return {
        "total_runs": quoted.total_runs,
        "cost": quoted.cost,
        "cap": proposal.cap,
        "design": proposal.design,
        "days": proposal.days,
        "monthly": proposal.monthly,
        "monthly_cost": quoted.monthly_cost,
        "cap_days": quoted.cap_days,
    }


def studies(*, project: ProjectName = None) -> Result:
    """Each study's progress and spending, and the causes of its failed runs."""
    db = database_to_read()
    found = project_if_any(db, project)
    every = study_progress(db, found.id) if found else []
    failures = [(each.study.name, *failed) for each in every for failed in each.failures]
    return Result(
        no_database(db) or sentences.studies_sentence(every),
        studies=Rows(STUDIES, map(_figures, every)),
        failures=Rows(FAILURES, failures),
    )


def control_study(
    name: str,
    action: Literal["pause", "resume", "cancel", "retry"],
    *,
    cap: float | None = None,
    unknown: bool = False,
    project: str | None = None,
) -> Result:
    """Pause, resume or cancel a study, or plan its failed runs again.

    `resume` takes a new `cap`. With `unknown`, `retry` includes runs whose reply was lost, which
    may then be paid for twice.
    """
    db = database_to_read()
    project_id = require_project(db, project).id
    retried = 0
    if action == "pause":
        study = stored.pause(db, project_id, name)
    elif action == "resume":
        study = stored.resume(db, project_id, name, cap=cap)
    elif action == "cancel":
        study = stored.cancel(db, project_id, name)
    elif action == "retry":
        study, retried = stored.retry(db, project_id, name, unknown=unknown)
    else:
        raise HowoftenError(f'A study can pause, resume, cancel or retry, not "{action}".')
    progress = next(each for each in study_progress(db, project_id) if each.study.id == study.id)
    again = f"{count(retried, 'run')} planned again. " if action == "retry" else ""
    return Result(
        again + sentences.studies_sentence([progress]), **_figures(progress), retried=retried
    )


def collect(*, wait: bool = False, project: str | None = None) -> Result:
    """Send the runs that are due and store the answers that are ready, in every project or one.

    With `wait`, return only when every due run has ended. `collected`, `failed` and `spent` count
    this call's work, and `pending` all that is left. A missing or bad key, an empty balance, a
    limit on the account or a refused market raises `HowoftenError` once everything else is done.
    It ends by checking every project for alerts and sending the messages that are due.
    """
    db = database_to_read()
    project_id = require_project(db, project).id if project else None
    with collector(db, project_id) as working:
        working.run(wait=wait)
    undelivered = run_routine(db)
    tally, every = working.tally, study_progress(db, project_id)
    pending = sum(each.pending for each in every)
    summary = (
        f"Collected {count(tally.collected, 'run')} for {dollars(to_usd(tally.spent))}; "
        f"{tally.failed:,} failed and {pending:,} pending."
    )
    # An engine that rests after rejecting one request after another is refusing them all.
    stops = [each.message for each in working.problems if each.kind in (*STOPS, "rejected")]
    if stops := stops + tally.refused_markets:
        raise HowoftenError(" ".join([*dict.fromkeys(stops), summary]))
    going = [each for each in every if each.standing in ("running", "stalled")]
    warnings = [problem for each in going for problem in each.problems]
    told = "".join(warnings)
    warnings += [each.message for each in working.problems if each.message.rstrip(".") not in told]
    warnings += [sentences.cap_sentence(each) for each in every if each.standing == "capped"]
    return Result(
        no_database(db) or summary,
        collected=tally.collected,
        failed=tally.failed,
        pending=pending,
        spent=to_usd(tally.spent),
        warnings=list(dict.fromkeys(warnings + undelivered)),
    )


@with_remedies
def collect_forever(project: str | None) -> None:
    """Collect runs and send messages as they fall due, until interrupted."""
    db = open_database()
    with collecting(db, require_project(db, project).id if project else None), keeping_routine(db):
        print("Collecting runs as they fall due. Press Ctrl+C to stop.", flush=True)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(60)


def label(
    engine: Annotated[
        str, Flag("--engine NAME", "An API engine, such as openai-api or custom:MODEL.")
    ] = "openai-api",
    *,
    cap: Annotated[float | None, Flag("--cap USD", "Label all answers, under this cap.")] = None,
    study: Annotated[str | None, Flag("--study NAME", "Label its answers, under its cap.")] = None,
    model: Annotated[str | None, Flag("--model MODEL", "Default: a cheap one.")] = None,
    price: Annotated[
        float | None, Flag("--price USD", "For one answer, if it is not known.")
    ] = None,
    dry_run: DryRun = False,
    project: ProjectName = None,
) -> Result:
    """Plan model labels for stored answers. A collector then makes them.

    They are paid for under a new `cap`, or that of their `study`.
    """
    db = database_to_read()
    project_id = require_project(db, project).id
    lane = label_lane(engine_name(engine), model, price)
    if dry_run:
        with db.read() as session:
            study_id = stored.study_id(session, project_id, study) if study else None
        answers = count_unlabelled(db, project_id, study_id)
        outcome = "Nothing was saved."
    else:
        key_of(provider_for(lane.engine))
        payer, answers = stored.start_labelling(db, project_id, lane, study=study, cap=cap)
        study = payer.name
        outcome = f'It is planned under the {dollars(to_usd(payer.cap))} cap of "{study}".'
    return Result(
        f"{sentences.labelling_sentence(lane, answers)} {outcome}",
        study=study,
        answers=answers,
        cost=to_usd(lane.price * answers),
    )


def _figures(progress: StudyProgress) -> dict[str, Any]:
    study = progress.study
    return {
        "name": study.name,
        "state": progress.standing,
        "design": study.design,
        "engines": progress.engines,
        "markets": study.markets,
        "total_runs": progress.tasks.total(),
        "collected": progress.tasks["done"],
        "failed": progress.failed,
        "pending": progress.pending,
        "skipped": progress.tasks["skipped"],
        "spent": progress.spent,
        "possibly_billed": progress.possibly_billed,
        "reserved": progress.reserved,
        "cap": progress.cap,
        "monthly": study.monthly,
        "cap_spent": progress.cap_spent,
        "next_run": progress.upcoming[0].at if progress.upcoming else None,
        "problems": progress.problems,
        "troubles": [
            {key: getattr(each, key) for key in ("kind", "engine", "since", "until", "sentence")}
            for each in progress.troubles
        ],
    }
