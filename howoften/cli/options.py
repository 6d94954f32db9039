"""Options that several commands share."""

from typing import Annotated

from typer import Option

Project = Annotated[
    str | None,
    Option("--project", metavar="NAME", help="The client. Default: the default project."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Brand = Annotated[
    str | None,
    Option("--brand", metavar="NAME", help="Any name, tracked or not. Default: your own brand."),
]
Start = Annotated[str | None, Option("--from", metavar="DATE", help="The first day.")]
End = Annotated[str | None, Option("--to", metavar="DATE", help="The last day.")]
Engines = Annotated[list[str] | None, Option("--engine", metavar="NAME", help="Only this engine.")]
Markets = Annotated[list[str] | None, Option("--market", metavar="CODE", help="Only this market.")]
Topics = Annotated[list[str] | None, Option("--topic", metavar="NAME", help="Only this topic.")]
Before = Annotated[str | None, Option("--before", metavar="DATE..DATE", help="The earlier period.")]
After = Annotated[str | None, Option("--after", metavar="DATE..DATE", help="The later period.")]
