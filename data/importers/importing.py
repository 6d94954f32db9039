"""Taking files that have been understood into a project."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.core.records import Progress, RunRecord, no_progress
from howoften.data.importers.batch import Batch
from howoften.data.importers.brand_lists import Tracked, track
from howoften.data.importers.formats.table import BadRow, Notice
from howoften.data.importers.mapping.identity import Keys, fingerprint
from howoften.data.importers.reading import Origin, Reading, part_of
from howoften.data.importers.stored_before import as_stored, earlier_keys
from howoften.data.importers.summary import Summary, preview
from howoften.data.project_setup import restore_setup
from howoften.data.store.bulk import chunks
from howoften.data.store.database import Database
from howoften.data.store.ingest import ingest, run_ids
from howoften.data.store.projects import ensure_project, find_project
from howoften.data.store.prompts import Wording, list_prompts, stored_wording, word_ids
from howoften.data.store.rescoring import finish_rescoring
from howoften.data.store.runs import ids_after
from howoften.data.store.uploads import uploading

Target = int | str | None
"""A project's id; or its name, and it is made if it is new; or `None` for the default one."""


class Worded(NamedTuple):
    listed: int
    stored: int
    """Prompts that were stored under their ids until now."""


@dataclass
class Outcome:
    summaries: list[Summary] = field(default_factory=list)
    prompt_lists: dict[str, Worded] = field(default_factory=dict)
    brand_lists: dict[str, Tracked] = field(default_factory=dict)
    damaged: Sequence[BadRow] = ()
    passed_over: Sequence[str] = ()
    project_id: int | None = None
    """The project that was written to, unless there were several."""

    @property
    def bad_rows(self) -> list[BadRow]:
        return [*self.damaged, *(bad for each in self.summaries for bad in each.bad_rows)]

    @property
    def rejected(self) -> int:
        return len(self.damaged) + sum(each.rejected for each in self.summaries)


def import_batch(
    db: Database,
    target: Target,
    batch: Batch,
    readings: Sequence[Reading],
    *,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> Outcome:
    """Store the batch's lists and the runs of its readings. If one is refused, nothing is."""
    for reading in readings:
        _check_readable(reading)
    shares: dict[Target, list[Reading]] = {} if readings else {target: []}
    named: dict[str, str] = {}
    for reading in readings:
        for each in reading.by_project(target if isinstance(target, str) else None):
            name = each.project and named.setdefault(each.project.casefold(), each.project)
            shares.setdefault(name or target, []).append(each)
    if batch.brand_lists and len(shares) > 1:
        raise HowoftenError(
            f"{batch.brand_lists[0].file} lists one project's brands, and the answers are split "
            "among several. Import the list on its own."
        )

    outcome = Outcome(damaged=batch.damaged, passed_over=batch.passed_over)
    total, done = sum(each.file.size for some in shares.values() for each in some), 0
    for project, some in shares.items():
        size = sum(each.file.size for each in some)
        told = part_of(progress, done / total, size / total) if total else progress
        project_id = _project_id(db, project, dry_run)
        _Import(db, project_id, dry_run, outcome).run(batch, some, told)
        outcome.project_id, done = project_id if len(shares) == 1 else None, done + size
    progress(1.0)
    return outcome


def _project_id(db: Database, target: Target, dry_run: bool) -> int | None:
    if isinstance(target, int):
        return target
    project = find_project(db, target) if dry_run else ensure_project(db, target)
    return project.id if project else None


def _good_runs(
    reading: Reading, summary: Summary, progress: Progress
) -> Iterator[tuple[Origin, RunRecord]]:
    for origin, run in reading.runs(progress):
        summary.count(origin, run)
        if isinstance(run, RunRecord):
            yield origin, run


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


@dataclass
class _Import:
    """One project's share of a batch. In a dry run, the project need not exist."""

    db: Database
    project_id: int | None
    dry_run: bool
    outcome: Outcome

    def run(self, batch: Batch, readings: list[Reading], progress: Progress) -> None:
        self._take_lists(batch)  # First, so that the runs are scored once.
        wording = batch.wording(stored_wording(self.db, self.project_id))
        total, done = sum(each.file.size for each in readings), 0
        with closing(Keys()) as rehearsed:
            # All of a folder or a zip is one import.
            for name, together in groupby(readings, lambda each: each.file.bundle or each):
                with self._upload(name if isinstance(name, str) else name.file.name) as upload_id:
                    for reading in together:
                        summary = Summary(reading.file.name, reading.project)
                        told = part_of(progress, done / total, reading.file.size / total)
                        runs = self._runs(reading, wording, summary, told)
                        if self.project_id and upload_id:
                            self._store(self.project_id, upload_id, reading, runs, summary)
                        else:
                            self._rehearse(runs, summary, rehearsed)
                        summary.describe(reading)
                        self.outcome.summaries.append(summary)
                        done += reading.file.size

    def _upload(self, name: str) -> AbstractContextManager[int | None]:
        if self.dry_run or self.project_id is None:
            return nullcontext()
        return uploading(self.db, self.project_id, name)

    def _take_lists(self, batch: Batch) -> None:
        db, project_id, outcome = self.db, self.project_id, self.outcome
        for listed in batch.brand_lists:
            outcome.brand_lists[listed.file] = track(db, project_id, listed, dry_run=self.dry_run)
        for file, wording in batch.prompt_lists:
            stored = outcome.prompt_lists.get(file, Worded(0, 0)).stored
            if project_id and self.dry_run:
                stored += sum(each.text in wording.prompts for each in list_prompts(db, project_id))
            elif project_id:
                stored += word_ids(db, project_id, wording)
            outcome.prompt_lists[file] = Worded(len(wording.prompts), stored)
        if project_id and (batch.brand_lists or batch.prompt_lists) and not self.dry_run:
            finish_rescoring(db, project_id)

    def _has_runs(self) -> bool:
        with self.db.read() as session:
            return self.project_id is not None and bool(ids_after(session, self.project_id, 0, 1))

    def _runs(
        self, reading: Reading, wording: Wording, summary: Summary, progress: Progress
    ) -> Iterator[RunRecord]:
        reading.word_with(wording.prompts)
        runs = _good_runs(reading, summary, progress)
        if topics := {wording.prompts[code]: topic for code, topic in wording.topics.items()}:
            runs = ((at, replace(r, topic=r.topic or topics.get(r.prompt))) for at, r in runs)
        if reading.is_export or not self.project_id or not self._has_runs():
            return (run for _, run in runs)
        earlier = earlier_keys(self.db, self.project_id, reading)
        return as_stored(self.db, self.project_id, runs, earlier, summary)

    def _store(
        self,
        project_id: int,
        upload_id: int,
        reading: Reading,
        runs: Iterable[RunRecord],
        summary: Summary,
    ) -> None:
        db, is_new = self.db, not self._has_runs()
        if early := reading.setup:
            summary.notices += map(
                Notice, restore_setup(db, project_id, early, with_settings=is_new)
            )
            finish_rescoring(db, project_id)
        summary.imported, summary.duplicates = ingest(db, project_id, runs, upload_id)
        if reading.setup and not early:  # The rows were sorted, and the first is now elsewhere.
            kept = restore_setup(db, project_id, reading.setup, with_settings=is_new)
            summary.notices += map(Notice, kept)

    def _rehearse(self, runs: Iterable[RunRecord], summary: Summary, earlier: Keys) -> None:
        for keys in chunks((run.key for run in runs), 2000):
            with self.db.read() as session:
                stored = run_ids(session, self.project_id, keys) if self.project_id else {}
            new = sum(earlier.count(fingerprint(key)) == 1 for key in keys if key not in stored)
            summary.imported += new
            summary.duplicates += len(keys) - new
