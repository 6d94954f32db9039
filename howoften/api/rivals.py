"""Who is named instead, which sources are cited, and what changes between repeats."""

from typing import get_args

import pandas as pd

from howoften.api.result import Result
from howoften.api.selection import Day, Names, Range, check_choice, read_periods, select
from howoften.core.errors import HowoftenError
from howoften.core.pairs import Rule
from howoften.core.records import Design
from howoften.core.volatility import METRICS
from howoften.dashboard.sentences.competitors import leaderboard_sentence
from howoften.dashboard.sentences.consistency import (
    NOT_CORRECT,
    consistency_sentence,
    engines_sentence,
    slots_sentence,
)
from howoften.dashboard.sentences.rates import SNAPSHOT
from howoften.dashboard.sentences.sources import (
    NOT_CAUSE,
    actions_sentence,
    source_changes_sentence,
    sources_basis,
    sources_sentence,
)
from howoften.dashboard.sentences.volatility import pattern_details, pattern_sentence
from howoften.dashboard.sentences.words import joined
from howoften.data.analysis import competitors as leaderboard
from howoften.data.analysis import consistency as shortlists
from howoften.data.analysis import sources as citations
from howoften.data.analysis import volatility as repeats
from howoften.data.analysis.change import usual_periods

PLACE = ["prompt", "market", "engine", "branded"]


def competitors(
    brand: str | None = None,
    *,
    start: Day | None = None,
    end: Day | None = None,
    engines: Names = None,
    markets: Names = None,
    topics: Names = None,
    project: str | None = None,
) -> Result:
    """The leaderboard. In each competitor's row, `standing` and `lead` are those of `brand`."""
    db, scope = select(project, brand, start, end, engines, markets, topics)
    found = leaderboard.competitors(db, scope)
    brands = found.table().merge(leaderboard.tone_table(leaderboard.tones(db, scope)), on="name")
    return Result(
        joined(leaderboard_sentence(found), SNAPSHOT * found.snapshot),
        brand=found.brand,
        simulated=found.simulated,
        brands=brands,
    )


def consistency(
    brand: str | None = None,
    *,
    start: Day | None = None,
    end: Day | None = None,
    engines: Names = None,
    markets: Names = None,
    topics: Names = None,
    project: str | None = None,
) -> Result:
    """How far repeats of a prompt give the same shortlist. Only `openings` needs a brand."""
    found = shortlists.consistency(*select(project, brand, start, end, engines, markets, topics))
    sentences = consistency_sentence(found), engines_sentence(found), slots_sentence(found)
    return Result(
        joined(*sentences, NOT_CORRECT * bool(found.overall)),
        brand=found.brand,
        simulated=found.simulated,
        overall=found.overall and found.overall.value,
        by_engine={engine: mean.value for engine, mean in found.by_engine.items()},
        core=found.core,
        tail=found.tail,
        slots=found.slots,
        intervals={"overall": found.overall, "by_engine": found.by_engine},
        runs=found.runs,
        runs_read=found.read,
        cells=found.cells[[*PLACE, "consistency", "low", "high", "n", "core", "tail"]],
        positions=pd.DataFrame(
            [(place, *vars(each).values()) for place, each in enumerate(found.positions, 1)],
            columns=["position", "stability", "low", "high", "n"],
        ),
        most_named=found.tally,
        openings=found.openings[[*PLACE[:3], "listed", "n", "loose", "loose_places"]],
    )


def sources(
    brand: str | None = None,
    *,
    pages: bool = False,
    top: int = citations.TOP,
    before: Range | None = None,
    after: Range | None = None,
    start: Day | None = None,
    end: Day | None = None,
    engines: Names = None,
    markets: Names = None,
    topics: Names = None,
    project: str | None = None,
) -> Result:
    """The most cited sites or `pages`, and the sites cited when only competitors are named.

    `before` and `after` are the periods to compare, written like `2026-03-01..2026-03-07`.
    """
    if top < 1:
        raise HowoftenError(f"The number of sources to list must be 1 or more, not {top}.")
    db, scope = select(project, brand, start, end, engines, markets, topics)
    periods = read_periods(before, after) or usual_periods(db, scope)
    found = citations.sources(db, scope, "page" if pages else "site", periods, top)
    sentences = [sources_sentence(found), sources_basis(found)]
    if found.top:
        sentences.append(source_changes_sentence(found))
    if found.top and not pages:
        sentences += [actions_sentence(found), NOT_CAUSE * bool(found.actions)]
    return Result(
        joined(*sentences),
        brand=found.brand,
        simulated=found.simulated,
        runs=found.runs,
        unrecorded=found.unrecorded,
        before=found.periods and str(found.periods.before),
        after=found.periods and str(found.periods.after),
        by_owner=found.by_owner,
        sources=found.table(),
        gaps=found.gaps,
        named=found.named,
        actions=found.action_table(),
    )


def volatility(
    brand: str | None = None,
    *,
    pairs: Rule = "adjacent",
    design: Design | None = None,
    exact: bool = False,
    start: Day | None = None,
    end: Day | None = None,
    engines: Names = None,
    markets: Names = None,
    topics: Names = None,
    project: str | None = None,
) -> Result:
    """What changes between runs, within a day (`fixed`) and across days (`rolling`).

    Where there are thousands of pairs, a fixed sample is compared unless `exact` is set.
    """
    check_choice("pairing rule", pairs, get_args(Rule))
    designs = repeats.DESIGNS if design is None else (design,)
    check_choice("design", designs[0], repeats.DESIGNS)
    db, scope = select(project, brand, start, end, engines, markets, topics)
    found = repeats.volatility(db, scope, pairs, designs, exact)
    counted = [f"{metric}_pairs" for metric in METRICS]
    return Result(
        joined(pattern_sentence(found), pattern_details(found), NOT_CORRECT),
        brand=found.brand,
        simulated=found.simulated,
        rule=found.rule,
        overall=found.table(),
        cells=found.cells[[*PLACE, "design", "pairs", "runs", *METRICS, *counted]],
    )
