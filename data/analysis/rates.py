"""How often the brand is named: the headline, each group and each cell."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from howoften.core.stats.classes import CLASSES, CellClass, ClassLimits, classify, outlook
from howoften.core.stats.counts import Bools
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval, cell_rates, divide, is_snapshot, z_score
from howoften.core.stats.periods import Period
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import Database

GROUPINGS = ("engine", "market", "topic")


@dataclass(frozen=True)
class Rates:
    brand: str
    overall: Interval | None
    """The headline; `None` if no unbranded cell has a usable run."""
    groups: dict[str, dict[str, Interval]]
    """The headline of each engine, market and topic, under those three words."""
    cells: pd.DataFrame
    """Each cell with runs: `Reader.cells`, `branded`, `rate`, `low`, `high`, `n`, `mentions`,
    `excluded`, `class`, `leans`, `more_runs`, `effective_n`, `standard_error`, `plain_margin`."""
    excluded: dict[str, int]
    """Runs that count neither way, by status."""
    rho: dict[str, float | None]
    """Same-day correlation by engine, where the runs can show it."""
    span: Period | None
    snapshot: bool
    """No cell has runs on more than one day."""
    confidence: float
    thresholds: ClassLimits
    simulated: bool

    @property
    def headline_cells(self) -> pd.DataFrame:
        return self.cells[~self.cells["branded"] & (self.cells["n"] > 0)]

    @property
    def classes(self) -> dict[CellClass, int]:
        """How many of the headline's cells are in each class."""
        found = self.headline_cells["class"].value_counts()
        return {name: int(found.get(name, 0)) for name in CLASSES}

    @property
    def worth_working_on(self) -> pd.DataFrame:
        """Contested cells, those nearest a coin toss first: they have the most to win or lose."""
        cells = self.headline_cells
        contested = cells[cells["class"] == "contested"]
        return contested.sort_values("rate", key=lambda rate: (rate - 0.5).abs(), kind="stable")


def rates(db: Database, scope: Scope) -> Rates:
    with reading(db, scope) as reader:
        counts, branded, confidence = reader.counts(), reader.branded(), reader.confidence
        unusable = reader.tally[reader.tally["status"] != "ok"]
        found = cell_rates(counts, confidence=confidence)
        each = [found[row] for row in range(len(found))]
        outlooks = [outlook(rate, reader.thresholds, confidence=confidence) for rate in each]
        error = np.sqrt(divide(found.rate * (1 - found.rate), found.effective, np.nan))
        excluded = unusable.groupby("cell_id")["runs"].sum()
        cells = reader.cells.assign(
            branded=branded,
            rate=found.rate,
            low=found.low,
            high=found.high,
            n=found.n,
            mentions=found.hits,
            excluded=excluded.reindex(reader.cells["cell_id"], fill_value=0).to_numpy(np.int64),
            **{"class": [classify(rate, reader.thresholds) for rate in each]},
            leans=pd.Series([ahead.leans if ahead else None for ahead in outlooks], dtype=object),
            more_runs=pd.array([ahead.more_runs if ahead else None for ahead in outlooks], "Int64"),
            effective_n=found.effective,
            standard_error=error,
            plain_margin=z_score(confidence) * error,
        )

        def headline_of(rows: Bools) -> Interval | None:
            return headline(counts.of_cells(rows & ~branded), confidence=confidence)

        rho = dict(zip(cells["engine"], found.rho.tolist(), strict=True))
        return Rates(
            brand=reader.brand.name,
            overall=headline_of(~branded),
            groups={
                column: {
                    name: rate
                    for name, rows in reader.groups(column).items()
                    if (rate := headline_of(rows))
                }
                for column in GROUPINGS
            },
            cells=cells[cells["n"] + cells["excluded"] > 0].reset_index(drop=True),
            excluded={
                str(why): int(n) for why, n in unusable.groupby("status")["runs"].sum().items()
            },
            rho={engine: None if np.isnan(value) else value for engine, value in rho.items()},
            span=reader.span(),
            snapshot=is_snapshot(counts),
            confidence=confidence,
            thresholds=reader.thresholds,
            simulated=reader.simulated,
        )
