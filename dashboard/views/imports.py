"""Files in and out: import, undo and export."""

import re
from functools import partial
from zoneinfo import ZoneInfo

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md, printable
from howoften.dashboard.sentences.imports import (
    contents_sentence,
    import_sentence,
    list_sentences,
    passed_over_sentence,
    summary_title,
)
from howoften.dashboard.sentences.past_imports import (
    undo_sentence,
    undo_warning,
    unfinished_sentence,
)
from howoften.dashboard.sentences.words import count, moment_text
from howoften.dashboard.tables.imports import BAD_ROWS
from howoften.dashboard.widgets.downloads import hand_over_large
from howoften.dashboard.widgets.tables import page_of, table
from howoften.dashboard.widgets.text import lead, refusals, section
from howoften.dashboard.widgets.upload import LAST_IMPORT, upload_form
from howoften.data.exporting import export_pieces
from howoften.data.importers.importing import Outcome
from howoften.data.monitor.checks import catch_up
from howoften.data.store.projects import today
from howoften.data.store.tables import Project
from howoften.data.store.uploads import PastUpload, list_uploads, undo_upload

IMPORTS_PER_PAGE = 8
EXPORTS = {"csv": ("CSV", "text/csv"), "jsonl": ("JSON Lines", "application/jsonl")}


def show(context: Context) -> None:
    project, top = context.project, st.container()
    upload_form(context)
    project_id, outcome = st.session_state.get(LAST_IMPORT, (None, Outcome()))
    with top:
        if project and project.id == project_id:
            _outcome(context, outcome)
        else:
            lead(
                "Add answers from CSV, Excel or JSON files, a folder or a zip.",
                "You see how it will be read first, and answers imported before are skipped.",
            )
    if project:
        _past_imports(context, project)
        if context.outline.span:
            _export(context, project)


def _outcome(context: Context, outcome: Outcome) -> None:
    summaries, lists = outcome.summaries, list_sentences(outcome)
    alone = len(summaries) == 1 and not lists
    lead(import_sentence(outcome), contents_sentence(summaries[0]) if alone else "")
    for summary in summaries:
        if not alone:
            st.caption(md(f"{summary_title(summary)}: {contents_sentence(summary)}"))
        for notice in summary.notices:
            st.caption(f":material/info: {md(notice.text)}")
    for file, sentence in lists.items():
        if summaries:
            st.caption(md(f"{file}: {sentence}"))
        for text in outcome.brand_lists[file].notices if file in outcome.brand_lists else ():
            st.caption(f":material/info: {md(text)}")
    if outcome.passed_over:
        st.caption(md(passed_over_sentence(outcome.passed_over)))
    has_own = any(not each.competitor for each in context.brands)
    onward = "See the results" if has_own else "Choose your brand"
    if context.outline.span and st.button(onward, type="primary"):
        context.open("overview")
    if bad_rows := outcome.bad_rows:
        unlisted = len(bad_rows) < outcome.rejected
        section(
            "Rows that could not be read",
            f"The first {len(bad_rows):,} are listed. " * unlisted
            + "Correct them and import the file again: only they will be added.",
        )
        rows = [(bad.file, bad.row, printable(bad.cause)) for bad in bad_rows]
        table(BAD_ROWS.keyed(rows), "bad-rows", BAD_ROWS)
    section("Import more")


def _past_imports(context: Context, project: Project) -> None:
    if not (past := list_uploads(context.db, project.id)):
        return
    section("Past imports")
    rows = st.container(gap="xsmall")
    for upload in past[page_of(len(past), IMPORTS_PER_PAGE, "imports")]:
        when = upload.created_at.astimezone(ZoneInfo(project.timezone))
        name, runs, time, undo = rows.columns([5, 2, 2, 1], vertical_alignment="center")
        name.markdown(md(upload.name))
        runs.caption(count(upload.runs, "answer"))
        time.caption(moment_text(when))
        if undo.button("Undo", key=f"undo_{upload.id}", type="tertiary", icon=":material/undo:"):
            _confirm_undo(context, project, upload)
        if upload.unfinished:
            rows.warning(md(unfinished_sentence(upload)), icon=":material/warning:")


@st.dialog("Undo this import?")
def _confirm_undo(context: Context, project: Project, upload: PastUpload) -> None:
    st.markdown(md(undo_warning(upload)))
    if st.button("Remove the answers", type="primary"):
        with refusals(), st.spinner("Removing…"):
            st.toast(undo_sentence(undo_upload(context.db, project.id, upload.id)))
            catch_up(context.db, project.id)
            st.session_state.pop(LAST_IMPORT, None)
            st.rerun()


def _export(context: Context, project: Project) -> None:
    section(
        "Export",
        "Every answer of this project with its corrections, brands and settings, in a file that "
        "can be imported again.",
    )
    words = re.findall(r"\w+", f"{'simulated ' * context.outline.simulated}{project.name[:60]}")
    name = "-".join([*words, "export", str(today(project))])
    with st.container(horizontal=True):
        pressed = [
            (extension, media_type)
            for extension, (label, media_type) in EXPORTS.items()
            if st.button(f"Export as {label}", icon=":material/download:")
        ]
        for extension, media_type in pressed:
            pieces = partial(export_pieces, context.db, project.id, extension)
            hand_over_large(pieces, f"{name}.{extension}", media_type)
