"""The `study`, `collect`, `label` and `webhook` commands."""

import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import howoften
from howoften.cli import options
from howoften.cli.output import show, show_with_warnings, time_cell
from howoften.core.errors import HowoftenError
from howoften.data.collect.money import dollars

study = Typer(help="Plan and steer the collection of answers.", no_args_is_help=True)

Name = Annotated[str, Argument(metavar="NAME")]
DryRun = Annotated[bool, Option("--dry-run", help="Check and show the price; save nothing.")]


@study.command()
def add(
    name: Name,
    engines: Annotated[list[str], Option("--engine", metavar="NAME", help="Repeat for more.")],
    markets: Annotated[
        list[str], Option("--market", metavar="CODE", help="A country (DE) or US state (US-CA).")
    ],
    runs: Annotated[int, Option("--runs", metavar="N", help="Runs for each cell.")],
    cap: Annotated[float, Option("--cap", metavar="USD", help="The most it may ever spend.")],
    prompts: Annotated[
        list[str] | None, Option("--prompt", metavar="TEXT", help="Repeat for more.")
    ] = None,
    prompts_file: Annotated[
        Path | None,
        Option("--prompts-file", metavar="FILE", help="A prompt a line, or a prompt column."),
    ] = None,
    days: Annotated[
        int | None, Option("--days", metavar="N", help="Spread the runs over this many days.")
    ] = None,
    design: Annotated[
        Literal["fixed", "rolling"] | None,
        Option("--design", help="Default: fixed, all at once, unless --days is above 1."),
    ] = None,
    every: Annotated[
        int | None, Option("--every", metavar="DAYS", help="Repeat until the cap is reached.")
    ] = None,
    margin: Annotated[
        float | None,
        Option("--margin", metavar="E", help="Stop a cell early at this margin, such as 0.1."),
    ] = None,
    prices: Annotated[
        list[str] | None, Option("--price", metavar="[ENGINE=]USD", help="The price of one run.")
    ] = None,
    models: Annotated[
        list[str] | None,
        Option("--model", metavar="[ENGINE=]MODEL", help="An API engine's model."),
    ] = None,
    label_with: Annotated[
        str | None,
        Option("--label-with", metavar="ENGINE", help="Have a model label each answer."),
    ] = None,
    accept_grounding_terms: Annotated[
        bool, Option("--accept-grounding-terms", help="Allow the gemini-api-grounded engine.")
    ] = False,
    dry_run: DryRun = False,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Price and plan a study. `howoften collect` or the dashboard then collects it."""
    try:
        usd = {engine: float(value) for engine, value in _by_engine(prices, "", "--price").items()}
    except ValueError:
        raise HowoftenError("Write --price as 0.002, or as copilot=0.002.") from None
    result = howoften.add_study(
        name,
        prompts=prompts,
        prompts_file=prompts_file,
        engines=engines,
        markets=markets,
        runs=runs,
        cap=cap,
        days=days,
        design=design,
        every=every,
        margin=margin,
        price=usd.get("", usd),
        models=_by_engine(models, engines[0] if len(engines) == 1 else None, "--model"),
        label_with=label_with,
        accept_grounding_terms=accept_grounding_terms,
        dry_run=dry_run,
        project=project,
    )
    show_with_warnings(result, as_json)


@study.command("list")
def list_(project: options.Project = None, as_json: options.Json = False) -> None:
    """Each study's progress and spending, and why runs failed."""
    from howoften.dashboard.sentences.collection import STANDINGS, failure_text

    result = howoften.studies(project=project)
    show(
        result,
        as_json,
        studies={
            "Study": "name",
            "State": lambda row: " ".join([STANDINGS[row["state"]], *row["problems"]]),
            "Collected": lambda row: f"{row['collected']:,} of {row['total_runs']:,}",
            "Failed": "failed",
            "Spent": lambda row: f"{dollars(row['spent'])} of {dollars(row['cap'])}",
            "Next run (UTC)": lambda row: time_cell(row["next_run"]),
        },
        failures={
            "Study": "study",
            "Engine": "engine",
            "Failed": "runs",
            "Cause": lambda row: failure_text(row["cause"], row["unknown"]),
        },
    )


@study.command()
def pause(name: Name, project: options.Project = None, as_json: options.Json = False) -> None:
    """Send nothing new. Answers already paid for are still fetched."""
    show(howoften.control_study(name, "pause", project=project), as_json)


@study.command()
def resume(
    name: Name,
    cap: Annotated[float | None, Option("--cap", metavar="USD", help="A new cap.")] = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Go on after a pause, a run of failures or, with --cap, the old cap."""
    show(howoften.control_study(name, "resume", cap=cap, project=project), as_json)


@study.command()
def cancel(name: Name, project: options.Project = None, as_json: options.Json = False) -> None:
    """Drop the runs that have not been sent. Collected answers stay."""
    show(howoften.control_study(name, "cancel", project=project), as_json)


@study.command()
def retry(
    name: Name,
    unknown: Annotated[
        bool, Option("--unknown", help="Also runs whose reply was lost. They may be paid twice.")
    ] = False,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Plan failed runs again."""
    show(howoften.control_study(name, "retry", unknown=unknown, project=project), as_json)


def collect(
    due: Annotated[bool, Option("--due", help="Collect what is due, then stop.")] = False,
    wait: Annotated[bool, Option("--wait", help="Stop only when every due run has ended.")] = False,
    forever: Annotated[bool, Option("--forever", help="Keep collecting until stopped.")] = False,
    project: Annotated[
        str | None, Option("--project", metavar="NAME", help="Default: every project.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Send due runs and store their answers. Safe beside a dashboard or other collectors."""
    if due == forever or (forever and (wait or as_json)):
        raise HowoftenError("Give --due to collect what is due now, or --forever on its own.")
    if due:
        show_with_warnings(howoften.collect(wait=wait, project=project), as_json)
        return
    from howoften.data.collect.background import collecting
    from howoften.data.store.database import open_database
    from howoften.data.store.projects import require_project

    db = open_database()
    with collecting(db, require_project(db, project).id if project else None):
        print("Collecting runs as they fall due. Press Ctrl+C to stop.", flush=True)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(60)


def label(
    engine: Annotated[
        str, Option("--engine", metavar="NAME", help="openai-api, anthropic-api or gemini-api.")
    ] = "openai-api",
    cap: Annotated[
        float | None, Option("--cap", metavar="USD", help="Label all answers, under this cap.")
    ] = None,
    study: Annotated[
        str | None, Option("--study", metavar="NAME", help="Label its answers, under its cap.")
    ] = None,
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="Default: a cheap one.")
    ] = None,
    price: Annotated[
        float | None, Option("--price", metavar="USD", help="For one answer, if it is not known.")
    ] = None,
    dry_run: DryRun = False,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Plan model labels for stored answers. `howoften collect` or the dashboard then makes them."""
    result = howoften.label(
        engine, cap=cap, study=study, model=model, price=price, dry_run=dry_run, project=project
    )
    show(result, as_json)


def webhook(
    port: Annotated[int, Option("--port", metavar="N", min=1, max=65535)] = 8502,
    host: Annotated[str, Option("--host", metavar="H")] = "127.0.0.1",
) -> None:
    """Receive AnswerLine's webhooks on a port of their own, with no dashboard behind it."""
    import uvicorn
    from starlette.applications import Starlette

    from howoften.data.collect.keys import find_key
    from howoften.data.collect.providers.answerline_api import WEBHOOK_SECRET
    from howoften.data.collect.webhook import PATH, routes
    from howoften.data.store.database import open_database

    if not find_key(WEBHOOK_SECRET):
        raise HowoftenError(f"Set {WEBHOOK_SECRET} to the signing secret from AnswerLine.")
    app = Starlette(routes=routes(open_database()))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise HowoftenError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    print(f"Receiving webhooks at http://{host}:{port}{PATH}", file=sys.stderr)
    config = uvicorn.Config(app, log_level="warning", limit_concurrency=200)
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _by_engine(given: list[str] | None, default: str | None, flag: str) -> dict[str, str]:
    """`ENGINE=VALUE` pairs. A value given alone goes to `default`, where there is one."""
    pairs = [each.rpartition("=") for each in given or ()]
    if all(engine for engine, _, _ in pairs):
        return {engine: value for engine, _, value in pairs}
    if default is None or len(pairs) > 1:
        raise HowoftenError(f"Say which engine each {flag} is for, as in {flag} ENGINE=VALUE.")
    return {default: pairs[0][2]}
