"""Brands that the answers suggest, and a look at what a brand's settings would match."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import func, select
from sqlmodel import col

from howoften.core.discovery.suggestions import FoundSite, Suggestion, discover_with_sites
from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.scoring import score
from howoften.core.records import RunRecord
from howoften.data.analysis.scope import USABLE, Reader, Scope, reading
from howoften.data.store.brands import clean_spec, dismissed_names
from howoften.data.store.database import Database
from howoften.data.store.runs import load_runs
from howoften.data.store.scoring import spec_of, tracked_brands
from howoften.data.store.tables import Run

SAMPLE_RUNS = 1000
EXAMPLES = 5
_AROUND = 70
_ALL_IDS_READ, _ONE_IN = 100_000, 97
"""Past the first, the sample is drawn from every so many runs: a prime, unlike a schedule's."""


@dataclass(frozen=True)
class Suggestions:
    brands: list[Suggestion]
    sampled: int
    """The runs that were read."""
    total: int
    simulated: bool
    sites: list[FoundSite]


@dataclass(frozen=True)
class Example:
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Preview:
    sampled: int
    named: int
    """Sampled runs that the new settings would name."""
    gained: int
    lost: int
    examples: list[Example]
    """Newly matched passages first."""
    lost_examples: list[Example]


def suggest(db: Database, scope: Scope) -> Suggestions:
    """From the whole project, whatever the filters, since a brand is tracked in all of it."""
    dismissed = dismissed_names(db, scope.project_id)
    with reading(db, Scope(scope.project_id)) as reader:
        runs, total = _sample(reader)
        found = discover_with_sites(runs, _as_edited(reader).values(), dismissed)
        return Suggestions(found.brands, len(runs), total, reader.simulated, found.sites)


def preview(db: Database, scope: Scope, spec: BrandSpec, brand_id: int | None) -> Preview:
    """What would change if the brand with this id, or a new one, had these settings."""
    with reading(db, scope) as reader:
        runs, _ = _sample(reader)
        tracked = _as_edited(reader)
    others = [each for key, each in tracked.items() if key != brand_id]
    saved = [each for key, each in tracked.items() if key == brand_id]
    new = _named(Matcher([clean_spec(spec), *others]), runs)
    old = _named(Matcher([*saved, *others]), runs) if saved else {}
    lost = [example for key, example in old.items() if key not in new]
    shown = [new[key] for key in sorted(new, key=old.__contains__)]
    gained = len(new.keys() - old.keys())
    return Preview(len(runs), len(new), gained, len(lost), _some(shown), _some(lost))


def _as_edited(reader: Reader) -> dict[int, BrandSpec]:
    """No stored score is read here, so an edit counts even while it is being scored."""
    return {each.id: spec_of(each) for each in tracked_brands(reader.session, reader.project.id)}


def _sample(reader: Reader) -> tuple[list[RunRecord], int]:
    """The same runs each time, drawn at random so that no repeating schedule skews them."""
    execute, count = reader.session.connection().execute, select(func.count())
    total = execute(count.where(USABLE, *reader.where(Run))).scalar_one()
    usable = select(col(Run.id)).where(USABLE, *reader.where(Run))
    if total > _ALL_IDS_READ:
        usable = usable.where(col(Run.id) % _ONE_IN == 0)
    ids = np.sort(np.array(execute(usable).scalars().all(), np.int64))
    chosen = np.sort(np.random.default_rng(0).permutation(ids)[:SAMPLE_RUNS])
    return [run.record for run in load_runs(reader.session, chosen)], total


def _named(matcher: Matcher, runs: list[RunRecord]) -> dict[str, Example]:
    """For each run that names the matcher's first brand, a passage that shows it."""
    found = {}
    for run in runs:
        if not any(mention.brand == 0 for mention in score(matcher, run).mentions):
            continue
        text = run.answer or ""
        if match := next((each for each in matcher.find(text) if each.brand == 0), None):
            before = text[max(match.start - _AROUND, 0) : match.start]
            found[run.key] = Example(
                before, text[match.start : match.end], text[match.end :][:_AROUND]
            )
        else:
            names = [
                each for each in (*(run.brands or ()), *run.entities) if matcher.identify(each) == 0
            ]
            found[run.key] = Example(
                "listed as ", names[0] if names else matcher.brands[0].name, ""
            )
    return found


def _some(examples: list[Example]) -> list[Example]:
    return list(dict.fromkeys(examples))[:EXAMPLES]
