"""Storing runs, whatever their origin. Nothing else writes one."""

import hashlib
import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import UTC, datetime
from itertools import starmap
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import update
from sqlmodel import Session, col, select

from howoften.core.reading.scoring import Score
from howoften.core.records import RunRecord, Source, Status
from howoften.data.store.bulk import chunks, insert_rows, json_text, storable
from howoften.data.store.citations import insert_citations
from howoften.data.store.database import Database
from howoften.data.store.prompts import ensure_cells, ensure_prompts
from howoften.data.store.rescoring import keep_in_step
from howoften.data.store.scoring import Scorer, insert_mentions, scorer_for
from howoften.data.store.side_scoring import Scores, SideScorer, here
from howoften.data.store.tables import Cell, Project, Run
from howoften.data.store.uploads import claim_runs

RUNS_PER_COMMIT = 1000
CHARACTERS_PER_COMMIT = 20_000_000
_COMMITS_AHEAD = 2

Prepared = Mapping[Scorer, Mapping[str, Score]]


class Ingested(NamedTuple):
    imported: int
    duplicates: int


def ingest(
    db: Database, project_id: int, records: Iterable[RunRecord], upload_id: int | None = None
) -> Ingested:
    """Store a stream of runs in short transactions. Running it again adds only what is missing."""
    imported = duplicates = 0
    for chunk, prepared in _scored_ahead(db, project_id, _commits(records)):
        with db.edit(project_id) as session:
            stored = _store(session, project_id, chunk, upload_id, prepared)
        imported += stored.imported
        duplicates += stored.duplicates
    return Ingested(imported, duplicates)


def store_runs(session: Session, project_id: int, records: Sequence[RunRecord]) -> Ingested:
    """Store runs inside the caller's `db.edit` transaction."""
    return _store(session, project_id, records, None, {})


def run_ids(session: Session, project_id: int, keys: Iterable[str]) -> dict[str, int]:
    """The ids of those keys that are stored."""
    mine = select(Run.key, Run.id).where(Run.project_id == project_id)
    found: dict[str, int] = {}
    for some in chunks(keys, 2000):
        found.update(session.exec(mine.where(col(Run.key).in_(some))).all())
    return found


def _commits(records: Iterable[RunRecord]) -> Iterator[list[RunRecord]]:
    chunk: list[RunRecord] = []
    size = 0
    for run in records:
        chunk.append(run)
        size += len(run.answer or "")
        if len(chunk) == RUNS_PER_COMMIT or size > CHARACTERS_PER_COMMIT:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _scored_ahead(
    db: Database, project_id: int, commits: Iterator[list[RunRecord]]
) -> Iterator[tuple[list[RunRecord], Prepared]]:
    """Scoring happens between transactions, which gives other writers their turn."""

    def unscored(chunk: list[RunRecord]) -> tuple[Scorer, list[RunRecord]]:
        with db.read() as session:
            known = run_ids(session, project_id, [run.key for run in chunk])
            return scorer_for(session, project_id), [run for run in chunk if run.key not in known]

    def prepared(
        chunk: list[RunRecord], scorer: Scorer, runs: list[RunRecord], scores: Scores
    ) -> tuple[list[RunRecord], Prepared]:
        # Of two runs with one key, the first is the one stored.
        return chunk, {scorer: dict(reversed([*zip((r.key for r in runs), scores(), strict=True)]))}

    waiting = deque[tuple[list[RunRecord], Scorer, list[RunRecord], Scores]]()
    with closing(SideScorer()) as side:
        try:
            for chunk in commits:
                scorer, runs = unscored(chunk)
                # Less than a full commit would not earn back the start of a second process.
                start = side.start if waiting or len(chunk) == RUNS_PER_COMMIT else here
                waiting.append((chunk, scorer, runs, start(scorer.matcher, runs)))
                if len(waiting) > _COMMITS_AHEAD:
                    yield prepared(*waiting.popleft())
        except (Exception, KeyboardInterrupt):
            # What was read before a damaged part of the file, or Ctrl-C, is still stored.
            yield from starmap(prepared, waiting)
            raise
        yield from starmap(prepared, waiting)


def _store(
    session: Session,
    project_id: int,
    records: Sequence[RunRecord],
    upload_id: int | None,
    prepared: Prepared,
) -> Ingested:
    known = run_ids(session, project_id, [run.key for run in records])
    rescued = 0 if upload_id is None else claim_runs(session, upload_id, list(known.values()))
    topics: dict[str, str | None] = {}
    new: dict[str, RunRecord] = {}
    for run in records:
        topics[run.prompt] = topics.get(run.prompt) or run.topic
        if run.key not in known:
            new.setdefault(run.key, run)
    prompt_ids = ensure_prompts(session, project_id, topics, upload_id)

    runs = list(new.values())
    cell_keys = [(run.prompt, run.market, run.engine) for run in runs]
    ids_by_cell = ensure_cells(session, project_id, prompt_ids, cell_keys)
    cell_ids = [ids_by_cell[key] for key in cell_keys]
    if simulated := {cell for run, cell in zip(runs, cell_ids, strict=True) if run.simulated}:
        session.exec(update(Cell).where(col(Cell.id).in_(simulated)).values(simulated=True))

    # Scores made before a brand was edited belong to another scorer, and are made again.
    scorer = scorer_for(session, project_id)
    ready = prepared.get(scorer, {})
    scores = [ready.get(run.key) or scorer.score(run) for run in runs]
    zone = ZoneInfo(session.get_one(Project, project_id).timezone)
    times = [_day_and_time(run, zone) for run in runs]
    insert_rows(
        session,
        "run",
        "project_id, upload_id, cell_id, day, collected_at, abstained, abstained_source, key,"
        " status, model, design, conditions_hash, searched, cost, has_text, has_citations,"
        " simulated, zoneless",
        [
            (
                project_id,
                upload_id,
                cell,
                *time,
                score.abstained,
                score.abstained_source,
                *_run(run),
            )
            for run, cell, time, score in zip(runs, cell_ids, times, scores, strict=True)
        ],
    )
    ids = run_ids(session, project_id, new)
    places = [
        (ids[run.key], day, cell) for run, (day, _), cell in zip(runs, times, cell_ids, strict=True)
    ]
    insert_mentions(session, scorer, zip(places, scores, strict=True))
    _insert_details(session, project_id, list(zip(places, runs, strict=True)))
    keep_in_step(session, project_id, list(ids.values()))
    return Ingested(len(runs) + rescued, len(records) - len(runs) - rescued)


def _day_and_time(run: RunRecord, zone: ZoneInfo) -> tuple[int, str | None]:
    moment = run.collected_at
    if not isinstance(moment, datetime):
        return moment.toordinal(), None
    local = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    utc = local.astimezone(UTC).replace(tzinfo=None)
    return local.toordinal(), utc.isoformat(" ", "microseconds")


def _has_text(run: RunRecord) -> bool:
    return bool(run.answer and not run.answer.isspace())


def _status(run: RunRecord) -> Status:
    silent = not _has_text(run) and run.brands is None and not run.entities
    return "empty" if run.status == "ok" and silent else run.status


def _run(run: RunRecord) -> tuple[Any, ...]:
    conditions_hash = None
    if run.conditions:
        conditions = json.dumps(dict(run.conditions), sort_keys=True, default=str)
        conditions_hash = hashlib.blake2b(conditions.encode(), digest_size=8).hexdigest()
    return (
        run.key,
        _status(run),
        run.model and storable(run.model)[:200],
        run.design,
        conditions_hash,
        run.searched,
        run.cost,
        _has_text(run),
        run.citations is not None,
        run.simulated,
        isinstance(run.collected_at, datetime) and run.collected_at.tzinfo is None,
    )


def _sources_text(sources: Sequence[Source] | None) -> str | None:
    """Plain tuples are written several times faster than named ones."""
    return None if sources is None else json_text(list(map(tuple, sources)))


def _insert_details(
    session: Session, project_id: int, runs: Sequence[tuple[tuple[int, int, int], RunRecord]]
) -> None:
    answers, reviews = [], []
    for place, run in runs:
        answers.append(
            (
                place[0],
                json_text(run.brands),
                json_text(run.entities or None),
                json_text(run.labels or None),
                json_text(run.model_labels),
                run.abstained,
                run.error and storable(run.error),
                json_text(dict(run.conditions) or None),
                _sources_text(run.citations),
                _sources_text(run.retrieved or None),
                run.answer and storable(run.answer),
                json_text(run.payload),
            )
        )
        for each in {storable(each.brand): each for each in run.corrections}.values():
            reviews.append((place[0], storable(each.brand), *each[1:-1], storable(each.note)))
    insert_rows(
        session,
        "answer",
        "run_id, brands, entities, labels, model_labels, abstained, error, conditions, citations,"
        " retrieved, text, payload",
        answers,
    )
    insert_citations(session, project_id, (each for each in runs if _status(each[1]) == "ok"))
    insert_rows(
        session,
        "review",
        "run_id, brand, named, recommendation, sentiment, abstained, note",
        reviews,
    )
