"""How the command line offers the API's arguments, and those that several functions share."""

import os
from collections.abc import Sequence
from datetime import date
from typing import Annotated, NamedTuple


class Flag(NamedTuple):
    """Annotates an argument. The command line is built from these."""

    usage: str
    """Like `--from DATE`, or `FILE...` for an argument without a flag."""
    help: str = ""


class Busy(NamedTuple):
    """Annotates `progress`, with the label of the terminal's bar."""

    label: str


FilePath = str | os.PathLike[str]
Day = date | str
Range = str | tuple[Day, Day]
Names = Sequence[str] | str | None

ProjectName = Annotated[
    str | None, Flag("--project NAME", "The client. Default: the default project.")
]
BrandName = Annotated[
    str | None, Flag("--brand NAME", "Any name, tracked or not. Default: your own brand.")
]
Start = Annotated[Day | None, Flag("--from DATE", "The first day.")]
End = Annotated[Day | None, Flag("--to DATE", "The last day.")]
Engines = Annotated[Names, Flag("--engine NAME", "Only this engine.")]
Markets = Annotated[Names, Flag("--market CODE", "Only this market.")]
Topics = Annotated[Names, Flag("--topic NAME", "Only this topic.")]
Before = Annotated[Range | None, Flag("--before DATE..DATE", "The earlier period.")]
After = Annotated[Range | None, Flag("--after DATE..DATE", "The later period.")]
DryRun = Annotated[bool, Flag("--dry-run", "Check and count; save nothing.")]
StudyName = Annotated[str, Flag("NAME")]
AsJson = Annotated[bool, Flag("--json", "Print one JSON object.")]
