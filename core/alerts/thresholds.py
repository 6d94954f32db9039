"""`threshold`: a team's own limit is passed by more than a look every day could explain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from howoften.core.alerts.results import Alert, Breach, key_of
from howoften.core.stats.volatility.patterns import FEWEST_PAIRS, threshold_state

CONFIDENCE = 0.999
"""At 95%, a figure that only sits at its limit would seem to pass it now and then."""


@dataclass(frozen=True)
class Breaches:
    measure: Callable[[int], Sequence[Breach]]
    """Every limit that has a figure on a day, passed or not, with its range at `CONFIDENCE`."""

    def covers(self, alert: Alert) -> bool:
        return alert.kind == "threshold"

    def look(self, day: int, earlier: Sequence[Alert]) -> list[Breach]:
        in_force = {one.key for one in earlier if not one.ended}
        return [
            each
            for each in self.measure(day)
            if each.figure.n >= FEWEST_PAIRS
            and _state(each) == "breached"
            and key_of(each) not in in_force
        ]

    def is_over(self, alert: Alert, day: int) -> bool:
        return any(
            key_of(each) == alert.key and _state(each) == "within" for each in self.measure(day)
        )


def _state(breach: Breach) -> str:
    return threshold_state(breach.figure, breach.limit, above=breach.direction == "above")
