"""Scoring a long import on a second core, while the first reads and stores.

The process is started by hand because `multiprocessing` would run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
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


class SideScorer:
    """It ends with its input, so it cannot outlive a killed import."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def start(self, matcher: Matcher, runs: Sequence[RunRecord]) -> Callable[[], list[Score]]:
        """Call what this returns before starting more. If the process has died, it scores here."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        with suppress(OSError):
            requests.write(pickle.dumps((matcher.brands, list(map(attrgetter(*_SENT), runs)))))
            requests.flush()

        def scores() -> list[Score]:
            try:
                return list(pickle.load(replies))
            except (EOFError, pickle.UnpicklingError):
                return [score(matcher, run) for run in runs]

        return scores

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


if __name__ == "__main__":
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
