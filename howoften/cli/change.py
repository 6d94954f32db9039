"""The `change` command."""

import howoften
from howoften.cli import options
from howoften.cli.output import show


def change(
    brand: options.Brand = None,
    before: options.Before = None,
    after: options.After = None,
    engines: options.Engines = None,
    markets: options.Markets = None,
    topics: options.Topics = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Whether the brand's rate really changed between two periods."""
    from howoften.dashboard.sentences.change import VERDICT_WORDS
    from howoften.dashboard.sentences.words import place, rate_text
    from howoften.data.analysis.rates import rate_in

    result = howoften.change(
        brand,
        before=before,
        after=after,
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
            "Before": lambda row: rate_text(rate_in(row, "before_")),
            "After": lambda row: rate_text(rate_in(row, "after_")),
            "Verdict": lambda row: (
                "Worth watching" if row["watch"] else VERDICT_WORDS[row["verdict"]]
            ),
        },
    )
