"""The prompts of a study: reading them from a file, and spotting those that bias a rate."""

import re
from collections.abc import Iterable, Sequence

from howoften.core.errors import HowoftenError
from howoften.core.matching import BrandSpec, Matcher
from howoften.data.importers.table import InputFile, RowError, no_progress
from howoften.data.store.prompts import tidy

LARGEST_FILE = 20 * 1024 * 1024
_HEADINGS = ("prompt", "prompts", "prompt text", "question", "questions", "text", "query")
_VERSUS = re.compile(r"\w\s+(vs\.?|versus|v\.|compared (to|with))\s+\w", re.IGNORECASE)


def distinct(prompts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(tidy, prompts))))


def read_prompts(file: InputFile) -> list[str]:
    """A text file's lines, or the prompt column of a CSV, Excel or JSON file."""
    from charset_normalizer import from_bytes

    from howoften.data.importers.formats import open_table
    from howoften.data.importers.reading import blaming

    with blaming(file):
        if file.size > LARGEST_FILE:
            raise HowoftenError(f"it is over {LARGEST_FILE // 2**20} MB, too large for prompts.")
        if file.name.lower().endswith((".txt", ".csv")):
            with file.open() as stream:
                content = stream.read()
            try:
                lines = distinct(content.decode("utf-8-sig").splitlines())
            except UnicodeDecodeError:
                lines = distinct(str(from_bytes(content).best() or "").splitlines())
            if file.name.lower().endswith(".txt"):
                return lines
            if lines and _heading(lines[0]) in _HEADINGS:  # One column, whose commas are text.
                return distinct(map(_unquoted, lines[1:]))
        table = open_table(file, lambda cells: 2 * any(_heading(c) in _HEADINGS for c in cells))
        columns = {_heading(column): column for column in table.columns}
        column = next((columns[name] for name in _HEADINGS if name in columns), None)
        if column is None:
            raise HowoftenError('it has no column called "prompt". Add one, or use a .txt file.')
        prompts = []
        for number, row in table.read(no_progress):
            if isinstance(row, RowError):
                raise HowoftenError(f"row {number} cannot be read, as {row}.")
            prompts.append(str(row.get(column) or ""))
        return distinct(prompts)


def _heading(cell: object) -> str:
    return str(cell).strip(' "').casefold().replace("_", " ")


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if line[0] == line[-1] == '"' else line


def prompt_warnings(prompts: Sequence[str], brands: Sequence[BrandSpec]) -> list[str]:
    matcher = Matcher(brands)
    branded = [prompt for prompt in prompts if matcher.find(prompt)]
    versus = [prompt for prompt in prompts if _VERSUS.search(prompt)]
    warnings = []
    if branded:
        warnings.append(
            f"Branded prompts: {_examples(branded)}. An answer nearly always repeats a brand that "
            "its prompt names, so these stay out of that brand's headline."
        )
    if versus:
        warnings.append(
            f"“X vs Y” prompts: {_examples(versus)}. They fix the shortlist in advance, so they "
            "cannot show who would be named unprompted."
        )
    return warnings


def _examples(prompts: Sequence[str]) -> str:
    shown = ", ".join(f"“{prompt[:80]}{'…' * (len(prompt) > 80)}”" for prompt in prompts[:3])
    return f"{shown} and {len(prompts) - 3:,} more" if len(prompts) > 3 else shown
