"""A report to show a client: choose, preview and download."""

from dataclasses import replace
from functools import partial

import streamlit as st

from howoften.dashboard.context import Context, cached
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.compose import LONGEST_COMMENT, compose
from howoften.dashboard.reports.formats import FORMATS
from howoften.dashboard.reports.sections.registry import SECTIONS
from howoften.dashboard.reports.style import (
    LOGO_MEGABYTES,
    Style,
    read_colour,
    read_logo,
    save_style,
    saved_style,
)
from howoften.dashboard.reports.web.page import report_html
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.periods import choose_periods
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import lead, note, refusals, section

ICONS = {".pptx": "slideshow", ".html": "web", ".xlsx": "table"}


def show(context: Context) -> None:
    top = st.container()
    periods = choose_periods(context)
    sections = inputs.pick_many(
        "Sections",
        "sections",
        {name: section.title for name, section in SECTIONS.items()},
        list(SECTIONS),
        pills=True,
        help="Volatility is a line under Prompts and a sheet in Excel. Runs is only in Excel.",
    )
    words, looks = st.columns([3, 2])
    # A form, or a download clicked straight after typing could race the rerun and lack the comment.
    with words.form("report_comment", border=False):
        comment = st.text_area(
            "Your comment",
            placeholder="What you make of it. It goes with the verdict.",
            max_chars=LONGEST_COMMENT,
            height=68,
            key=f"report_comment_{context.scope.project_id}",
            persist_state="session",
        )
        st.form_submit_button("Put it in the report")
    with looks:
        style = _choose_style(context)
    found = Analyses(context.db, context.scope, periods, tuple(sections), cached)
    with top:
        report = compose(found, comment)
        lead(f"Your report on {found.rates.brand}, {report.dates}, is ready.", report.headline)
        with st.container(horizontal=True):
            for form in FORMATS:
                st.download_button(
                    form.label,
                    partial(form.as_bytes, report, style),
                    form.file_name(report),
                    form.media_type,
                    on_click="ignore",
                    type="primary" if form is FORMATS[0] else "secondary",
                    icon=f":material/{ICONS[form.extension]}:",
                )
        if report.left_out:
            note(" ".join(["Some sections are left out.", *report.left_out]))
    section("Preview", "The deck says the same. For a PDF, open the web page and print it.")
    with st.container(border=True):
        # Safe to embed: the page escapes all text, and its own policy forbids scripts and requests.
        st.iframe(report_html(report, style), height=760, alt="A preview of the report")


def _choose_style(context: Context) -> Style:
    """Saved with the project as soon as it changes."""
    project_id = context.scope.project_id
    saved = saved_style(context.db, project_id)

    def save(style: Style) -> None:
        save_style(context.db, project_id, style)
        forget_pick("report_logo")
        st.rerun()

    with st.container(horizontal=True, wrap=False), refusals():
        key = f"report_colour_{project_id}_{saved.colour}"
        colour = read_colour(st.color_picker("Colour", saved.colour, key=key))
        if colour != saved.colour:
            save(replace(saved, colour=colour))
        if saved.logo:
            st.image(saved.logo, width=120)
            if st.button("Remove logo", type="tertiary", icon=":material/close:"):
                save(replace(saved, logo=None))
        elif upload := st.file_uploader(
            "Logo",
            ["png", "jpg", "jpeg", "gif", "webp"],
            key=picking_key("report_logo"),
            max_upload_size=LOGO_MEGABYTES,
        ):
            save(replace(saved, logo=read_logo(upload.getvalue())))
    return saved
