"""Tracking a whole list of brands."""

from pathlib import Path
from typing import Annotated

from howoften.api.flags import Busy, DryRun, FilePath, Flag, ProjectName
from howoften.api.result import Result
from howoften.core.records import Progress
from howoften.dashboard.sentences.imports import brands_sentence
from howoften.data.importers.brand_lists import read_brands, track
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.reading import Choices
from howoften.data.store.database import database_to_read, open_database
from howoften.data.store.projects import ensure_project, find_project
from howoften.data.store.rescoring import finish_rescoring


def import_brands(
    file: Annotated[FilePath, Flag("FILE", "CSV, Excel, JSON, or text with a name a line.")],
    *,
    encoding: Annotated[
        str | None, Flag("--encoding NAME", "Such as cp1250. Default: detected.")
    ] = None,
    sheet: Annotated[str | None, Flag("--sheet NAME", "Default: the one with the brands.")] = None,
    dry_run: DryRun = False,
    project: ProjectName = None,
    progress: Annotated[Progress | None, Busy("Scoring")] = None,
) -> Result:
    """Track the brands in a file, with their aliases, domains and roles.

    A brand that is tracked already gains what the file adds. A new one is a competitor unless the
    file marks it as your own.
    """
    choices = Choices(encoding=encoding, sheet=sheet)
    listed = read_brands(InputFile.at(Path(file).expanduser()), choices)
    db = database_to_read() if dry_run else open_database()
    found = find_project(db, project) if dry_run else ensure_project(db, project)
    done = track(db, found.id if found else None, listed, dry_run=dry_run)
    if found and not dry_run:
        finish_rescoring(db, found.id, progress)
    return Result(
        brands_sentence(done, dry_run=dry_run),
        *(f"  Note: {text}" for text in done.notices),
        added=len(done.added),
        updated=len(done.updated),
        dry_run=dry_run,
        notices=done.notices,
    )
