"""Project, brand, period, engine, market and topic: chosen once, and kept in the URL."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from howoften.core.engines import SIMULATED_ENGINE, engine_label
from howoften.core.markets import market_label
from howoften.core.stats.periods import Period
from howoften.dashboard.context import NEXT_PROJECT, Context, cached
from howoften.dashboard.escaping import md
from howoften.dashboard.widgets.text import rescoring
from howoften.data.analysis.outline import Outline, outline
from howoften.data.analysis.scope import Scope
from howoften.data.demo import DEMO_PROJECT
from howoften.data.store.brands import list_brands
from howoften.data.store.database import Database
from howoften.data.store.projects import list_projects
from howoften.data.store.tables import Project

PERIODS = {"Last 7 days": 7, "Last 28 days": 28, "Last 90 days": 90, "All time": 0, "Custom": 0}


def choose_context(db: Database, pages: Mapping[str, StreamlitPage], *, visible: bool) -> Context:
    """Draw the pickers. They exist on every page, so that their values hold across pages."""
    bar = st.container()
    project = _choose_project(db)
    if project is None:
        return Context(db, None, Scope(0), [], Outline(), pages)
    if project.rescore_after is not None:
        rescoring(db, project.id)
    brands, whole = list_brands(db, project.id), cached(outline, db, Scope(project.id))
    if not (brands and whole.span):
        return Context(db, project, Scope(project.id), brands, whole, pages)

    names = [brand.name for brand in brands]
    _warn_unknown("brand", names)
    with bar.container(horizontal=True, key="filters" if visible else "filters_hidden"):
        brand = st.selectbox("Brand", names, key="brand", bind="query-params")
        period = st.selectbox(
            "Period",
            list(PERIODS),
            index=1,
            key="period",
            bind="query-params",
            help="Counted back from the latest run.",
        )
        dates = st.container(width="stretch") if period == "Custom" else None
        engines = _filter("engine", whole.engines, engine_label)
        markets = _filter("market", whole.markets, market_label)
        topics = _filter("topic", whole.topics, str)
    if SIMULATED_ENGINE in engines:
        whole = cached(outline, db, Scope(project.id, engines=engines))
    assert whole.span is not None
    if dates:
        with dates:
            first, last = _custom_dates(whole.span)
    else:
        last = whole.span.last
        first = last - timedelta(PERIODS[period] - 1) if PERIODS[period] else whole.span.first
    scope = Scope(project.id, brand, first, last, engines, markets, topics)
    return Context(db, project, scope, brands, whole, pages)


def _choose_project(db: Database) -> Project | None:
    projects = {project.name: project for project in list_projects(db)}
    if not projects:
        return None
    _warn_unknown("project", list(projects))
    new_picker = "project" not in st.session_state
    current = st.query_params.get("project") if new_picker else st.session_state["project"]
    wanted = st.session_state.pop(NEXT_PROJECT, current)
    if wanted not in projects:
        wanted = min(projects, key=lambda name: name == DEMO_PROJECT)
    if wanted != current:
        st.session_state["project"] = wanted
        if new_picker:  # Streamlit writes a value to the URL only once the picker exists.
            st.query_params["project"] = wanted
        else:
            _clear_filters()
    # With no default the choice always shows in the URL, so a link cannot open another client.
    picker = st.sidebar.container(gap="xxsmall")
    picker.caption("Project")
    name = picker.selectbox(
        "Project",
        list(projects),
        index=None,
        required=True,
        label_visibility="collapsed",
        icon=":material/folder:",
        key="project",
        bind="query-params",
        on_change=_clear_filters,
    )
    return projects[name or wanted]


def _clear_filters() -> None:
    for name in ("engine", "market", "topic"):
        st.session_state[name] = []


def _warn_unknown(name: str, known: Sequence[str]) -> None:
    """Streamlit would silently fall back to the default, and show the wrong client or brand."""
    if name not in st.session_state and st.query_params.get(name, known[0]) not in known:
        asked = md(st.query_params[name])
        st.warning(f"This link asks for the {name} “{asked}”, which is not here. Showing another.")


def _filter(name: str, choices: Sequence[str], label: Callable[[str], str]) -> tuple[str, ...]:
    if len(choices) < 2:
        return ()
    chosen = st.multiselect(
        name.capitalize(),
        choices,
        format_func=label,
        placeholder="All",
        key=name,
        bind="query-params",
    )
    return tuple(chosen)


def _custom_dates(span: Period) -> tuple[date, date]:
    dates = st.date_input(
        "Dates", (span.first, span.last), format="YYYY-MM-DD", key="dates", bind="query-params"
    )
    return (min(dates), max(dates)) if dates else (span.first, span.last)
