"""What every finding has. Each kind adds its own facts, beside the rule that finds it."""

from dataclasses import dataclass
from typing import Literal

from howoften.core.stats.intervals import Interval
from howoften.core.stats.periods import Period

Kind = Literal[
    "engine_gap",
    "market_gap",
    "topic_gap",
    "move",
    "rival",
    "source",
    "cited_not_named",
    "objection",
    "silent",
    "steady",
]
Tone = Literal["win", "risk", "neutral"]

FEWEST_ANSWERS = 5
"""Behind anything that is counted and not tested."""


@dataclass(frozen=True)
class Behind:
    """The answers behind a figure: those of some cells in a period, or some of them by id."""

    period: Period
    cell_ids: tuple[int, ...] | None = None
    run_ids: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Row:
    """One bar of a finding's chart."""

    label: str
    rate: Interval
    behind: Behind
    marked: bool = False
    """The bar that the finding is about."""

    @property
    def hits(self) -> int:
        """For a plain share, the answers that count."""
        return round(self.rate.value * self.rate.n)


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: Kind
    brand: str
    subject: str | None
    """An engine's key, or a market, topic, brand or site."""
    tone: Tone
    stake: float
    """The part of the headline at stake, from 0 to 1."""
    rows: tuple[Row, ...]
    cell_ids: frozenset[int] = frozenset()
    """The cells that it speaks of."""
