"""Gathering the findings, testing them as one family, and putting first what matters most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from howoften.core.findings.evidence import Evidence
from howoften.core.findings.gaps import SMALLEST_GAP, Gap, GapTest, gap_tests, gaps
from howoften.core.findings.moves import Move, Movement, MoveTest
from howoften.core.findings.results import Finding, Kind
from howoften.core.findings.rivals import rival
from howoften.core.findings.sources import source_findings
from howoften.core.stats.change import benjamini_hochberg

WEIGHTS: dict[Kind, float] = {
    "move": 2,
    "cited_not_named": 0.5,
    "source": 0.4,
    "objection": 0.4,
    "rival": 0.1,
}
"""What a point at stake counts for, where it is not 1. A move is news, and may go on. The others
only go together with the brand's rate, and a rival is in most answers whatever the brand does."""


@dataclass(frozen=True)
class Gathered:
    findings: list[Finding]
    """Most important first."""
    move: Move | None
    """The first move or, failing that, a change of the headline that is real when tested alone."""


def gather(evidence: Evidence, more: Sequence[Finding] = ()) -> Gathered:
    """`more` are the findings that take more than `evidence`: silent engines and objections."""
    movement = Movement(evidence, evidence.periods) if evidence.periods else None
    tests: list[GapTest | MoveTest] = [
        *gap_tests(evidence),
        *(movement.tests() if movement else ()),
    ]
    level = 2 * (1 - evidence.confidence)
    stands = benjamini_hochberg(np.array([test.p_value for test in tests]), level)
    standing = [test for test, passed in zip(tests, stands, strict=True) if passed]

    moved = movement.findings([t for t in standing if isinstance(t, MoveTest)]) if movement else []
    moves = [each for each in moved if isinstance(each, Move)]
    apart = [
        gap
        for gap in gaps(evidence, [test for test in standing if isinstance(test, GapTest)])
        if not any(_made_by(gap, move) for move in moves)
    ]
    counted = [*source_findings(evidence), *rival(evidence)] if evidence.current.any() else []
    findings = [*moved, *apart, *counted, *more]
    findings.sort(key=lambda each: -_importance(each, apart))
    first = next((each for each in findings if isinstance(each, Move)), None)
    if not first and movement and movement.headline.change.real:
        first = movement.move(movement.headline)
    return Gathered(findings, first)


def _made_by(gap: Gap, move: Move) -> bool:
    """Whether the gap is only that move seen again: it was not there before, or is gone now."""
    if gap.grouping != move.grouping or move.subject not in (gap.subject, *gap.others):
        return False
    parts = move.why.parts[gap.grouping]
    own = [part for part in parts if part.name == gap.subject]
    others = [part for part in parts if part.name in gap.others]
    if not own or not others:
        return False
    sizes = [len(part.cell_ids) for part in others]
    before = own[0].before - np.average([part.before for part in others], weights=sizes)
    after = own[0].after - np.average([part.after for part in others], weights=sizes)
    way = 1 if gap.above else -1
    return bool(min(way * before, way * after) < SMALLEST_GAP)


def _importance(finding: Finding, apart: list[Gap]) -> float:
    """A source or rival that lies on one side of a gap explains it, and so comes after it."""
    importance = finding.stake * WEIGHTS.get(finding.kind, 1)
    if finding.kind in ("source", "rival"):
        for gap in apart:
            if finding.cell_ids <= gap.cell_ids or finding.cell_ids <= gap.low_cell_ids:
                importance = min(importance, float(np.nextafter(gap.stake, 0)))
    return importance
