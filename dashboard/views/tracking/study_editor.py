"""Changing what a study asks, with the new cost shown before anything is saved."""

from dataclasses import replace

import streamlit as st

from howoften.core.money import MOST_USD
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.tracking_changes import study_change_sentence
from howoften.dashboard.sentences.words import count
from howoften.dashboard.widgets import study_fields as fields
from howoften.dashboard.widgets.engine_choice import ask_engines
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.prompt_fields import keep_topics, tick_prompts, type_prompts
from howoften.dashboard.widgets.spending import spend_button
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import note, refusals
from howoften.data.collect.editing import StudyEdit, edit_study
from howoften.data.collect.progress import StudyProgress
from howoften.data.collect.proposals import Proposal
from howoften.data.store.prompts import ListedPrompt, active_prompts


def open_editor(context: Context, progress: StudyProgress) -> None:
    """Each opening has fields of its own, so it starts from what is stored."""
    forget_pick("study_editor")
    dialog = st.dialog(md(f"Edit “{progress.study.name}”"), width="large", on_dismiss="rerun")
    dialog(_editor)(context, progress, picking_key("study_editor"))


def _editor(context: Context, progress: StudyProgress, key: str) -> None:
    study = progress.study
    what, how = st.columns(2, gap="large")
    with what:
        known = active_prompts(context.db, study.project_id)
        ticked = tick_prompts(known, key, set(progress.prompts)) if known else []
        st.caption(
            f"It asks those that are ticked: {len(ticked):,} of {count(len(known), 'prompt')}."
        )
        typed = type_prompts("New prompts, one to a line", f"{key}_typed", 100)
        typed = [each for each in typed if each.active]
    with how, refusals():
        engines = ask_engines(progress.engines, f"{key}_engines")
        had = {lane.engine for lane in progress.lanes if not lane.labels}
        new = Proposal(
            prompts=[each.text for each in ticked] + [each.text for each in typed],
            engines=[engine for engine in engines if engine not in had],
            markets=fields.ask_markets(study.markets, f"{key}_markets"),
            runs=study.runs,
            days=study.days,
            every=study.every,
            cap=None,
        )
        new = fields.ask_what_engines_need(context, study.project_id, fields.ask_schedule(new, key))
        with st.container(horizontal=True):
            most = float(MOST_USD)
            cap = st.number_input(
                "Spending cap, in US dollars", 0.0, most, progress.cap, 1.0, key=f"{key}_cap"
            )
            monthly = bool(new.every) and fields.ask_monthly(
                f"{key}_monthly", monthly=study.monthly or not study.every
            )
    with refusals():
        if fields.can_be_priced(context, study.project_id, new):
            _confirm(
                context, progress, replace(new, engines=engines, cap=cap, monthly=monthly), typed
            )


def _confirm(
    context: Context, progress: StudyProgress, wanted: Proposal, typed: list[ListedPrompt]
) -> None:
    edit = StudyEdit(
        prompts=wanted.prompts,
        engines=wanted.engines,
        markets=wanted.markets,
        runs=wanted.runs,
        days=wanted.days,
        every=wanted.every,
        cap=wanted.cap,
        monthly=wanted.monthly,
        prices=wanted.prices,
        accept_grounding_terms=wanted.accept_grounding_terms,
    )
    which = context.db, progress.study.project_id, progress.study.name
    change = edit_study(*which, edit, dry_run=True)
    if not change.changed:
        st.caption("Change something to see the new cost. Answers that were collected always stay.")
    else:
        st.markdown(f"**{md(study_change_sentence(change))}**")
    shown = change.after.total_runs, change.after.cost, change.after.monthly_cost, edit.cap
    pressed = spend_button("Save changes", "study_save", shown, disabled=not change.changed)
    for warning in change.warnings:
        note(warning)
    if pressed:
        with st.spinner("Saving…"):
            change = edit_study(*which, edit)
            keep_topics(context, progress.study.project_id, typed, wanted.prompts)
        saved(f"“{change.name}” is changed.")
