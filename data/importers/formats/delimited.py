"""CSV and its relatives."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.decoding import DAMAGED, Encoding, is_damaged
from howoften.data.importers.formats.table import (
    HEADER_SEARCH_ROWS,
    HeaderScore,
    InputFile,
    RowError,
    Table,
    find_header,
    grid_table,
)

_SEPARATORS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_NO_SEPARATOR = "\udc01"
_HEAD_CHARACTERS = 200_000
_LONE_RETURN = re.compile(r"\r(?!\r*\n)")
_MASK = "\udc00"  # No decoder gives this character.


class _Dialect(NamedTuple):
    separator: str
    padded: bool
    """Whether a space follows each separator."""


def read_delimited(file: InputFile, encoding: Encoding, score: HeaderScore) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    with encoding.open(file) as stream:
        text = stream.read(_HEAD_CHARACTERS)
    stated = _SEP_LINE.match(text)
    skipped = stated.end() if stated else 0
    # Where lines end in a line feed, a lone carriage return is text, even outside quotes.
    newline = "" if re.match(r"[^\r\n]*\r(?!\r?\n)", text[skipped:]) else "\n"

    def head(dialect: _Dialect) -> list[list[str]]:
        rows = _parse(io.StringIO(text[skipped:], newline=newline), dialect)
        return [[] if isinstance(r, RowError) else r for r in islice(rows, HEADER_SEARCH_ROWS)] or [
            []
        ]

    def fit(dialect: _Dialect) -> tuple[int, int, int]:
        rows = head(dialect)
        header = rows[find_header(rows, score)]
        aligned = sum(len(row) == len(header) > 1 for row in rows)
        return score(header), aligned, -sum(cell.startswith(" ") for cell in header)

    separators = stated[1] if stated else _SEPARATORS
    dialect = max((_Dialect(s, padded) for s in separators for padded in (False, True)), key=fit)

    rows = head(dialect)
    if not stated and len(rows[find_header(rows, score)]) == 1:
        dialect = _Dialect(_NO_SEPARATOR, False)  # In a single column, commas are text.

    def read_grid(progress: Progress) -> Iterator[list[str] | RowError]:
        with encoding.open(file, newline) as stream:
            stream.read(skipped)
            for count, cells in enumerate(_parse(stream, dialect)):
                if count % 256 == 0:
                    progress(stream.buffer.tell() / file.size)
                if isinstance(cells, list) and any(map(is_damaged, cells)):
                    yield DAMAGED
                else:
                    yield cells

    if len(text) == _HEAD_CHARACTERS and "\n" not in text and "\r" not in text:
        raise HowoftenError(
            f"its first line is over {_HEAD_CHARACTERS:,} characters: not a header."
        )
    return grid_table(read_grid, head(dialect), score, encoding.notices)


def _parse(lines: Iterable[str], dialect: _Dialect) -> Iterator[list[str] | RowError]:
    """Rows of cells. After a bad quote, go back to the next line so that it swallows no rows."""
    masked = False
    while True:
        ahead, lines = tee(lines)
        reader = csv.reader(
            ahead, delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True
        )
        done = 0
        try:
            for cells in reader:
                deque(islice(lines, reader.line_num - done), maxlen=0)
                done = reader.line_num
                yield [cell.replace(_MASK, "\r") for cell in cells] if masked else cells
        except csv.Error as error:
            if "new-line" in str(error) and not masked:
                lines, masked = (_LONE_RETURN.sub(_MASK, line) for line in lines), True
                continue
            line = next(lines)
            if dialect.separator == _NO_SEPARATOR and "expected after" in str(error):
                yield [line.rstrip("\r\n")]  # It only starts with a quotation.
            elif "field limit" in str(error):
                yield RowError(f"a cell is over the limit of {limits.ROW_CHARACTERS:,} characters")
            else:
                yield RowError(
                    "a quotation mark is not closed, or one inside a cell is not doubled"
                )
        else:
            return
