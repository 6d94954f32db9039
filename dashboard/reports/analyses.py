"""The analyses behind a report, each made when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from howoften.core.stats.periods import Periods
from howoften.data.analysis.change import Changes, changes, usual_periods
from howoften.data.analysis.competitors import Leaderboard, Tone, competitors, tones
from howoften.data.analysis.disclosure import Disclosure, disclosure
from howoften.data.analysis.excerpts import Excerpt, excerpts
from howoften.data.analysis.rates import Rates, rates
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.sources import Sources, sources
from howoften.data.analysis.timeline import Timeline, timeline
from howoften.data.analysis.volatility import Volatility, volatility
from howoften.data.store.database import Database

T = TypeVar("T")


def _uncached(analysis: Callable[..., T], *args: Any) -> T:
    return analysis(*args)


@dataclass(frozen=True)
class Analyses:
    db: Database
    scope: Scope
    chosen_periods: Periods | None
    """`None` compares the usual ones."""
    sections: tuple[str, ...]
    load: Callable[..., Any] = _uncached
    """Called with an analysis and its arguments, so that a page can pass its cache."""

    def _of(self, analysis: Callable[..., T], *args: Any, scope: Scope | None = None) -> T:
        found: T = self.load(analysis, self.db, scope or self.scope, *args)
        return found

    @cached_property
    def periods(self) -> Periods | None:
        return self.chosen_periods or self._of(usual_periods)

    @cached_property
    def whole_scope(self) -> Scope:
        """The scope, widened to take in both periods."""
        first, last, periods = self.scope.first, self.scope.last, self.periods
        if periods is None:
            return self.scope
        return self.scope.during(
            first and min(first, periods.before.first), last and max(last, periods.after.last)
        )

    @cached_property
    def rates(self) -> Rates:
        return self._of(rates)

    @cached_property
    def changes(self) -> Changes | None:
        return self._of(changes, self.periods) if self.periods else None

    @cached_property
    def timeline(self) -> Timeline:
        return self._of(timeline, scope=self.whole_scope)

    @cached_property
    def competitors(self) -> Leaderboard:
        return self._of(competitors)

    @cached_property
    def tones(self) -> list[Tone]:
        return self._of(tones)

    @cached_property
    def sources(self) -> Sources:
        return self._of(sources, "site", self.periods)

    @cached_property
    def volatility(self) -> Volatility:
        return self._of(volatility)

    @cached_property
    def disclosure(self) -> Disclosure:
        return self._of(disclosure, scope=self.whole_scope)

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return self._of(excerpts, tuple(self.rates.worth_working_on["cell_id"].tolist()))
