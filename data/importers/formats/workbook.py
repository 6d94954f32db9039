"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, no_progress
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.table import (
    HEADER_SEARCH_ROWS,
    HeaderScore,
    InputFile,
    Table,
    grid_table,
    only_read,
)

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br=["\']([A-Z]+)(\d{1,10})[^<>]*(?<!/)>')
_SHARED_CELL = re.compile(rb'\bt=["\']s["\'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,10})<')
_SHARED_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_USE_CSV = "Save it as CSV, which can be far larger."


def read_workbook(file: InputFile, score: HeaderScore, wanted: str | None = None) -> Table:
    """The named sheet, or else the one that looks most like answers."""
    try:
        with file.open() as stream:
            if stream.read(2) == b"PK":
                _check_unpacked_size(zipfile.ZipFile(stream), file.size)
            stream.seek(0)
            book = CalamineWorkbook.from_filelike(stream)
        names = _named(book.sheet_names, wanted) if wanted else book.sheet_names
        scores = {}
        for name in names:
            sheet = book.get_sheet_by_name(name)
            if head := _head(sheet):
                scores[name] = max(map(score, head))
        if not scores:
            raise HowoftenError("it is empty.")
        best = max(scores, key=scores.__getitem__)
        if sheet.name != best:
            sheet = book.get_sheet_by_name(best)
    except PasswordError:
        raise HowoftenError("it is protected by a password. Save a copy without one.") from None
    except _DAMAGE as error:
        raise HowoftenError(f"it is damaged, or not an Excel workbook ({error}).") from None

    others = [name for name, fields in scores.items() if name != best and fields >= 2]
    notices = [only_read(best, others)] if others else []
    sheets = [best, *(name for name in book.sheet_names if name != best)]
    return grid_table(lambda progress: _grid(sheet, progress), _head(sheet), score, notices, sheets)


def _named(names: list[str], wanted: str) -> list[str]:
    if found := [name for name in names if name.casefold() == wanted.casefold()]:
        return found
    raise HowoftenError(f"it has no sheet “{wanted}”. Its sheets are: {', '.join(names)}.")


def _head(sheet: CalamineSheet) -> list[list[Any]]:
    if sheet.start is None:
        return []
    return list(islice(_grid(sheet, no_progress), sheet.start[0] + HEADER_SEARCH_ROWS))


def _grid(sheet: CalamineSheet, progress: Progress) -> Iterator[list[Any]]:
    """Rows from the top of the sheet. Cells merged downwards repeat their value."""
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merged.setdefault(top, []).append((column - left, bottom))
    held: dict[int, tuple[Any, int]] = {}
    for index, cells in enumerate(sheet.iter_rows()):
        if index % 256 == 0:
            progress(index / (sheet.total_height + 1))
        for column, bottom in merged.get(index, ()):
            if 0 <= column < len(cells):
                held[column] = cells[column], bottom
        for column, (value, bottom) in held.items():
            if index <= bottom:
                cells[column] = value
        yield cells


def _check_unpacked_size(archive: zipfile.ZipFile, packed: int) -> None:
    """Refuse what would exhaust memory: the reader unpacks all text and lays out every cell."""
    if "xl/workbook.xml" not in archive.namelist():
        raise HowoftenError("it is not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_unpacked(unpacked, _USE_CSV, packed)

    # Reading every member also catches one that is larger than it claims.
    lengths: list[int] = []
    for member in sorted(
        archive.infolist(), key=lambda m: "sharedstrings" not in m.filename.lower()
    ):
        with archive.open(member) as stream:
            content = stream.read(member.file_size)
        if "sharedstrings" in member.filename.lower():
            lengths = list(map(len, _SHARED_END.split(content)))
            continue
        uses = (int(found[1]) for found in _SHARED_CELL.finditer(content))
        unpacked += sum(lengths[index] for index in uses if index < len(lengths))
        limits.check_unpacked(unpacked, _USE_CSV)
        _check_span(content)


def _check_span(sheet: bytes) -> None:
    columns, rows = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(columns, key=lambda letters: (len(letters), letters), default=b"")[:8]
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    if width * rows > limits.WORKBOOK_CELLS:
        raise HowoftenError(
            f"a sheet reaches to cell {last.decode()}{rows}, over the limit of "
            f"{limits.WORKBOOK_CELLS:,} cells. Clear any stray cells, or save it as CSV."
        )
