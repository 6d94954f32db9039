"""The analyses behind a report, each made when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any, TypeVar

from howoften.core.stats.periods import Periods, around
from howoften.core.stats.volatility.patterns import PATTERN_METRICS
from howoften.data.analysis.change import Campaign, Changes, campaign, changes, usual_periods
from howoften.data.analysis.competitors import Leaderboard, Tone, competitors, tones
from howoften.data.analysis.disclosure import Disclosure, disclosure
from howoften.data.analysis.excerpts import Excerpt, excerpts
from howoften.data.analysis.findings.sites import Sites, ranked_sites, site_profiles
from howoften.data.analysis.findings.summary import Findings, findings
from howoften.data.analysis.outline import Thinning, thinning
from howoften.data.analysis.rates import Rates, rates
from howoften.data.analysis.said.summary import Said, what_they_say
from howoften.data.analysis.scope import Scope, reading
from howoften.data.analysis.sources import Sources, sources
from howoften.data.analysis.timeline import Timeline, timeline
from howoften.data.analysis.volatility import DESIGNS, Volatility, volatility
from howoften.data.store.database import Database
from howoften.data.store.events import list_events
from howoften.data.store.prompts import list_prompts

T = TypeVar("T")
CAMPAIGN_DAYS, MOST_CAMPAIGNS = 28, 5


def _uncached(analysis: Callable[..., T], *args: Any) -> T:
    return analysis(*args)


def _open_sites(db: Database, scope: Scope, sites: tuple[str, ...]) -> list[str]:
    with reading(db, scope) as reader:
        profiles = site_profiles(reader)
        return [site for site in sites if site in profiles and profiles[site].open]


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
    def sites(self) -> Sites:
        return self._of(ranked_sites)

    @cached_property
    def open_sites(self) -> list[str]:
        """Those of `sources.actions` on which a brand can get listed."""
        return self._of(_open_sites, tuple(each.site for each in self.sources.actions))

    @cached_property
    def findings(self) -> Findings:
        return self._of(findings, self.periods)

    @cached_property
    def said(self) -> Said:
        return self._of(what_they_say)

    @cached_property
    def campaigns(self) -> list[tuple[str, str, Campaign]]:
        """The name, topic and check of the latest events that aimed at a topic in these dates."""
        span, project_id = self.rates.span, self.scope.project_id
        prompts, found = list_prompts(self.db, project_id), []
        for event in reversed(list_events(self.db, project_id)):
            day, topic = date.fromordinal(event.day), event.topic
            current = span and day <= span.last and span.first - day < timedelta(CAMPAIGN_DAYS)
            aimed = tuple(prompt.id for prompt in prompts if prompt.topic == topic)
            if topic and current and aimed and topic in (self.scope.topics or [topic]):
                check = self._of(campaign, around(day, CAMPAIGN_DAYS), aimed)
                found.append((event.label, topic, check))
            if len(found) == MOST_CAMPAIGNS:
                break
        return found

    @cached_property
    def volatility(self) -> Volatility:
        return self._of(volatility)

    @cached_property
    def pattern(self) -> Volatility:
        """Only what `pattern_sentence` needs, which spares reading the answers."""
        return self._of(volatility, "adjacent", DESIGNS, False, PATTERN_METRICS)

    @cached_property
    def thinning(self) -> Thinning | None:
        return self._of(thinning)

    @cached_property
    def disclosure(self) -> Disclosure:
        return self._of(disclosure, scope=self.whole_scope)

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return self._of(excerpts, tuple(self.rates.worth_working_on["cell_id"].tolist()))
