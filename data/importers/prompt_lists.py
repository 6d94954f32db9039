"""The prompts in a file."""

from collections.abc import Iterable, Iterator

from howoften.core.errors import HowoftenError
from howoften.core.records import no_progress
from howoften.data.importers.fields import USUAL_NAMES, name_key
from howoften.data.importers.formats.decoding import DAMAGED, detect_encoding, is_damaged
from howoften.data.importers.formats.opening import open_table
from howoften.data.importers.formats.table import InputFile, RowError
from howoften.data.importers.reading import blaming
from howoften.data.store.prompts import distinct

LARGEST_FILE = 20 * 1024 * 1024
_HEADINGS = (*USUAL_NAMES["prompt"], "prompts", "questions", "text")


def read_prompts(file: InputFile) -> list[str]:
    """A text file's lines, or the prompt column of a CSV, Excel or JSON file."""
    with blaming(file):
        if file.size > LARGEST_FILE:
            raise HowoftenError(f"it is over {LARGEST_FILE // 2**20} MB, too large for prompts.")
        prompts = []
        for number, prompt in _lines(file) if file.name.lower().endswith(".txt") else _cells(file):
            if isinstance(prompt, RowError):
                raise HowoftenError(f"row {number} cannot be read, as {prompt}.")
            prompts.append(prompt)
        return distinct(prompts)


def _lines(file: InputFile) -> Iterator[tuple[int, str | RowError]]:
    with detect_encoding(file).open(file) as lines:
        yield from enumerate((DAMAGED if is_damaged(line) else line for line in lines), 1)


def _cells(file: InputFile) -> Iterator[tuple[int, str | RowError]]:
    table = open_table(file, _header_score)
    columns = {name_key(column): column for column in table.columns}
    column = next((columns[name] for name in _HEADINGS if name in columns), None)
    if column is None:
        raise HowoftenError('it has no column called "prompt". Add one, or use a .txt file.')
    for number, row in table.read(no_progress):
        yield number, row if isinstance(row, RowError) else str(row.get(column) or "")


def _header_score(cells: Iterable[object]) -> int:
    return 2 * any(name_key(str(cell)) in _HEADINGS for cell in cells)
