"""How often a brand is named."""

from howoften.api.result import Result, rate_figures
from howoften.api.selection import Day, Names, select
from howoften.dashboard.sentences.rates import SNAPSHOT, basis_sentence, headline_sentence
from howoften.dashboard.sentences.words import joined
from howoften.data.analysis import rates as analysis

CELL_KEYS = [
    *("prompt", "market", "engine", "topic", "branded"),
    *("rate", "low", "high", "n", "mentions", "excluded", "class", "leans", "more_runs"),
]


def rates(
    brand: str | None = None,
    *,
    start: Day | None = None,
    end: Day | None = None,
    engines: Names = None,
    markets: Names = None,
    topics: Names = None,
    project: str | None = None,
) -> Result:
    """The headline rate and each cell's rate and class. Any name will do, tracked or not."""
    found = analysis.rates(*select(project, brand, start, end, engines, markets, topics))
    return Result(
        joined(headline_sentence(found), basis_sentence(found), SNAPSHOT * found.snapshot),
        brand=found.brand,
        simulated=found.simulated,
        overall=rate_figures(found.overall)
        | {"cells": len(found.headline_cells), "excluded": sum(found.excluded.values())},
        classes=found.classes,
        **{f"by_{grouping}": groups for grouping, groups in found.groups.items()},
        cells=found.cells[CELL_KEYS],
    )
