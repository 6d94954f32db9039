"""The headline over time, with what happened along the way."""

from dataclasses import dataclass
from datetime import date

from howoften.core.stats.model_changes import ModelChange, model_changes
from howoften.core.stats.periods import Step
from howoften.core.stats.trend import Point, default_step, trend
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.events import project_events


@dataclass(frozen=True)
class OwnEvent:
    day: date
    label: str


Happening = ModelChange | OwnEvent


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
        happenings: list[Happening] = [*new_models(reader), *events]
        happenings.sort(key=lambda each: each.day)
        return Timeline(reader.brand.name, step, points, happenings, reader.simulated)


def new_models(reader: Reader) -> list[ModelChange]:
    usable = reader.tally[reader.tally["status"] == "ok"]
    engines = usable["cell_id"].map(reader.cells.set_index("cell_id")["engine"]).rename("engine")
    runs = usable.groupby([engines, "day", "model"])["runs"].sum().reset_index()
    return model_changes(runs.itertuples(index=False, name=None))
