"""Knowing the runs that were imported before, even if their file was read another way then.

A key holds the prompt, engine, market, time and ids, so a better choice of columns gives the same
run a new key. The first release chose columns by name alone, and this finds the keys that it gave.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlmodel import Session, col

from howoften.core.errors import HowoftenError
from howoften.core.records import RunRecord, no_progress
from howoften.data.importers.formats.table import InputFile, RowError, Table
from howoften.data.importers.loading import plain_table
from howoften.data.importers.mapping.columns import FieldMap, map_by_name
from howoften.data.importers.reading import Origin, Reading
from howoften.data.importers.summary import Summary
from howoften.data.store.bulk import chunks
from howoften.data.store.database import Database
from howoften.data.store.ingest import run_ids
from howoften.data.store.tables import Answer, Cell, Prompt, Run
from howoften.data.store.uploads import list_uploads

_CHUNK = 500
_IN_KEYS = {"prompt", "prompt_id", "engine", "market", "state", "collected_at", "time", "run_id"}
_IN_KEYS |= {"repeat", "answer", "status", "error", "truncated", "abstained"}
_IN_KEYS |= {"brands", "brand", "named", "rank", "citations"}

EarlierKeys = dict[Origin, list[str | None]]
"""For a row, the stored key of each run that it gave."""


def earlier_keys(db: Database, project_id: int, reading: Reading) -> EarlierKeys:
    """Empty for most files, which are read as they always were."""
    found: EarlierKeys = defaultdict(list)
    # One-answer files with the same answer were one run when they were imported one by one.
    uploads = {each.name for each in list_uploads(db, project_id)} if reading.table.parts else ()
    one_by_one = any(part.file.name.rpartition("/")[2] in uploads for part in reading.table.parts)
    taken: set[str] = set()
    for former in _former_readings(reading):
        is_whole, last = True, None
        for some in chunks(((at, getattr(run, "key", "")) for at, run in former.runs()), 2000):
            with db.read() as session:
                stored = run_ids(session, project_id, [key for _, key in some])
            for origin, key in some:
                is_its = key in stored and (one_by_one or key not in taken)
                found[origin].append(key if is_its else None)
                is_whole &= is_its or not key
                if is_its:
                    taken.add(last := key)
        if former.long_form and is_whole and last:  # Any row of a run may now start one.
            for number, _ in former.table.read(no_progress):
                found.setdefault(Origin(former.file, number), [last])
    return {origin: keys for origin, keys in found.items() if any(keys)}


def as_stored(
    db: Database,
    project_id: int,
    runs: Iterable[tuple[Origin, RunRecord]],
    earlier: EarlierKeys,
    summary: Summary,
) -> Iterator[RunRecord]:
    """The runs, each under the key that it is stored with. Counts those now read differently."""
    for some in chunks(runs, _CHUNK):
        before = [_next_key(earlier, origin) for origin, _ in some]
        with db.read() as session:
            stored = _stored(
                session, project_id, [*(r.key for _, r in some), *filter(None, before)]
            )
        for (_, run), key in zip(some, before, strict=True):
            if run.key in stored:
                summary.outdated += _differs(run, stored[run.key])
                text = stored[run.key].text
                yield run if run.prompt == text else replace(run, prompt=text)
            elif key and key in stored:
                summary.outdated += 1
                yield replace(run, key=key, prompt=stored[key].text, topic=None)
            else:
                yield run


def _next_key(earlier: EarlierKeys, origin: Origin) -> str | None:
    if not earlier or not (keys := earlier.get(origin)):
        return None
    return keys.pop(0) if len(keys) > 1 else keys[0]


def _former_readings(reading: Reading) -> Iterator[Reading]:
    if reading.is_export:
        return
    table = reading.table
    for file in table.files(reading.file):
        try:
            plain = plain_table(file, reading.choices) if table.parts or table.reshaped else table
            former = _by_name(file, plain, reading)
        except (HowoftenError, RowError):  # It could not be imported then.
            continue
        if former.missing or former.date_doubt:
            continue
        remapped = plain is not table or _keyed_by(former) != _keyed_by(reading)
        if remapped or reading.reader.worded_ranks:
            yield former


def _by_name(file: InputFile, table: Table, now: Reading) -> Reading:
    fields = map_by_name(table, now.choices.chosen, now.choices.given)
    if "brands" in fields:  # A list then left no room for a yes or no.
        fields = FieldMap(
            {f: c for f, c in fields.columns.items() if f != "named"}, fields.defaults
        )
    former = Reading(file, table, now.choices, now.prompts, fields)
    former.link_form = former.reader.worded_ranks = False
    return former


def _keyed_by(reading: Reading) -> dict[str, Any]:
    fields = reading.fields
    return {name: (fields.columns.get(name), fields.defaults.get(name)) for name in _IN_KEYS}


def _stored(session: Session, project_id: int, keys: list[str]) -> dict[str, Any]:
    columns: tuple[Any, ...] = (Run.key, Run.status, Run.searched, Answer.citations)
    query = select(*columns, col(Prompt.text), col(Answer.labels)).select_from(Run)
    query = query.join(Answer).join(Cell).join(Prompt)
    mine = query.where(col(Run.project_id) == project_id, col(Run.key).in_(keys))
    return {row.key: row for row in session.connection().execute(mine)}


def _differs(run: RunRecord, stored: Any) -> bool:
    ranked = any(label[3:] not in ([], [None]) for label in stored.labels or ())
    return (
        (run.status != stored.status and (run.status, stored.status) != ("ok", "empty"))
        or len(run.citations or ()) > len(stored.citations or ())
        or (run.searched is not None and stored.searched is None)
        or (any(label.rank for label in run.labels) and not ranked)
    )
