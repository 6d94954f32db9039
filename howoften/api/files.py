"""Files in and out."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd

from howoften.api.flags import Busy, DryRun, FilePath, Flag, ProjectName
from howoften.api.remedies import as_flag
from howoften.api.result import Result, Rows
from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, no_progress
from howoften.dashboard.sentences.imports import (
    contents_sentence,
    import_sentence,
    list_sentences,
    passed_over_sentence,
    summary_title,
)
from howoften.dashboard.sentences.words import count
from howoften.dashboard.tables.imports import BAD_ROWS
from howoften.data.exporting import export_file
from howoften.data.importers.batch import sort_files
from howoften.data.importers.formats.bundles import files_at
from howoften.data.importers.importing import import_batch
from howoften.data.importers.reading import Choices, Reading
from howoften.data.importers.summary import Summary
from howoften.data.monitor.checks import catch_up
from howoften.data.store.database import database_to_read, open_database
from howoften.data.store.projects import require_project

BAD_ROWS_SHOWN = 20


def import_files(
    files: Annotated[
        FilePath | Iterable[FilePath],
        Flag("FILE...", "CSV, Excel, JSON or JSON Lines; a folder or a zip of them."),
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
    run_id, status and topic. A list of prompts words their ids, and a list of brands is tracked.

    `columns` names the column of a field where the guess is wrong, and `values` gives a field's
    value where a file has none. A column for `project` splits the file among projects.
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
    batch = sort_files(files_at(Path(path).expanduser() for path in paths), lambda _: choices)
    for _, refusal in batch.refused:
        raise refusal
    readings = [Reading(file, table, choices, {}) for file, table in batch.answers]
    db = database_to_read() if dry_run else open_database()
    done = import_batch(
        db,
        project if project is None else str(project),
        batch,
        readings,
        dry_run=dry_run,
        progress=progress or no_progress,
    )
    if not dry_run:
        catch_up(db, done.project_id)
    lists = list_sentences(done, dry_run=dry_run)
    notices = [
        *(
            (each.file, text, as_flag(setting) if setting else None)
            for each in done.summaries
            for text, setting in each.notices
        ),
        *((file, text, None) for file, each in done.brand_lists.items() for text in each.notices),
    ]
    lines = [line for each in done.summaries for line in _details(each)]
    for file, sentence in lists.items():
        lines += [f"\n{file}: {sentence}"] * bool(done.summaries)
        lines += [f"  Note: {text}" for name, text, _ in notices if name == file]
    if done.passed_over:
        notices.append((done.passed_over[0], passed_over_sentence(done.passed_over), None))
        lines.append(f"\n{notices[-1][1]}")
    lines += [f"{bad.file}: {bad.cause}" for bad in done.damaged[:BAD_ROWS_SHOWN]]
    counts = ("imported", "duplicates", "rejected")
    return Result(
        import_sentence(done, dry_run=dry_run),
        *lines,
        imported=sum(each.imported for each in done.summaries),
        duplicates=sum(each.duplicates for each in done.summaries),
        rejected=done.rejected,
        dry_run=dry_run,
        files=pd.DataFrame(
            [
                (
                    each.file,
                    *(getattr(each, name) for name in counts),
                    contents_sentence(each),
                    each.columns,
                    each.project,
                )
                for each in done.summaries
            ],
            columns=["file", *counts, "contents", "columns", "project"],
        ),
        bad_rows=Rows(BAD_ROWS, done.bad_rows),
        notices=pd.DataFrame(list(dict.fromkeys(notices)), columns=["file", "notice", "option"]),
    )


def _details(done: Summary) -> Iterator[str]:
    yield f"\n{summary_title(done)}: {contents_sentence(done)}"
    if columns := ", ".join(f"{field}={column}" for field, column in done.columns.items()):
        yield f"  Columns: {columns}"
    for text, setting in done.notices:
        yield f"  Note: {text}" + (f" ({as_flag(setting)})" if setting else "")
    shown = done.bad_rows[:BAD_ROWS_SHOWN]
    for bad in shown:
        yield f"  {'Row' if bad.file == done.file else f'{bad.file}, row'} {bad.row}: {bad.cause}"
    if more := done.rejected - len(shown):
        yield f"  …and {more:,} more; --json lists them."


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
