"""The project's prompts: which are asked, by which study, and which are retired."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.sentences.words import count
from howoften.dashboard.views.tracking import prompt_dialogs as dialogs
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.offers import nameless_prompts
from howoften.dashboard.widgets.prompt_fields import tick_prompts
from howoften.dashboard.widgets.tables import download, picking_key
from howoften.dashboard.widgets.text import note
from howoften.data.collect.progress import StudyProgress
from howoften.data.collect.prompt_list import Listed
from howoften.data.collect.prompt_warnings import case_warnings
from howoften.data.store.tables import Prompt

ROWS_SHOWN = 12


def prompt_list(
    context: Context, listed: Sequence[Listed], studies: Sequence[StudyProgress]
) -> None:
    active = [each for each in listed if each.prompt.active]
    retired = [each for each in listed if not each.prompt.active]
    shown, search = active, ""
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Add prompts", icon=":material/add:", type="primary"):
            dialogs.add_dialog(context, studies)
        if retired:
            titles = {
                "active": f"Active ({len(active):,})",
                "retired": f"Retired ({len(retired):,})",
            }
            shown = retired if inputs.pick_button("Show", "listed", titles) == "retired" else active
        if len(listed) > ROWS_SHOWN:
            search = inputs.text(
                "Search",
                "listed_search",
                placeholder="Search prompts, topics and stages",
                icon=":material/search:",
                label_visibility="collapsed",
            )
    for warning in case_warnings([each.prompt.text for each in active]):
        note(warning)
    if active:
        nameless_prompts(context)
    if shown := [each for each in shown if _matches(each.prompt, search)]:
        _table(context, shown, studies)
    elif listed:
        st.caption("No prompt matches." if search else "Every prompt is retired.")
    if listed:
        download(pd.DataFrame(map(_row, listed)), "prompt-list")


def _matches(prompt: Prompt, search: str) -> bool:
    said = f"{prompt.text} {prompt.topic or ''} {prompt.stage or ''}".casefold()
    return all(word in said for word in search.casefold().split())


def _table(context: Context, shown: list[Listed], studies: Sequence[StudyProgress]) -> None:
    actions = st.container(horizontal=True, vertical_alignment="center")
    ticked = tick_prompts(
        [each.prompt for each in shown],
        picking_key(dialogs.TICKS),
        rows_shown=ROWS_SHOWN,
        asked_in=[", ".join(each.studies) or None for each in shown],
    )

    def pressed(label: str, icon: str) -> bool:
        return actions.button(label, icon=f":material/{icon}:", size="small", disabled=not ticked)

    if not shown[0].prompt.active:
        if pressed("Bring back", "undo"):
            dialogs.ask_dialog(context, ticked, studies)
    else:
        if pressed("Retire", "archive"):
            dialogs.retire_dialog(context, ticked)
        if dialogs.takers(studies) and pressed("Ask in a study", "playlist_add"):
            dialogs.ask_dialog(context, ticked, studies)
    if pressed("Topic and stage", "sell"):
        dialogs.describe_dialog(context, ticked)
    actions.caption(
        f"{len(ticked):,} of {count(len(shown), 'prompt')} ticked"
        if ticked
        else "Tick prompts at the left of the list to change them."
    )


def _row(listed: Listed) -> dict[str, str | None]:
    prompt = listed.prompt
    return {
        "Prompt": prompt.text,
        "Topic": prompt.topic,
        "Stage": prompt.stage,
        "Active": "yes" if prompt.active else "no",
        "Asked in": ", ".join(listed.studies),
    }
