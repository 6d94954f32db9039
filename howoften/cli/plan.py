"""The `plan` command."""

from typing import Annotated, Literal

from typer import Option

import howoften
from howoften.cli import options
from howoften.cli.output import show

_QUESTION = "The question (give one)"


def plan(
    margin: Annotated[
        float | None,
        Option(help="How precise? 0.1 is ±10 points a cell.", rich_help_panel=_QUESTION),
    ] = None,
    change: Annotated[
        float | None,
        Option(help="How small a change to spot? 0.05 is 5 points.", rich_help_panel=_QUESTION),
    ] = None,
    budget: Annotated[
        float | None, Option(metavar="USD", help="What does this buy?", rich_help_panel=_QUESTION)
    ] = None,
    change_in: Annotated[
        Literal["headline", "cell", "any-cell"],
        Option(help="Where the change is: `cell` is one chosen in advance."),
    ] = "headline",
    rate: Annotated[float | None, Option(help="The rate you expect. Default: 0.5.")] = None,
    prompts: Annotated[int | None, Option(help="How many prompts. Default: 20.")] = None,
    markets: Annotated[int | None, Option(help="How many markets. Default: 1.")] = None,
    engines: Annotated[
        list[str] | None,
        Option("--engine", metavar="NAME", help="Once for each engine. Default: chatgpt."),
    ] = None,
    price: Annotated[
        float | None, Option(metavar="USD", help="One run's price, on every engine.")
    ] = None,
    days: Annotated[int, Option(help="The days to spread a period's runs over.")] = 14,
    confidence: Annotated[float | None, Option(help="Default: the project's, or 0.95.")] = None,
    power: Annotated[float, Option(help="The chance of spotting a real change.")] = 0.8,
    brand: Annotated[
        str | None, Option(metavar="NAME", help="Plan from this brand's stored runs.")
    ] = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """How many runs a margin or a change takes and what they cost, or what a budget buys."""
    from howoften.core.engines import engine_label
    from howoften.dashboard.sentences.plans import money, unit_price

    result = howoften.plan(
        margin=margin,
        change=change,
        budget=budget,
        change_in=change_in,
        rate=rate,
        prompts=prompts,
        markets=markets,
        engines=engines,
        price=price,
        days=days,
        confidence=confidence,
        power=power,
        brand=brand,
        project=project,
    )
    show(
        result,
        as_json,
        engines={
            "Engine": lambda row: engine_label(row["engine"]),
            "Runs": lambda row: f"{row['runs']:,}",
            "Price a run": lambda row: unit_price(row["price"]),
            "Priced on": "price_dated",
            "Cost": lambda row: money(row["cost"]),
        },
    )
