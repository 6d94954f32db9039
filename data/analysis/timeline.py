"""The headline over time, with what happened along the way."""

from dataclasses import dataclass
from datetime import date

from howoften.core.stats.model_changes import ModelChange, model_changes
from howoften.core.stats.periods import Step
from howoften.core.stats.trend import Point, default_step, trend
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.events import project_events
from howoften.data.store.prompts import prompt_key
from howoften.data.store.tracking_changes import tracking_changes


@dataclass(frozen=True)
class OwnEvent:
    day: date
    label: str


@dataclass(frozen=True)
class ChangedTracking:
    """Prompts, engines and markets that studies began or ceased to ask, by kind."""

    day: date
    added: dict[str, list[str]]
    retired: dict[str, list[str]]


Happening = ModelChange | ChangedTracking | OwnEvent


@dataclass(frozen=True)
class Timeline:
    brand: str
    step: Step
    points: list[Point]
    happenings: list[Happening]
    """In order of day."""
    simulated: bool


def timeline(db: Database, scope: Scope, step: Step | None = None) -> Timeline:
    with reading(db, scope) as reader:
        span = reader.span()
        step = step or (default_step(span.first, span.last) if span else "day")
        counts = reader.counts().of_cells(~reader.branded())
        points = trend(counts, step, confidence=reader.confidence)
        events = [
            OwnEvent(day, event.label)
            for event in project_events(reader.session, scope.project_id)
            if span and (day := date.fromordinal(event.day)) in span
        ]
        changes = [each for each in _changed_tracking(reader, scope) if span and each.day in span]
        happenings: list[Happening] = [*new_models(reader), *changes, *events]
        happenings.sort(key=lambda each: each.day)
        return Timeline(reader.brand.name, step, points, happenings, reader.simulated)


def _changed_tracking(reader: Reader, scope: Scope) -> list[ChangedTracking]:
    """Less the changes to what the filters hide."""
    shown = {"engine": set(scope.engines), "market": set(scope.markets), "prompt": set[str]()}
    if scope.topics:
        shown["prompt"] = set(map(prompt_key, reader.cells["prompt"]))
    days: dict[int, ChangedTracking] = {}
    for each in tracking_changes(reader.session, scope.project_id):
        if not shown[each.kind] or each.subject in shown[each.kind]:
            day = days.setdefault(each.day, ChangedTracking(date.fromordinal(each.day), {}, {}))
            (day.added if each.added else day.retired).setdefault(each.kind, []).append(
                each.subject
            )
    return list(days.values())


def new_models(reader: Reader) -> list[ModelChange]:
    usable = reader.tally[reader.tally["status"] == "ok"]
    engines = usable["cell_id"].map(reader.cells.set_index("cell_id")["engine"]).rename("engine")
    runs = usable.groupby([engines, "day", "model"])["runs"].sum().reset_index()
    return model_changes(runs.itertuples(index=False, name=None))
