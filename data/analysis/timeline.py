"""The headline over time, with what happened along the way."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from sqlmodel import col

from howoften.core.stats.model_changes import ModelChange, model_changes
from howoften.core.stats.periods import Step
from howoften.core.stats.trend import Point, default_step, trend
from howoften.data.analysis.scope import USABLE, Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.events import project_events
from howoften.data.store.prompts import prompt_key
from howoften.data.store.tables import Run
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


def timeline(db: Database, scope: Scope, step: Step | None = None, marked: bool = True) -> Timeline:
    """`marked`: with its happenings, which a rival's line beside it does not need again."""
    with reading(db, scope) as reader:
        span = reader.span()
        step = step or (default_step(span.first, span.last) if span else "day")
        counts = reader.counts().of_cells(~reader.branded())
        points = trend(counts, step, confidence=reader.confidence)
        if not marked:
            return Timeline(reader.brand.name, step, points, [], reader.simulated)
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


def models_by_day(reader: Reader) -> list[tuple[str, int, str, int]]:
    """Each engine, day and model label, with its usable runs."""
    rows, days, labels = reader.columns(Run, Run.model, only=USABLE & col(Run.model).is_not(None))
    engines, engine_names = pd.factorize(reader.cells["engine"])
    models, names = pd.factorize(labels)
    shape = date.max.toordinal() + 1, len(engine_names) + 1, len(names) + 1
    keys = np.ravel_multi_index((days, engines[rows], models), shape)
    keys, runs = np.unique(keys, return_counts=True)
    days, engines, models = np.unravel_index(keys, shape)
    columns = engine_names[engines], days, names[models], runs
    return list(zip(*(each.tolist() for each in columns), strict=True))


def new_models(reader: Reader) -> list[ModelChange]:
    return model_changes(models_by_day(reader))
