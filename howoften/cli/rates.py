"""The `rates` command."""

import howoften
from howoften.cli import options
from howoften.cli.output import show


def rates(
    brand: options.Brand = None,
    start: options.Start = None,
    end: options.End = None,
    engines: options.Engines = None,
    markets: options.Markets = None,
    topics: options.Topics = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """How often the brand is named, overall and in each cell."""
    from howoften.dashboard.sentences.words import place, rate_text
    from howoften.data.analysis.rates import rate_in

    result = howoften.rates(
        brand,
        start=start,
        end=end,
        engines=engines,
        markets=markets,
        topics=topics,
        project=project,
    )
    show(
        result,
        as_json,
        cells={
            "Prompt": "prompt",
            "Where": place,
            "Named in": lambda row: rate_text(rate_in(row)),
            "Class": "class",
        },
    )
