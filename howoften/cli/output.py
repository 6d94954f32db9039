"""Printing a result for a person or for a script."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import Progress as ProgressBar
from rich.table import Table
from rich.text import Text

from howoften.core.records import Progress

if TYPE_CHECKING:
    from howoften.api.result import Result

Columns = Mapping[str, str | Callable[[dict[str, Any]], object]]
"""For each heading, a row's key or a function of the row."""

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def as_plain(value: object) -> Text:
    """Text that neither Rich nor the terminal will take for an instruction."""
    return Text(_CONTROL.sub(" ", "–" if value is None else str(value)))


def show(result: "Result", as_json: bool, /, **tables: Columns) -> None:
    """Print the JSON, or else the summary and these of the result's tables."""
    figures = result.to_dict()
    if as_json:
        print(json.dumps(figures))
        return
    console = Console()
    label = "(Simulated data) " if figures.get("simulated") else ""
    console.print(as_plain(label + figures["summary"]), soft_wrap=True)
    for name, columns in tables.items():
        table = Table(box=None, pad_edge=False, header_style="bold")
        for heading in columns:
            table.add_column(heading, overflow="fold")
        for row in figures[name]:
            values = (row[how] if isinstance(how, str) else how(row) for how in columns.values())
            table.add_row(*map(as_plain, values))
        if table.rows:
            console.print("", table)


def show_with_warnings(result: "Result", as_json: bool) -> None:
    show(result, as_json)
    for warning in () if as_json else result.warnings:
        Console(stderr=True).print(as_plain(f"Warning: {warning}"), soft_wrap=True)


def time_cell(moment: str | None) -> str | None:
    """An ISO time, to the minute."""
    return moment and moment[:16].replace("T", " ")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on stderr, shown only in a terminal."""
    console = Console(stderr=True)
    with ProgressBar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
