"""Files in and out."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd

from howoften.api.flags import Busy, DryRun, FilePath, Flag, ProjectName
from howoften.api.remedies import as_flag
from howoften.api.result import Result, Rows
from howoften.api.selection import project_if_any
from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, no_progress
from howoften.dashboard.sentences.imports import (
    contents_sentence,
    import_sentence,
    past_imports_sentence,
    undo_sentence,
)
from howoften.dashboard.sentences.words import count
from howoften.dashboard.tables.upkeep import BAD_ROWS, IMPORTS
from howoften.data.exporting import export_file
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.importing import import_readings
from howoften.data.importers.reading import Choices, plan_readings
from howoften.data.importers.summary import Summary
from howoften.data.store.database import database_to_read, open_database
from howoften.data.store.projects import no_database, require_project
from howoften.data.store.uploads import list_uploads, undo_upload

BAD_ROWS_SHOWN = 20


def import_files(
    files: Annotated[
        FilePath | Iterable[FilePath], Flag("FILE...", "CSV, Excel, JSON or JSON Lines.")
    ],
    *,
    columns: Annotated[
        Mapping[str, str] | None, Flag("--map FIELD=COLUMN", "Read a field from this column.")
    ] = None,
    values: Annotated[
        Mapping[str, object] | None,
        Flag("--set FIELD=VALUE", "A field's value where the file has none."),
    ] = None,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None,
        Flag("--date-order", "How to read dates such as 03/04/2026."),
    ] = None,
    encoding: Annotated[
        str | None, Flag("--encoding NAME", "Such as cp1250. Default: detected.")
    ] = None,
    sheet: Annotated[str | None, Flag("--sheet NAME", "Default: the one with the answers.")] = None,
    dry_run: DryRun = False,
    project: ProjectName = None,
    progress: Annotated[Progress | None, Busy("Reading")] = None,
) -> Result:
    """Add the runs in CSV, Excel, JSON or JSON Lines files. Runs imported before are skipped.
    The main fields are prompt, engine, market, collected_at, answer, brands, citations, model,
    run_id, status and topic.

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
        database_to_read() if dry_run else open_database(),
        project,
        readings,
        dry_run=dry_run,
        progress=progress or no_progress,
    )
    counts = ("imported", "duplicates", "rejected")
    return Result(
        import_sentence(done, dry_run=dry_run),
        *(line for each in done for line in _details(each)),
        **{name: sum(getattr(each, name) for each in done) for name in counts},
        dry_run=dry_run,
        files=pd.DataFrame(
            {"file": each.file}
            | {name: getattr(each, name) for name in counts}
            | {"contents": contents_sentence(each), "columns": each.columns}
            for each in done
        ),
        bad_rows=Rows(BAD_ROWS, [bad for each in done for bad in each.bad_rows]),
        notices=pd.DataFrame(
            [
                (each.file, text, setting and as_flag(setting))
                for each in done
                for text, setting in each.notices
            ],
            columns=["file", "notice", "option"],
        ),
    )


def _details(done: Summary) -> Iterator[str]:
    yield f"\n{done.file}: {contents_sentence(done)}"
    if columns := ", ".join(f"{field}={column}" for field, column in done.columns.items()):
        yield f"  Columns: {columns}"
    for text, setting in done.notices:
        yield f"  Note: {text}" + (f" ({as_flag(setting)})" if setting else "")
    shown = done.bad_rows[:BAD_ROWS_SHOWN]
    yield from (f"  Row {bad.row}: {bad.cause}" for bad in shown)
    if more := done.rejected - len(shown):
        yield f"  …and {more:,} more; --json lists them."


def imports(*, project: str | None = None) -> Result:
    """Past imports, newest first, with the runs that each added."""
    db = database_to_read()
    found = project_if_any(db, project)
    past = list_uploads(db, found.id) if found else []
    return Result(
        no_database(db) or past_imports_sentence(past),
        imports=Rows(
            IMPORTS,
            [(each.id, each.name, each.created_at, each.runs, each.unfinished) for each in past],
        ),
    )


def undo_import(import_id: int, *, project: str | None = None) -> Result:
    """Remove an import's runs with their reviews, except those that another import also held."""
    db = database_to_read()
    removed = undo_upload(db, require_project(db, project).id, import_id)
    return Result(undo_sentence(removed), removed=removed)


def export(
    out: Annotated[FilePath, Flag("--out FILE", "Ending in .jsonl, .json or .csv.")],
    *,
    project: ProjectName = None,
    progress: Annotated[Progress | None, Busy("Exporting")] = None,
) -> Result:
    """Write a project's runs, reviews, brands and settings to a .jsonl, .json or .csv file."""
    db, path = database_to_read(), Path(out).expanduser()
    runs = export_file(db, require_project(db, project).id, path, progress or no_progress)
    return Result(f"Wrote {count(runs, 'run')} to {path}.", runs=runs, out=path)
