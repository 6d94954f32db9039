"""The `brand` commands."""

from typing import Annotated

from typer import Argument, Option, Typer

import howoften
from howoften.cli import options
from howoften.cli.output import progress_bar, show

brand = Typer(help="Track your brand and its competitors.", no_args_is_help=True)


@brand.command()
def add(
    name: Annotated[str, Argument(help="As answers usually write it.")],
    alias: Annotated[list[str] | None, Option(help="Another name for it.")] = None,
    domain: Annotated[list[str] | None, Option(help="One of its sites.")] = None,
    exclude: Annotated[list[str] | None, Option(help="A phrase that does not mean it.")] = None,
    competitor: Annotated[
        bool | None, Option("--competitor/--own", help="A new brand is your own by default.")
    ] = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Track a brand, or add to one, and score the stored runs for it."""
    with progress_bar("Scoring") as progress:
        result = howoften.add_brand(
            name,
            aliases=alias,
            domains=domain,
            exclude=exclude,
            competitor=competitor,
            project=project,
            progress=progress,
        )
    show(result, as_json)


@brand.command()
def suggest(project: options.Project = None, as_json: options.Json = False) -> None:
    """List untracked brands that the answers name."""
    columns = {"Name": "name", "Runs": "runs", "May be the same as": "merge_into"}
    show(howoften.suggest_brands(project=project), as_json, brands=columns)
