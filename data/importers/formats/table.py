"""What every file format is read into: named columns, and rows that can be read again."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from howoften.core.errors import HowoftenError, Setting
from howoften.core.records import Progress, no_progress
from howoften.data.importers.formats import limits

SAMPLE_ROWS = 300
HEADER_SEARCH_ROWS = 50

Row = dict[str, Any]
HeaderScore = Callable[[Iterable[Any]], int]
"""How many fields a row would supply if it were the header."""


class RowError(ValueError):
    """Why one row cannot be read. The rest of the file still can."""

    settings: tuple[Setting, ...] = ()


def too_long(field: str, text: str, limit: int) -> RowError:
    return RowError(f"its {field} has {len(text):,} characters, over the limit of {limit:,}")


Rows = Iterator[tuple[int, Row | RowError]]
"""Rows with the numbers that a spreadsheet or an editor shows for them."""


class Notice(NamedTuple):
    """Something about how a file was read that its owner should check."""

    text: str
    setting: Setting | None = None
    """What would read it another way."""


def only_read(sheet: str, others: Sequence[str]) -> Notice:
    return Notice(
        f"Only “{sheet}” was read, not “{'”, “'.join(others)}”.", Setting("sheet", "NAME")
    )


class BadRow(NamedTuple):
    file: str
    row: int
    cause: str


def readable_name(name: str) -> str:
    return name.encode(errors="surrogateescape").decode(errors="replace")


@dataclass(frozen=True, slots=True)
class InputFile:
    name: str
    size: int
    open: Callable[[], BinaryIO]
    bundle: str | None = None
    """The folder or zip that it came in."""

    @classmethod
    def at(cls, path: Path) -> Self:
        if not path.is_file():
            cause = "is not a regular file" if path.exists() else "does not exist"
            raise HowoftenError(f"{path} {'is a folder' if path.is_dir() else cause}.")
        return cls(readable_name(path.name), path.stat().st_size, lambda: path.open("rb"))

    @classmethod
    def holding(cls, name: str, content: bytes) -> Self:
        return cls(name, len(content), lambda: io.BytesIO(content))


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    columns: Sequence[str]
    read: Callable[[Progress], Rows]
    sample: Sequence[Row]
    """The first rows, from which columns are guessed."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Values that a JSON file gives once for all of its rows."""
    rectangular: bool = False
    """Whether a row that lacks a column has been cut short."""
    sheets: Sequence[str] = ()
    """A workbook's sheets or a JSON file's lists, starting with the one that was read."""
    notices: Sequence[Notice] = ()
    reshaped: bool = False
    """Whether its rows were put together from messages or from nested objects."""
    parts: Sequence["Part"] = ()
    """The files that it was pooled from, if several."""

    def files(self, whole: InputFile) -> list[InputFile]:
        return [part.file for part in self.parts] or [whole]

    def sampled(self, column: str) -> list[Any]:
        """The values in the sample that are not blank."""
        return [value for row in self.sample if not is_blank(value := row.get(column))]

    def scan(self, column: str) -> Iterator[Any]:
        """Every value that is not blank, at the cost of another pass over the file."""
        for _, row in self.read(no_progress):
            if isinstance(row, dict) and not is_blank(value := row.get(column)):
                yield value


class Part(NamedTuple):
    """One of the files of a table."""

    file: InputFile
    read: Callable[[Progress], Rows]
    single: bool = False
    """Whether it holds one answer, and so counts as a row of a larger file."""


# Case matters, and NA is absent: NAN is a brand and NA a market.
_PLACEHOLDERS = frozenset(
    {"", "-", "–", "—", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "None", "none", "null", "NULL"}
    | {"\\N", "#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!"}
)


def is_blank(value: Any) -> bool:
    """Whether a cell is empty, or holds what some program writes for nothing."""
    if isinstance(value, str):
        return value.strip() in _PLACEHOLDERS if len(value) < 32 else value.isspace()
    return value is None or value != value


def is_empty_row(cells: Sequence[Any]) -> bool:
    return not any(cell.strip() if isinstance(cell, str) else True for cell in cells)


def find_header(head: Sequence[Sequence[Any]], score: HeaderScore) -> int:
    """The index of the header among a grid's first rows, below any titles."""
    scores = [score(cells) for cells in head]
    if max(scores) >= 2:
        return scores.index(max(scores))
    widths = [sum(cell != "" for cell in cells) for cells in head]
    return next(
        index for index, width in enumerate(widths) if width > max(widths) / 2 or not any(widths)
    )


def grid_table(
    read_grid: Callable[[Progress], Iterable[Sequence[Any] | RowError]],
    head: Sequence[Sequence[Any]],
    score: HeaderScore,
    notices: Sequence[Notice] = (),
    sheets: Sequence[str] = (),
) -> Table:
    """A table from rows of cells, of which `head` are the first."""
    start = find_header(head, score)
    header = head[start]
    columns = _column_names(header)

    def read(progress: Progress) -> Rows:
        for number, cells in enumerate(read_grid(progress), 1):
            if number <= start + 1:
                continue
            if isinstance(cells, RowError):
                yield number, cells
            elif is_empty_row(cells) or cells == header:
                continue
            elif len(cells) > len(header) and not is_empty_row(cells[len(columns) :]):
                cause = f"it has {len(cells)} cells but the header has {len(header)}"
                yield number, RowError(f"{cause}; text that holds the separator needs quotes")
            else:
                yield number, dict(zip(columns, cells, strict=False))

    if not all(map(is_empty_row, head[:start])):
        skipped = Notice(f"Row {start + 1} is the header; the rows above it were skipped.")
        notices = [*notices, skipped]
    sample = first_rows(read)
    return Table(
        columns=columns, read=read, sample=sample, rectangular=True, sheets=sheets, notices=notices
    )


def first_rows(read: Callable[[Progress], Rows]) -> list[Row]:
    return list(islice((row for _, row in read(no_progress) if isinstance(row, dict)), SAMPLE_ROWS))


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise HowoftenError(f"it has more than {limits.COLUMNS:,} columns, which is the limit.")


def _column_names(header: Sequence[Any]) -> list[str]:
    titles = [" ".join(str(cell).split()) for cell in header]
    while titles and not titles[-1]:
        titles.pop()
    check_width(len(titles))
    names: dict[str, None] = {}
    for position, title in enumerate(titles, 1):
        name = title or f"column {position}"
        while name in names:
            name += f" ({position})"
        names[name] = None
    return list(names)
