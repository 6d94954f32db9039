"""Printing a result for a person or for a script."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from howoften.core.records import Progress

if TYPE_CHECKING:
    from howoften.api.result import Result


FIRST_ROWS = 20
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def as_plain(text: str) -> Text:
    """Text that neither Rich nor the terminal will take for an instruction."""
    return Text(_CONTROL.sub(" ", text))


def show(result: "Result", as_json: bool, most_rows: int | None) -> None:
    from howoften.api.result import for_people

    if as_json:
        print(json.dumps(result.to_dict()))
        return
    console = Console()
    for part in for_people(result, most_rows):
        if isinstance(part, str):
            console.print(as_plain(part), soft_wrap=True)
            continue
        table = Table(box=None, pad_edge=False, header_style="bold")
        for heading in part:
            table.add_column(heading, overflow="fold")
        for row in zip(*part.values(), strict=True):
            table.add_row(*(as_plain(text or "–") for text in row))
        console.print("", table)
    for warning in result.get("warnings", ()):
        Console(stderr=True).print(as_plain(f"Warning: {warning}"), soft_wrap=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on stderr, shown only in a terminal."""
    from rich.progress import Progress as ProgressBar

    console = Console(stderr=True)
    with ProgressBar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
