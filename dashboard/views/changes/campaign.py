"""The campaign check, and the user's own events."""

from datetime import date

import streamlit as st

from howoften.core.stats.periods import around
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.change import (
    DRIFT_WARNING,
    campaign_sentence,
    event_text,
    periods_text,
)
from howoften.dashboard.sentences.words import shorten
from howoften.dashboard.views.changes.bars import change_bars
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.change import campaign
from howoften.data.store.events import add_event, list_events, remove_event
from howoften.data.store.prompts import list_prompts


def campaign_check(context: Context) -> None:
    assert context.outline.span is not None
    span, project_id = context.outline.span, context.scope.project_id
    prompts = {prompt.id: prompt for prompt in list_prompts(context.db, project_id)}
    latest = next(reversed(list_events(context.db, project_id)), None)
    answer = st.container()
    with st.container(horizontal=True):
        usual = (
            date.fromordinal(latest.day) if latest else span.first + (span.last - span.first) / 2
        )
        start = st.date_input("Campaign start", usual, format="YYYY-MM-DD", width=150)
        days = st.number_input("Days on each side", 1, 365, 28, width=150)
        known = context.outline.topics
        topics = st.multiselect(
            "Targeted topics", known, [t for t in known if latest and t == latest.topic]
        )
        chosen = st.multiselect(
            "Targeted prompts", prompts, format_func=lambda id: shorten(prompts[id].text, 90)
        )
    targeted = tuple(id for id, prompt in prompts.items() if id in chosen or prompt.topic in topics)
    if not targeted:
        answer.write(
            "Choose what the campaign targeted. The rest shows what would have happened anyway."
        )
        return
    found = context.load(campaign, around(start, days), targeted)
    answer.markdown(f"**{md(campaign_sentence(found))}**")
    if found.lift.drifting:
        st.warning(DRIFT_WARNING, icon=":material/warning:")
    rows = [
        ("Targeted prompts", found.lift.targeted, found.targeted_cells),
        ("Untouched prompts", found.lift.untouched, found.untouched_cells),
    ]
    change_bars(context, found.periods, rows, "campaign")
    st.caption(f"{periods_text(found.periods)}. What moves all prompts alike cancels out.")


def events_editor(context: Context) -> None:
    db, project_id = context.db, context.scope.project_id
    for event in list_events(db, project_id):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(md(event_text(event)), width="stretch")
            st.button(
                "Remove",
                f"event_{event.id}",
                on_click=remove_event,
                args=(db, project_id, event.id),
                size="small",
            )
    with (
        st.form("event", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        label = st.text_input("What happened", placeholder="New pricing page")
        day = st.date_input("Day", context.scope.last or "today", format="YYYY-MM-DD", width=150)
        topic = st.selectbox(
            "Topic it targeted", context.outline.topics, None, placeholder="None", width=200
        )
        if st.form_submit_button("Add event"):
            with refusals():
                add_event(db, project_id, day, label, topic)
                st.rerun()
