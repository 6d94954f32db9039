"""A report to show a client: choose, preview and download."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from howoften.dashboard.context import Context, cached
from howoften.dashboard.escaping import md, printable
from howoften.dashboard.large_files import spooled
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.compose import LONGEST_COMMENT, compose, report_dates
from howoften.dashboard.reports.formats import FORMATS
from howoften.dashboard.reports.sections.registry import SECTIONS
from howoften.dashboard.reports.style import (
    LOGO_MEGABYTES,
    TEMPLATE_MEGABYTES,
    SavedTemplate,
    Style,
    read_colour,
    read_logo,
    save_style,
    save_template,
    saved_style,
    saved_template,
)
from howoften.dashboard.reports.web.page import report_html
from howoften.dashboard.sentences.rates import headline_with_range
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.downloads import hand_over_large
from howoften.dashboard.widgets.periods import choose_periods
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import lead, note, refusals, section

ICONS = {".pptx": "slideshow", ".html": "web", ".xlsx": "table"}
MOST_PREVIEWED_UNASKED = 20_000


def show(context: Context) -> None:
    top = st.container()
    periods = choose_periods(context)
    sections = inputs.pick_many(
        "Sections",
        "sections",
        {name: section.title for name, section in SECTIONS.items()},
        list(SECTIONS),
        pills=True,
        help="Volatility is a line under Prompts and a sheet in Excel. Answers is only in Excel.",
    )
    comment, style = _dress(context) if context.may_edit else ("", _as_saved(context))
    found = Analyses(context.db, context.scope, periods, tuple(sections), cached)
    with top:
        dates = report_dates(found)
        lead(
            f"Your report on {found.rates.brand} covers {dates}.", headline_with_range(found.rates)
        )
        _downloads(found, comment, style)
    section("Preview", "The deck says the same. For a PDF, open the web page and print it.")
    if found.rates.cells["n"].sum() > MOST_PREVIEWED_UNASKED and not st.toggle(
        "Show the preview", help="With so many answers, it takes a few seconds."
    ):
        return
    with st.spinner("Putting it together…"):
        report = compose(found, comment)
    if report.left_out:
        with top:
            note(" ".join(["Some sections are left out.", *report.left_out]))
    with st.container(border=True):
        # Safe to embed: the page escapes all text, and its own policy forbids scripts and requests.
        st.iframe(report_html(report, style), height=760, alt="A preview of the report")


def _dress(context: Context) -> tuple[str, Style]:
    words, looks = st.columns([3, 2])
    comment = words.text_area(
        "Your comment",
        placeholder="What you make of it. It goes with the summary.",
        max_chars=LONGEST_COMMENT,
        height=68,
        key=f"report_comment_{context.scope.project_id}",
        persist_state="session",
    )
    words.button("Put it in the report")  # Leaving the field does it, so any click will do.
    with looks:
        style = _choose_style(context)
        return comment, replace(style, template=_choose_template(context))


def _as_saved(context: Context) -> Style:
    db, project_id = context.db, context.scope.project_id
    template = saved_template(db, project_id)
    return replace(saved_style(db, project_id), template=template.data if template else None)


def _downloads(found: Analyses, comment: str, style: Style) -> None:
    with st.container(horizontal=True):
        pressed = [
            form
            for form in FORMATS
            if st.button(
                form.label,
                type="primary" if form is FORMATS[0] else "secondary",
                icon=f":material/{ICONS[form.extension]}:",
            )
        ]
        for form in pressed:
            with refusals():
                with st.spinner("Making the file…"):
                    report = compose(found, comment)
                    made = spooled(partial(form.write, report, style))
                hand_over_large(made, form.file_name(report), form.media_type)


def _choose_style(context: Context) -> Style:
    """Saved with the project as soon as it changes."""
    project_id = context.scope.project_id
    saved = saved_style(context.db, project_id)

    def save(**changes: Any) -> None:
        save_style(context.db, project_id, replace(saved_style(context.db, project_id), **changes))
        forget_pick("report_logo")

    with st.container(horizontal=True, wrap=False), refusals():
        colour, wiring = inputs.showing(
            f"colour_{project_id}", saved.colour, lambda new: save(colour=read_colour(new))
        )
        st.color_picker("Colour", colour, **wiring)
        if saved.logo:
            st.image(saved.logo, width=120)
            st.button(
                "Remove logo",
                on_click=lambda: save(logo=None),
                type="tertiary",
                icon=":material/close:",
            )
        elif upload := st.file_uploader(
            "Logo",
            ["png", "jpg", "jpeg", "gif", "webp"],
            key=picking_key("report_logo"),
            max_upload_size=LOGO_MEGABYTES,
        ):
            save(logo=read_logo(upload.getvalue()))
            st.rerun()
    return saved


def _choose_template(context: Context) -> bytes | None:
    db, project_id = context.db, context.scope.project_id
    if saved := saved_template(db, project_id):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"The deck is built on {md(saved.name)}.", width="content")
            st.button(
                "Remove template",
                on_click=save_template,
                args=(db, project_id, None),
                type="tertiary",
                icon=":material/close:",
            )
        return saved.data
    if upload := st.file_uploader(
        "Your slide template",
        ["pptx", "potx"],
        key=picking_key("report_template"),
        max_upload_size=TEMPLATE_MEGABYTES,
        help="The deck takes its slide size, layouts, fonts and colours. Its slides are not kept.",
    ):
        from howoften.dashboard.reports.deck.template import read_template  # slow to load

        with refusals():
            kept = SavedTemplate(printable(upload.name), read_template(upload.getvalue()))
            save_template(db, project_id, kept)
            forget_pick("report_template")
            st.rerun()
    return None
