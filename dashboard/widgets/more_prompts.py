"""Proposals for a list of prompts that exists already."""

from collections.abc import Sequence

import streamlit as st

from howoften.core.proposing.drafts import Draft, unseen
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import first_run as say
from howoften.dashboard.sentences.words import dotted
from howoften.dashboard.widgets.business_fields import (
    ask_trade,
    ask_writer,
    described,
    proposals_for,
)
from howoften.dashboard.widgets.forms import form
from howoften.dashboard.widgets.text import note
from howoften.data.store.first_run import change_first_run, first_run

LIST_HEIGHT = 320


def more_prompts(context: Context, known: Sequence[str]) -> list[Draft]:
    """The proposals that the user has ticked. Adding them to the list is up to the caller."""
    project_id = context.scope.project_id
    key = f"proposed_prompts_{project_id}"
    with form(context, "more_prompts", first_run(context.db, project_id).business) as asking:
        typed = ask_trade(asking.stored)
        by_model, language = ask_writer(asking.stored)
        if asking.submitted("Propose prompts", icon=":material/auto_awesome:"):
            own = next((each.name for each in context.brands if not each.competitor), "")
            site = asking.stored.site if asking.stored else ""
            business = described(asking.stored, **typed, brand=own, site=site, language=language)
            st.session_state[key] = (
                business,
                proposals_for(context, business, known, by_model=by_model),
            )
            if project_id:
                change_first_run(context.db, project_id, business=business)
    if key not in st.session_state:
        return []
    business, proposed = st.session_state[key]
    if warning := say.proposal_warning(proposed, business):
        note(warning)
    if not (drafts := unseen(proposed.drafts, known)):
        st.caption("The list has all of these. Try another audience, place or thing that it sells.")
        return []
    st.caption(md(f"{say.drafts_sentence(drafts)} {say.source_sentence(proposed)}"))
    every = st.checkbox(f"All {len(drafts)}", key=f"{key}_all")
    with st.container(height=LIST_HEIGHT, gap="xsmall"):
        return [
            each
            for each in drafts
            if st.checkbox(
                f"{md(each.prompt)} :gray[{md(dotted(each.topic, each.stage) or '–')}]",
                every,
                key=f"{key}_{every}_{each.prompt}",
                wrap=True,
            )
        ]
