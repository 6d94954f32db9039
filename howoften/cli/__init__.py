"""The command line. Each command calls the API and prints what it returns."""

import io
import sys
from collections.abc import Sequence

from typer import Typer

from howoften.cli import brands, change, collection, files, plan, rates, report, rivals, serve, team
from howoften.cli.output import as_plain
from howoften.core.errors import HowoftenError

app = Typer(
    help="Measure how often AI assistants name a brand, and tell real changes from noise.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(serve.serve)
app.command()(serve.demo)
app.command("import")(files.import_)
app.add_typer(brands.brand, name="brand")
app.add_typer(collection.study, name="study")
for command in (
    *(files.imports, files.export),
    *(rates.rates, change.change, report.report),
    *(rivals.competitors, rivals.consistency, rivals.sources, rivals.volatility),
    *(plan.plan, collection.collect, collection.label, collection.webhook),
    *(team.backup, team.move),
):
    app.command()(command)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page cannot spell every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(_command_first(sys.argv[1:] if arguments is None else arguments), prog_name="howoften")
    except HowoftenError as refusal:
        print(as_plain(refusal), file=sys.stderr)
        raise SystemExit(1) from None


def _command_first(arguments: Sequence[str]) -> list[str]:
    """Let `--project` and `--json` stand before the command too, and serve by default."""
    rest, leading = list(arguments), list[str]()
    while rest and rest[0].partition("=")[0] in ("--project", "--json"):
        width = 2 if rest[0] == "--project" else 1
        leading, rest = leading + rest[:width], rest[width:]
    if not rest or (rest[0].startswith("-") and rest[0] != "--help"):
        rest.insert(0, "serve")
    return rest + leading
