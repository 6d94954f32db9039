"""Whether a brand's rate really changed."""

from typing import Any

from howoften.api.flags import After, Before, BrandName, Engines, Markets, ProjectName, Topics
from howoften.api.result import Result, Rows
from howoften.api.selection import read_periods, select
from howoften.core.errors import HowoftenError
from howoften.core.stats.change import Change
from howoften.core.stats.likeness import ASSUMED_RHO
from howoften.dashboard.sentences import change as words
from howoften.dashboard.tables.results import CHANGES
from howoften.data.analysis.change import changes, usual_periods
from howoften.data.analysis.figures import figure_columns


def change(
    brand: BrandName = None,
    *,
    before: Before = None,
    after: After = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """Whether the brand's rate really changed between two periods.

    Each is `"2026-03-01..2026-03-07"` or a pair of days. With neither given, the latest weeks are
    compared with those before them.
    """
    db, scope = select(project, brand, engines=engines, markets=markets, topics=topics)
    periods = read_periods(before, after) or usual_periods(db, scope)
    if periods is None:
        raise HowoftenError(words.NOTHING_TO_COMPARE)
    found = changes(db, scope, periods)
    sentences = [words.verdict_sentence, words.comparison_sentence, words.cells_sentence]
    return Result(
        " ".join([sentence(found) for sentence in sentences] + words.caveats(found)),
        brand=found.brand,
        simulated=found.simulated,
        before=str(periods.before),
        after=str(periods.after),
        overall=_figures(found.overall),
        incomplete=found.unfinished or found.incomplete is not None,
        assumed_rho=ASSUMED_RHO if found.assumed else None,
        model_changes=found.new_models,
        **{
            f"by_{grouping}": {name: _figures(each) for name, each in members.items()}
            for grouping, members in found.groups.items()
        },
        cells=Rows(CHANGES, found.cells),
    )


def _figures(found: Change) -> dict[str, Any]:
    return {
        **{
            name: getattr(found, name)
            for name in ("verdict", "difference", "low", "high", "watch", "cells")
        },
        "before": figure_columns(found.before),
        "after": figure_columns(found.after),
    }
