"""What every page is handed: the database, and what the user has chosen to look at."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, NoReturn, TypeVar

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from howoften.core.stats import periods as rules
from howoften.core.stats.periods import Periods
from howoften.dashboard.address import change_view, current_view, switch_project
from howoften.dashboard.view import View, period_of
from howoften.data.analysis.change import usual_periods
from howoften.data.analysis.outline import Outline
from howoften.data.analysis.scope import Scope
from howoften.data.demo import DEMO_PROJECTS
from howoften.data.store.database import Database
from howoften.data.store.events import list_events
from howoften.data.store.projects import ensure_project, revision_of
from howoften.data.store.tables import Brand, Project

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    """A page under Results always has a project, runs and a brand. Other pages may have none."""

    db: Database
    project: Project | None
    scope: Scope
    """The whole project, on a page that shows no filters."""
    brands: list[Brand]
    outline: Outline
    """Its span is the whole project's, whatever the period."""
    pages: Mapping[str, StreamlitPage]
    view: View

    @property
    def may_edit(self) -> bool:
        """False for a viewer, whose `db` refuses writes and whatever is the agency's own."""
        return not self.db.restricted

    @property
    def in_demo(self) -> bool:
        return bool(self.project and self.project.name in DEMO_PROJECTS and self.outline.simulated)

    def load(
        self,
        analysis: Callable[..., T],
        *args: Hashable,
        scope: Scope | None = None,
        **options: Hashable,
    ) -> T:
        """`analysis(db, scope, *args, **options)`, cached. The result is shared: never alter it."""
        return cached(analysis, self.db, scope or self.scope, *args, **options)

    def periods(self) -> Periods | None:
        """What every page compares. `None` if the data are too short; refused if they overlap."""
        view = self.view
        match view.compare:
            case "Week on week":
                return rules.week_on_week(self._latest_day)
            case "Month on month":
                return rules.month_on_month(self._latest_day)
            case "Last N days":
                return rules.last_days(self._latest_day, view.days)
            case "Around an event":
                return rules.around(view.event or self.usual_event_day(), view.days)
            case "Custom":
                usual = self.usual_custom_periods()
                before = period_of(view.before, usual.before)
                return Periods(before, period_of(view.after, usual.after))
        return self.load(usual_periods)

    def usual_event_day(self) -> date:
        """That of the latest event, or else the middle of the data."""
        if events := list_events(self.db, self.scope.project_id):
            return date.fromordinal(events[-1].day)
        assert self.outline.span is not None
        return self.outline.span.first + (self.outline.span.last - self.outline.span.first) / 2

    def usual_custom_periods(self) -> Periods:
        return self.load(usual_periods) or rules.last_days(self._latest_day, 7)

    @property
    def _latest_day(self) -> date:
        assert self.outline.span is not None
        return min(self.scope.last or date.max, self.outline.span.last)

    def ensure_project(self) -> Project:
        """The project to write to, made if there is none."""
        if self.project:
            return self.project
        project = ensure_project(self.db)
        switch_project(project)
        return project

    def link(self, page: str, label: str) -> None:
        """A link to a page, by the name of its file. Nothing, if this visitor has no such page."""
        if self.may_edit or page in self.pages:
            st.page_link(self.pages[page], label=label, query_params=current_view().address)

    def open(self, page: str, **changes: Any) -> NoReturn:
        """Go to a page, with these parameters of the view changed."""
        change_view(**changes)
        st.switch_page(self.pages[page], query_params=current_view().address)


def cached(
    analysis: Callable[..., T], db: Database, scope: Scope, *args: Hashable, **options: Hashable
) -> T:
    """Keyed on the project's revision, which an edit by any process raises."""
    result: T = _remembered(
        revision_of(db, scope.project_id), analysis, db, scope, *args, **options
    )
    return result


@lru_cache(maxsize=96)
def _remembered(
    _revision: int | None, analysis: Callable[..., Any], *args: Any, **options: Any
) -> Any:
    return analysis(*args, **options)
