"""Who is named instead, and how far shortlists repeat."""

import pandas as pd

from howoften.api.flags import BrandName, End, Engines, Markets, ProjectName, Start, Topics
from howoften.api.result import Result, Rows
from howoften.api.selection import select
from howoften.core.stats.likeness import ASSUMED_RHO
from howoften.dashboard.sentences.change import ASSUMED
from howoften.dashboard.sentences.competitors import leaderboard_sentence
from howoften.dashboard.sentences.consistency import (
    NOT_CORRECT,
    consistency_sentence,
    engines_sentence,
    returning_basis,
    slots_sentence,
)
from howoften.dashboard.sentences.rates import SNAPSHOT
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables.results import LEADERBOARD, MOST_NAMED, OPENINGS, SHORTLISTS
from howoften.data.analysis import competitors as leaderboard
from howoften.data.analysis import consistency as shortlists
from howoften.data.analysis.figures import figure_columns


def competitors(
    brand: BrandName = None,
    *,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """The leaderboard, and where the brand stands against each competitor.

    In each competitor's row, `standing` and `lead` are those of `brand`.
    """
    db, scope = select(project, brand, start, end, engines, markets, topics)
    found = leaderboard.competitors(db, scope)
    return Result(
        joined(leaderboard_sentence(found), SNAPSHOT * found.snapshot, ASSUMED * found.assumed),
        brand=found.brand,
        simulated=found.simulated,
        assumed_rho=ASSUMED_RHO if found.assumed else None,
        brands=Rows(LEADERBOARD, found.table(leaderboard.tones(db, scope))),
    )


def consistency(
    brand: BrandName = None,
    *,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """How far repeats of a prompt give the same shortlist of brands."""
    found = shortlists.consistency(*select(project, brand, start, end, engines, markets, topics))
    sentences = [
        say(found)
        for say in (consistency_sentence, returning_basis, engines_sentence, slots_sentence)
    ]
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
        cells=Rows(SHORTLISTS, found.cells),
        positions=pd.DataFrame(
            [
                (place, *figure_columns(each).values())
                for place, each in enumerate(found.positions, 1)
            ],
            columns=["position", "stability", "low", "high", "n"],
        ),
        most_named=Rows(MOST_NAMED, found.tally),
        openings=Rows(OPENINGS, found.openings),
    )
