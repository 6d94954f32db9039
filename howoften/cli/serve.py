"""The `serve` and `demo` commands."""

from typing import Annotated

from typer import Option

import howoften
from howoften.cli import options
from howoften.cli.output import progress_bar, show


def serve(
    port: Annotated[int, Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    allow_hosts: Annotated[
        list[str] | None,
        Option("--allow-host", metavar="NAME", help="A name that people reach it by. Repeatable."),
    ] = None,
    no_sign_in: Annotated[
        bool, Option("--no-sign-in", help="Let in whoever can reach it, even from other machines.")
    ] = False,
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Open the dashboard, and collect due runs while it is up."""
    howoften.serve(
        port=port, host=host, allow_hosts=allow_hosts, no_sign_in=no_sign_in, browser=browser
    )


def demo(
    project: Annotated[str | None, Option(metavar="NAME", help="Default: demo.")] = None,
    as_json: options.Json = False,
) -> None:
    """Make a project of simulated answers to explore."""
    with progress_bar("Simulating") as progress:
        result = howoften.demo(project=project, progress=progress)
    show(result, as_json)
