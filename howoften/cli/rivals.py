"""The `competitors`, `consistency`, `sources` and `volatility` commands."""

from typing import Annotated, Any, Literal

from typer import Option

import howoften
from howoften.cli import options
from howoften.cli.output import show


def competitors(
    brand: options.Brand = None,
    start: options.Start = None,
    end: options.End = None,
    engines: options.Engines = None,
    markets: options.Markets = None,
    topics: options.Topics = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """The leaderboard, and where the brand stands against each competitor."""
    from howoften.dashboard.sentences.competitors import STANDING_WORDS, rank_text
    from howoften.dashboard.sentences.words import share_text
    from howoften.data.analysis.figures import estimate_in

    result = howoften.competitors(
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
        brands={
            "Brand": "name",
            "Named in": lambda row: share_text(estimate_in(row, "rate", "")),
            "Share of voice": lambda row: share_text(estimate_in(row, "share_of_voice")),
            "First place": lambda row: share_text(estimate_in(row, "first_place")),
            "Mean rank": lambda row: rank_text(estimate_in(row, "mean_rank")),
            "You are": lambda row: STANDING_WORDS.get(row["standing"]),
        },
    )


def consistency(
    brand: options.Brand = None,
    start: options.Start = None,
    end: options.End = None,
    engines: options.Engines = None,
    markets: options.Markets = None,
    topics: options.Topics = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """How far repeats of a prompt give the same shortlist of brands."""
    from howoften.dashboard.sentences.words import place, share_text
    from howoften.data.analysis.figures import estimate_in

    result = howoften.consistency(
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
            "Overlap": lambda row: share_text(estimate_in(row, "consistency", "")),
            "Core": lambda row: ", ".join(row["core"]) or None,
            "Tail": lambda row: ", ".join(row["tail"]) or None,
        },
    )


def sources(
    brand: options.Brand = None,
    pages: Annotated[bool, Option("--pages", help="List pages instead of sites.")] = False,
    top: Annotated[int, Option(metavar="N", help="How many of the most cited to list.")] = 30,
    before: options.Before = None,
    after: options.After = None,
    start: options.Start = None,
    end: options.End = None,
    engines: options.Engines = None,
    markets: options.Markets = None,
    topics: options.Topics = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """The most cited sites, and those cited when only competitors are named."""
    from howoften.dashboard.sentences.change import VERDICT_WORDS
    from howoften.dashboard.sentences.sources import OWNER_WORDS
    from howoften.dashboard.sentences.words import rate_text
    from howoften.data.analysis.rates import rate_in

    result = howoften.sources(
        brand,
        pages=pages,
        top=top,
        before=before,
        after=after,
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
        sources={
            "Page" if pages else "Site": "name",
            "Whose": lambda row: OWNER_WORDS[row["owner"]],
            "Cited in": lambda row: rate_text(rate_in(row)),
            "Verdict": lambda row: VERDICT_WORDS[row["verdict"]],
        },
        actions={
            "Site": "site",
            "With competitors only": lambda row: f"{row['gaps']:,} of {result.gaps:,}",
            "With you": lambda row: f"{row['with_us']:,} of {result.named:,}",
            "Beyond chance": lambda row: "yes" if row["linked"] else "no",
        },
    )


def volatility(
    brand: options.Brand = None,
    pairs: Annotated[
        Literal["adjacent", "all", "baseline"], Option(help="Which runs are compared.")
    ] = "adjacent",
    design: Annotated[
        Literal["fixed", "rolling"] | None,
        Option(help="Only pairs within a day (fixed) or across days (rolling)."),
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="Compare every pair, even if there are thousands.")
    ] = False,
    start: options.Start = None,
    end: options.End = None,
    engines: options.Engines = None,
    markets: options.Markets = None,
    topics: options.Topics = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """What changes between repeats of a prompt, within a day and across days."""
    from howoften.core.volatility import Figure
    from howoften.dashboard.sentences.volatility import METRIC_WORDS, figure_text

    def figure(row: dict[str, Any]) -> str:
        parts = (row[key] for key in ("value", "low", "high", "pairs", "runs", "sampled"))
        return figure_text(row["metric"], None if row["value"] is None else Figure(*parts))

    result = howoften.volatility(
        brand,
        pairs=pairs,
        design=design,
        exact=exact,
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
        overall={
            "Metric": lambda row: METRIC_WORDS[row["metric"]].name,
            "Design": "design",
            f"Value ({pairs} pairs)": figure,
        },
    )
