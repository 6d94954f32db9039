"""How often a brand is named."""

from howoften.api.flags import BrandName, End, Engines, Markets, ProjectName, Start, Topics
from howoften.api.result import Result, Rows
from howoften.api.selection import select
from howoften.dashboard.sentences import rates as words
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables.results import CELLS
from howoften.data.analysis import rates as analysis
from howoften.data.analysis.figures import figure_columns


def rates(
    brand: BrandName = None,
    *,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """The headline rate and each cell's rate and class. Any name will do, tracked or not."""
    found = analysis.rates(*select(project, brand, start, end, engines, markets, topics))
    probably = words.probable_sentence(found)
    return Result(
        joined(
            words.headline_with_range(found),
            words.scope_sentence(found),
            words.classes_sentence(found) * bool(probably),
            probably,
            words.persistence_sentence(found),
            words.SNAPSHOT * found.snapshot,
        ),
        brand=found.brand,
        simulated=found.simulated,
        overall=figure_columns(found.overall)
        | {"cells": len(found.headline_cells), "excluded": sum(found.excluded.values())},
        classes=found.classes,
        **{
            f"by_{grouping}": {name: figure_columns(rate) for name, rate in groups.items()}
            for grouping, groups in found.groups.items()
        },
        cells=Rows(CELLS, found.cells),
    )
