"""Telling at once whether a collector on this machine has died.

Each holds a lock on a file of its own, which the system releases however the process ends.
Unlike a process id, that is never reused and means the same in every container.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

_KEPT_SECONDS = 24 * 3600


@contextmanager
def present() -> Iterator[str]:
    """A new collector's name, which is alive for as long as the block lasts."""
    name = uuid.uuid4().hex
    with ExitStack() as held:
        with suppress(OSError):  # Without the file, others wait for its leases instead.
            _folder().mkdir(parents=True, exist_ok=True)
            _sweep()
            held.enter_context(_lock(name))
        yield name


def has_died(name: str) -> bool:
    """False for a collector on another machine, of which nothing can be seen from here."""
    with suppress(Timeout, OSError):
        marker = _folder() / name
        if marker.exists():
            with _lock(name, mark=False):
                return True
    return False


@contextmanager
def _lock(name: str, *, mark: bool = True) -> Iterator[None]:
    # The marker is a second file, since releasing a lock may delete the first.
    with FileLock(_folder() / f"{name}.lock", blocking=False, thread_local=False):
        if mark:
            (_folder() / name).touch()
        yield


def _sweep() -> None:
    for marker in _folder().glob("?" * 32):
        with suppress(OSError):
            if time.time() - marker.stat().st_mtime > _KEPT_SECONDS and has_died(marker.name):
                marker.unlink()
                marker.with_suffix(".lock").unlink(missing_ok=True)


def _folder() -> Path:
    return user_data_path("howoften") / "collectors"
