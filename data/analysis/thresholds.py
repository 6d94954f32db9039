"""Each threshold against the latest runs."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import cast

from howoften.core.records import Design
from howoften.core.stats.periods import Period, last_days
from howoften.core.stats.volatility.metrics import Metric, Pooled
from howoften.core.stats.volatility.patterns import ThresholdState, threshold_state
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.analysis.volatility import read_volatility
from howoften.data.store.database import Database
from howoften.data.store.tables import Threshold
from howoften.data.store.thresholds import project_thresholds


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
    figure: Pooled | None

    @property
    def state(self) -> ThresholdState:
        return threshold_state(self.figure, self.limit, above=self.direction == "above")


def check_thresholds(db: Database, scope: Scope) -> list[Check]:
    """All the project's thresholds on adjacent pairs, whatever the scope's brand and filters."""
    with reading(db, Scope(scope.project_id)) as everything:
        if not project_thresholds(everything.session, scope.project_id):
            return []
        span = everything.span()
        return checks_on(everything, span.last if span else None, everything.confidence)


def checks_on(reader: Reader, day: date | None, confidence: float) -> list[Check]:
    """The same, with review windows that end on this day."""
    alike: dict[tuple[str, int], list[Threshold]] = defaultdict(list)
    for each in project_thresholds(reader.session, reader.project.id):
        alike[each.brand, each.window_days].append(each)
    checks = [check for some in alike.values() for check in _check(reader, some, day, confidence)]
    return sorted(checks, key=lambda check: check.id)


def _check(
    everything: Reader, thresholds: list[Threshold], day: date | None, confidence: float
) -> list[Check]:
    """Thresholds with one brand and window, which share one reading of the runs."""
    brand, days = thresholds[0].brand, thresholds[0].window_days
    period = last_days(day, days).after if day else None
    first = period.first if period else None
    reader = everything.about(Scope(everything.project.id, brand, first, day))
    reader.confidence = confidence
    kinds = [(cast(Metric, each.metric), cast(Design, each.design)) for each in thresholds]
    found = read_volatility(
        reader,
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
