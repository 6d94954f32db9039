"""One study on the Tracking page: its progress, its spending, its failures and its controls."""

from typing import Literal
from zoneinfo import ZoneInfo

import pandas as pd
import streamlit as st

from howoften.core.engines import engine_label
from howoften.core.money import MOST_USD
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import collection as say
from howoften.dashboard.sentences.tracking_changes import cap_lasts_sentence
from howoften.dashboard.sentences.words import count, joined
from howoften.dashboard.tables.upkeep import CAUSE, FAILURES
from howoften.dashboard.widgets.spending import spend_button
from howoften.dashboard.widgets.study_fields import ask_monthly
from howoften.dashboard.widgets.tables import table
from howoften.dashboard.widgets.text import refusals
from howoften.dashboard.widgets.troubles import trouble_notes
from howoften.data.collect import studies
from howoften.data.collect.editing import StudyEdit, edit_study
from howoften.data.collect.progress import StudyProgress
from howoften.data.store.collection_tables import OPEN

EDITING = "study_to_edit"
_BEYOND_TRYING = {"overdue", "uncollected"}
"""Trouble that trying again does nothing for."""
_BADGES: dict[str, tuple[Literal["blue", "orange", "gray", "green"], str]] = {
    "running": ("blue", "sync"),
    "stalled": ("orange", "warning"),
    "capped": ("orange", "savings"),
    "paused": ("gray", "pause"),
    "finished": ("green", "check"),
    "cancelled": ("gray", "block"),
}


def study_card(context: Context, progress: StudyProgress, zone: ZoneInfo) -> None:
    study, tasks = progress.study, progress.tasks
    with st.container(border=True, gap="xsmall", key=f"study_{study.id}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{md(study.name)}**", width="content")
            _badge(progress)
            if progress.simulated:
                st.badge("Simulated", icon=":material/science:", color="violet")
            st.space("stretch")
            with refusals():
                _controls(context, progress)
        st.caption(md(say.design_sentence(progress)))
        runs, money = st.columns(2, gap="medium")
        left = sum(tasks[state] for state in OPEN)
        ended = tasks.total() - left - tasks["skipped"] * (study.state == "cancelled")
        runs.progress(ended / max(tasks.total(), 1), md(say.runs_sentence(progress)))
        used = (progress.cap_spent + progress.reserved) / (progress.cap or 1)
        money.progress(min(used, 1.0), md(say.spend_sentence(progress)))
        if progress.upcoming and progress.standing == "running" and not _waiting(progress):
            st.caption(md(say.next_sentence(progress, zone)))
        if study.every and not study.monthly and progress.standing in ("running", "stalled"):
            as_it_is = edit_study(
                context.db, study.project_id, study.name, StudyEdit(), dry_run=True
            )
            st.caption(md(cap_lasts_sentence(as_it_is.after)))
        if progress.standing == "capped":
            st.warning(md(say.cap_sentence(progress)), icon=":material/savings:")
        trouble_notes(progress.troubles)
        if progress.failures:
            _failures(context, progress)
        _details(progress, zone)


def _waiting(progress: StudyProgress) -> bool:
    return any(each.until for each in progress.troubles)


def _badge(progress: StudyProgress) -> None:
    colour, icon = _BADGES[progress.standing]
    title = say.STANDINGS[progress.standing]
    if progress.standing == "running" and _waiting(progress):
        title, icon = "Waiting", "schedule"
    st.badge(title, icon=f":material/{icon}:", color=colour)


def _controls(context: Context, progress: StudyProgress) -> None:
    study, standing = progress.study, progress.standing
    which = context.db, study.project_id, study.name
    if standing == "cancelled":
        return
    kinds = {each.kind for each in progress.troubles if each.needs_attention}
    paused = standing == "paused" or "losing" in kinds
    if (paused or kinds - _BEYOND_TRYING) and st.button(
        "Resume" if paused else "Try again", f"resume_{study.id}", icon=":material/play_arrow:"
    ):
        studies.resume(*which)
        st.rerun()
    if standing in ("running", "stalled", "capped") and st.button(
        "Pause", f"pause_{study.id}", icon=":material/pause:"
    ):
        studies.pause(*which)
        st.rerun()
    if not progress.labels_only and st.button("Edit", f"edit_{study.id}", icon=":material/edit:"):
        st.session_state[EDITING] = study.id
        st.rerun()
    if standing != "finished" or progress.failures:
        _cap(context, progress)
    if standing != "finished":
        with st.popover("Cancel", key=f"cancelling_{study.id}"):
            st.write("What has not been asked yet is dropped for good. Collected answers stay.")
            if st.button("Cancel this study", f"cancel_{study.id}", type="primary"):
                studies.cancel(*which)
                st.rerun()


def _cap(context: Context, progress: StudyProgress) -> None:
    study = progress.study
    which, key = (
        (context.db, study.project_id, study.name),
        f"{study.id}_{study.cap}_{study.monthly}",
    )
    with st.popover("Change cap", key=f"cap_of_{key}"), st.container(width=320), refusals():
        most = float(MOST_USD)
        cap = st.number_input("Cap, in US dollars", 0.0, most, progress.cap, 1.0, key=f"cap_{key}")
        monthly = bool(study.every) and ask_monthly(f"monthly_{key}", monthly=study.monthly)
        # Above the sentence, which would move it just as it is pressed.
        if st.button("Set the cap", f"set_cap_{study.id}", type="primary"):
            studies.set_cap(*which, cap, monthly=monthly)
            st.rerun()
        change = edit_study(*which, StudyEdit(cap=cap, monthly=monthly), dry_run=True)
        stays = "The study stays paused." * (progress.standing == "paused")
        st.caption(md(joined(cap_lasts_sentence(change.after), stays)))


def _failures(context: Context, progress: StudyProgress) -> None:
    study = progress.study
    unknown = sum(each.runs for each in progress.failures if each.unknown)
    rows = FAILURES.keyed([(study.name, *each) for each in progress.failures])
    with st.expander("Failures", icon=":material/error:"):
        table(FAILURES.in_words(rows, "engine", "runs", CAUSE), f"failures-{study.id}")
        if study.state == "cancelled":
            return
        again = bool(unknown) and st.checkbox(
            f"Include {count(unknown, 'lost answer')}, which may be paid for twice",
            key=f"unknown_{study.id}",
        )
        runs = progress.failed - unknown * (not again)
        if spend_button(
            f"Retry {count(runs, 'answer')}", f"retry_{study.id}", runs, disabled=not runs
        ):
            with refusals():
                studies.retry(context.db, study.project_id, study.name, unknown=again)
                st.rerun()


def _details(progress: StudyProgress, zone: ZoneInfo) -> None:
    study = progress.study
    details = st.expander("Engines, schedule and prompts", key=f"of_{study.id}", on_change="rerun")
    if not details.open:
        return
    with details:
        lanes = [
            {
                "Engine": "Labelling"
                if lane.labels
                else engine_label(lane.engine) + " (retired)" * lane.retired,
                "Model": lane.model,
                "Collected": lane.tasks["done"],
                "Pending": sum(lane.tasks[state] for state in OPEN),
                "Failed": lane.tasks["failed"] + lane.tasks["unknown"],
                "Skipped": lane.tasks["skipped"],
            }
            for lane in progress.lanes
        ]
        table(pd.DataFrame(lanes), f"engines-{study.id}", simulated=progress.simulated)
        if upcoming := [(say.time_text(at, zone), runs) for at, runs in progress.upcoming]:
            table(pd.DataFrame(upcoming, columns=[f"Due ({zone})", "Answers"]), f"next-{study.id}")
        if progress.prompts:
            table(pd.DataFrame({"Prompt": progress.prompts}), f"prompts-{study.id}")
