"""Taking files that have been understood into a project."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, RunRecord, no_progress
from howoften.data.importers.formats.table import Notice
from howoften.data.importers.mapping.identity import Keys, fingerprint
from howoften.data.importers.reading import Reading
from howoften.data.importers.summary import Summary, preview
from howoften.data.project_setup import restore_setup
from howoften.data.store.bulk import chunks
from howoften.data.store.database import Database
from howoften.data.store.ingest import ingest, run_ids
from howoften.data.store.projects import ensure_project, find_project
from howoften.data.store.runs import ids_after
from howoften.data.store.scoring import finish_rescoring
from howoften.data.store.uploads import uploading


def import_readings(
    db: Database,
    project: str | None,
    readings: Sequence[Reading],
    *,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> list[Summary]:
    """Store the runs of each file. If one must be refused, nothing is stored from any."""
    summaries = [Summary(reading.file.name) for reading in readings]
    for reading in readings:
        _check_readable(reading)
    total, done = sum(reading.file.size for reading in readings), 0
    with closing(Keys()) as earlier_files:
        for reading, summary in zip(readings, summaries, strict=True):
            part = _part_of(progress, done / total, reading.file.size / total)
            runs = _good_runs(reading, summary, part)
            if dry_run:
                _rehearse(db, project, runs, summary, earlier_files)
            else:
                _store(db, ensure_project(db, project).id, reading, runs, summary)
            summary.describe(reading)
            done += reading.file.size
    progress(1.0)
    return summaries


def _part_of(progress: Progress, start: float, share: float) -> Progress:
    return lambda done: progress(min(1.0, start + share * done))


def _good_runs(reading: Reading, summary: Summary, progress: Progress) -> Iterator[RunRecord]:
    for number, run in reading.runs(progress):
        summary.count(number, run)
        if isinstance(run, RunRecord):
            yield run


def _check_readable(reading: Reading) -> None:
    reading.check()
    if reading.long_form and preview(reading)[1]:
        return  # Its true first run is known only after a whole pass.
    trial = Summary(reading.file.name)
    if next(_good_runs(reading, trial, no_progress), None) or (
        reading.setup and not trial.rejected
    ):
        return
    causes = " ".join(f"Row {bad.row}: {bad.cause}" for bad in trial.bad_rows[:3])
    what = f"no row can be read. {causes}" if causes else "it has a header but no rows."
    raise HowoftenError(f"Cannot import {reading.file.name}: {what}")


def _store(
    db: Database, project_id: int, reading: Reading, runs: Iterable[RunRecord], summary: Summary
) -> None:
    with db.read() as session:
        is_new = not ids_after(session, project_id, 0, 1)
    # Brands first, so that the runs are scored once.
    if early := reading.setup:
        summary.notices += map(Notice, restore_setup(db, project_id, early, with_settings=is_new))
        finish_rescoring(db, project_id)
    with uploading(db, project_id, reading.file.name) as upload_id:
        summary.imported, summary.duplicates = ingest(db, project_id, runs, upload_id)
    if reading.setup and not early:  # The rows were sorted, and the first is now elsewhere.
        kept = restore_setup(db, project_id, reading.setup, with_settings=is_new)
        summary.notices += map(Notice, kept)


def _rehearse(
    db: Database, name: str | None, runs: Iterable[RunRecord], summary: Summary, earlier: Keys
) -> None:
    project = find_project(db, name)
    for keys in chunks((run.key for run in runs), 2000):
        with db.read() as session:
            stored = run_ids(session, project.id, keys) if project else {}
        new = sum(earlier.count(fingerprint(key)) == 1 for key in keys if key not in stored)
        summary.imported += new
        summary.duplicates += len(keys) - new
