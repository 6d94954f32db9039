"""Which runs a question is about, and a reader over just those."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Select, func, select
from sqlmodel import Session, col

from howoften.core.engines import SIMULATED_ENGINE
from howoften.core.errors import HowoftenError, Setting
from howoften.core.matching.matcher import BrandSpec
from howoften.core.reading.scoring import ScoredMention
from howoften.core.stats.counts import Bools, Counts, Ints
from howoften.core.stats.periods import Period, spread_days
from howoften.data.analysis.queries.day_columns import Arrays, DayColumns, literal_ids
from howoften.data.store.background_rescoring import catch_up
from howoften.data.store.brands import brand_called, clean_spec
from howoften.data.store.database import Database
from howoften.data.store.projects import thresholds_of
from howoften.data.store.runs import load_runs
from howoften.data.store.scoring import Scorer, scored_brands, scorer_of
from howoften.data.store.tables import Brand, Cell, Citation, Mention, Project, Prompt, Run

UNTRACKED = -1
"""The id of a brand that is matched on the spot."""
USABLE = col(Run.status) == "ok"
MENTION_COLUMNS = ("run_id", "day", "cell_id", "brand_id", *ScoredMention._fields[1:])

# Enough to show how alike an engine's answers are, and quick to read in a large project.
_OTHER_DAYS = 28
_OTHER_CELLS = 40


@dataclass(frozen=True)
class Scope:
    """An empty filter keeps everything."""

    project_id: int
    brand: str | None = None
    """Any name, tracked or not; by default the project's own brand."""
    first: date | None = None
    last: date | None = None
    engines: tuple[str, ...] = ()
    """The simulated engine never mixes in unasked: it counts when chosen, or when it is alone."""
    markets: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    most_runs: int | None = None
    """Past this, figures that look at runs one by one take only some of the days."""

    def during(self, first: date | None, last: date | None) -> "Scope":
        return replace(self, first=first, last=last)


@contextmanager
def reading(db: Database, scope: Scope) -> Iterator["Reader"]:
    """One snapshot of a project, scored wholly as before a brand edit or wholly as after it."""
    still_scoring = False
    while True:
        with db.read() as session:
            project = session.get(Project, scope.project_id)
            if project is None:
                raise HowoftenError("This project has been deleted.")
            if project.rescore_after is None or (still_scoring and project.scored_brands):
                session.info[DayColumns] = _day_columns(db, project.id, project.revision)
                yield Reader(session, project, scope)
                return
        still_scoring = not catch_up(db, project)


@lru_cache(maxsize=3)
def _day_columns(_db: Database, _project_id: int, _revision: int) -> DayColumns:
    return DayColumns()


class Reader:
    """Queries within a scope. Each row of a `Counts` is the same row of `cells`."""

    def __init__(self, session: Session, project: Project, scope: Scope) -> None:
        self.session, self.project, self.scope = session, project, scope
        self.confidence = project.confidence
        self.thresholds = thresholds_of(project)
        self.only_days: list[int] | None = None
        """If only some of the scope's days are read, their ordinals."""

    @cached_property
    def brands(self) -> list[Brand]:
        """The tracked brands, and the scope's brand if it is not one of them."""
        brands = scored_brands(self.session, self.project)
        if self.scope.brand is not None and not brand_called(brands, self.scope.brand):
            name = clean_spec(BrandSpec(self.scope.brand)).name
            brands.append(Brand(id=UNTRACKED, name=name))
        return brands

    @cached_property
    def brand(self) -> Brand:
        if self.scope.brand is not None and (named := brand_called(self.brands, self.scope.brand)):
            return named
        if not self.brands:
            raise HowoftenError("No brand is tracked yet.", Setting("brand"))
        return self.brands[0]

    @cached_property
    def scorer(self) -> Scorer:
        """Its matcher numbers the brands as `brands` does."""
        return scorer_of(self.brands)

    @property
    def own(self) -> int:
        """The place of `brand` in `brands`."""
        return self.scorer.ids.index(self.brand.id)

    @cached_property
    def all_cells(self) -> pd.DataFrame:
        """Every cell of the project that has ever had a run."""
        cells = self.frame(
            select(
                col(Cell.id).label("cell_id"),
                col(Cell.prompt_id),
                col(Prompt.text).label("prompt"),
                col(Prompt.topic),
                col(Cell.market),
                col(Cell.engine),
                col(Cell.simulated),
            )
            .join(Prompt)
            .where(
                col(Cell.project_id) == self.project.id,
                select(col(Run.id)).where(col(Run.cell_id) == Cell.id).exists(),
            )
            .order_by(col(Cell.prompt_id), col(Cell.engine), col(Cell.market))
        )
        cells["simulated"] = cells["simulated"].to_numpy(bool)
        return cells

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Those of `all_cells` that pass the filters, whether or not they ran in the period."""
        cells, scope = self.all_cells, self.scope
        real = cells["engine"] != SIMULATED_ENGINE
        if not scope.engines and real.any():
            cells = cells[real]
        filters = {"engine": scope.engines, "market": scope.markets, "topic": scope.topics}
        for column, wanted in filters.items():
            if wanted:
                cells = cells[cells[column].isin(wanted)]
        return cells.reset_index(drop=True)

    @property
    def simulated(self) -> bool:
        return bool(self.cells["simulated"].any())

    def branded(self, brand: Brand | None = None) -> Bools:
        """For each cell, whether its prompt names the brand."""
        number = self.scorer.ids.index((brand or self.brand).id)
        named = self._named_in_prompts
        return np.array([number in named[prompt] for prompt in self.cells["prompt"].tolist()], bool)

    @cached_property
    def _named_in_prompts(self) -> dict[str, set[int]]:
        in_prompt = self.scorer.matcher.in_prompt
        return {text: in_prompt(text) for text in set(self.cells["prompt"].tolist())}

    def where(self, table: type[Run | Mention | Citation]) -> list[ColumnElement[bool]]:
        """Conditions that keep a table's rows within the scope. Mentions also need a brand."""
        first, last = self.scope.first or date.min, self.scope.last or date.max
        conditions: list[ColumnElement[bool]] = [
            col(table.day).between(first.toordinal(), last.toordinal())
            if self.only_days is None
            else col(table.day).in_(literal_ids(self.only_days))
        ]
        if not issubclass(table, Mention):
            conditions.append(col(table.project_id) == self.project.id)
        if len(self.cells) < len(self.all_cells):
            # Adding 0 keeps the query on the index by day; literals dodge the cap on parameters.
            ids = self.cells["cell_id"].tolist()
            conditions.append((col(table.cell_id) + 0).in_(literal_ids(ids)))
        return conditions

    def frame(self, query: Select[*tuple[Any, ...]]) -> pd.DataFrame:
        """A query's rows as the driver gives them: SQLite's booleans are 0 and 1, its JSON text."""
        with self.session.connection().execute(query) as result:
            assert result.cursor is not None
            return pd.DataFrame.from_records(result.cursor.fetchall(), columns=list(result.keys()))

    def columns(
        self, table: type[Run | Mention | Citation], *wanted: Any, only: Any = None
    ) -> Arrays:
        """Of the rows in the scope: their places in `cells`, their days, and these expressions.

        Mentions need a brand in `only`. See `DayColumns` for what an expression may hold.
        """
        conditions = [] if only is None else [only]
        if not issubclass(table, Mention):
            conditions.append(col(table.project_id) == self.project.id)
        first, last = self.scope.first or date.min, self.scope.last or date.max
        stretches = [(first.toordinal(), last.toordinal())]
        if self.only_days is not None:
            stretches = [(day, day) for day in self.only_days]
        days, cell_ids, *others = self.session.info[DayColumns].read(
            self.session, col(table.day), [table.cell_id, *wanted], conditions, stretches
        )
        found = [rows := self.rows_of(cell_ids), days, *others]
        return found if (kept := rows >= 0).all() else [each[kept] for each in found]

    def span(self) -> Period | None:
        """The first and last day with runs, found without reading the days between."""
        days = select(col(Run.day)).where(*self.where(Run)).limit(1)
        first = self.session.scalar(days.order_by(col(Run.day)))
        last = self.session.scalar(days.order_by(col(Run.day).desc()))
        return Period(date.fromordinal(first), date.fromordinal(last)) if first and last else None

    def last_answered(self) -> date | None:
        """The last day with a usable run."""
        days = select(col(Run.day)).where(USABLE, *self.where(Run))
        last = self.session.scalar(days.order_by(col(Run.day).desc()).limit(1))
        return date.fromordinal(last) if last else None

    def days(self) -> list[date]:
        """The days with runs, in order."""
        return list(map(date.fromordinal, self._runs_by_day[0].tolist()))

    @cached_property
    def _runs_by_day(self) -> tuple[Ints, int]:
        days = np.concatenate([self.usable[1], self.unusable[1]])
        return np.sort(pd.unique(days)), len(days)

    @property
    def run_count(self) -> int:
        return self._runs_by_day[1]

    @cached_property
    def usable(self) -> Arrays:
        """Each usable run's place in `cells`, and its day."""
        return self.columns(Run, only=USABLE)

    @cached_property
    def unusable(self) -> Arrays:
        """The same for the other runs, and then their status."""
        return self.columns(Run, Run.status, only=~USABLE)

    def runs(self, *columns: str, usable: bool = True) -> pd.DataFrame:
        """One row a run, in no order: `run_id`, `day`, `cell_id` and any more columns of `Run`."""
        wanted = [getattr(Run, name) for name in ("day", "cell_id", *columns)]
        query = select(col(Run.id).label("run_id"), *wanted).where(*self.where(Run))
        return self.frame(query.where(USABLE) if usable else query)

    def mentions(self, *columns: str, brand: Brand | None = None) -> pd.DataFrame:
        """These `MENTION_COLUMNS` of each mention of one brand, or by default of all `brands`."""
        ids = [brand.id] if brand else list(self.scorer.ids)
        if UNTRACKED in self.scorer.ids:
            found = self._mentions_on_the_spot
            return found.loc[found["brand_id"].isin(ids), list(columns)].reset_index(drop=True)
        query = select(*(getattr(Mention, name) for name in columns))
        return self.frame(query.where(col(Mention.brand_id).in_(ids), *self.where(Mention)))

    @cached_property
    def _mentions_on_the_spot(self) -> pd.DataFrame:
        rows = [
            (run.id, run.day, run.cell_id, self.scorer.ids[mention.brand], *mention[1:])
            for run in load_runs(self.session, self.runs()["run_id"])
            for mention in self.scorer.score(run.record).mentions
        ]
        return pd.DataFrame.from_records(rows, columns=list(MENTION_COLUMNS))

    def counts(self) -> Counts:
        """Usable runs, and those that name the brand."""
        return self.counts_of(*self.usable).with_hits(*self.hits(self.brand))

    def counts_by_brand(self) -> dict[int, Counts]:
        """The same for each of `brands`, by its id."""
        runs = self.counts_of(*self.usable)
        return {brand.id: runs.with_hits(*self.hits(brand)) for brand in self.brands}

    def hits(self, brand: Brand) -> Arrays:
        """Of each run that names it, as in `usable`."""
        if UNTRACKED in self.scorer.ids:
            cell_ids, days = self.mentions("cell_id", "day", brand=brand).to_numpy(np.int64).T
            return [self.rows_of(cell_ids), days]
        return self.columns(Mention, only=col(Mention.brand_id) == brand.id)

    def counts_of(self, rows: Ints, days: Ints) -> Counts:
        """Runs of `cells`, without hits. Statistics on them may query, so stay inside `reading`."""
        counts = Counts.of_runs(rows, days, **self.codes)
        return replace(counts, elsewhere=lambda: self._with_other_days)

    @cached_property
    def _with_other_days(self) -> Counts | None:
        """The brand's counts in some of each engine's cells, on the scope's days and the nearest.

        They do not depend on the markets and topics chosen. `None` if they could add nothing.
        """
        first, last = self.scope.first or date.min, self.scope.last or date.max
        day, ours = col(Run.day), col(Run.project_id) == self.project.id
        earlier = self.session.scalar(select(func.max(day)).where(ours, day < first.toordinal()))
        later = self.session.scalar(select(func.min(day)).where(ours, day > last.toordinal()))
        cells = self.all_cells[self.all_cells["engine"].isin(self.cells["engine"])]
        if not self.brands or not (earlier or later or len(cells) > len(self.cells)):
            return None
        if earlier:
            first = date.fromordinal(max(earlier - _OTHER_DAYS + 1, 1))
        if later:
            last = date.fromordinal(min(later + _OTHER_DAYS - 1, date.max.toordinal()))
        asked = select(col(Run.id)).where(
            col(Run.cell_id) == Cell.id, day.between(first.toordinal(), last.toordinal())
        )
        active = select(col(Cell.id)).where(col(Cell.project_id) == self.project.id, asked.exists())
        cells = cells[cells["cell_id"].isin(list(self.session.scalars(active)))]
        shuffled = cells.iloc[np.argsort(pd.util.hash_array(cells["prompt"].to_numpy()))]
        sample = shuffled.groupby("engine").head(_OTHER_CELLS)
        return self._of(sample, self.scope.during(first, last)).counts()

    @cached_property
    def unfiltered(self) -> "Reader":
        """The same days without the filters, for what they must not change."""
        real = self.all_cells["engine"] != SIMULATED_ENGINE
        cells = self.all_cells[real | bool(self.cells["engine"].eq(SIMULATED_ENGINE).any())]
        return self if len(cells) == len(self.cells) else self._of(cells, self.scope)

    @property
    def chosen(self) -> Ints:
        """Where `cells` are among those of `unfiltered`."""
        return self.unfiltered.rows_of(self.cells["cell_id"].to_numpy())

    def during(self, first: date | None, last: date | None) -> "Reader":
        """The same snapshot and cells, on other days."""
        return self._of(self.cells, self.scope.during(first, last))

    def on_days(self, days: Ints) -> "Reader":
        """The same cells on only these of the scope's days, which are in order."""
        other = self._of(self.cells, self.scope)
        other.only_days = days.tolist()
        return other

    def spread(self, most_runs: int | None, *, latest: bool = False) -> "Reader":
        """On as many days as hold about so many runs: evenly spread ones, or else the latest."""
        if most_runs is None:
            return self
        days, runs = self._runs_by_day
        some = spread_days(days, runs, most_runs)
        if len(some) == len(days):
            return self
        return self.on_days(days[len(days) - len(some) :] if latest else some)

    def recent(self, most_runs: int) -> "Reader":
        """On the latest days that hold about so many runs, found without reading the others."""
        days = select(col(Run.day)).where(*self.where(Run)).order_by(col(Run.day).desc())
        first = self.session.scalar(days.offset(most_runs).limit(1))
        return self.during(date.fromordinal(first), self.scope.last) if first else self

    @cached_property
    def thinned(self) -> "Reader":
        return self.spread(self.scope.most_runs)

    def about(self, scope: Scope) -> "Reader":
        """Another scope of the same project, in the same snapshot."""
        other = Reader(self.session, self.project, scope)
        other.all_cells = self.all_cells
        return other

    def _of(self, cells: pd.DataFrame, scope: Scope) -> "Reader":
        other = Reader(self.session, self.project, scope)
        other.brands, other.all_cells = self.brands, self.all_cells
        other.cells = cells.reset_index(drop=True)
        other.only_days = self.only_days if scope == self.scope else None
        return other

    def rows_of(self, cell_ids: Ints) -> Ints:
        """Where these are in `cells`."""
        return np.asarray(pd.Index(self.cells["cell_id"]).get_indexer(pd.Index(cell_ids)))

    @cached_property
    def codes(self) -> dict[str, Ints]:
        """The `engines` and `prompts` of `cells`, as `Counts` takes them."""
        engines = pd.Index(self.all_cells["engine"].unique())
        return {
            "engines": np.asarray(engines.get_indexer(pd.Index(self.cells["engine"]))),
            "prompts": pd.factorize(self.cells["prompt_id"])[0],
        }

    def groups(self, column: str) -> dict[str, Bools]:
        """The cells of each engine, market or topic."""
        values = self.cells[column]
        return {name: (values == name).to_numpy(bool) for name in sorted(values.dropna().unique())}
