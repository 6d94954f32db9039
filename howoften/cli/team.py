"""The `move` and `backup` commands."""

from typing import Annotated

from typer import Argument, Option

import howoften
from howoften.cli import options
from howoften.cli.output import progress_bar, show, show_with_warnings


def move(
    url: Annotated[str, Argument(metavar="URL", help="Such as postgresql://user@host/name.")],
    as_json: options.Json = False,
) -> None:
    """Copy the whole database to an empty PostgreSQL one."""
    with progress_bar("Moving") as progress:
        result = howoften.move(url, progress=progress)
    show_with_warnings(result, as_json)


def backup(
    out: Annotated[str, Option("--out", metavar="FILE", help="The SQLite file to write.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing file.")] = False,
    as_json: options.Json = False,
) -> None:
    """Copy the whole database to one file, while others go on working."""
    with progress_bar("Backing up") as progress:
        result = howoften.backup(out, overwrite=overwrite, progress=progress)
    show(result, as_json)
