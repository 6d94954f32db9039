"""How often the brand is named: the headline, each group and each cell."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from howoften.core.engines import SIMULATED_ENGINE
from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.classes import CLASSES, UNDECIDED, CellClass
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval, is_snapshot, z_score
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.periods import Period
from howoften.core.stats.probable import Classed, classed
from howoften.data.analysis.scope import Reader, Scope, reading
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
    `excluded`, `class`, `probable_class`, `probable_chance`, `best_class` (settled, else probable,
    else undecided), `leans`, `more_runs`, `more_days`, `effective_n`, `standard_error` and
    `plain_margin`."""
    excluded: dict[str, int]
    """Runs that count neither way, by status."""
    rho: dict[str, float | None]
    """Same-day correlation by engine, where the runs can show it."""
    phi: dict[str, float | None]
    """Likewise, the correlation from one day to the next."""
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
        return _tally(self.headline_cells["class"])

    @property
    def probable(self) -> dict[CellClass, int]:
        """How many of the undecided ones probably have each class; under `undecided`, the rest."""
        cells = self.headline_cells
        return _tally(cells.loc[cells["class"] == "undecided", "best_class"])

    @property
    def worth_working_on(self) -> pd.DataFrame:
        """Contested cells, those nearest a coin toss first: they have the most to win or lose."""
        cells = self.headline_cells
        contested = cells[cells["best_class"] == "contested"]
        return contested.sort_values("rate", key=lambda rate: (rate - 0.5).abs(), kind="stable")


def rates(db: Database, scope: Scope) -> Rates:
    with reading(db, scope) as reader:
        everything, rows, confidence = reader.unfiltered, reader.chosen, reader.confidence
        all_counts = with_likeness(everything.counts())
        classes = classes_of(everything, all_counts)
        found, (left_out, _, statuses) = classes.rates, reader.unusable
        error = np.sqrt(divide(found.rate * (1 - found.rate), found.effective, np.nan))
        cells = everything.cells.assign(
            branded=everything.branded(),
            rate=found.rate,
            low=found.low,
            high=found.high,
            n=found.n,
            mentions=found.hits,
            excluded=np.bincount(rows[left_out], minlength=len(everything.cells)),
            **class_columns(classes),
            leans=_class_or_none(classes.leans),
            more_runs=pd.Series(classes.more_runs, dtype="Int64"),
            more_days=pd.Series(classes.more_days, dtype="Int64"),
            effective_n=found.effective,
            standard_error=error,
            plain_margin=z_score(confidence) * error,
        ).iloc[rows]
        counts, branded = all_counts.of_cells(rows), cells["branded"].to_numpy(bool)

        def by_engine(values: Floats) -> dict[str, float | None]:
            each = dict(zip(cells["engine"].tolist(), values[rows].tolist(), strict=True))
            return {engine: None if np.isnan(value) else value for engine, value in each.items()}

        def headline_of(rows: Bools) -> Interval | None:
            return headline(counts.of_cells(rows & ~branded), confidence=confidence)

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
            excluded=dict(sorted(Counter(statuses).items())),
            rho=by_engine(found.rho),
            phi=by_engine(found.phi),
            span=reader.span(),
            snapshot=is_snapshot(counts),
            confidence=confidence,
            thresholds=reader.thresholds,
            simulated=reader.simulated,
        )


def classes_of(everything: Reader, counts: Counts) -> Classed:
    """The classes of a `Reader.unfiltered`'s cells.

    Prompts that name the brand learn only from each other, and so do the simulated engine's cells.
    """
    families = everything.branded() + 2 * everything.cells["engine"].eq(SIMULATED_ENGINE).to_numpy()
    return classed(
        counts, everything.thresholds, confidence=everything.confidence, families=families
    )


def class_columns(classes: Classed) -> dict[str, Any]:
    names = np.array(CLASSES)
    return {
        "class": names[classes.settled],
        "probable_class": _class_or_none(classes.probable),
        "probable_chance": classes.chance,
        "best_class": names[np.minimum(classes.settled, classes.probable)],
    }


def _class_or_none(codes: Ints) -> pd.Series:
    return pd.Series(np.array([*CLASSES[:UNDECIDED], None])[codes], dtype=object)


def _tally(classes: pd.Series) -> dict[CellClass, int]:
    found = classes.value_counts()
    return {name: int(found.get(name, 0)) for name in CLASSES}
