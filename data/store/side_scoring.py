"""Scoring a long import on a second core, while the first reads and stores.

The process is started by hand because `multiprocessing` would run the caller's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields
from datetime import date
from functools import lru_cache
from operator import attrgetter

from howoften.core.matching.matcher import Matcher
from howoften.core.reading.scoring import Score, score
from howoften.core.records import RunRecord

# Scoring reads no links, payload or date, and sending them would cost half of what is gained.
_SENT = [
    each.name
    for each in fields(RunRecord)
    if each.name not in ("citations", "retrieved", "payload", "collected_at")
]


Scores = Callable[[], list[Score]]


def here(matcher: Matcher, runs: Sequence[RunRecord]) -> Scores:
    return lambda: [score(matcher, run) for run in runs]


class SideScorer:
    """It ends with its input, so it cannot outlive a killed import."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._courier = ThreadPoolExecutor(1)

    def start(self, matcher: Matcher, runs: Sequence[RunRecord]) -> Scores:
        """Queue these runs. If the process has died, what this returns scores them here."""
        if not runs:
            return list
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        request = pickle.dumps((matcher.brands, list(map(attrgetter(*_SENT), runs))))
        reply = self._courier.submit(_exchange, self._process, request)

        def scores() -> list[Score]:
            try:
                return reply.result()
            except (OSError, EOFError, pickle.UnpicklingError):
                return here(matcher, runs)()

        return scores

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._courier.shutdown(cancel_futures=True)
            with suppress(OSError), self._process:
                pass


def _exchange(process: subprocess.Popen[bytes], request: bytes) -> list[Score]:
    assert process.stdin
    assert process.stdout
    process.stdin.write(request)
    process.stdin.flush()
    return list(pickle.load(process.stdout))


if __name__ == "__main__":
    gc.set_threshold(50_000)
    matcher_of = lru_cache(maxsize=1)(Matcher)
    with suppress(EOFError):
        while True:
            brands, rows = pickle.load(sys.stdin.buffer)
            records = (
                RunRecord(collected_at=date.min, **dict(zip(_SENT, row, strict=True)))
                for row in rows
            )
            matcher = matcher_of(brands)
            sys.stdout.buffer.write(pickle.dumps([score(matcher, run) for run in records]))
            sys.stdout.buffer.flush()
