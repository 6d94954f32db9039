"""What a study's first answers bring: competitors, sites, and prompts that name no brand."""

import streamlit as st

from howoften.core.discovery.suggestions import FoundSite, Suggestion
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import first_run as say
from howoften.dashboard.sentences.tracking_changes import list_change_sentence
from howoften.dashboard.sentences.words import count, dotted, joined, listed
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.setting_up.arriving import is_arriving, show_arriving
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis import nameless
from howoften.data.analysis.brands import Suggestions, suggest
from howoften.data.analysis.scope import Scope
from howoften.data.collect.progress import study_progress
from howoften.data.collect.prompt_list import retire_prompts
from howoften.data.store.brands import add_brand, merge_brand
from howoften.data.store.first_run import change_first_run, first_run

RIVALS_OFFERED, RIVALS_TICKED = 9, 5
NAMELESS_SHOWN = 20


def offers(context: Context) -> None:
    """For the Overview of a project that collects its own answers."""
    if not context.may_edit:
        return
    project_id = context.scope.project_id
    studies = [each for each in study_progress(context.db, project_id) if not each.labels_only]
    if studies and is_arriving(studies[-1]):
        show_arriving(context, studies[-1])
    elif studies:
        has_rivals = any(each.competitor for each in context.brands)
        if not (has_rivals or first_run(context.db, project_id).rivals_offered):
            _offer_rivals(context)
        if any(each.is_open for each in studies):
            nameless_prompts(context)


def _offer_rivals(context: Context) -> None:
    db, project_id = context.db, context.scope.project_id
    with st.spinner("Looking for competitors in the answers…"):
        found = context.load(suggest, scope=Scope(project_id))
    if not (found.brands or found.sites):
        return
    with form(context, "rivals", found, border=True) as choosing:
        st.markdown("**Which of these are your competitors?** The answers name them too.")
        rivals, spellings, sites = _choose(context, choosing.stored)
        with st.container(horizontal=True):
            track = choosing.submitted("Track the ticked ones", type="primary")
            later = st.form_submit_button("Not now", help="They stay on offer on the Brands page.")
        if track:
            for rival in rivals:
                add_brand(db, project_id, rival.spec, competitor=True)
            for each in spellings:
                merge_brand(db, project_id, each.name, into=each.merge_into or "")
            for site in sites:
                add_brand(db, project_id, site.spec)
        if track or later:
            change_first_run(db, project_id, rivals_offered=True)
            names = listed(each.name for each in rivals if track)
            saved(joined(names and f"Now tracking {names}.", "There is more on the Brands page."))


def _choose(
    context: Context, found: Suggestions
) -> tuple[list[Suggestion], list[Suggestion], list[FoundSite]]:
    """New competitors, other names for a tracked brand, and its sites."""

    def label(each: Suggestion) -> str:
        facts = dotted(f"{each.runs:,} of {count(found.sampled, 'answer')}", each.domain)
        return f"**{md(each.name)}** :gray[{md(facts)}]"

    offered = [each for each in found.brands if not each.merge_into][:RIVALS_OFFERED]
    with st.grid(3, gap="xsmall"):
        rivals = [
            each
            for place, each in enumerate(offered)
            if st.checkbox(label(each), place < RIVALS_TICKED and each.runs > 1, wrap=True)
        ]
    tracked = {each.name for each in context.brands}
    twins = [each for each in found.brands if each.merge_into in tracked][:RIVALS_TICKED]
    spellings = [each for each in twins if st.checkbox(md(say.spelling_offer(each)), wrap=True)]
    siteless = {each.name for each in context.brands if not each.domains}
    sites = [
        each
        for each in found.sites
        if st.checkbox(md(say.site_offer(each)), each.brand in siteless, wrap=True)
    ]
    return rivals, spellings, sites


def nameless_prompts(context: Context) -> None:
    """Draws nothing unless there are some that the user has not chosen to keep."""
    db, project_id = context.db, context.scope.project_id
    if not (context.may_edit and context.outline.span):
        return
    kept = first_run(db, project_id).kept_prompts
    every = context.load(nameless.nameless_prompts, scope=Scope(project_id))
    if not (found := [each for each in every if each.prompt not in kept]):
        return
    with st.expander(md(say.nameless_sentence(found)), icon=":material/search_off:"), refusals():
        st.caption(say.NAMELESS)
        shown = found[:NAMELESS_SHOWN]
        ticked = [
            each.prompt
            for each in shown
            if st.checkbox(
                f"{md(each.prompt)} :gray[{count(each.answers, 'answer')} read]",
                True,
                key=f"nameless_{project_id}_{each.prompt}",
                wrap=True,
            )
        ]
        if ticked:
            change = retire_prompts(db, project_id, ticked, dry_run=True)
            st.caption(md(joined(list_change_sentence(change), *change.warnings)))
        with st.container(horizontal=True):
            if st.button(
                f"Retire {count(len(ticked), 'prompt')}", "retire_nameless", disabled=not ticked
            ):
                saved(list_change_sentence(retire_prompts(db, project_id, ticked), done=True))
            if st.button("Keep asking them" if shown[1:] else "Keep asking it", "keep_nameless"):
                change_first_run(db, project_id, kept_prompts=(*kept, *(x.prompt for x in shown)))
                st.rerun()
