"""Whether a brand's rate really changed."""

from typing import Any

from howoften.api.result import Result, rate_figures
from howoften.api.selection import Names, Range, read_periods, select
from howoften.core.change import Change
from howoften.core.errors import HowoftenError
from howoften.dashboard.sentences import change as words
from howoften.data.analysis.change import changes, usual_periods

CELL_KEYS = [
    *("prompt", "market", "engine", "topic", "branded", "measured_in"),
    *("difference", "low", "high", "verdict", "watch", "class_before", "class_after"),
    *(f"{side}_{name}" for side in ("before", "after") for name in ("rate", "low", "high", "n")),
]


def change(
    brand: str | None = None,
    *,
    before: Range | None = None,
    after: Range | None = None,
    engines: Names = None,
    markets: Names = None,
    topics: Names = None,
    project: str | None = None,
) -> Result:
    """Verdicts on two periods, each `"2026-03-01..2026-03-07"` or a pair of days.

    With neither given, the latest weeks are compared with those before them.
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
        model_changes=found.new_models,
        **{
            f"by_{grouping}": {name: _figures(each) for name, each in members.items()}
            for grouping, members in found.groups.items()
        },
        cells=found.cells[CELL_KEYS],
    )


def _figures(found: Change) -> dict[str, Any]:
    return {
        **{
            name: getattr(found, name)
            for name in ("verdict", "difference", "low", "high", "watch", "cells")
        },
        "before": rate_figures(found.before),
        "after": rate_figures(found.after),
    }
