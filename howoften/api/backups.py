"""Moving the whole database, and backing it up."""

import os
from pathlib import Path
from typing import Annotated

from howoften.api.flags import Busy, Flag
from howoften.api.result import Result
from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, no_progress
from howoften.dashboard.sentences.words import count
from howoften.data.monitor.delivery.destinations import list_destinations
from howoften.data.store.database import Database, database_to_read, database_url, open_database
from howoften.data.store.projects import list_projects
from howoften.data.store.transfer import Contents, back_up, copy_database


def move(
    url: Annotated[str, Flag("URL", "Such as postgresql://user@host/name.")],
    *,
    progress: Annotated[Progress | None, Busy("Moving")] = None,
) -> Result:
    """Copy every project to an empty PostgreSQL database. The old one is left as it is."""
    if database_url(url or ".").get_backend_name() == "sqlite":
        raise HowoftenError(
            "Give a URL such as postgresql://user@host/name. For a SQLite copy, use backup."
        )
    source, target = _source("move"), open_database(url)
    before = list_projects(source)
    held = copy_database(source, target, progress or no_progress)
    warnings = []
    if held.active_studies:
        warnings.append(
            "Stop every dashboard and collector of the old database, or its studies will be "
            "collected, and paid for, twice."
        )
    if list_destinations(target):
        warnings.append(
            "The new database sends no messages until you press Resume sending under Settings, "
            "Delivery."
        )
    if list_projects(source) != before:
        warnings.append(
            "The old database was edited during the move, and the new one may lack those edits."
        )
    return Result(
        f"Copied {_in_words(held)} to {target.name}. Set HOWOFTEN_DB to its URL to use it; "
        f"{source.name} is left as it was.",
        projects=held.projects,
        runs=held.runs,
        warnings=warnings,
    )


def backup(
    out: Annotated[str | os.PathLike[str], Flag("--out FILE", "The SQLite file to write.")],
    *,
    overwrite: Annotated[bool, Flag("--overwrite", "Replace an existing file.")] = False,
    progress: Annotated[Progress | None, Busy("Backing up")] = None,
) -> Result:
    """Write every project, as of one moment, to a SQLite file. Others may go on working."""
    if "://" in os.fspath(out):
        raise HowoftenError("A backup goes to a file. To copy to PostgreSQL, use move.")
    path = Path(out).expanduser()
    held = back_up(_source("back up"), path, progress or no_progress, overwrite=overwrite)
    return Result(
        f"Backed up {_in_words(held)} to {path}.", projects=held.projects, runs=held.runs, out=path
    )


def _source(verb: str) -> Database:
    """A mistyped `HOWOFTEN_DB` must not pass for a database with nothing in it."""
    db = database_to_read()
    if db.stands_in_for:
        raise HowoftenError(f"There is no database at {db.stands_in_for} to {verb}.")
    if not list_projects(db):
        raise HowoftenError(f"The database at {db.name} has no projects to {verb}.")
    return db


def _in_words(held: Contents) -> str:
    return f"{count(held.projects, 'project')} and {count(held.runs, 'run')}"
