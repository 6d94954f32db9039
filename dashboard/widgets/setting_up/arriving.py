"""The first answers of a project's first study, as they come in."""

from typing import NamedTuple

import streamlit as st

from howoften.dashboard.context import Context, cached
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.collection import WHO_COLLECTS, studies_sentence
from howoften.dashboard.sentences.words import count
from howoften.dashboard.widgets.provider_keys import key_row
from howoften.dashboard.widgets.text import lead
from howoften.dashboard.widgets.troubles import trouble_notes
from howoften.data.analysis.outline import outline
from howoften.data.analysis.scope import Scope
from howoften.data.collect.progress import StudyProgress, study_progress
from howoften.data.collect.providers.registry import provider_for
from howoften.data.store import tables
from howoften.data.store.collection_tables import UNANSWERED, UNDER_WAY

SECONDS_TO_REFRESH = 2


class Arrival(NamedTuple):
    done: int
    ended: int
    coming: int
    """Under way, or due."""


def arrival(study: StudyProgress) -> Arrival:
    due = sum(each.runs for each in study.upcoming if each.at <= tables.now())
    under_way, failed = (
        sum(study.tasks[state] for state in each) for each in (UNDER_WAY, UNANSWERED)
    )
    return Arrival(study.tasks["done"], study.tasks["done"] + failed, due + under_way)


def is_arriving(study: StudyProgress) -> bool:
    """Whether it has yet to get one answer to everything that it asks."""
    asked = len(study.prompts) * len(study.study.markets) * len(study.engines)
    now = arrival(study)
    return study.study.round == 1 and now.coming > 0 and now.ended < asked


def wait_for_answers(context: Context, studies: list[StudyProgress]) -> None:
    """In place of the results, until there are some."""
    held_up = any(each.troubles for each in studies)
    if held_up:
        lead("The first answers are held up.", WHO_COLLECTS)
    elif any(each.standing == "running" for each in studies):
        lead("Tracking has started. The first answers are on their way.", WHO_COLLECTS)
    else:
        lead(studies_sentence(studies), "There are no answers yet.")
    st.fragment(_arriving, run_every=SECONDS_TO_REFRESH)(
        context, studies[0].study.id, True, held_up
    )
    context.link("tracking", "See the study on Tracking →")
    used = dict.fromkeys(provider_for(engine) for each in studies for engine in each.engines)
    if keyed := [provider for provider in used if provider.key_variables]:
        with st.expander("Keys", icon=":material/key:"):
            for provider in keyed:
                key_row(provider, "waiting")


def show_arriving(context: Context, study: StudyProgress) -> None:
    """Above results that are still filling in. They are drawn again once all is there."""
    st.fragment(_arriving, run_every=SECONDS_TO_REFRESH)(context, study.study.id, False)


def _arriving(context: Context, study_id: int, waiting: bool, held_up: bool = False) -> None:
    studies = study_progress(context.db, context.scope.project_id)
    study = next((each for each in studies if each.study.id == study_id), None)
    if study is None:
        return
    now = arrival(study)
    troubles = [trouble for each in studies for trouble in each.troubles] if waiting else []
    if bool(troubles) != held_up:
        st.rerun()
    if not is_arriving(study) and (not waiting or _has_answers(context)):
        st.rerun()
    asked = now.ended + now.coming
    text = (
        f"{now.done:,} of the first {count(asked, 'answer')} {'is' if now.done == 1 else 'are'} in."
    )
    st.progress(now.ended / max(asked, 1), md(text))
    trouble_notes(troubles)
    if now.done and st.button("Show the results so far" if waiting else "Update the results"):
        st.rerun()


def _has_answers(context: Context) -> bool:
    return cached(outline, context.db, Scope(context.scope.project_id)).span is not None
