"""Writing a whole project to a file that `import` reads back."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from sqlalchemy import func
from sqlmodel import Session, select

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, no_progress
from howoften.data.importers.fields import EXPORT_KEY
from howoften.data.importers.formats.table import Row
from howoften.data.importers.mapping import export_rows
from howoften.data.project_setup import read_setup
from howoften.data.store.bulk import chunks
from howoften.data.store.database import Database
from howoften.data.store.runs import all_runs
from howoften.data.store.tables import Run
from howoften.data.whole_file import whole_file

_ROWS_A_PIECE = 200


def export_file(db: Database, project_id: int, path: Path, progress: Progress = no_progress) -> int:
    """Write in the format that the name ends in, and return the number of runs."""
    extension = path.suffix.lower().removeprefix(".")
    if extension not in FORMATS:
        why = " An Excel cell cannot hold a long answer whole." if "xls" in extension else ""
        raise HowoftenError(f"End the file's name in .jsonl, .json or .csv.{why}")
    with db.read() as session, whole_file(path) as draft, draft.open("wb") as stream:
        stream.writelines(_pieces(session, project_id, extension, progress))
        return _count(session, project_id)


def export_pieces(db: Database, project_id: int, extension: str) -> Iterator[bytes]:
    """The same file, made as it is read."""
    with db.read() as session:
        yield from _pieces(session, project_id, extension, no_progress)


def _count(session: Session, project_id: int) -> int:
    return session.exec(select(func.count()).where(Run.project_id == project_id)).one()


def _pieces(
    session: Session, project_id: int, extension: str, progress: Progress
) -> Iterator[bytes]:
    for lines in chunks(FORMATS[extension](_rows(session, project_id, progress)), _ROWS_A_PIECE):
        # A lone surrogate can only be inside JSON, where its backslash form is the right escape.
        yield "".join(lines).encode("utf-8", "backslashreplace")


def _rows(session: Session, project_id: int, progress: Progress) -> Iterator[Row]:
    total = _count(session, project_id)
    setup = {export_rows.PROJECT: read_setup(session, project_id).model_dump(mode="json")}
    if not total:
        yield {EXPORT_KEY: None} | setup
    for count, run in enumerate(all_runs(session, project_id)):
        if count % 500 == 0:
            progress(count / total)
        yield export_rows.to_row(run.record) | (setup if count == 0 else {})


def _as_csv(rows: Iterable[Row]) -> Iterator[str]:
    yield "\ufeff"  # or Excel misreads the accents
    for cells in chain([export_rows.COLUMNS], map(export_rows.to_cells, rows)):
        # All quoted, or a spreadsheet that splits at semicolons could start a formula mid-cell.
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(cells)
        yield line.getvalue()


def _as_lines(rows: Iterable[Row]) -> Iterator[str]:
    return (f"{_json(row)}\n" for row in rows)


def _as_json(rows: Iterable[Row]) -> Iterator[str]:
    yield "["
    yield from (f"{',' if count else ''}\n{_json(row)}" for count, row in enumerate(rows))
    yield "\n]\n"


def _json(row: Row) -> str:
    text = json.dumps(row, ensure_ascii=False)
    # Some programs also end a line at these.
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


FORMATS: dict[str, Callable[[Iterable[Row]], Iterator[str]]] = {
    "jsonl": _as_lines,
    "json": _as_json,
    "csv": _as_csv,
}
