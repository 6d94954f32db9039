"""What changes between repeats, within a day and across days."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd
from sqlalchemy import String, cast, func

from howoften.core.records import RECOMMENDED, Design
from howoften.core.stats.counts import divide
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval
from howoften.core.stats.volatility.metrics import (
    EVERY_PAIR,
    METRICS,
    SAMPLED,
    SIMILARITIES,
    Metric,
    MetricSums,
    Pooled,
    Runs,
    measure_volatility,
    pool,
)
from howoften.core.stats.volatility.pairs import Rule, count_pairs
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.queries.run_contents import RunContents
from howoften.data.analysis.queries.run_table import RunTable, flag
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.citations import SOURCES_KNOWN
from howoften.data.store.database import Database
from howoften.data.store.tables import Run

DESIGNS: tuple[Design, ...] = get_args(Design)
POLARITY = {"positive": 1.0, "neutral": 0.0, "negative": -1.0}


@dataclass(frozen=True)
class Volatility:
    brand: str
    rule: Rule
    overall: dict[Design, dict[Metric, Pooled | None]]
    """Over the unbranded cells. `None` is not measured."""
    cells: pd.DataFrame
    """A row for each cell and design that has pairs, or for each design if the cell has none:
    `Reader.cells`, `branded`, `design`, its `pairs` and the cell's `runs`, and for each metric its
    value (NaN is not measured), `<metric>_pairs` and `<metric>_runs`."""
    named: Interval | None
    """The brand's rate in the cells behind `overall`."""
    branded_cells: int
    """Cells left out of `overall`."""
    label_sources: dict[str, int]
    """Where the brand's recommendation and sentiment labels came from."""
    confidence: float
    simulated: bool

    def most_moving(self, metric: Metric, design: Design | None = None) -> pd.DataFrame:
        """The rows of `cells` that have pairs, those that differ most on this metric first."""
        cells = self.cells[self.cells["pairs"] > 0]
        cells = cells[cells["design"] == design] if design else cells
        return cells.sort_values([metric, "pairs"], ascending=[metric in SIMILARITIES, False])

    def table(self) -> pd.DataFrame:
        """`overall`, with a row for each design and metric."""
        return pd.DataFrame(
            {"design": design, "metric": metric}
            | figure_columns(figure, "value")
            | {"runs": figure.runs if figure else 0, "sampled": bool(figure and figure.sampled)}
            for design, figures in self.overall.items()
            for metric, figure in figures.items()
        ).rename(columns={"n": "pairs"})


def volatility(
    db: Database,
    scope: Scope,
    rule: Rule = "adjacent",
    designs: tuple[Design, ...] = DESIGNS,
    exact: bool = False,
    only: Collection[Metric] = METRICS,
) -> Volatility:
    """`exact` compares every pair, however many there are, instead of a sample."""
    with reading(db, scope) as reader:
        # Days far apart would pass for neighbours.
        latest = reader.spread(scope.most_runs, latest=True)
        return read_volatility(latest, rule=rule, designs=designs, exact=exact, only=only)


def read_volatility(
    reader: Reader,
    *,
    rule: Rule = "adjacent",
    designs: tuple[Design, ...] = DESIGNS,
    exact: bool = False,
    only: Collection[Metric] = METRICS,
) -> Volatility:
    confidence, limits = reader.confidence, EVERY_PAIR if exact else SAMPLED
    table, runs, label_sources = _read_runs(reader)
    count, fair = len(reader.cells), table.fair_cells()
    sizes = np.bincount(runs.cells, minlength=count)
    overall, frames = {}, []
    for design in designs:
        tallies = measure_volatility(
            runs, count, design=design, rule=rule, limits=limits, only=only
        )
        overall[design] = {
            metric: pool(metric, tally, fair, table.prompts, confidence=confidence)
            for metric, tally in tallies.items()
        }
        pairs = count_pairs(runs.cells, runs.days, count, design=design, rule=rule)
        place = reader.cells.assign(
            branded=reader.branded(), design=design, pairs=pairs, runs=sizes
        )
        frames.append(place.join(_metric_columns(tallies)))
    cells = pd.concat(frames).sort_index(kind="stable")
    unpaired = cells.groupby("cell_id")["pairs"].transform("sum") == 0
    shown = (cells["runs"] > 0) & ((cells["pairs"] > 0) | unpaired)
    named = table.counts(table.ranks() > 0)
    return Volatility(
        brand=reader.brand.name,
        rule=rule,
        overall=overall,
        cells=cells[shown].reset_index(drop=True),
        named=headline(named.of_cells(fair), confidence=confidence),
        branded_cells=int(np.count_nonzero(sizes[~fair])),
        label_sources=label_sources,
        confidence=confidence,
        simulated=reader.simulated,
    )


def _metric_columns(tallies: dict[Metric, MetricSums]) -> pd.DataFrame:
    return pd.DataFrame(
        {metric: divide(tally.total, tally.weight, np.nan) for metric, tally in tallies.items()}
        | {f"{metric}_pairs": tally.pairs for metric, tally in tallies.items()}
        | {f"{metric}_runs": tally.runs for metric, tally in tallies.items()}
    )


def _read_runs(reader: Reader) -> tuple[RunTable, Runs, dict[str, int]]:
    table = RunTable(
        reader,
        time=func.coalesce(cast(Run.collected_at, String), ""),
        abstained=flag(Run.abstained),
        has_citations=flag(SOURCES_KNOWN),
        has_text=flag(Run.has_text),
    )
    # The sort is stable, so runs without a time keep the order in which they were stored.
    order = np.lexsort((table.columns["time"].astype(bytes), table.days, table.cells))
    columns = {name: values[order] for name, values in table.columns.items()}

    labels = ("recommendation", "sentiment")
    sources = [f"{label}_source" for label in labels]
    mentions = reader.mentions("run_id", *labels, *sources, brand=reader.brand)
    rows = table.rows_of(mentions["run_id"].to_numpy(np.int64))
    recommended, polarity = np.zeros(len(table)), np.full(len(table), np.nan)
    stated = mentions["recommendation"]
    recommended[rows] = np.where(stated.isna(), np.nan, stated.isin(RECOMMENDED))
    polarity[rows] = mentions["sentiment"].map(POLARITY).to_numpy(float)

    contents = RunContents(table)
    runs = Runs(
        cells=table.cells[order],
        days=table.days[order],
        ranks=table.ranks()[order],
        recommended=recommended[order],
        polarity=polarity[order],
        abstained=np.where(columns["abstained"] < 0, np.nan, columns["abstained"]),
        has_citations=columns["has_citations"] > 0,
        has_text=columns["has_text"] > 0,
        read_lists=lambda rows: contents.shortlists(order[rows]),
        read_citations=lambda rows: contents.citations(order[rows]),
        read_words=lambda rows: contents.words(order[rows]),
    )
    origins = Counter(name for column in sources for name in mentions[column].dropna().tolist())
    return table, runs, dict(origins.most_common())
