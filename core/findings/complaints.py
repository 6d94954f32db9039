"""Caveats that keep coming back, and claims that a person has marked as untrue."""

from collections.abc import Sequence
from dataclasses import dataclass

from howoften.core.findings.evidence import Evidence
from howoften.core.findings.results import FEWEST_ANSWERS, Behind, Finding, Row
from howoften.core.stats.intervals import Interval

RECURS = 0.05
"""The share of the answers that name the brand in which a caveat must stand."""
_MOST_ROWS = 3


@dataclass(frozen=True)
class Complaint:
    """Something held against the brand, or wrongly stated of it."""

    words: str
    """The caveat, or the stated value."""
    share: Interval
    """Of the answers read that name the brand. Other wordings are not counted."""
    run_ids: tuple[int, ...]
    page: str | None = None
    """The page that the answers most often give for it."""
    fact: str | None = None
    """For a claim, its kind, such as `price`."""


@dataclass(frozen=True, kw_only=True)
class Objection(Finding):
    complaint: Complaint


def recurring(caveats: Sequence[Complaint]) -> list[Complaint]:
    often = (one for one in caveats if len(one.run_ids) >= FEWEST_ANSWERS)
    return sorted((one for one in often if one.share.value >= RECURS), key=lambda c: -c.share.value)


def objection(evidence: Evidence, caveats: Sequence[Complaint]) -> list[Objection]:
    if not (often := recurring(caveats)):
        return []
    return [
        Objection(
            kind="objection",
            brand=evidence.brand,
            subject=evidence.brand,
            tone="risk",
            stake=touched(evidence, often[0]),
            rows=tuple(
                Row(one.words, one.share, Behind(evidence.span, run_ids=one.run_ids), not place)
                for place, one in enumerate(often[:_MOST_ROWS])
            ),
            complaint=often[0],
        )
    ]


def touched(evidence: Evidence, complaint: Complaint) -> float:
    """The part of the headline that comes with this complaint."""
    return complaint.share.value * evidence.points(evidence.answers.named)
