"""Whether repeats of a prompt give the same shortlist, and where it has room."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.matching.names import shortlist_key
from howoften.core.stats.consistency import (
    Shortlists,
    mean_consistency,
    mean_returning,
    position_stability,
    score_shortlists,
)
from howoften.core.stats.counts import Ints
from howoften.core.stats.intervals import Interval
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.queries.run_contents import RunContents
from howoften.data.analysis.queries.run_table import RunTable
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database

RUNS_READ = 12_000
"""Past this many runs, each cell gives an equal part of them, evenly spread over its days."""
FEWEST_PER_CELL, MOST_PER_CELL = 10, 1000

CELL_COLUMNS = (
    *("cell_id", "prompt", "market", "engine", "branded", "consistency", "low", "high", "n"),
    *("core", "tail", "brands", "listed", "loose", "loose_places"),
)


@dataclass(frozen=True)
class Consistency:
    brand: str | None
    overall: Interval | None
    """`None` until some cell has two runs that each list two brands."""
    returning: Interval | None
    """The share of one list's names that come back in another."""
    by_engine: dict[str, Interval]
    cells: pd.DataFrame
    """`CELL_COLUMNS` of each measured cell. `core` and `tail` are lists of names, and `brands`
    gives the runs that list each name. `listed` of the `n` runs list our brand. `loose` names the
    others that come and go, which hold `loose_places` places in an average answer."""
    positions: list[Interval]
    """From first place on: how often two runs put the same brand there."""
    tally: pd.DataFrame
    """`name`, the `runs` that list it and the `n` that could, and its `prompts` and `engines`;
    most named first. Answers to a prompt that names a brand do not count for that brand."""
    runs: int
    """The usable runs in the scope."""
    read: int
    """Those of them that were read: fewer means a sample."""
    confidence: float
    simulated: bool

    @property
    def core(self) -> int:
        return sum(map(len, self.cells["core"]))

    @property
    def tail(self) -> int:
        return sum(map(len, self.cells["tail"]))

    @property
    def slots(self) -> int:
        """Distinct brands in a cell, summed over cells."""
        return sum(map(len, self.cells["brands"]))

    @property
    def openings(self) -> pd.DataFrame:
        """Unbranded cells with loose places that list us in at most half, most room first."""
        cells = self.cells if self.brand else self.cells[:0]
        room = cells["loose_places"] * (1 - cells["listed"] / cells["n"])
        open_cells = room[(room > 0) & (2 * cells["listed"] <= cells["n"]) & ~cells["branded"]]
        return cells.loc[open_cells.sort_values(ascending=False, kind="stable").index]


def consistency(db: Database, scope: Scope) -> Consistency:
    with reading(db, scope) as reader:
        table, confidence = RunTable(reader.thinned), reader.confidence
        contents, chosen = RunContents(table), _runs_to_read(table)
        read = iter(contents.shortlists(np.concatenate([table.ids[:0], *chosen.values()])))
        lists = {cell: [next(read) for _ in rows] for cell, rows in chosen.items()}
        scored = {
            cell: found
            for cell, rows in chosen.items()
            if (found := score_shortlists(lists[cell], table.days[rows], confidence=confidence))
        }

        def among(kept: Any) -> tuple[list[Shortlists], list[int]]:
            rows = [cell for cell in scored if kept[cell]]
            return [scored[cell] for cell in rows], table.prompts[rows].tolist()

        everywhere = among(np.ones(len(reader.cells), bool))
        return Consistency(
            brand=reader.brand.name if reader.brands else None,
            overall=mean_consistency(*everywhere, confidence=confidence),
            returning=mean_returning(*everywhere, confidence=confidence),
            by_engine={
                engine: mean
                for engine, cells in reader.groups("engine").items()
                if (mean := mean_consistency(*among(cells), confidence=confidence))
            },
            cells=_cell_table(reader, scored, lists, contents.names),
            positions=position_stability(*everywhere, confidence=confidence),
            tally=_tally(reader, lists, contents.names),
            runs=len(table),
            read=sum(map(len, chosen.values())),
            confidence=confidence,
            simulated=reader.simulated,
        )


def answers_listing(db: Database, scope: Scope, name: str) -> tuple[int, ...]:
    """The runs behind a brand's place in the tally."""
    with reading(db, scope) as reader:
        table, key = RunTable(reader.thinned), shortlist_key(name)
        prompts = reader.cells["prompt"].tolist()
        fair = [
            rows
            for cell, rows in _runs_to_read(table).items()
            if not _named_by(reader, prompts[cell], {key: name})
        ]
        rows = np.concatenate([table.ids[:0], *fair])
        return tuple(
            table.ids[rows[[key in keys for keys in RunContents(table).shortlists(rows)]]].tolist()
        )


def _runs_to_read(table: RunTable) -> dict[int, Ints]:
    order = np.lexsort((table.days, table.cells))
    cells, starts, sizes = np.unique(table.cells[order], return_index=True, return_counts=True)
    most = MOST_PER_CELL
    if len(table) > RUNS_READ:
        most = min(most, max(RUNS_READ // len(cells), FEWEST_PER_CELL))
    return {
        int(cell): order[start + np.arange(taken) * size // taken]
        for cell, start, size, taken in zip(cells, starts, sizes, sizes.clip(max=most), strict=True)
    }


def _cell_table(
    reader: Reader,
    scored: dict[int, Shortlists],
    lists: dict[int, list[list[str]]],
    names: dict[str, str],
) -> pd.DataFrame:
    ours: set[str] = set()
    branded = np.zeros(len(reader.cells), bool)
    if reader.brands:
        own, identify = reader.own, reader.scorer.matcher.identify
        ours = {key for key, name in names.items() if identify(name) == own}
        branded = reader.branded()
    places, rows = reader.cells.to_dict("records"), []
    for cell, found in scored.items():
        mean, loose = found.consistency, [key for key in found.loose if key not in ours]
        figures = {
            "branded": branded[cell],
            **figure_columns(mean, "consistency"),
            "core": [names[key] for key in found.core],
            "tail": [names[key] for key in found.tail],
            "brands": {names[key]: count for key, count in found.counts.items()},
            "listed": sum(len(keys) > 1 and not ours.isdisjoint(keys) for keys in lists[cell]),
            "loose": [names[key] for key in loose],
            "loose_places": sum(found.counts[key] for key in loose) / mean.n,
        }
        rows.append(places[cell] | figures)
    cells = pd.DataFrame(rows, columns=list(CELL_COLUMNS))
    return cells.astype({"branded": bool, "low": float, "high": float, "loose_places": float})


def _tally(
    reader: Reader, lists: dict[int, list[list[str]]], names: dict[str, str]
) -> pd.DataFrame:
    prompts, engines = (reader.cells[column].tolist() for column in ("prompt", "engine"))
    asked: Counter[str] = Counter()
    for cell, runs in lists.items():
        asked[prompts[cell]] += len(runs)
    named = {prompt: _named_by(reader, prompt, names) for prompt in asked}
    unfair: Counter[str] = Counter()
    for prompt, keys in named.items():
        unfair.update(dict.fromkeys(keys, asked[prompt]))
    listed = pd.DataFrame(
        [
            (key, prompts[cell], engines[cell], count)
            for cell, runs in lists.items()
            for key, count in Counter(key for keys in runs for key in keys).items()
            if key not in named[prompts[cell]]
        ],
        columns=["key", "prompt", "engine", "runs"],
    )
    tally = listed.groupby("key").agg(
        runs=("runs", "sum"), prompts=("prompt", "nunique"), engines=("engine", "nunique")
    )
    tally.insert(0, "name", [names[key] for key in tally.index])
    tally.insert(2, "n", [asked.total() - unfair[key] for key in tally.index])
    return tally.sort_values("runs", ascending=False, kind="stable").reset_index(drop=True)


def _named_by(reader: Reader, prompt: str, names: dict[str, str]) -> set[str]:
    """The listed brands that a prompt names, by the same rules as for a tracked brand."""
    tracked, squeezed = reader.scorer.matcher, shortlist_key(prompt)
    named = {
        key
        for key, name in names.items()
        if key and key in squeezed and Matcher([BrandSpec(name)]).in_prompt(prompt)
    }
    if brands := tracked.in_prompt(prompt):
        named.update(key for key, name in names.items() if tracked.identify(name) in brands)
    return named
