"""Scoring a brand edit beside the pages, so that nobody waits for it."""

import threading
import time
from concurrent.futures import Future

from howoften.core.records import Progress
from howoften.data.store.database import Database
from howoften.data.store.rescoring import finish_rescoring
from howoften.data.store.tables import Project

SECONDS_WORTH_WAITING = 2.0
"""Most edits are done by then, and their old figures need not be shown at all."""

_jobs: dict[tuple[Database, int], tuple[Future[None], float]] = {}
_starting = threading.Lock()
_served: set[Database] = set()


def rescore_in_background(db: Database) -> None:
    """For a process that stays up. In any other, a reader finishes the work and waits for it."""
    _served.add(db)


def catch_up(db: Database, project: Project, progress: Progress | None = None) -> bool:
    """Have a pending re-score done. False if it goes on, with the old scores still whole."""
    with db.for_rescoring(project.id) as writable:
        if writable not in _served or not project.scored_brands:
            finish_rescoring(writable, project.id, progress)
            return True
        job, started = _job(writable, project.id)
        try:
            job.result(max(started + SECONDS_WORTH_WAITING - time.monotonic(), 0))
        except TimeoutError:
            return False
        return True


def _job(db: Database, project_id: int) -> tuple[Future[None], float]:
    """A daemon thread, since the work goes on from its last step after a restart or a fault."""

    def work(job: Future[None]) -> None:
        try:
            finish_rescoring(db, project_id)
            job.set_result(None)
        except Exception as error:
            job.set_exception(error)

    with _starting:
        if (db, project_id) not in _jobs or _jobs[db, project_id][0].done():
            _jobs[db, project_id] = (job := Future[None]()), time.monotonic()
            threading.Thread(target=work, args=[job], name="rescoring", daemon=True).start()
        return _jobs[db, project_id]
