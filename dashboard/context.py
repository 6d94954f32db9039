"""What every page is handed: the database, and what the user has chosen to look at."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NoReturn, TypeVar

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from howoften.data.analysis.outline import Outline
from howoften.data.analysis.scope import Scope
from howoften.data.demo import DEMO_PROJECT
from howoften.data.store.database import Database
from howoften.data.store.projects import ensure_project, revision_of
from howoften.data.store.tables import Brand, Project

T = TypeVar("T")
NEXT_PROJECT = "next_project"


@dataclass(frozen=True)
class Context:
    """A page under Results always has a project, runs and a brand. Other pages may have none."""

    db: Database
    project: Project | None
    scope: Scope
    brands: list[Brand]
    outline: Outline
    """Its span is the whole project's, whatever the period."""
    pages: Mapping[str, StreamlitPage]

    @property
    def in_demo(self) -> bool:
        return bool(self.project and self.project.name == DEMO_PROJECT and self.outline.simulated)

    def load(
        self,
        analysis: Callable[..., T],
        *args: Hashable,
        scope: Scope | None = None,
        **options: Hashable,
    ) -> T:
        """`analysis(db, scope, *args, **options)`, cached. The result is shared: never alter it."""
        return cached(analysis, self.db, scope or self.scope, *args, **options)

    def ensure_project(self, *, real: bool = False) -> Project:
        """The project to write to, made if there is none. `real` answers never go in the demo."""
        if self.project and not (real and self.in_demo):
            return self.project
        project = ensure_project(self.db)
        switch_project(project)
        return project

    def link(self, page: str, label: str) -> None:
        """A link to a page, by the name of its file."""
        st.page_link(self.pages[page], label=label)

    def open(self, page: str) -> NoReturn:
        st.switch_page(self.pages[page])


def switch_project(project: Project) -> None:
    """Takes effect when the page next runs."""
    st.session_state[NEXT_PROJECT] = project.name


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
