"""Files with a row for each brand or each link in an answer, gathered into runs."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import groupby, pairwise

from howoften.core.records import Progress, RunRecord
from howoften.data.importers.formats.table import Row, RowError, Rows
from howoften.data.importers.mapping.identity import Keys, fingerprint, scratch_database
from howoften.data.importers.mapping.lists import read_links
from howoften.data.importers.mapping.rows import ListedBrand, RowReader

_SORTING_SHARE = 0.4
_NEVER_GIVEN_TWICE = 200
"""Characters."""
_Part = tuple[int, Row, ListedBrand]


def is_long_form(reader: RowReader) -> bool:
    fields = reader.fields
    if "brands" in fields or "brand" not in fields:
        return False
    if "answer" not in fields:
        return "brand" in fields.columns or "named" in fields
    # Beside answers, a brand column may only say whose report this is.
    brands: dict[bytes, str] = {}
    for row in reader.table.sample:
        try:
            brand = str(reader.fields.value(row, "brand"))
            if brands.setdefault(_group(reader, row), brand) != brand:
                return True
        except RowError:
            continue
    return False


def long_form_runs(
    reader: RowReader, read: Callable[[Progress], Rows], keys: Keys, progress: Progress
) -> Iterator[tuple[int, RunRecord | RowError]]:
    """Runs in the order of their first rows, which need not be next to their others."""
    with closing(scratch_database("CREATE TABLE part (run BLOB, content BLOB)")) as parts:
        total = 0
        for number, row in read(lambda share: progress(share * _SORTING_SHARE)):
            try:
                if isinstance(row, RowError):
                    raise row
                group, part = _group(reader, row), (number, row, reader.entry(row))
            except RowError as error:
                yield number, error.with_traceback(None)
            else:
                parts.execute("INSERT INTO part VALUES (?, ?)", (group, pickle.dumps(part)))
                total += 1
        ordered = parts.execute(
            "SELECT first, content FROM part JOIN"
            " (SELECT rowid AS id, min(rowid) OVER (PARTITION BY run) AS first FROM part)"
            " ON part.rowid = id ORDER BY first, id"
        )
        for count, (first, found) in enumerate(groupby(ordered, key=lambda part: part[0])):
            if count % 256 == 0:
                progress(_SORTING_SHARE + (1 - _SORTING_SHARE) * first / total)
            for run in _split(reader, (pickle.loads(content) for _, content in found)):
                try:
                    entries = [entry for _, _, entry in run]
                    yield (
                        run[0][0],
                        reader.run(_merged(reader, [row for _, row, _ in run]), keys, entries),
                    )
                except RowError as error:
                    yield from ((number, error) for number, _, _ in run)


def is_link_form(reader: RowReader) -> bool:
    """Whether answers come again and again, each time with one other link."""
    columns = reader.fields.columns.get("citations", ())
    if len(columns) != 1 or "answer" not in reader.fields:
        return False
    rows = reader.table.sample
    if not any(_goes_on(reader, [row], following) for row, following in pairwise(rows)):
        return False
    return all(len(read_links(cell).sources) < 2 for cell in reader.table.sampled(columns[0]))


def links_gathered(reader: RowReader, rows: Rows) -> Rows:
    """Neighbouring rows of one answer as one row, with the links of all."""
    run: list[Row] = []
    first = 0
    for number, row in rows:
        if run and (isinstance(row, RowError) or not _goes_on(reader, run, row)):
            yield first, _merged(reader, run)
            run = []
        if isinstance(row, RowError):
            yield number, row
        else:
            first = first if run else number
            run.append(row)
    if run:
        yield first, _merged(reader, run)


def _goes_on(reader: RowReader, run: list[Row], row: Row) -> bool:
    value = reader.fields.value
    answer, link = value(row, "answer"), value(row, "citations")
    if not link or not answer or answer != value(run[0], "answer"):
        return False
    if any(value(earlier, "citations") in (link, None) for earlier in run):
        return False
    try:
        # Without an id, a short answer may well have been given twice.
        certain = "run_id" in reader.fields or len(str(answer)) > _NEVER_GIVEN_TWICE
        return certain and reader.place(row).identity == reader.place(run[0]).identity
    except RowError:
        return False


def _group(reader: RowReader, row: Row) -> bytes:
    return fingerprint(reader.place(row).identity, reader.answer(row) or "")


def _split(reader: RowReader, parts: Iterable[_Part]) -> Iterator[list[_Part]]:
    """Rows of one cell and time may still be several runs, each starting its list again."""
    has_id = "run_id" in reader.fields or "repeat" in reader.fields
    checklist = "named" in reader.fields
    run: list[_Part] = []
    for part in parts:
        if run:
            entry, first, last = part[2], run[0][2], run[-1][2]
            if entry.rank is not None and first.rank is not None and not checklist:
                tie = has_id and last.rank == entry.rank and last.brand != entry.brand
                restarts = entry.rank == first.rank and not tie
            else:
                repeated = any(entry.brand == earlier.brand for _, _, earlier in run)
                restarts = (checklist or not has_id) and (
                    repeated or not (entry.brand and last.brand)
                )
            if restarts:
                yield run
                run = []
        run.append(part)
    yield run


def _merged(reader: RowReader, run: list[Row]) -> Row:
    """The first row, with the citations of all."""
    row = dict(run[0])
    for column in reader.fields.columns.get("citations", ()):
        cells = [each.get(column) for each in run]
        if any(cell != cells[0] for cell in cells):
            sources = dict.fromkeys(each for cell in cells for each in read_links(cell).as_written)
            row[column] = [source._asdict() for source in sources]
    return row
