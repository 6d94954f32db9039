"""Files in and out."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

import pandas as pd

from howoften.api.result import Result
from howoften.api.selection import FilePath, project_if_any
from howoften.core.errors import HowoftenError
from howoften.core.records import Progress
from howoften.dashboard.sentences.imports import contents_sentence, import_sentence, undo_sentence
from howoften.dashboard.sentences.words import count
from howoften.data.exporting import export_file
from howoften.data.importers.importing import import_readings
from howoften.data.importers.reading import Choices, plan_readings
from howoften.data.importers.table import InputFile, no_progress
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from howoften.data.store.uploads import list_uploads, undo_upload


def import_files(
    files: FilePath | Iterable[FilePath],
    *,
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, object] | None = None,
    date_order: Literal["day-first", "month-first"] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    dry_run: bool = False,
    project: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Add the runs in CSV, Excel, JSON or JSON Lines files. Runs imported before are skipped.

    `columns` names the column of a field where the guess is wrong, and `values` gives a field's
    value where a file has none.
    """
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    if not paths:
        raise HowoftenError("Name at least one file to import.")
    if date_order not in (None, "day-first", "month-first"):
        raise HowoftenError("The date order must be day-first or month-first.")
    choices = Choices(
        columns=columns or {},
        values={name: str(value) for name, value in (values or {}).items()},
        date_order=date_order,
        encoding=encoding,
        sheet=sheet,
    )
    inputs = [InputFile.at(Path(path).expanduser()) for path in paths]
    readings = plan_readings(inputs, choices)
    done = import_readings(
        open_database(), project, readings, dry_run=dry_run, progress=progress or no_progress
    )
    counts = ("imported", "duplicates", "rejected")
    return Result(
        import_sentence(done, dry_run=dry_run),
        **{name: sum(getattr(each, name) for each in done) for name in counts},
        dry_run=dry_run,
        files=pd.DataFrame(
            {"file": each.file}
            | {name: getattr(each, name) for name in counts}
            | {"contents": contents_sentence(each), "columns": each.columns}
            for each in done
        ),
        bad_rows=pd.DataFrame(
            [bad for each in done for bad in each.bad_rows], columns=["file", "row", "cause"]
        ),
        notices=pd.DataFrame(
            [(each.file, *notice) for each in done for notice in each.notices],
            columns=["file", "notice", "option"],
        ),
    )


def imports(*, project: str | None = None) -> Result:
    """Past imports, newest first, with the runs that each added."""
    db = open_database()
    found = project_if_any(db, project)
    past = list_uploads(db, found.id) if found else []
    return Result(
        "Past imports, newest first." if past else "Nothing has been imported yet.",
        imports=pd.DataFrame(
            [(each.id, each.name, each.created_at, each.runs) for each in past],
            columns=["id", "file", "imported_at", "runs"],
        ),
    )


def undo_import(import_id: int, *, project: str | None = None) -> Result:
    """Remove an import's runs with their reviews, except those that another import also held."""
    db = open_database()
    removed = undo_upload(db, require_project(db, project).id, import_id)
    return Result(undo_sentence(removed), removed=removed)


def export(
    out: FilePath, *, project: str | None = None, progress: Progress | None = None
) -> Result:
    """Write a project's runs, reviews, brands and settings to a .jsonl, .json or .csv file."""
    db, path = open_database(), Path(out).expanduser()
    runs = export_file(db, require_project(db, project).id, path, progress or no_progress)
    return Result(f"Wrote {count(runs, 'run')} to {path}.", runs=runs, out=path)
