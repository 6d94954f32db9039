"""Asking a model to label stored answers, with the price shown first."""

import streamlit as st

from howoften.core.engines import engine_label
from howoften.core.money import to_usd
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import collection as say
from howoften.dashboard.widgets.provider_keys import key_row
from howoften.dashboard.widgets.spending import ask_cap, spend_button
from howoften.data.collect.keys import is_set_up
from howoften.data.collect.labelling import count_unlabelled
from howoften.data.collect.pricing import label_lane
from howoften.data.collect.progress import StudyProgress
from howoften.data.collect.providers.registry import LABELLERS
from howoften.data.collect.studies import start_labelling


def labelling_form(context: Context, studies: list[StudyProgress]) -> None:
    st.caption(
        "A model can read each answer for its recommendations and sentiment, in any language. "
        "The answers are sent to that model's provider. Names that are not in the answer word for "
        "word are dropped, the results are marked model-labelled, and your own reviews still win."
    )
    if not context.project or not count_unlabelled(context.db, context.project.id):
        st.write("No answer with text is waiting for model labels.")
        return
    payers = {
        each.study.name: each.study.id
        for each in studies
        if each.standing != "cancelled" and not each.labels_only
    }
    project_id = context.project.id
    with st.container(horizontal=True):
        engine = st.selectbox("Model from", list(LABELLERS), format_func=engine_label)
        study = st.selectbox(
            "Answers",
            list(payers),
            None,
            placeholder="All",
            help="A study pays from its own cap.",
            key=f"labels_of_{project_id}",
        )
        lane = label_lane(engine)
        answers = count_unlabelled(context.db, project_id, payers.get(study or ""))
        enough = to_usd(2 * lane.price * answers + lane.reserve)
        why = "No answer is sent once this is used up."
        cap = None if study else ask_cap(enough, f"labels_cap_{project_id}", why)
    st.markdown(md(say.labelling_sentence(lane, answers)))
    if not is_set_up(LABELLERS[engine]):
        key_row(LABELLERS[engine], "labels")
        return
    shown = project_id, engine, study, answers
    if spend_button("Label these answers", "label", shown, disabled=not answers):
        start_labelling(context.db, project_id, lane, study=study, cap=cap)
        st.rerun()
