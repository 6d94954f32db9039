"""Has an engine stopped giving answers?"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from howoften.core.engines import engine_label
from howoften.core.findings.evidence import Evidence
from howoften.core.findings.results import Finding, Row
from howoften.core.stats.counts import Ints
from howoften.core.stats.intervals import Interval
from howoften.core.stats.periods import Period

MISSED_DAYS = 3
UNSEEN_MOVE = 0.2
"""What a silent engine is taken to hide, where it is no further than that from the others."""
_FEWEST_DAYS, _RECENT_DAYS = 3, 14


@dataclass(frozen=True, kw_only=True)
class Silent(Finding):
    last: date
    """Its last day with an answer."""
    missed: int
    """How many of its usual days have gone by since."""
    rate: Interval | None
    rest: Interval | None
    """The headline without it."""


def missed_days(answered: Ints, asked: Ints) -> int:
    """How many of its usual days an engine has missed, of the days on which any engine was asked.

    >>> missed_days(np.arange(10), np.arange(14)), missed_days(np.arange(0, 22, 7), np.arange(30))
    (4, 1)
    """
    if len(answered) < _FEWEST_DAYS:
        return 0
    usual = float(np.median(np.diff(answered[-_RECENT_DAYS:])))
    return min(int((asked[-1] - answered[-1]) / usual), int((asked > answered[-1]).sum()))


def silent(evidence: Evidence, answered: Mapping[str, Ints], asked: Ints) -> list[Silent]:
    """`answered` has each engine's days with an answer, and `asked` the project's with a run."""
    found = []
    for engine, days in answered.items():
        if (missed := missed_days(days, asked)) < MISSED_DAYS:
            continue
        own = evidence.labels["engine"] == engine
        cells, others = own & evidence.measured, ~own & evidence.measured
        rate, rest = (evidence.rate(each) if each.any() else None for each in (cells, others))
        apart = abs(rate.value - rest.value) if rate and rest else 0
        last = date.fromordinal(days[-1])
        found.append(
            Silent(
                kind="silent",
                brand=evidence.brand,
                subject=engine,
                tone="risk",
                stake=float(own.mean() * max(apart, UNSEEN_MOVE)),
                rows=_rows(evidence, engine, answered, asked[asked > days[-1]]),
                last=last,
                missed=missed,
                rate=rate,
                rest=rest,
            )
        )
    return found


def _rows(
    evidence: Evidence, engine: str, answered: Mapping[str, Ints], since: Ints
) -> tuple[Row, ...]:
    """On how many of the days since then each engine has answered. These are exact."""
    period = Period(date.fromordinal(since[0]), date.fromordinal(since[-1]))
    rows = []
    for name, days in answered.items():
        share = float(np.isin(since, days).mean())
        behind = evidence.behind_cells(evidence.labels["engine"] == name, period)
        exact = Interval(share, share, share, len(since))
        rows.append(Row(engine_label(name), exact, behind, name == engine))
    return tuple(rows)
