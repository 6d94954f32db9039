"""The `import`, `imports` and `export` commands."""

from pathlib import Path
from typing import Annotated, Any, Literal

from rich.console import Console
from typer import Argument, Option

import howoften
from howoften.cli import options
from howoften.cli.output import as_plain, progress_bar, show, time_cell
from howoften.core.errors import HowoftenError

BAD_ROWS_SHOWN = 20


def import_(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="CSV, Excel, JSON or JSON Lines.")
    ],
    columns: Annotated[
        list[str] | None,
        Option("--map", metavar="FIELD=COLUMN", help="Read a field from this column."),
    ] = None,
    values: Annotated[
        list[str] | None,
        Option("--set", metavar="FIELD=VALUE", help="A field's value where the file has none."),
    ] = None,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None,
        Option("--date-order", help="How to read dates such as 03/04/2026."),
    ] = None,
    encoding: Annotated[
        str | None, Option("--encoding", metavar="NAME", help="Such as cp1250. Default: detected.")
    ] = None,
    sheet: Annotated[
        str | None, Option("--sheet", metavar="NAME", help="Default: the one with the answers.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check and count; store nothing.")] = False,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Add the runs in files. Runs that were imported before are skipped.

    Main fields: prompt, engine, market, collected_at, answer, brands, citations, model, run_id,
    status, topic.
    """
    with progress_bar("Reading" if dry_run else "Importing") as progress:
        result = howoften.import_files(
            files,
            columns=_pairs(columns, "--map FIELD=COLUMN"),
            values=_pairs(values, "--set FIELD=VALUE"),
            date_order=date_order,
            encoding=encoding,
            sheet=sheet,
            dry_run=dry_run,
            project=project,
            progress=progress,
        )
    show(result, as_json)
    if not as_json:
        console, figures = Console(soft_wrap=True), result.to_dict()
        for line in _details(figures):
            console.print(as_plain(line))


def imports(
    undo: Annotated[
        int | None, Option("--undo", metavar="ID", help="Remove the runs that this import added.")
    ] = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """List past imports, or undo one."""
    if undo is not None:
        show(howoften.undo_import(undo, project=project), as_json)
        return
    show(
        howoften.imports(project=project),
        as_json,
        imports={
            "Id": "id",
            "File": "file",
            "Imported (UTC)": lambda row: time_cell(row["imported_at"]),
            "Runs": lambda row: f"{row['runs']:,}",
        },
    )


def export(
    out: Annotated[Path, Option("--out", metavar="FILE", help="Ending in .jsonl, .json or .csv.")],
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Write all runs, reviews, brands and settings to a file that `import` reads back."""
    with progress_bar("Exporting") as progress:
        result = howoften.export(out, project=project, progress=progress)
    show(result, as_json)


def _pairs(given: list[str] | None, form: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given or ():
        field, equals, value = pair.partition("=")
        if not equals:
            raise HowoftenError(f"Write {form}, not “{pair}”.")
        if pairs.setdefault(field.strip(), value) != value:
            raise HowoftenError(f"{form.split()[0]} names {field} twice.")
    return pairs


def _details(figures: dict[str, Any]) -> list[str]:
    lines = []
    for file in figures["files"]:
        name = file["file"]
        lines += ["", f"{name}: {file['contents']}"]
        if columns := ", ".join(f"{field}={column}" for field, column in file["columns"].items()):
            lines.append(f"  Columns: {columns}")
        for notice in figures["notices"]:
            if notice["file"] == name:
                option = f" ({notice['option']})" if notice["option"] else ""
                lines.append(f"  Note: {notice['notice']}{option}")
        bad_rows = [bad for bad in figures["bad_rows"] if bad["file"] == name][:BAD_ROWS_SHOWN]
        lines += [f"  Row {bad['row']}: {bad['cause']}" for bad in bad_rows]
        if more := file["rejected"] - len(bad_rows):
            lines.append(f"  …and {more:,} more; --json lists them.")
    return lines
