"""Things to do, marking them as done, and what came of those that were."""

from collections.abc import Sequence

import streamlit as st

from howoften.core.findings.actions import Action
from howoften.core.findings.proof import LOOKS, State
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import actions as words
from howoften.dashboard.sentences.words import count
from howoften.dashboard.view import EARLIEST, LATEST
from howoften.dashboard.widgets.findings.cards import open_behind, row_bars
from howoften.dashboard.widgets.forms import form, saved
from howoften.data.analysis.findings.checks import Checked
from howoften.data.analysis.scope import Scope
from howoften.data.store.projects import today
from howoften.data.store.work import Done, mark_done, unmark_done

ACTIONS_UNFOLDED = 3
_STATE_COLOURS: dict[State, str] = {
    "too_early": "blue",
    "worked": "green",
    "no_effect": "orange",
    "unmeasured": "gray",
}


def action_cards(context: Context, actions: Sequence[Action]) -> None:
    numbered = list(enumerate(actions, 1))
    for number, action in numbered[:ACTIONS_UNFOLDED]:
        _action_card(context, action, number)
    if rest := numbered[ACTIONS_UNFOLDED:]:
        with st.expander(count(len(rest), "more action"), type="compact"):
            for number, action in rest:
                _action_card(context, action, number)


def _action_card(context: Context, action: Action, number: int) -> None:
    title, evidence = words.action_title(action), words.action_evidence(action)
    with st.container(border=True, gap="xsmall", key=f"card_action_{number}"):
        st.markdown(f"**{number}\\. {md(title)}** :blue-badge[{words.gain_text(action)}]")
        st.caption(md(evidence))
        _prompts(action.prompts)
        with st.container(horizontal=True):
            read = st.button("Read the answers", f"read_{number}_{action.key}", size="small")
            done = context.may_edit and st.button(
                "Mark as done", f"done_{number}_{action.key}", icon=":material/check:", size="small"
            )
    if read:
        open_behind(context, title, action.behind, evidence)
    elif done:
        _ask_when(context, action)


def _prompts(prompts: Sequence[str]) -> None:
    title = "Its prompt" if len(prompts) == 1 else f"Its {len(prompts)} prompts"
    st.expander(title, type="compact").markdown("\n".join(f"- {md(each)}" for each in prompts))


@st.dialog("Mark as done")
def _ask_when(context: Context, action: Action) -> None:
    """A dialog keeps its action, even if new answers reorder the list meanwhile."""
    title = words.action_title(action)
    st.markdown(f"**{md(title)}**")
    st.caption(
        "From that day on, its prompts are compared with your others. "
        f"A first result takes at least {LOOKS[0]} days of answers."
    )
    with form(context, "action_done", today(context.ensure_project())) as marking:
        day = st.date_input("Done on", marking.stored, EARLIEST, LATEST, format="YYYY-MM-DD")
        if marking.submitted("Start the check", type="primary"):
            mark_done(context.db, context.scope.project_id, action, title, day)
            saved("Marked as done. Its result is under “Work done”.")


def work_cards(context: Context, work: Sequence[Checked]) -> None:
    for number, checked in enumerate(work):
        done, proof = checked.done, checked.proof
        card = st.container(border=True, key=f"card_work_{number}")
        said, shown = card.columns(2, gap="medium") if checked.rows else (card, card)
        with said.container(gap="xsmall"):
            st.markdown(f":{_STATE_COLOURS[proof.state]}[**{words.proof_text(proof)}**]")
            st.markdown(md(done.title))
            st.caption(md(words.proof_detail(checked)))
            _prompts(done.prompts)
            if context.may_edit:
                _undo(context, done)
        if checked.rows:
            unfiltered = Scope(context.scope.project_id, context.scope.brand)
            caption = f"Share of answers that name {done.brand}"
            with shown:
                row_bars(context, checked.rows, caption, f"work_{number}", scope=unfiltered)


def _undo(context: Context, done: Done) -> None:
    with st.popover("Undo", type="tertiary", icon=":material/undo:", key=f"ask_{done.key}"):
        st.write("This ends its check. It is offered again if the answers still call for it.")
        if st.button("Mark as not done", f"undo_{done.key}"):
            unmark_done(context.db, context.scope.project_id, done)
            saved("Marked as not done.")
