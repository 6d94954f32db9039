"""Writing a whole project to a file that `import` reads back."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import func
from sqlmodel import select

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, no_progress
from howoften.data.importers.fields import EXPORT_KEY
from howoften.data.importers.formats.table import Row
from howoften.data.importers.mapping import export_rows
from howoften.data.project_setup import read_setup
from howoften.data.store.database import Database
from howoften.data.store.runs import all_runs
from howoften.data.store.tables import Run
from howoften.data.whole_file import whole_file


def export_file(db: Database, project_id: int, path: Path, progress: Progress = no_progress) -> int:
    """Write in the format that the name ends in, and return the number of runs."""
    extension = path.suffix.lower().removeprefix(".")
    if extension not in FORMATS:
        why = " An Excel cell cannot hold a long answer whole." if "xls" in extension else ""
        raise HowoftenError(f"End the file's name in .jsonl, .json or .csv.{why}")
    with whole_file(path) as draft, draft.open("wb") as stream:
        return _write(db, project_id, stream, extension, progress)


def export_bytes(db: Database, project_id: int, extension: str) -> bytes:
    content = io.BytesIO()
    _write(db, project_id, content, extension)
    return content.getvalue()


def _write(
    db: Database, project_id: int, out: BinaryIO, extension: str, progress: Progress = no_progress
) -> int:
    with db.read() as session:
        total = session.exec(select(func.count()).where(Run.project_id == project_id)).one()

        def rows() -> Iterator[Row]:
            setup = {export_rows.PROJECT: read_setup(session, project_id).model_dump(mode="json")}
            if not total:
                yield {EXPORT_KEY: None} | setup
            for count, run in enumerate(all_runs(session, project_id)):
                if count % 500 == 0:
                    progress(count / total)
                yield export_rows.to_row(run.record) | (setup if count == 0 else {})

        # A lone surrogate can only be inside JSON, where its backslash form is the right escape.
        text = io.TextIOWrapper(out, "utf-8", errors="backslashreplace", newline="")
        FORMATS[extension](text, rows())
        text.detach()
    return total


def _write_csv(out: io.TextIOWrapper, rows: Iterable[Row]) -> None:
    out.write("\ufeff")  # or Excel misreads the accents
    # All quoted, so that a spreadsheet which splits at semicolons cannot start a formula mid-cell.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(export_rows.COLUMNS)
    writer.writerows(map(export_rows.to_cells, rows))


def _write_lines(out: io.TextIOWrapper, rows: Iterable[Row]) -> None:
    out.writelines(f"{_json(row)}\n" for row in rows)


def _write_json(out: io.TextIOWrapper, rows: Iterable[Row]) -> None:
    out.write("[")
    out.writelines(f"{',' if count else ''}\n{_json(row)}" for count, row in enumerate(rows))
    out.write("\n]\n")


def _json(row: Row) -> str:
    text = json.dumps(row, ensure_ascii=False)
    # Some programs also end a line at these.
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


FORMATS: dict[str, Callable[[io.TextIOWrapper, Iterable[Row]], None]] = {
    "jsonl": _write_lines,
    "json": _write_json,
    "csv": _write_csv,
}
