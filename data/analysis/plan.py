"""What stored runs tell a plan: the cells' rates, and how alike each engine's answers are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from howoften.core.engines import SIMULATED_ENGINE, UNPRICED, Price
from howoften.core.planning.priced_plan import Brief
from howoften.core.planning.sample_size import Alike, clearly_persists
from howoften.core.planning.time_to_class import SeenCell
from howoften.core.stats.classes import UNDECIDED, class_codes
from howoften.core.stats.intervals import cell_rates
from howoften.core.stats.likeness import likeness, with_likeness
from howoften.core.stats.probable import classed
from howoften.core.stats.variance import day_swing
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.prompts import CellKey, project_prompts

_SEEN = ["engine", "n", "hits", "effective"]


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
    """Unbranded cells with runs: `Reader.cells`, `n`, `hits`, `effective`, `expected`, `rho`,
    `rho_shown`, `phi`, `persists`, `settled` and `more_runs`."""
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

    @property
    def phi_known(self) -> bool:
        return bool(self.cells["phi"].notna().any())

    @property
    def persistent(self) -> set[str]:
        """The engines that clearly tend to repeat the day before's answer."""
        return set(self.cells.loc[self.cells["persists"], "engine"])

    def of(self, engines: Iterable[str]) -> "History":
        return replace(self, cells=self.cells[self.cells["engine"].isin(list(engines))])

    def settled(self, brief: Brief) -> dict[str, int]:
        """How many of the brief's cells on each engine have a settled class, where any has."""
        each = self.of(brief.prices).cells.groupby("engine")["settled"].agg(["sum", "mean"])
        # A plan for fewer cells than are stored gets its share of the settled ones.
        found = each["sum"].clip(upper=each["mean"] * brief.prompts * brief.markets).round()
        return {str(engine): int(cells) for engine, cells in found.items() if cells}

    def inform(self, brief: Brief) -> Brief:
        """The brief with the rates of its engines, and how alike the answers of each are.

        An engine that has no runs yet is taken to be as hard as any that has.
        """
        all_measured = set(brief.prices) <= set(self.engines)
        cells = (self.of(brief.prices) if all_measured else self).cells
        each = cells.groupby("engine")[["rho", "phi", "persists"]].max()
        phi = each["phi"].fillna(0).round(4)
        # One day's answers are no less alike than two days', but a chance phi says nothing of rho.
        rho = each["rho"].fillna(phi * each["persists"]).round(4)
        seen = cells[_SEEN].itertuples(index=False) if brief.question == "classed" else ()
        return replace(
            brief,
            rates=tuple(cells["expected"]),
            rho=float(rho.max()),
            phi=float(phi.max()),
            measured={name: Alike(float(rho[name]), float(phi[name])) for name in each.index},
            day_swing=self.day_swing,
            rho_shown=all_measured and bool(cells["rho_shown"].all()),
            seen=tuple(map(SeenCell._make, seen)),
        )

    def settling(self, prices: Mapping[str, Price]) -> Settling | None:
        cells = self.cells[self.cells["more_runs"] > 0]
        if cells.empty:
            return None
        runs = cells["more_runs"]
        each = cells["engine"].map(lambda engine: prices.get(engine, UNPRICED).usd).astype(float)
        cost, unpriced = float((each * runs).sum()), int(runs[each.isna()].sum())
        return Settling(len(cells), int(runs.sum()), cost, unpriced, int(runs.max()))


def history(db: Database, scope: Scope, most_runs: int | None = None) -> History | None:
    """`None` until there is a brand, and an active prompt's unbranded cell with a usable run.

    Simulated cells count only where there is no real one. Past `most_runs`, the latest count.
    """
    with reading(db, scope) as reader:
        if not reader.brands or reader.cells.empty:
            return None
        counts = (reader.recent(most_runs) if most_runs else reader).counts()
        active = [
            each.id for each in project_prompts(reader.session, scope.project_id) if each.active
        ]
        kept = ~reader.branded() & (counts.runs.sum(axis=1) > 0)
        kept &= reader.cells["prompt_id"].isin(active).to_numpy()
        real = kept & ~reader.cells["simulated"].to_numpy(bool)
        kept = real if real.any() else kept
        if not kept.any():
            return None
        counts = with_likeness(counts.of_cells(kept))
        classes = classed(counts, reader.thresholds, confidence=reader.confidence)
        rates = classes.rates
        cells = reader.cells[kept].assign(
            n=rates.n,
            hits=rates.hits,
            effective=rates.effective,
            # The middle of the range, since 3 of 3 is no reason to plan for 100%.
            expected=np.round((rates.low + rates.high) / 2, 4),
            rho=rates.rho,
            rho_shown=likeness(counts).rho_shown,
            phi=rates.phi,
            persists=clearly_persists(counts, rates.phi),
            settled=classes.settled != UNDECIDED,
            more_runs=np.nan_to_num(classes.more_runs).astype(int),
        )
        return History(reader.brand.name, cells, day_swing(counts, rates), not real.any())


def settled_cells(db: Database, scope: Scope) -> frozenset[CellKey]:
    """The cells whose class is settled. Invented answers settle none on a real engine."""
    found: set[CellKey] = set()
    for engines in (), (SIMULATED_ENGINE,):
        with reading(db, replace(scope, engines=engines, markets=(), topics=())) as reader:
            if not reader.brands or reader.cells.empty:
                continue
            rates = cell_rates(reader.counts(), confidence=reader.confidence)
            cells = reader.cells[class_codes(rates.low, rates.high, reader.thresholds) != UNDECIDED]
            cells = cells[~cells["simulated"] | cells["engine"].eq(SIMULATED_ENGINE)]
            found.update(zip(cells["prompt"], cells["market"], cells["engine"], strict=True))
    return frozenset(found)
