"""Whether the brand's rate really changed between two periods, or after a campaign."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from howoften.core.stats.campaign import Lift, campaign_lift
from howoften.core.stats.change import Change, compare, judge, mean_change, split
from howoften.core.stats.incomplete_days import Incomplete
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.model_changes import ModelChange
from howoften.core.stats.periods import Period, Periods, default_periods, last_days
from howoften.data.analysis.queries.outstanding import unfinished_days
from howoften.data.analysis.rates import GROUPINGS, class_columns, classes_of
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.analysis.timeline import new_models
from howoften.data.store.database import Database


@dataclass(frozen=True)
class Changes:
    brand: str
    periods: Periods
    overall: Change
    """The headline, on the unbranded cells that both periods measured."""
    groups: dict[str, dict[str, Change]]
    """For each engine, market and topic, under those three words."""
    cells: pd.DataFrame
    """Each cell with usable runs in either period: `Reader.cells`, `branded`, `change`, `kind`
    (one of `KINDS`), `measured_in`, the change's figures, and the `class_columns` of each period,
    as in `class_before` and `best_class_after`. Sorted by kind, then by size."""
    new_models: list[ModelChange]
    incomplete: Incomplete | None
    left_out: bool
    """The incomplete day is not part of the comparison."""
    unfinished: bool
    """The data stop before the later period does, or some of its due runs are still to come."""
    snapshot: bool
    confidence: float
    simulated: bool

    def of_kind(self, *kinds: str) -> pd.DataFrame:
        """Like every count of cells, this leaves out those whose prompts name the brand."""
        return self.cells[self.cells["kind"].isin(kinds) & ~self.cells["branded"]]

    @property
    def compared(self) -> pd.DataFrame:
        """The headline's cells: unbranded, and measured in both periods."""
        return self.cells[(self.cells["kind"] != "unshared") & ~self.cells["branded"]]

    @property
    def branded(self) -> pd.DataFrame:
        """The other cells that both periods measured."""
        return self.cells[(self.cells["kind"] != "unshared") & self.cells["branded"]]

    @property
    def assumed(self) -> bool:
        """Some verdict rests on one day's repeats, and was judged at `ASSUMED_RHO`."""
        return any(change.assumed for change in self.cells["change"])

    def cells_behind(self, grouping: str, name: str) -> tuple[int, ...]:
        """The ids of the cells on which one of `groups` was judged."""
        cells = self.compared
        return tuple(cells.loc[cells[grouping] == name, "cell_id"].tolist())

    @property
    def class_moves(self) -> pd.DataFrame:
        """Those of `compared` that went from one class, settled or probable, to another."""
        cells = self.compared
        before, after = cells["best_class_before"], cells["best_class_after"]
        return cells[(before != after) & (before != "undecided") & (after != "undecided")]


KINDS = ("real", "watch", "noise", "insufficient", "unshared")


@dataclass(frozen=True)
class Campaign:
    brand: str
    periods: Periods
    lift: Lift
    targeted_cells: tuple[int, ...]
    untouched_cells: tuple[int, ...]


def usual_periods(db: Database, scope: Scope) -> Periods | None:
    """The scope's period against the one before it; failing that, against its own first part."""
    with reading(db, scope) as reader:
        days = reader.days()
        if not days or scope.first is None or scope.first == date.min:
            return default_periods(days)
        earlier_scope = scope.during(None, scope.first - timedelta(1))
        earlier = Reader(reader.session, reader.project, earlier_scope).span()
    after = Period(scope.first, scope.last or days[-1])
    if earlier is None:
        return default_periods(days)
    before = last_days(after.last, after.days).before
    if earlier.last not in before:
        before = last_days(earlier.last, after.days).after
    mostly_covered = (earlier.first - before.first).days <= before.days // 2
    return Periods(before, after) if mostly_covered or len(days) < 2 else default_periods(days)


def changes(db: Database, scope: Scope, periods: Periods) -> Changes:
    with reading(db, _covering(scope, periods)) as reader:
        everything, chosen = reader.unfiltered, reader.chosen
        counts = with_likeness(everything.counts(), periods.before, periods.after)
        branded = everything.branded()[chosen]
        groups = {
            (grouping, name): rows
            for grouping in GROUPINGS
            if len(members := reader.groups(grouping)) > 1
            for name, rows in members.items()
        }
        found = compare(
            counts.of_cells(chosen),
            periods,
            in_headline=~branded,
            groups=groups,
            confidence=reader.confidence,
        )
        after = periods.after.of(counts)
        if found.incomplete and found.left_out:
            after = after.between(0, found.incomplete.day.toordinal() - 1)
        classes = {
            f"{name}_{side}": column
            for side, part in (("before", periods.before.of(counts)), ("after", after))
            for name, column in class_columns(classes_of(everything, part)).items()
        }
        cells = everything.cells.assign(branded=everything.branded(), **classes).iloc[chosen]
        whole = Reader(reader.session, reader.project, scope.during(None, None)).span()
        waiting = map(date.fromordinal, unfinished_days(reader.session, scope.project_id))
        return Changes(
            brand=reader.brand.name,
            periods=periods,
            overall=found.overall,
            groups={
                grouping: {
                    name: change
                    for (kind, name), change in found.groups.items()
                    if kind == grouping and change.cells
                }
                for grouping in GROUPINGS
            },
            cells=_cell_table(cells.reset_index(drop=True), found.cells),
            new_models=[
                each
                for each in new_models(reader)
                if periods.before.first < each.day <= periods.after.last
            ],
            incomplete=found.incomplete,
            left_out=found.left_out,
            unfinished=bool(whole and periods.after.unfinished(whole.last))
            or any(day in periods.after for day in waiting),
            snapshot=found.snapshot,
            confidence=reader.confidence,
            simulated=reader.simulated,
        )


def headline_change(db: Database, scope: Scope, periods: Periods) -> Change:
    """`Changes.overall` of a scope without filters, for a fraction of the work."""
    with reading(db, _covering(scope, periods)) as reader:
        both, confidence = split(reader.counts(), periods), reader.confidence
        moved = mean_change(both, both.shared & ~reader.branded(), confidence)
        return judge([moved], both, confidence)[0]


def campaign(db: Database, scope: Scope, periods: Periods, prompt_ids: tuple[int, ...]) -> Campaign:
    """The lift of these prompts over all the others, whatever the scope's topics."""
    everything = Scope(scope.project_id, scope.brand, engines=scope.engines, markets=scope.markets)
    with reading(db, _covering(everything, periods)) as reader:
        unbranded = ~reader.branded()
        cells = reader.cells[unbranded]
        targeted = cells["prompt_id"].isin(prompt_ids).to_numpy(bool)
        lift = campaign_lift(
            reader.counts().of_cells(unbranded), periods, targeted, confidence=reader.confidence
        )
        aimed, rest = (tuple(cells.loc[rows, "cell_id"].tolist()) for rows in (targeted, ~targeted))
        return Campaign(reader.brand.name, periods, lift, aimed, rest)


def _covering(scope: Scope, periods: Periods) -> Scope:
    """A week to either side tells a half-finished batch from an ordinary light day."""
    first = min(periods.before.first.toordinal(), periods.after.last.toordinal() - 7)
    last = min(periods.after.last.toordinal() + 7, date.max.toordinal())
    return scope.during(date.fromordinal(max(first, 1)), date.fromordinal(last))


def _cell_table(cells: pd.DataFrame, found: list[Change]) -> pd.DataFrame:
    def numbers(values: list[float | None]) -> np.ndarray:
        return np.array(values, dtype=float)

    cells = cells.assign(
        change=pd.Series(found, dtype=object),
        kind=pd.Categorical([_kind(change) for change in found], KINDS),
        verdict=[change.verdict for change in found],
        watch=[change.watch for change in found],
        measured_in=[
            "both" if each.cells else "before" if each.before else "after" for each in found
        ],
    )
    for name in ("difference", "low", "high"):
        cells[name] = numbers([getattr(change, name) for change in found])
    for side in ("before", "after"):
        rates = [getattr(change, side) for change in found]
        for name, part in (("rate", "value"), ("low", "low"), ("high", "high")):
            cells[f"{side}_{name}"] = numbers([rate and getattr(rate, part) for rate in rates])
        cells[f"{side}_n"] = np.array([rate.n if rate else 0 for rate in rates], dtype=int)
    measured = cells[cells["before_n"] + cells["after_n"] > 0]
    order = np.lexsort((-measured["difference"].abs(), measured["kind"].cat.codes))
    return measured.iloc[order].reset_index(drop=True)


def _kind(change: Change) -> str:
    if not change.cells:
        return "unshared"
    return "real" if change.real else "watch" if change.watch else change.verdict
