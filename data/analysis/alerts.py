"""The alerts that a project's stored answers give, day by day."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property

import numpy as np
import pandas as pd
from sqlalchemy import func, select
from sqlmodel import col

from howoften.core.alerts.causes import cause_of
from howoften.core.alerts.engines import NewModels, Silences, outages
from howoften.core.alerts.following import BASELINE_DAYS, History, Rule, follow
from howoften.core.alerts.moves import Losses, Steps, since_raised, still_shown
from howoften.core.alerts.results import HOLDUP_KINDS, Alert, Breach, Lost, Overtaken, Silence, Step
from howoften.core.alerts.rivals import Overtaking
from howoften.core.alerts.thresholds import CONFIDENCE, Breaches
from howoften.core.stats.counts import Counts, Ints
from howoften.core.stats.intervals import Interval
from howoften.core.stats.periods import Period
from howoften.data.analysis.findings.summary import read_evidence
from howoften.data.analysis.queries.cited import own_ids
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.analysis.thresholds import checks_on
from howoften.data.store.database import Database
from howoften.data.store.tables import Brand, Cell, Run
from howoften.data.store.thresholds import project_thresholds

DAYS_CHECKED = 120
"""A check goes over this many of the latest days with answers. A replay goes over them all."""


@dataclass(frozen=True)
class Replay:
    span: Period | None
    alerts: list[Alert]
    """In order of day."""
    simulated: bool


def replay(db: Database, scope: Scope) -> Replay:
    """What a check on each day would have raised, from that day's history alone."""
    with reading(db, Scope(scope.project_id, scope.brand)) as reader:
        watch = Watch(reader)
        brand = scope.brand and reader.brand.name
        found = [each for each in watch.follow() if not brand or each.brand in (None, brand)]
        found += [replace(each, simulated=reader.simulated) for each in outages(watch.asked)]
        alerts = sorted(map(watch.explained, found), key=lambda each: each.raised)
        return Replay(reader.span(), alerts, reader.simulated)


class Watch:
    """The project's own brands, or else the scope's, with its engines and its thresholds."""

    def __init__(self, reader: Reader, known: Sequence[Alert] | None = None) -> None:
        """With the `known` alerts this is a check, which goes on from them."""
        self.is_check, self.known = known is not None, known or ()
        days = [day.toordinal() for day in reader.days()]
        self.days = days[-DAYS_CHECKED:] if self.is_check else days
        if self.is_check and days:
            compared = [
                each.facts.periods.before.first
                for each in self.known
                if not each.ended and isinstance(each.facts, Step | Lost | Overtaken)
            ]
            first = date.fromordinal(days[-DAYS_CHECKED - 4 * BASELINE_DAYS :][0])
            reader = reader.about(reader.scope.during(min([first, *compared]), None))
        self.reader, self.asked = reader, np.array(days, np.int64)

    def follow(self, scheduled: Collection[str] = ()) -> list[Alert]:
        """The known alerts that still stand, some now ended, and then the new ones.

        The silence of the engines in `scheduled` is left for the caller to judge.
        """
        standing = [each for each in self.known if self._stands(each)]
        if not self.days:
            return standing
        rules: list[Rule] = [
            *(rule(history) for history in self._histories.values() for rule in (Steps, Losses)),
            *self._rivalries,
            *(
                Silences(engine, days, self.asked)
                for engine, days in self.answered.items()
                if engine not in scheduled
            ),
            *self._models(),
            Breaches(cache(self._measure)),
        ]
        found = map(self._renewed, follow(rules, self.days, standing))
        return [one if one.id else replace(one, simulated=self.reader.simulated) for one in found]

    def explained(self, alert: Alert) -> Alert:
        """A drop or a rise with its finding, which takes a closer reading of its days."""
        facts = alert.facts
        if not isinstance(facts, Step | Lost):
            return alert
        span = facts.periods.before.first, facts.periods.after.last
        reader = self.reader.about(Scope(self.reader.project.id, facts.brand, *span))
        evidence = read_evidence(reader, reader.scope, facts.periods)
        assert evidence is not None
        evidence = replace(evidence, counts=replace(evidence.counts, elsewhere=None))
        return replace(alert, facts=replace(facts, cause=cause_of(facts, evidence)))

    @cached_property
    def answered(self) -> dict[str, Ints]:
        """Each engine's days with an answer. A search that shows no AI Overview is one."""
        return {
            str(engine): np.unique(rows["day"].to_numpy(np.int64))
            for engine, rows in self._tally.groupby("engine")
        }

    def _renewed(self, alert: Alert) -> Alert:
        facts = alert.facts
        if not (self.is_check and alert.is_open and isinstance(facts, Step)):
            return alert
        since = since_raised(self._histories[facts.brand], alert)
        return replace(alert, facts=replace(facts, since=since))

    def _stands(self, alert: Alert) -> bool:
        """False once its answers, its brand or its threshold are gone or corrected."""
        facts = alert.facts
        if alert.kind in HOLDUP_KINDS:
            return True
        day = facts.last if isinstance(facts, Silence) and facts.by_clock else alert.raised
        if not self.days or day.toordinal() > self.days[-1]:
            return False
        if alert.ended:
            return True
        match facts:
            case Step() | Lost():
                history = self._histories.get(facts.brand)
                return history is not None and still_shown(history, facts)
            case Overtaken():
                return any(one.covers(alert) and one.still_shown(facts) for one in self._rivalries)
            case Breach():
                limits = project_thresholds(self.reader.session, self.reader.project.id)
                ours = facts.brand.casefold(), facts.metric, facts.design, facts.direction
                return any(
                    (one.brand.casefold(), one.metric, one.design, one.direction) == ours
                    and one.value == facts.limit
                    for one in limits
                )
        return alert.engine in set(self.reader.cells["engine"])

    @cached_property
    def _watched(self) -> list[Brand]:
        reader = self.reader
        if reader.scope.brand is not None:
            return [reader.brand]
        return [brand for brand in reader.brands if brand.id in own_ids(reader)]

    @cached_property
    def _counts(self) -> dict[int, Counts]:
        return self.reader.counts_by_brand()

    @cached_property
    def _histories(self) -> dict[str, History]:
        reader, found = self.reader, {}
        for brand in self._watched:
            cells = reader.cells[~reader.branded(brand)]
            found[brand.name] = History(
                brand.name,
                self._as_seen_by(brand, self._counts[brand.id]),
                cells["cell_id"].to_numpy(np.int64),
                {key: cells[key].to_numpy(object) for key in ("prompt", "engine", "market")},
                reader.confidence,
            )
        return found

    @cached_property
    def _rivalries(self) -> list[Overtaking]:
        reader = self.reader
        return [
            Overtaking(
                self._histories[brand.name],
                rival.name,
                self._as_seen_by(brand, self._counts[rival.id]),
                ~reader.branded(rival)[~reader.branded(brand)],
            )
            for brand in self._watched
            for rival in reader.brands
            if rival.id not in own_ids(reader)
        ]

    def _as_seen_by(self, brand: Brand, counts: Counts) -> Counts:
        """On the prompts that do not name this brand, and the days on which they were asked."""
        counts = counts.of_cells(~self.reader.branded(brand))
        kept = counts.runs.any(axis=0)
        runs, hits = counts.runs[:, kept], counts.hits[:, kept]
        return Counts(runs, hits, counts.days[kept], counts.engines, counts.prompts)

    @cached_property
    def _tally(self) -> pd.DataFrame:
        keys = col(Cell.engine), col(Run.day), col(Run.model)
        query = select(*keys, func.count().label("runs")).join_from(Run, Cell)
        answers = col(Run.status).in_(["ok", "no_overview"]), *self.reader.where(Run)
        return self.reader.frame(query.where(*answers).group_by(*keys).order_by(*keys))

    def _models(self) -> list[NewModels]:
        labels = {engine: defaultdict[int, Counter[str]](Counter) for engine in self.answered}
        for engine, day, model, runs in self._tally.dropna().itertuples(index=False, name=None):
            labels[engine][day][model] = runs
        return [NewModels(engine, dict(days)) for engine, days in labels.items()]

    def _measure(self, day: int) -> list[Breach]:
        """This reads the answers again for each day, so a check looks at the last one only."""
        if self.is_check and day != self.days[-1]:
            return []
        return [
            Breach(
                check.brand,
                check.metric,
                check.design,
                check.direction,
                check.limit,
                check.owner,
                check.consequence,
                check.period,
                Interval(figure.value, figure.low, figure.high, figure.n),
            )
            for check in checks_on(self.reader, date.fromordinal(day), CONFIDENCE)
            if check.period and (figure := check.figure) and figure.bounded
        ]
