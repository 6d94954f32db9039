"""Adding, retiring and describing prompts. What it does to each study's cost is shown first."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.tracking_changes import list_change_sentence
from howoften.dashboard.sentences.words import count, joined, some_of
from howoften.dashboard.widgets.forms import saved
from howoften.dashboard.widgets.more_prompts import more_prompts
from howoften.dashboard.widgets.prompt_fields import type_prompts, upload_prompts
from howoften.dashboard.widgets.spending import spend_button
from howoften.dashboard.widgets.tables import forget_pick
from howoften.dashboard.widgets.tabs import switch
from howoften.dashboard.widgets.text import note, refusals
from howoften.data.collect.progress import StudyProgress
from howoften.data.collect.prompt_list import ListChange, add_prompts, listing, retire_prompts
from howoften.data.collect.prompt_warnings import examples
from howoften.data.store.prompts import ListedPrompt, describe_prompts, list_prompts, tidy
from howoften.data.store.tables import Prompt

TICKS = "prompt_list"
STAGES = ("awareness", "consideration", "decision")
_WAYS = {"type": "Type or paste", "file": "From a file", "propose": "Propose some"}


@st.dialog("Add prompts", width="medium", on_dismiss="rerun")
def add_dialog(context: Context, studies: Sequence[StudyProgress]) -> None:
    project_id = context.scope.project_id
    known = list_prompts(context.db, project_id)
    way = switch("How to add them", _WAYS)
    if way == "propose":
        drafts = more_prompts(context, [each.text for each in known])
        given = [ListedPrompt(*each) for each in drafts]
    else:
        if way == "type":
            given = type_prompts("Prompts, one to a line", "added_prompts", 150)
        else:
            given = upload_prompts("added_file")
            st.caption("To change many at once, download the list, edit it and bring it here.")
        topic, stage = _ask_topic_and_stage(known, "None")
        given = [x._replace(topic=x.topic or topic, stage=x.stage or stage) for x in given]
    # A whole list that comes back must not put the prompts that were left out into a study.
    idle = {each.prompt.text for each in listing(context.db, project_id) if not each.studies}
    whole_list = way == "file" and any(x.active and x.text in idle for x in given)
    names = _ask_studies(studies, suggest=not whole_list)

    def add(*, dry_run: bool) -> ListChange:
        into = project_id if dry_run else context.ensure_project().id
        return add_prompts(context.db, into, given, studies=names, dry_run=dry_run)

    _confirm("Update the list" if way == "file" else "Add them", add if given else None)


@st.dialog("Ask these prompts", width="medium", on_dismiss="rerun")
def ask_dialog(
    context: Context, prompts: Sequence[Prompt], studies: Sequence[StudyProgress]
) -> None:
    """Put them into studies, and bring back those that are retired."""
    back = not prompts[0].active
    also = "They return to the studies that they were in." * back
    st.caption(md(joined(f"{examples([each.text for each in prompts])}", also)))
    names = _ask_studies(studies, suggest=not back)
    given = [ListedPrompt(each.text) for each in prompts]
    add = partial(add_prompts, context.db, context.scope.project_id, given, studies=names)
    _confirm("Bring them back" if back else "Ask them", add if back or names else None)


@st.dialog("Retire prompts", width="medium", on_dismiss="rerun")
def retire_dialog(context: Context, prompts: Sequence[Prompt]) -> None:
    texts = [each.text for each in prompts]
    st.caption(md(examples(texts)))
    _confirm("Retire them", partial(retire_prompts, context.db, context.scope.project_id, texts))


@st.dialog("Topic and stage", width="medium", on_dismiss="rerun")
def describe_dialog(context: Context, prompts: Sequence[Prompt]) -> None:
    project_id = context.scope.project_id
    st.caption(md(examples([each.text for each in prompts])))
    topics, stages = {each.topic for each in prompts}, {each.stage for each in prompts}
    shared = [next(iter(values)) if len(values) == 1 else None for values in (topics, stages)]
    hint = "As they are" if len(topics) > 1 or len(stages) > 1 else "None"
    topic, stage = _ask_topic_and_stage(list_prompts(context.db, project_id), hint, *shared)
    if st.button("Save", type="primary"):
        # An empty field clears a value only if it showed one.
        described = {
            each.id: (
                topic or (None if shared[0] else each.topic),
                stage or (None if shared[1] else each.stage),
            )
            for each in prompts
        }
        with refusals():
            describe_prompts(context.db, project_id, described)
            forget_pick(TICKS)
            saved(f"Saved for {count(len(prompts), 'prompt')}.")


def _ask_topic_and_stage(
    known: Sequence[Prompt], hint: str, topic: str | None = None, stage: str | None = None
) -> tuple[str | None, str | None]:
    topics = {each.topic.casefold(): each.topic for each in known if each.topic}
    stages = list(dict.fromkeys(["", *STAGES, *(each.stage for each in known if each.stage)]))
    so_far = md(f"So far: {some_of(sorted(topics.values()), 20)}.") if topics else None
    with st.container(horizontal=True):
        # A text field, since a list forgets what was typed in it unless Enter is pressed.
        typed = tidy(st.text_input("Topic", topic or "", placeholder=hint, help=so_far))
        chosen = st.selectbox(
            "Buying stage", stages, stages.index(stage or ""), lambda each: each or hint
        )
    return topics.get(typed.casefold(), typed) or None, chosen or None


def takers(studies: Sequence[StudyProgress]) -> list[str]:
    """The studies that prompts can join."""
    return [each.study.name for each in studies if each.is_open and not each.labels_only]


def _ask_studies(studies: Sequence[StudyProgress], *, suggest: bool = True) -> list[str]:
    if not (names := takers(studies)):
        return []
    return st.multiselect(
        "Ask them in" if suggest else "Also ask them in",
        names,
        names if suggest and len(names) == 1 else [],
        placeholder="No study",
    )


def _confirm(label: str, change: Callable[..., ListChange] | None) -> None:
    if change is None:
        st.markdown(":gray[Nothing is saved until you press the button.]")
        # Never disabled, or a click straight after typing would be lost without a word.
        spend_button(label, "prompts_change", ())
        return
    with refusals():
        planned = change(dry_run=True)
        st.markdown(f"**{md(list_change_sentence(planned))}**")
        costs = tuple((x.name, x.after.total_runs, x.after.cost) for x in planned.studies)
        pressed = spend_button(label, "prompts_change", costs)
        for warning in planned.warnings:
            note(warning)
        if pressed:
            done = change(dry_run=False)
            forget_pick(TICKS)
            saved(list_change_sentence(done, done=True))
