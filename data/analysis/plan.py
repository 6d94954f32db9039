"""What stored runs tell a plan: the cells' rates, and how alike one day's answers are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from howoften.core.engines import UNPRICED, Price
from howoften.core.planning.priced_plan import Brief
from howoften.core.stats.classes import outlook
from howoften.core.stats.intervals import cell_rates, pooled_rho
from howoften.core.stats.variance import day_swing
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import Database


@dataclass(frozen=True)
class Settling:
    """What it would take to give every undecided cell a class."""

    cells: int
    runs: int
    known_cost: float
    unpriced_runs: int
    """Those of the runs that are on engines without a price, and so not in `known_cost`."""
    longest: int
    """The most runs that one cell needs."""


@dataclass(frozen=True)
class History:
    brand: str
    cells: pd.DataFrame
    """Unbranded cells with runs: `Reader.cells`, `n`, `expected`, `rho` and `more_runs`."""
    day_swing: float
    simulated: bool

    @property
    def engines(self) -> list[str]:
        return sorted(self.cells["engine"].unique())

    @property
    def prompts(self) -> int:
        return int(self.cells["prompt_id"].nunique())

    @property
    def markets(self) -> int:
        return int(self.cells["market"].nunique())

    @property
    def runs(self) -> int:
        return int(self.cells["n"].sum())

    @property
    def rho_known(self) -> bool:
        return bool(self.cells["rho"].notna().any())

    def inform(self, brief: Brief) -> Brief:
        """The brief with the rates of its engines, and the highest of their correlations.

        Engines that have no runs yet are taken to be like those that have.
        """
        cells = self.cells
        if set(brief.prices) <= set(self.engines):
            cells = cells[cells["engine"].isin(list(brief.prices))]
        rho = float(cells["rho"].fillna(0).max())
        return replace(brief, rates=tuple(cells["expected"]), rho=rho, day_swing=self.day_swing)

    def settling(self, prices: Mapping[str, Price]) -> Settling | None:
        cells = self.cells[self.cells["more_runs"] > 0]
        if cells.empty:
            return None
        runs = cells["more_runs"]
        each = cells["engine"].map(lambda engine: prices.get(engine, UNPRICED).usd).astype(float)
        cost, unpriced = float((each * runs).sum()), int(runs[each.isna()].sum())
        return Settling(len(cells), int(runs.sum()), cost, unpriced, int(runs.max()))


def history(db: Database, scope: Scope) -> History | None:
    """`None` until there is a brand, and an unbranded cell with a usable run."""
    with reading(db, scope) as reader:
        if not reader.brands or reader.cells.empty:
            return None
        counts, confidence = reader.counts(), reader.confidence
        kept = ~reader.branded() & (counts.runs.sum(axis=1) > 0)
        if not kept.any():
            return None
        rho = pooled_rho(counts)[kept]
        counts = counts.of_cells(kept)
        rates = cell_rates(counts, confidence=confidence, rho=rho)
        outlooks = (
            outlook(rates[row], reader.thresholds, confidence=confidence)
            for row in range(len(rates))
        )
        cells = reader.cells[kept].assign(
            n=rates.n,
            # The middle of the range, since 3 of 3 is no reason to plan for 100%.
            expected=np.round((rates.low + rates.high) / 2, 4),
            rho=rho,
            more_runs=[(ahead and ahead.more_runs) or 0 for ahead in outlooks],
        )
        return History(reader.brand.name, cells, day_swing(counts, rates), reader.simulated)
