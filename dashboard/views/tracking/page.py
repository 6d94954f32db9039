"""What is being asked, how the studies are getting on, and what they have cost."""

from zoneinfo import ZoneInfo

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from howoften.dashboard.address import change_view
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import collection as say
from howoften.dashboard.sentences.prompt_list import LIST_MEANING, list_sentence
from howoften.dashboard.views.tracking.labelling import labelling_form
from howoften.dashboard.views.tracking.prompt_list import prompt_list
from howoften.dashboard.views.tracking.study_card import EDITING, study_card
from howoften.dashboard.views.tracking.study_editor import open_editor
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.engine_choice import within_reach
from howoften.dashboard.widgets.provider_keys import keys_panel
from howoften.dashboard.widgets.study_form import Pilot, start_pilot
from howoften.dashboard.widgets.tables import page_of
from howoften.dashboard.widgets.text import lead, refusals
from howoften.data.collect.progress import StudyProgress, study_progress
from howoften.data.collect.prompt_list import listing
from howoften.data.collect.providers.gemini_api import GROUNDING_NOTICE
from howoften.data.store.tables import Project

SECONDS_TO_REFRESH = 5
STUDIES_PER_PAGE = 8


def show(context: Context) -> None:
    project = context.project
    studies = study_progress(context.db, project.id) if project else []
    answer = st.container()
    of_studies, of_prompts = inputs.pick_tab("tracking", ["Studies", "Prompts"])
    if of_prompts.open:
        listed = listing(context.db, project.id) if project else []
        with answer:
            lead(list_sentence(listed), LIST_MEANING)
        with of_prompts:
            prompt_list(context, listed, studies)
    else:
        with of_studies:
            _studies_tab(context, studies, answer)


def _studies_tab(context: Context, studies: list[StudyProgress], answer: DeltaGenerator) -> None:
    if context.project and studies:
        live = any(each.pending or each.study.next_round_at for each in studies)
        cards = st.fragment(_cards, run_every=SECONDS_TO_REFRESH if live else None)
        cards(context, context.project, answer)
    else:
        with answer:
            lead(
                say.studies_sentence(studies),
                "A study asks your prompts again and again, within a spending cap that you set. "
                "The Planner works out how many answers you need. To try it without a key, choose "
                "the simulated engine.",
            )
    # Opened here, since a dialog of the cards' own would close at their next refresh.
    editing = st.session_state.pop(EDITING, None)
    if progress := next((each for each in studies if each.study.id == editing), None):
        open_editor(context, progress)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "New study", icon=":material/add:", type="secondary" if studies else "primary"
        ):
            start_pilot(context, Pilot(within_reach(["chatgpt"])))
        context.link("planner", "Size one in the Planner")
        if studies:
            context.link("prompts", "See the results so far")
    with st.expander("Keys", icon=":material/key:"):
        keys_panel()
        st.caption(md(f"Gemini's API is asked without Search grounding. {GROUNDING_NOTICE}"))
    is_open, wiring = inputs.showing(
        "labels", "labels" in context.view.display, lambda on: change_view(labels=on or None)
    )
    labels = st.expander("Model labels", is_open, icon=":material/label:", **wiring)
    if labels.open:
        with labels, refusals():
            labelling_form(context, studies)


def _cards(context: Context, project: Project, answer: DeltaGenerator) -> None:
    studies = study_progress(context.db, project.id)
    studies.sort(key=lambda each: not each.is_open)
    running = any(each.is_open for each in studies)
    with answer:
        lead(say.studies_sentence(studies), say.WHO_COLLECTS if running else "")
    cards = st.container()
    for progress in studies[page_of(len(studies), STUDIES_PER_PAGE, "studies")]:
        with cards:
            study_card(context, progress, ZoneInfo(project.timezone))
