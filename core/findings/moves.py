"""Did the headline move, or one engine, market, topic or prompt? If not, what is ruled out?"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from howoften.core.findings.evidence import GROUPINGS, Evidence, label_of
from howoften.core.findings.explaining import Why, explain
from howoften.core.findings.gaps import SECOND_LOOK
from howoften.core.findings.results import Finding, Row
from howoften.core.stats.change import Change, compare, mean_change, split
from howoften.core.stats.contrast import contrast
from howoften.core.stats.counts import Bools
from howoften.core.stats.likeness import with_likeness
from howoften.core.stats.periods import Periods

SMALLEST_MOVE, SMALLEST_GROUP_MOVE, SMALLEST_FLIP = 0.03, 0.05, 0.4
CARRIES = 0.6
"""The part of the headline's change that makes an engine, market or topic its subject."""
_MOST_FLIP_ROWS = 3


@dataclass(frozen=True, kw_only=True)
class Move(Finding):
    grouping: str | None
    """What the subject is. `None` for a move that no engine, market or topic carries."""
    periods: Periods
    change: Change
    """The subject's, or else the headline's."""
    overall: Change
    why: Why


@dataclass(frozen=True)
class Flip:
    prompt: str
    engine: str
    market: str
    change: Change


@dataclass(frozen=True, kw_only=True)
class Flips(Finding):
    """A `move` of single prompts on single engines, which no wider move accounts for."""

    periods: Periods
    flips: tuple[Flip, ...]
    """Losses first."""


@dataclass(frozen=True, kw_only=True)
class Steady(Finding):
    periods: Periods
    change: Change
    partial: bool
    """Some of the headline's cells were not asked in both periods, and so are not in `change`."""


@dataclass(frozen=True)
class MoveTest:
    grouping: str | None
    name: str | None
    cells: Bools
    change: Change

    @property
    def p_value(self) -> float:
        return 1.0 if self.change.p_value is None else self.change.p_value

    @property
    def difference(self) -> float:
        return self.change.difference or 0.0


class Movement:
    """The two periods compared just as Changes compares them, so that the two cannot disagree."""

    def __init__(self, evidence: Evidence, periods: Periods) -> None:
        self.evidence, self.periods = evidence, periods
        counts = with_likeness(evidence.counts, periods.before, periods.after)
        self.both = split(counts, periods)
        self._groups = {
            (grouping, name): cells
            for grouping in GROUPINGS
            for name, cells in evidence.groups(grouping, self.both.shared).items()
            if (cells != self.both.shared).any()
        }
        self.compared = compare(
            counts, periods, groups=self._groups, confidence=evidence.confidence
        )

    @cached_property
    def headline(self) -> MoveTest:
        return MoveTest(None, None, self.both.shared, self.compared.overall)

    def tests(self) -> list[MoveTest]:
        groups = [
            MoveTest(*key, cells, self.compared.groups[key]) for key, cells in self._groups.items()
        ]
        return [test for test in (self.headline, *groups) if test.change.verdict != "insufficient"]

    def findings(self, standing: list[MoveTest]) -> list[Finding]:
        """Each move once: what is left after one subject must still have moved by itself."""
        real = [test for test in standing if test.change.real and _large(test)]
        groups = [test for test in real if test.grouping]
        general = len(groups) < len(real)
        left, moves = self.both.shared, list[Move]()
        for test in sorted(groups, key=self._apart):
            if general and not self._carries(test):
                continue
            if not moves or self._still_moves(test, left):
                moves.append(self.move(test))
                left = left & ~test.cells
        if general and (not moves or self._still_moves(self.headline, left)):
            moves.append(self.move(self.headline))
            left = np.zeros_like(left)
        found: list[Finding] = [*moves, *self._flips(left)]
        return (
            found if moves or self.headline.change.verdict != "noise" else [*found, self._steady()]
        )

    def carrier(self) -> MoveTest | None:
        """The engine, market or topic that carries a change of the headline, if one does."""
        way = self.headline.difference
        groups = [test for test in self.tests() if test.grouping and test.difference * way > 0]
        return next(filter(self._carries, sorted(groups, key=self._apart)), None)

    def move(self, test: MoveTest) -> Move:
        return Move(
            kind="move",
            brand=self.evidence.brand,
            subject=test.name,
            tone="win" if test.difference > 0 else "risk",
            stake=abs(self._contribution(test)),
            rows=self._rows(test.change, test.cells),
            cell_ids=frozenset(self.evidence.cell_ids[test.cells].tolist()),
            grouping=test.grouping,
            periods=self.periods,
            change=test.change,
            overall=self.headline.change,
            why=explain(self.evidence, self.periods, self.both, test.cells),
        )

    def _contribution(self, test: MoveTest) -> float:
        return float(test.difference * test.cells.sum() / self.both.shared.sum())

    def _apart(self, test: MoveTest) -> float:
        """Lowest for the group whose change is most unlike the rest's."""
        share = test.cells.sum() / self.both.shared.sum()
        return float(-((test.difference - self.headline.difference) ** 2) * share / (1 - share))

    def _carries(self, test: MoveTest) -> bool:
        part = self._contribution(test) / self.headline.difference
        if 0 <= part < CARRIES:
            return False
        rest = self.both.shared & ~test.cells
        unlike = contrast(self.both.before, self.both.after, test.cells, rest)
        return unlike.estimate * test.difference > 0 and (
            part >= 1 or unlike.p_value < 1 - self.evidence.confidence
        )

    def _still_moves(self, test: MoveTest, left: Bools) -> bool:
        cells = test.cells & left
        change = mean_change(self.both, cells, self.evidence.confidence)
        again = MoveTest(test.grouping, test.name, cells, change)
        same_way = again.difference * test.difference > 0
        return same_way and again.p_value < SECOND_LOOK and _large(again)

    def _flips(self, left: Bools) -> list[Flips]:
        """There are many cells, so each must pass Bonferroni's test and not just the family's."""
        evidence, total = self.evidence, int(self.both.shared.sum())
        flipped = sorted(
            (change.difference, row)
            for row, change in enumerate(self.compared.cells)
            if left[row]
            and change.real
            and change.difference is not None
            and abs(change.difference) >= SMALLEST_FLIP
            and (change.p_value or 0) * total < SECOND_LOOK
        )
        if not flipped or self.compared.snapshot:
            return []
        rows = [row for _, row in flipped]
        prompts, engines, markets = (
            evidence.labels[key][rows] for key in ("prompt", "engine", "market")
        )
        changes = [self.compared.cells[row] for row in rows]
        flips = tuple(map(Flip, prompts, engines, markets, changes))
        bars = [
            bar
            for row, flip in zip(rows[:_MOST_FLIP_ROWS], flips, strict=False)
            for bar in self._rows(
                flip.change,
                np.arange(len(left)) == row,
                f"{flip.prompt} ({label_of('engine', flip.engine)})",
            )
        ]
        return [
            Flips(
                kind="move",
                brand=evidence.brand,
                subject=engines[0] if len(set(engines)) == 1 else None,
                tone="risk" if flipped[0][0] < 0 else "win",
                stake=sum(abs(difference) for difference, _ in flipped) / total,
                rows=tuple(bars),
                cell_ids=frozenset(evidence.cell_ids[rows].tolist()),
                periods=self.periods,
                flips=flips,
            )
        ]

    def _steady(self) -> Steady:
        change = self.headline.change
        return Steady(
            kind="steady",
            brand=self.evidence.brand,
            subject=None,
            tone="neutral",
            stake=0.0,
            rows=self._rows(change, self.both.shared),
            periods=self.periods,
            change=change,
            partial=bool((self.evidence.measured & ~self.both.shared).any()),
        )

    def _rows(self, change: Change, cells: Bools, of: str = "") -> tuple[Row, ...]:
        sides = (
            ("Before", change.before, self.periods.before),
            ("Now", change.after, self.periods.after),
        )
        return tuple(
            Row(
                f"{when}: {of}" if of else when,
                rate,
                self.evidence.behind_cells(cells, period),
                when == "Now",
            )
            for when, rate, period in sides
            if rate
        )


def _large(test: MoveTest) -> bool:
    return abs(test.difference) >= (SMALLEST_GROUP_MOVE if test.grouping else SMALLEST_MOVE)
