"""The `report` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

import howoften
from howoften.cli import options
from howoften.cli.output import show

Sections = Annotated[
    list[str] | None,
    Option(
        "--section",
        metavar="NAME",
        help="Only this section: verdict, trend, changes, prompts, competitors, sources, "
        "next-steps, volatility, method or runs. Can be repeated.",
    ),
]


def report(
    out: Annotated[Path, Option("--out", metavar="FILE", help="Ending in .pptx, .html or .xlsx.")],
    brand: options.Brand = None,
    before: options.Before = None,
    after: options.After = None,
    start: options.Start = None,
    end: options.End = None,
    engines: options.Engines = None,
    markets: options.Markets = None,
    topics: options.Topics = None,
    sections: Sections = None,
    comment: Annotated[str, Option("--comment", metavar="TEXT", help="Your own words.")] = "",
    logo: Annotated[Path | None, Option("--logo", metavar="FILE", help="A PNG or JPEG.")] = None,
    colour: Annotated[str | None, Option("--colour", metavar="HEX", help="Like 0b6e4f.")] = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Write a deck, a web page or a workbook to show a client."""
    result = howoften.report(
        brand,
        out=out,
        before=before,
        after=after,
        start=start,
        end=end,
        engines=engines,
        markets=markets,
        topics=topics,
        sections=sections,
        comment=comment,
        logo=logo,
        colour=colour,
        project=project,
    )
    show(result, as_json)
