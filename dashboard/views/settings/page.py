"""Projects, delivery, thresholds, confidence, time zone, viewers and topics."""

from zoneinfo import available_timezones

import pandas as pd
import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.address import switch_project
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.views.settings.delivery import delivery_section
from howoften.dashboard.views.settings.viewers import viewers_section
from howoften.dashboard.widgets.first_run import demo_button
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.tables import download
from howoften.dashboard.widgets.text import lead, section
from howoften.data.monitor.delivery.destinations import remove_contacts
from howoften.data.store import projects
from howoften.data.store.prompts import list_prompts, set_topics
from howoften.data.store.tables import Project


def show(context: Context) -> None:
    project = context.project
    lead(
        f"These settings apply to the project “{project.name}”."
        if project
        else "There is no project yet.",
        "A project holds one client's answers, brands and studies.",
    )
    _projects(context)
    if project:
        delivery_section(context, project)
        _measuring(context, project)
        viewers_section(context, project)
        _topics(context, project)


def _projects(context: Context) -> None:
    with st.container(horizontal=True):
        with st.popover("New project", icon=":material/add:"), form(context, "new", None) as new:
            name = st.text_input("Client or project name")
            if new.submitted("Create", type="primary"):
                if projects.find_project(context.db, name):
                    raise HowoftenError(f'There is already a project "{name}".')
                switch_project(projects.ensure_project(context.db, name))
                context.open("overview")
        if project := context.project:
            with (
                st.popover("Rename", icon=":material/edit:"),
                form(context, "rename", project.name) as renaming,
            ):
                name = st.text_input("New name", renaming.stored)
                if renaming.submitted("Save name"):
                    projects.rename_project(context.db, project.id, name)
                    saved("Project renamed.")
            if st.button("Delete", icon=":material/delete:"):
                _confirm_deletion(context, project)
        demo_button(context)


@st.dialog("Delete this project?", on_dismiss="rerun")
def _confirm_deletion(context: Context, project: Project) -> None:
    st.write(
        f"All answers, reviews, brands and studies of **{md(project.name)}** will be gone for good."
    )
    with form(context, "deletion", None) as deletion:
        typed = st.text_input("Type its name to confirm")
        if deletion.submitted("Delete for good", type="primary"):
            if typed.strip() != project.name:
                raise HowoftenError("That is not its name. Nothing was deleted.")
            with st.spinner("Deleting…"):
                remove_contacts(context.db, project.id)
                projects.delete_project(context.db, project.id)
            switch_project(None)
            saved(f"“{project.name}” is deleted.")


def _measuring(context: Context, project: Project) -> None:
    def slider(label: str, value: float, least: int, most: int, help: str | None = None) -> float:
        return st.slider(label, least, most, round(value * 100), format="%d%%", help=help) / 100

    section("Measuring", "A prompt earns a class only when its whole likely range meets the rule.")
    with form(context, "measuring", project, border=True) as measuring:
        project = measuring.stored
        left, right = st.columns(2, gap="large")
        with left:
            stable = slider("Stable from", project.stable_from, 1, 99)
            absent = slider("Absent up to", project.absent_to, 1, 99)
            span = round(project.contested_from * 100), round(project.contested_to * 100)
            low, high = st.slider("Contested between", 0, 100, span, format="%d%%")
        with right:
            confidence = slider(
                "Confidence",
                project.confidence,
                80,
                99,
                "How often a likely range holds the true rate.",
            )
            zones = sorted(available_timezones() | {project.timezone})
            zone = st.selectbox(
                "Time zone",
                zones,
                zones.index(project.timezone),
                help="Days start and end in this zone.",
            )
        if measuring.submitted("Save settings", type="primary"):
            with st.spinner("Saving…"):
                projects.update_settings(
                    context.db,
                    project.id,
                    timezone=zone,
                    confidence=confidence,
                    stable_from=stable,
                    absent_to=absent,
                    contested_from=low / 100,
                    contested_to=high / 100,
                )
            saved("Settings saved.")


def _topics(context: Context, project: Project) -> None:
    prompts = list_prompts(context.db, project.id)
    if not prompts:
        return
    section(
        "Topics",
        "Verdicts, filters and campaign checks group prompts by topic. Type or paste them here.",
    )
    topics = pd.DataFrame(
        {
            "Prompt": [each.text for each in prompts],
            "Topic": [each.topic or "" for each in prompts],
        },
        index=[each.id for each in prompts],
    )
    with form(context, "topics", topics) as editing:
        shown = editing.stored
        edited = st.data_editor(shown, disabled=["Prompt"], hide_index=True)["Topic"].fillna("")
        if editing.submitted("Save topics"):
            changed = edited[edited != shown["Topic"]]
            set_topics(
                context.db, project.id, dict(zip(changed.index.tolist(), changed, strict=True))
            )
            saved("Topics saved.")
    download(topics, "topics")
