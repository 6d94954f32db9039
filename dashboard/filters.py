"""From the view to a page's context, with the pickers for project, brand, period and filters."""

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from howoften.core.engines import SIMULATED_ENGINE, engine_labels
from howoften.core.markets import market_label
from howoften.core.stats.periods import Period
from howoften.dashboard.address import change_view, current_view, switch_project
from howoften.dashboard.context import Context, cached
from howoften.dashboard.view import Stretch, View
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.rescoring import show_rescoring
from howoften.data.analysis.outline import Outline, outline
from howoften.data.analysis.scope import Scope
from howoften.data.demo import DEMO_PROJECTS
from howoften.data.store.brands import brand_called, list_brands, list_scored_brands
from howoften.data.store.database import Database
from howoften.data.store.tables import Brand, Project

DAYS: dict[Stretch, int] = {"Last 7 days": 7, "Last 28 days": 28, "Last 90 days": 90}
MOST_RUNS = 60_000
"""As many as a page can look at one by one in about a second."""


def project_in(view: View, projects: Sequence[Project], *, linked: bool) -> Project | None:
    """`None` if the view asks for one that is not there. `linked`: it was read from an address."""
    if not (view.project or view.project_id):
        return min(projects, key=lambda each: each.name in DEMO_PROJECTS, default=None)
    name = (view.project or "").casefold()
    named = next((each for each in projects if each.name.casefold() == name), None)
    if not view.project_id:
        return named
    project = next((each for each in projects if each.id == view.project_id), None)
    # A link that was edited, or made on another database, can name one client and number another.
    return None if linked and named and named is not project else project


def choose_project(projects: Sequence[Project], project: Project | None) -> bool:
    """Whether one has just been picked."""

    def pick(chosen: int) -> None:
        switch_project(known[chosen])
        st.session_state["project_picked"] = True

    known = {each.id: each for each in projects}
    # The browser holds the choice by its label, so a rename needs a new picker.
    name = f"project_{hash(tuple(each.name for each in projects))}"
    first, wiring = inputs.showing(name, project and project.id, pick)
    picker = st.sidebar.container(gap="xxsmall")
    picker.caption("Project")
    picker.selectbox(
        "Project",
        list(known),
        list(known).index(first) if first in known else None,
        lambda each: known[each].name,
        required=True,
        label_visibility="collapsed",
        icon=":material/folder:",
        **wiring,
    )
    return bool(st.session_state.pop("project_picked", False))


def choose_context(
    db: Database, project: Project | None, pages: Mapping[str, StreamlitPage], *, filtered: bool
) -> Context:
    """A page without the filters sees the whole project."""
    view, bar = current_view(), st.container()
    if project is None:
        return Context(db, None, Scope(0), [], Outline(), pages, view)
    with bar:
        show_rescoring(db, project)
    brands, whole = list_scored_brands(db, project.id), cached(outline, db, Scope(project.id))
    if not (filtered and brands and whole.span):
        brand = brand_called(brands, view.brand or "") or next(iter(brands), None)
        scope = Scope(project.id, brand.name if brand else None)
        return Context(db, project, scope, list_brands(db, project.id), whole, pages, view)

    row, warnings = bar.container(horizontal=True, key="filters"), bar.container()
    with row:
        name = _brand(view, brands, warnings)
        inputs.pick(
            "Period",
            "period",
            {each: each for each in get_args(Stretch)},
            view.period,
            help="Counted back from the latest answer.",
        )
        dates = st.container(width=250) if view.period == "Custom" else row
        labels = engine_labels(whole.engines)
        engines = _filter("engine", view.engine, whole.engines, labels.__getitem__, warnings)
        markets = _filter("market", view.market, whole.markets, market_label, warnings)
        topics = _filter("topic", view.topic, whole.topics, str, warnings)
    if SIMULATED_ENGINE in engines:
        whole = cached(outline, db, Scope(project.id, engines=engines))
    assert whole.span is not None
    with dates:
        period = _period(view, whole.span)
    scope = Scope(project.id, name, period.first, period.last, engines, markets, topics, MOST_RUNS)
    return Context(db, project, scope, brands, whole, pages, view)


def _brand(view: View, brands: list[Brand], warnings: DeltaGenerator) -> str:
    names = [each.name for each in brands]
    asked = brand_called(brands, view.brand or "")
    if view.brand and not asked:
        with warnings:
            inputs.warn_missing("Brand", "brand", [view.brand], ())
    return inputs.pick(
        "Brand", "brand", {name: name for name in names}, asked.name if asked else None
    )


def _filter(
    name: str,
    asked: Sequence[str],
    choices: Sequence[str],
    label: Callable[[str], str],
    warnings: DeltaGenerator,
) -> tuple[str, ...]:
    """An address holds labels, such as Gemini. It may also give keys, in any case."""
    known = {text.casefold(): each for each in choices for text in (each, label(each))}
    known |= {label(each): each for each in choices}
    found = {text: known.get(text) or known.get(text.casefold()) for text in asked}
    chosen = list(dict.fromkeys(filter(None, found.values())))
    if missing := [text for text, each in found.items() if each is None]:
        with warnings:
            inputs.warn_missing(name.capitalize(), name, missing, list(map(label, chosen)))
    if len(choices) > 1 or chosen:
        first, wiring = inputs.showing(
            name, chosen, lambda new: change_view(**{name: list(map(label, new))})
        )
        first = [each for each in first if each in choices]
        st.multiselect(name.capitalize(), choices, first, label, placeholder="All", **wiring)
    return tuple(chosen)


def _period(view: View, span: Period) -> Period:
    if view.period == "Custom":
        return inputs.period("Dates", "dates", view.dates, span)
    if days := DAYS.get(view.period):
        return Period(span.last - timedelta(days - 1), span.last)
    return span
