"""The campaign check, and the user's own events."""

import streamlit as st

from howoften.core.stats.periods import around
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.actions import rebound_note
from howoften.dashboard.sentences.change import (
    DRIFT_WARNING,
    campaign_sentence,
    event_text,
    periods_text,
)
from howoften.dashboard.views.changes.bars import change_bars
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.forms import form, saved
from howoften.dashboard.widgets.text import note
from howoften.data.analysis.change import campaign
from howoften.data.store.events import add_event, list_events, remove_event
from howoften.data.store.prompts import list_prompts


def campaign_check(context: Context) -> None:
    project_id = context.scope.project_id
    prompts = {prompt.id: prompt for prompt in list_prompts(context.db, project_id)}
    latest = next(reversed(list_events(context.db, project_id)), None)
    answer = st.container()
    with st.container(horizontal=True):
        usual = context.view.event or context.usual_event_day()
        start = inputs.day("Campaign start", "campaign_start", usual, width=150)
        days = inputs.number("Days on each side", "campaign_days", 28, 1, 365, width=150)
        known = {topic: topic for topic in context.outline.topics}
        aimed_at = [topic for topic in known if latest and topic == latest.topic]
        topics = inputs.pick_many("Targeted topics", "campaign_topic", known, aimed_at)
        texts = {id: prompt.text for id, prompt in prompts.items()}
        chosen = inputs.pick_many("Targeted prompts", "campaign_prompt", texts)
    targeted = tuple(id for id, prompt in prompts.items() if id in chosen or prompt.topic in topics)
    if not targeted:
        answer.write(
            "Choose what the campaign targeted. The rest shows what would have happened anyway."
        )
        return
    found = context.load(campaign, around(start, days), targeted)
    answer.markdown(f"**{md(campaign_sentence(found))}**")
    if rebound := rebound_note(found.lift):
        note(rebound)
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
    usual = context.scope.last, context.outline.topics
    with (
        form(context, "event", usual, clear_on_submit=True) as adding,
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        latest, topics = adding.stored
        label = st.text_input("What happened", placeholder="New pricing page")
        day = st.date_input("Day", latest or "today", format="YYYY-MM-DD", width=150)
        topic = st.selectbox("Topic it targeted", topics, None, placeholder="None", width=200)
        if adding.submitted("Add event"):
            add_event(db, project_id, day, label, topic)
            saved("Event added.")
