"""Dropping files of answers in, and importing them."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from howoften.core.errors import HowoftenError
from howoften.dashboard.address import switch_project
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.imports import import_sentence, passed_over_sentence
from howoften.dashboard.sentences.remedies import refusal_text
from howoften.dashboard.sentences.words import count
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import progress_bar, refusals
from howoften.dashboard.widgets.upload_brands import show_brand_list
from howoften.dashboard.widgets.upload_review import review
from howoften.data.demo import DEMO_PROJECTS
from howoften.data.importers.batch import Batch, sort_files
from howoften.data.importers.formats.bundles import unzipped
from howoften.data.importers.formats.opening import EXTENSIONS
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.importing import Outcome, Target, import_batch
from howoften.data.importers.reading import Choices, Reading
from howoften.data.importers.summary import preview
from howoften.data.monitor.checks import catch_up
from howoften.data.store.projects import DEFAULT_PROJECT, find_project, list_projects
from howoften.data.store.prompts import stored_wording

LAST_IMPORT = "last_import"
"""The project that this tab's latest import left open, and its outcome."""
EXAMPLE = """\
prompt,engine,market,date,answer,citations
Best till for a small shop?,Simulated,US,2026-03-02,"Try Norvik, or Zento.",https://tills.example/
Best till for a small shop?,Simulated,US,2026-03-03,Zento is the easiest to set up.,
"""
_BATCH = "uploaded_batch"
_NEW_PROJECT = 0


def upload_form(context: Context) -> None:
    name = f"uploads_{context.scope.project_id}"
    drop, beneath = st.container(), st.container(horizontal=True, vertical_alignment="center")
    whole_folder = beneath.toggle("Choose a whole folder", key="whole_folder")
    uploads = drop.file_uploader(
        "Files of answers",
        type=[*EXTENSIONS, "zip"],
        accept_multiple_files="directory" if whole_folder else True,
        key=f"{picking_key(name)}_{whole_folder}",
        label_visibility="collapsed",
    )
    if not uploads:
        st.session_state.pop(_BATCH, None)
        beneath.download_button(
            "Example file",
            EXAMPLE,
            "example.csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        st.caption(
            "Each answer needs its prompt, engine and date, and its text or the brands it names. "
            "Lists of prompts and of brands can go in too. For thousands of files, zip them."
        )
        if context.project:
            into = (
                "a project of their own, not into the demo"
                if context.in_demo
                else f"“{context.project.name}”"
            )
            st.caption(md(f"They go into {into}."))
        return
    st.session_state.pop(LAST_IMPORT, None)
    with refusals():
        batch, keys = _sorted(uploads)
        readings = _reviewed(context, batch, keys)
        ready = [reading for reading in readings if reading]
        split = bool(ready) and all(each.choices.project_column for each in ready)
        target = None if split else _target(context)
        label = "Import" if len(readings) < 2 else f"Import {len(readings)} files"
        blocked = len(ready) < len(readings) or bool(batch.refused)
        if st.button(label, type="primary", disabled=blocked, key="import"):
            with progress_bar("Importing…") as progress:
                outcome = import_batch(context.db, target, batch, ready, progress=progress)
                catch_up(context.db, outcome.project_id)
            forget_pick(name)
            _move_on(context, outcome, ready)


def _sorted(uploads: Sequence[UploadedFile]) -> tuple[Batch, dict[str, str]]:
    """With each file's widget key, by its name. Read once for each sheet and encoding."""
    ids = [each.file_id for each in uploads]
    chosen = {k: v for k, v in st.session_state.items() if str(k).endswith(("_sheet", "_encoding"))}
    if (known := st.session_state.get(_BATCH)) and known[0] == (ids, chosen):
        return known[1], known[2]
    files: list[InputFile] = []
    keys: dict[str, str] = {}
    for upload in uploads:
        folder, slash, _ = upload.name.partition("/")
        whole = InputFile.holding(upload.name, upload.getvalue())
        for file in unzipped(replace(whole, bundle=folder if slash else None)):
            name = file.name
            while name in keys:  # Two files of one name.
                name += " (again)"
            keys[name] = f"{upload.file_id}_{len(keys)}"
            files.append(replace(file, name=name))

    def choices_for(file: InputFile) -> Choices:
        key = keys.get(file.name)
        return Choices(sheet=chosen.get(f"{key}_sheet"), encoding=chosen.get(f"{key}_encoding"))

    with st.spinner("Reading…"):
        batch = sort_files(files, choices_for)
    st.session_state[_BATCH] = (ids, chosen), batch, keys
    return batch, keys


def _reviewed(context: Context, batch: Batch, keys: dict[str, str]) -> list[Reading | None]:
    """Each file of answers, or `None` while it cannot be imported."""
    project_id = None if context.in_demo else context.scope.project_id
    wording = batch.wording(stored_wording(context.db, project_id)).prompts
    readings: list[Reading | None] = []
    for file, table in batch.answers:
        with st.container(border=True):
            files = table.files(file)
            st.markdown(
                f"**{md(file.name)}**"
                + f" ({len(files):,} files)" * bool(table.parts and file.bundle)
            )
            readings.append(None)
            with refusals():
                readings[-1] = review(
                    file,
                    table,
                    wording,
                    keys[files[0].name],
                    show_rows=len(readings) < 3,
                )
    for name, listed in batch.prompt_lists:
        with st.container(border=True):
            st.markdown(f"**{md(name)}**")
            st.caption(f"Gives the wording of {count(len(listed.prompts), 'prompt')}.")
    for brands in batch.brand_lists:
        with st.container(border=True):
            st.markdown(f"**{md(brands.file)}**")
            show_brand_list(brands)
    for _, refusal in batch.refused[:10]:
        st.error(md(refusal_text(refusal)), icon=":material/error:")
    if batch.damaged:
        first, some = batch.damaged[0], count(len(batch.damaged), "file")
        st.warning(md(f"{some} cannot be read and will be listed. {first.file}: {first.cause}"))
    if batch.passed_over:
        st.caption(md(passed_over_sentence(batch.passed_over)))
    return readings


def _target(context: Context) -> Target:
    """The open project, by its id. Real answers never go in the demo, so there the user chooses."""
    if not context.in_demo:
        name = context.project.name if context.project else DEFAULT_PROJECT
        st.markdown(f"Goes into {'the' if context.project else 'a new'} project **{md(name)}**.")
        return context.project.id if context.project else None
    others = {p.id: p.name for p in list_projects(context.db) if p.name not in DEMO_PROJECTS}
    titles = {_NEW_PROJECT: "A new project"} | others
    st.markdown("The demo holds only simulated answers, so these go into another project.")
    with st.container(horizontal=True):
        chosen = st.selectbox(
            "Import into",
            list(titles),
            format_func=titles.__getitem__,
            width=260,
            key="import_into",
        )
        if chosen != _NEW_PROJECT:
            return chosen
        free = next(
            n for i in range(1, len(others) + 2) if not find_project(context.db, n := f"Client {i}")
        )
        name = st.text_input("Its name", free, max_chars=100, width=260, key="import_name")
    if taken := find_project(context.db, name):
        other = ", or choose it under “Import into”" if taken.id in others else ""
        raise HowoftenError(f"There is already a project “{taken.name}”. Give another name{other}.")
    return name


def _move_on(context: Context, outcome: Outcome, readings: list[Reading]) -> None:
    projects = {each.id: each for each in list_projects(context.db)}
    project = (
        projects.get(outcome.project_id or context.scope.project_id) or [*projects.values()][-1]
    )
    switch_project(project)
    st.session_state[LAST_IMPORT] = project.id, outcome
    seen = {notice for reading in readings for notice in preview(reading)[0].notices}
    news = any(not seen.issuperset(each.notices) for each in outcome.summaries)
    news |= any(each.notices for each in outcome.brand_lists.values())
    # The first-run page would move on without showing these.
    if news or outcome.rejected or not outcome.project_id or not readings:
        context.open("imports")
    st.toast(md(import_sentence(outcome)))
    st.rerun()
