"""The periodic work: check for alerts, refresh the list of clients, and send what is due.

Each step notices by itself whether it has anything to do, so any process may run it at any time.
"""

import atexit
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from howoften.core.errors import HowoftenError
from howoften.dashboard.sentences.delivery import delivery_warnings
from howoften.data.monitor.checks import catch_up
from howoften.data.monitor.delivery.destinations import list_destinations
from howoften.data.monitor.delivery.letters import Letter
from howoften.data.monitor.delivery.owed import Owed
from howoften.data.monitor.delivery.sending import send_due
from howoften.data.monitor.delivery.standing import held_up
from howoften.data.store.database import Database
from howoften.data.store.delivery_tables import Destination

FIRST_TICK_SECONDS, TICK_SECONDS = 10, 60
SECONDS_TO_FINISH = 20
TEST = Owed("test", "", None)

_log = logging.getLogger("howoften")
_running: set[threading.Thread] = set()
_starting = threading.Lock()


def run_routine(db: Database, stopped: Callable[[], bool] = bool) -> list[str]:
    """Gives warnings and never raises, and a step that fails does not hold up the next."""

    def send() -> None:
        send_due(db, list_destinations(db), write_letter, stopped)
        warnings.extend(delivery_warnings(held_up(db)))

    warnings: list[str] = []
    steps: dict[str, Callable[[], object]] = {
        "Alerts could not be checked.": partial(catch_up, db, None),
        "Messages could not be sent.": send,
    }
    for failure, step in steps.items():
        try:
            if not stopped():
                step()
        except HowoftenError as refusal:
            warnings.append(f"{failure} {refusal}")
        except Exception:
            _log.exception(failure)
            warnings.append(failure)
    return warnings


@contextmanager
def keeping_routine(db: Database, after: Callable[[], object] = bool) -> Iterator[None]:
    """Run it every minute in a thread of its own, once `after` has returned."""
    stop = threading.Event()
    thread = threading.Thread(
        target=_repeat, args=(db, after, stop), name="howoften-routine", daemon=True
    )
    _running.add(thread)
    thread.start()
    try:
        yield
    finally:
        _running.discard(thread)
        stop.set()
        thread.join(SECONDS_TO_FINISH)  # A send that is not recorded would be repeated.


def keep_routine_until_exit(db: Database) -> None:
    with _starting:
        if not _running:
            held = ExitStack()
            held.enter_context(keeping_routine(db))
            atexit.register(held.close)


def _repeat(db: Database, after: Callable[[], object], stop: threading.Event) -> None:
    after()
    told: list[str] = []
    wait = FIRST_TICK_SECONDS
    while not stop.wait(wait):
        warnings = run_routine(db, stop.is_set)
        for warning in warnings:
            if warning not in told:
                _log.warning(warning)
        told, wait = warnings, TICK_SECONDS


def write_letter(
    db: Database, destination: Destination, due: Sequence[Owed], *, files: bool
) -> Letter | None:
    from howoften.dashboard.delivery.messages import write  # slow to load

    return write(db, destination, due, files=files)
