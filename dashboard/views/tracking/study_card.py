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
from howoften.dashboard.sentences.words import count
from howoften.dashboard.tables.upkeep import CAUSE, FAILURES
from howoften.dashboard.widgets.spending import spend_button
from howoften.dashboard.widgets.tables import table
from howoften.dashboard.widgets.text import refusals
from howoften.dashboard.widgets.troubles import trouble_notes
from howoften.data.collect import studies
from howoften.data.collect.progress import StudyProgress
from howoften.data.store.collection_tables import OPEN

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
            colour, icon = _BADGES[progress.standing]
            st.badge(say.STANDINGS[progress.standing], icon=f":material/{icon}:", color=colour)
            if progress.simulated:
                st.badge("Simulated", icon=":material/science:", color="violet")
            st.space("stretch")
            with refusals():
                _controls(context, progress)
        st.caption(md(say.design_sentence(progress)))
        runs, money = st.columns(2, gap="large")
        left = sum(tasks[state] for state in OPEN)
        ended = tasks.total() - left - tasks["skipped"] * (study.state == "cancelled")
        runs.progress(ended / max(tasks.total(), 1), md(say.runs_sentence(progress)))
        used = (study.spent + study.reserved) / max(study.cap, 1)
        money.progress(min(used, 1.0), md(say.spend_sentence(progress)))
        if progress.upcoming:
            st.caption(md(say.next_sentence(progress, zone)))
        if progress.standing == "capped":
            st.warning(md(say.cap_sentence(progress)), icon=":material/savings:")
        trouble_notes(progress.troubles)
        if progress.failures:
            _failures(context, progress)
        _details(progress, zone)


def _controls(context: Context, progress: StudyProgress) -> None:
    study, standing = progress.study, progress.standing
    which = context.db, study.project_id, study.name
    if standing == "cancelled" or (standing == "finished" and not progress.failures):
        return
    if standing in ("paused", "stalled") and st.button(
        "Resume" if standing == "paused" else "Try again",
        f"resume_{study.id}",
        icon=":material/play_arrow:",
    ):
        studies.resume(*which)
        st.rerun()
    if standing in ("running", "stalled") and st.button(
        "Pause", f"pause_{study.id}", icon=":material/pause:"
    ):
        studies.pause(*which)
        st.rerun()
    with st.popover("Change cap", key=f"cap_of_{study.id}_{study.cap}"):
        with st.form(f"cap_form_{study.id}", border=False):
            cap = st.number_input("Cap, in US dollars", 0.0, float(MOST_USD), progress.cap, 1.0)
            change = st.form_submit_button("Set the cap and go on", type="primary")
        if change:
            with refusals():
                studies.resume(*which, cap=cap)
                st.rerun()
    if standing != "finished":
        with st.popover("Cancel", key=f"cancelling_{study.id}"):
            st.write("What has not been asked yet is dropped for good. Collected answers stay.")
            if st.button("Cancel this study", f"cancel_{study.id}", type="primary"):
                studies.cancel(*which)
                st.rerun()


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
                "Engine": "Labelling" if lane.labels else engine_label(lane.engine),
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
