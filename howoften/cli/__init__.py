"""The command line. Each command calls the API and prints what it returns."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Annotated

from typer import Option, Typer

from howoften.cli.commands import GROUPS, as_command, command_sources
from howoften.cli.output import as_plain
from howoften.core.errors import HowoftenError


def build_app(first_word: str = "") -> Typer:
    """All the commands or, to spare importing the others, those that start with this word."""
    about = "Measure how often AI assistants name a brand, and tell real changes from noise."
    app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help=about)(_before_any_command)
    sources, groups = command_sources(), {"": app}
    wanted = [name for name in sources if name.split()[0] == first_word] or sources
    for name in sorted(wanted):
        group, _, last = name.rpartition(" ")
        if group not in groups:
            groups[group] = Typer(help=GROUPS[group], no_args_is_help=True)
            app.add_typer(groups[group], name=group)
        groups[group].command(last)(as_command(resolve_name(sources[name])))
    return app


def _before_any_command(
    _version: Annotated[bool, Option("--version", help="Show the version.")] = False,
) -> None:
    """`main` answers this flag itself, before any command is loaded."""


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page cannot spell every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # Spares a last search of every loaded module for garbage.
    words = _command_first(sys.argv[1:] if arguments is None else arguments)
    if words[0] == "--version":
        print("howoften", version("howoften"))
        raise SystemExit(0)
    try:
        build_app(words[0])(words, prog_name="howoften")
    except HowoftenError as refusal:
        print(as_plain(str(refusal)), file=sys.stderr)
        raise SystemExit(1) from None


def _command_first(arguments: Sequence[str]) -> list[str]:
    """Let `--project` and `--json` stand before the command too, and serve by default."""
    rest, leading = list(arguments), list[str]()
    while rest and rest[0].partition("=")[0] in ("--project", "--json"):
        width = 2 if rest[0] == "--project" else 1
        leading, rest = leading + rest[:width], rest[width:]
    if not rest or (rest[0].startswith("-") and rest[0] not in ("--help", "--version")):
        rest.insert(0, "serve")
    return rest + leading
