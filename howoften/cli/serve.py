"""The `serve` and `demo` commands."""

from typing import Annotated

from typer import Option

import howoften
from howoften.cli import options
from howoften.cli.output import progress_bar, show


def serve(
    port: Annotated[int, Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Open the dashboard, and collect due runs while it is up."""
    howoften.serve(port=port, host=host, browser=browser)


def demo(
    project: Annotated[str | None, Option(metavar="NAME", help="Default: demo.")] = None,
    as_json: options.Json = False,
) -> None:
    """Make a project of simulated answers to explore."""
    with progress_bar("Simulating") as progress:
        result = howoften.demo(project=project, progress=progress)
    show(result, as_json)
