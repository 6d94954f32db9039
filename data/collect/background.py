"""Collecting for as long as the dashboard is up."""

import atexit
import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from howoften.data.collect.collector import BUSY_TICK_SECONDS, Collector, collector
from howoften.data.store.database import Database

IDLE_TICK_SECONDS = 5
SECONDS_AFTER_ERROR = 30

_log = logging.getLogger("howoften")
_running: set[Collector] = set()
_starting = threading.Lock()


@contextmanager
def collecting(db: Database, project_id: int | None = None) -> Iterator[None]:
    """Collect in a thread. While nothing is due, that is one small read every few seconds."""
    stop = threading.Event()
    with collector(db, project_id) as working:
        thread = threading.Thread(
            target=_keep_collecting, args=(working, stop), name="howoften-collector", daemon=True
        )
        _running.add(working)
        thread.start()
        try:
            yield
        finally:
            _running.discard(working)
            stop.set()
            working.wake.set()
            thread.join()


def wake() -> None:
    """Tell this process's collectors that there is new work. Others notice within seconds."""
    for working in list(_running):
        working.wake.set()


def collect_until_exit(db: Database) -> None:
    """Start collecting for the rest of this process's life, unless it is collecting already."""
    with _starting:
        if not _running:
            held = ExitStack()
            held.enter_context(collecting(db))
            atexit.register(held.close)


def _keep_collecting(working: Collector, stop: threading.Event) -> None:
    told: set[str] = set()
    while not stop.is_set():
        try:
            busy = working.step()
        except Exception:
            _log.exception("Collecting failed, and will be tried again.")
            stop.wait(SECONDS_AFTER_ERROR)
            continue
        problems = {problem.message for problem in working.problems}
        for message in problems - told:
            _log.warning(message)
        told = problems
        if not stop.is_set():
            working.wake.wait(BUSY_TICK_SECONDS if busy else IDLE_TICK_SECONDS)
