"""Brands found in the answers: track several at once, or merge or dismiss each."""

from collections.abc import Sequence

import streamlit as st

from howoften.core.discovery.suggestions import FoundSite, Suggestion
from howoften.core.matching.matcher import BrandSpec
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.first_run import site_sentence
from howoften.dashboard.sentences.words import count, listed
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.tables import page_of
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.brands import Suggestions, suggest
from howoften.data.analysis.scope import Scope
from howoften.data.store import brands

SUGGESTIONS_PER_PAGE = 8


def suggestions(context: Context) -> None:
    db, project_id = context.db, context.scope.project_id
    with st.spinner("Reading the answers…"):
        found = context.load(suggest, scope=Scope(project_id))
    if not found.brands:
        st.caption("These answers name no other brand that could be picked out.")
    # Kept apart from the boxes, whose state is lost when another page of names is shown.
    ticks: set[str] = st.session_state.setdefault(f"ticked_names_{project_id}", set())
    ticks &= {each.name for each in found.brands}
    rows = st.container(gap="xsmall")
    shown = found.brands[page_of(len(found.brands), SUGGESTIONS_PER_PAGE, "suggestions")]
    for suggestion in shown:
        with rows.container(horizontal=True, vertical_alignment="center"), refusals():
            _row(context, found, suggestion, ticks)
    with refusals():
        _track_together(context, [each for each in found.brands if each.name in ticks], shown)
    for site in found.sites:
        with st.container(horizontal=True, vertical_alignment="center"), refusals():
            _site_row(context, site)
    dismissed = brands.dismissed_names(db, project_id)
    if dismissed and st.button(
        f"Bring back {count(len(dismissed), 'dismissed name')}", type="tertiary"
    ):
        brands.set_dismissed(db, project_id, [])
        st.rerun()


def _row(context: Context, found: Suggestions, suggestion: Suggestion, ticks: set[str]) -> None:
    db, project_id, name = context.db, context.scope.project_id, suggestion.name
    key = f"{project_id}_{name}"
    facts = [f"in {suggestion.runs:,} of {count(found.sampled, 'answer')} read"]
    if suggestion.domain:
        facts.append(suggestion.domain)
    if suggestion.products:
        facts.append(f"also as {listed(suggestion.products[:2])}")
    st.checkbox(
        f"**{md(name)}** :gray[{md(' · '.join(facts))}]",
        name in ticks,
        key=f"tick_{key}",
        on_change=lambda: (ticks.add if st.session_state[f"tick_{key}"] else ticks.discard)(name),
        width="stretch",
        wrap=True,
    )
    into = suggestion.merge_into
    if into and st.button(f"Merge into {md(into)}", key=f"merge_{key}", size="small"):
        if not brands.brand_called(context.brands, into):
            spec = next((each.spec for each in found.brands if each.name == into), BrandSpec(into))
            brands.add_brand(db, project_id, spec, competitor=True)
        brands.merge_brand(db, project_id, name, into=into)
        saved(f"{name} now counts as {into}.")
    if st.button("Track", key=f"track_{key}", size="small"):
        _track(context, [suggestion])
    if st.button("Dismiss", key=f"dismiss_name_{key}", size="small"):
        brands.set_dismissed(db, project_id, [*brands.dismissed_names(db, project_id), name])
        st.rerun()


def _site_row(context: Context, site: FoundSite) -> None:
    db, project_id = context.db, context.scope.project_id
    st.markdown(md(site_sentence(site)), width="stretch")
    if st.button("Add the site", key=f"add_site_{project_id}_{site.domain}", size="small"):
        brands.add_brand(db, project_id, site.spec)
        saved(f"{site.domain} now counts as {site.brand}'s site.")
    if st.button("Dismiss", key=f"dismiss_site_{project_id}_{site.domain}", size="small"):
        brands.set_dismissed(db, project_id, [*brands.dismissed_names(db, project_id), site.domain])
        st.rerun()


def _track_together(
    context: Context, ticked: Sequence[Suggestion], shown: Sequence[Suggestion]
) -> None:
    # Tracked beside the brand that it belongs to, another name would take that brand's answers.
    distinct = [each for each in shown if not each.merge_into]
    if ticked:
        label, hint = f"Track the {len(ticked)} ticked", listed(each.name for each in ticked)
    elif len(distinct) > 1:
        label, hint = f"Track these {len(distinct)}", listed(each.name for each in distinct)
    else:
        return
    key = f"track_together_{context.scope.project_id}"
    if st.button(label, key=key, type="primary" if ticked else "secondary", help=md(hint)):
        _track(context, ticked or distinct)


def _track(context: Context, chosen: Sequence[Suggestion]) -> None:
    """Adding a brand only marks the answers, so the next reader scores them once for all."""
    for each in chosen:
        brands.add_brand(context.db, context.scope.project_id, each.spec, competitor=True)
    saved(f"Now tracking {listed(each.name for each in chosen)}.")
