"""Each threshold against the latest runs."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, cast

from howoften.core.periods import Period, last_days
from howoften.core.records import Design
from howoften.core.volatility import Figure, Metric
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.analysis.volatility import read_volatility
from howoften.data.store.database import Database
from howoften.data.store.tables import Threshold
from howoften.data.store.thresholds import project_thresholds

State = Literal["breached", "maybe", "within", "not_measured"]
"""`maybe` is past the limit, but by less than the figure's own uncertainty."""


@dataclass(frozen=True)
class Check:
    id: int
    brand: str
    metric: Metric
    design: Design
    direction: str
    limit: float
    owner: str
    consequence: str
    window_days: int
    period: Period | None
    """The review window, which ends on the project's last day with runs."""
    figure: Figure | None

    @property
    def state(self) -> State:
        if self.figure is None:
            return "not_measured"
        above = self.direction == "above"
        sign, nearest = (1, self.figure.low) if above else (-1, self.figure.high)
        if sign * round(self.figure.value - self.limit, 9) <= 0:
            return "within"
        return "breached" if nearest is not None and sign * (nearest - self.limit) > 0 else "maybe"


def check_thresholds(db: Database, scope: Scope) -> list[Check]:
    """All the project's thresholds on adjacent pairs, whatever the scope's brand and filters."""
    with reading(db, Scope(scope.project_id)) as everything:
        alike: dict[tuple[str, int], list[Threshold]] = defaultdict(list)
        for each in project_thresholds(everything.session, scope.project_id):
            alike[each.brand, each.window_days].append(each)
        checks = [check for some in alike.values() for check in _check(everything, some)]
        return sorted(checks, key=lambda check: check.id)


def _check(everything: Reader, thresholds: list[Threshold]) -> list[Check]:
    """Thresholds with one brand and window, which share one reading of the runs."""
    brand, days, span = thresholds[0].brand, thresholds[0].window_days, everything.span()
    period = last_days(span.last, days).after if span else None
    scope = Scope(everything.project.id, brand, first=period.first if period else None)
    kinds = [(cast(Metric, each.metric), cast(Design, each.design)) for each in thresholds]
    found = read_volatility(
        Reader(everything.session, everything.project, scope),
        designs=tuple({design for _, design in kinds}),
        only={metric for metric, _ in kinds},
    )
    return [
        Check(
            id=each.id,
            brand=found.brand,
            metric=metric,
            design=design,
            direction=each.direction,
            limit=each.value,
            owner=each.owner,
            consequence=each.consequence,
            window_days=days,
            period=period,
            figure=found.overall[design][metric],
        )
        for each, (metric, design) in zip(thresholds, kinds, strict=True)
    ]
