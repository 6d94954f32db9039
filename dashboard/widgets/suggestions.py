"""Brands found in the answers: track, merge or dismiss each with one click."""

from collections.abc import Callable

import streamlit as st

from howoften.core.discovery.suggestions import Suggestion
from howoften.core.matching.matcher import BrandSpec
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.words import count, listed
from howoften.dashboard.widgets.tables import page_of
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.brands import suggest
from howoften.data.store import brands

SUGGESTIONS_PER_PAGE = 6


def suggestions(context: Context) -> None:
    db, project_id = context.db, context.scope.project_id
    with st.spinner("Reading the answers…"):
        found = context.load(suggest)
    if not found.brands:
        st.caption("These answers name no other brand that could be picked out.")
    rows = st.container(gap="xsmall")
    for suggestion in found.brands[page_of(len(found.brands), SUGGESTIONS_PER_PAGE, "suggestions")]:
        with rows.container(horizontal=True, vertical_alignment="center"):
            seen = f"in {suggestion.runs:,} of {count(found.sampled, 'answer')} read"
            if suggestion.products:
                seen += f", also as {listed(suggestion.products[:2])}"
            st.markdown(f"**{md(suggestion.name)}** :gray[{md(seen)}]", width="stretch")
            for label, action in _actions(context, suggestion).items():
                if st.button(label, key=f"{label}_{suggestion.name}", size="small"):
                    with refusals():
                        action()
                        st.rerun()
    dismissed = brands.dismissed_names(db, project_id)
    if dismissed and st.button(
        f"Bring back {count(len(dismissed), 'dismissed name')}", type="tertiary"
    ):
        brands.set_dismissed(db, project_id, [])
        st.rerun()


def _actions(context: Context, suggestion: Suggestion) -> dict[str, Callable[[], object]]:
    db, project_id, name = context.db, context.scope.project_id, suggestion.name

    def merge(into: str) -> None:
        if not brands.brand_called(context.brands, into):
            brands.add_brand(db, project_id, BrandSpec(into), competitor=True)
        brands.merge_brand(db, project_id, name, into=into)

    actions: dict[str, Callable[[], object]] = {}
    if into := suggestion.merge_into:
        actions[f"Merge into {md(into)}"] = lambda: merge(into)
    actions["Track"] = lambda: brands.add_brand(db, project_id, BrandSpec(name), competitor=True)
    actions["Dismiss"] = lambda: brands.set_dismissed(
        db, project_id, [*brands.dismissed_names(db, project_id), name]
    )
    return actions
