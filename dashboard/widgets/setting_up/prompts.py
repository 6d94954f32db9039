"""The second step: editing the proposed prompts."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from howoften.core.proposing.business import Business
from howoften.core.proposing.drafts import STAGES, Draft
from howoften.core.proposing.kinds import KINDS
from howoften.core.proposing.languages import LANGUAGES, language_of_templates
from howoften.core.proposing.trades import trades_of
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import first_run as say
from howoften.dashboard.sentences.words import count, joined
from howoften.dashboard.widgets.business_fields import proposals_for
from howoften.dashboard.widgets.provider_keys import key_row
from howoften.dashboard.widgets.setting_up.describe import keep_proposals
from howoften.dashboard.widgets.tables import forget_pick, picking_key
from howoften.dashboard.widgets.text import lead, note, refusals
from howoften.data.collect.completions import writer_name
from howoften.data.collect.prompt_writing import usual_cost
from howoften.data.collect.proposals import LONGEST_PROMPT
from howoften.data.collect.providers.registry import PROVIDERS
from howoften.data.store.first_run import FirstRun, Row, change_first_run
from howoften.data.store.prompts import tidy

_COLUMNS = {
    "ask": st.column_config.CheckboxColumn("Ask", width=60, default=True),
    "topic": st.column_config.TextColumn("Topic", width=130, max_chars=100),
    "stage": st.column_config.SelectboxColumn("Buying stage", width=130, options=STAGES),
}


def edit_prompts(context: Context, state: FirstRun, business: Business) -> None:
    lead(
        f"Would {business.brand}'s buyers ask these?",
        "Step 2 of 3. Double-click a prompt to reword it, untick any that does not fit, and add "
        "your own in the last row. You can change them later too.",
    )
    if state.warning:
        note(state.warning)
    with refusals():
        _write_again(context, state, business)
    chosen = asked(rows := _table(context, state))
    st.caption(md(joined(f"{count(len(chosen), 'prompt')} ticked.", state.source, say.BRANDED)))
    with st.container(horizontal=True):
        back = st.button("Back")
        onward = st.button("Next: engines and cost", type="primary", disabled=not chosen)
    if rows != state.rows:
        change_first_run(context.db, context.scope.project_id, rows=rows)
    if back or onward:
        change_first_run(
            context.db, context.scope.project_id, step="start" if onward else "describe"
        )
        st.rerun()


def asked(rows: tuple[Row, ...]) -> list[Draft]:
    ticked: dict[str, Draft] = {}
    for row in rows:
        if row.ask:
            ticked.setdefault(row.prompt.casefold(), Draft(*row[1:]))
    return list(ticked.values())


def _table(context: Context, state: FirstRun) -> tuple[Row, ...]:
    """The editor keeps its edits apart from its rows, so those must not change under it."""
    key = picking_key(f"proposals_{context.scope.project_id}")
    if key not in st.session_state:
        st.session_state["proposals_shown"] = state.rows
    frame = pd.DataFrame(st.session_state["proposals_shown"], columns=list(Row._fields))
    # A cell wraps its text only if its row is tall.
    on_a_phone = "Mobi" in st.context.headers.get("User-Agent", "")
    width, row_height = (290, 68) if on_a_phone else (620, None)
    prompt = st.column_config.TextColumn("Prompt", width=width, max_chars=LONGEST_PROMPT)
    edited = st.data_editor(
        frame.astype({"ask": bool, "prompt": "string", "topic": "string", "stage": "string"}),
        key=key,
        column_config={**_COLUMNS, "prompt": prompt},
        row_height=row_height,
        hide_index=True,
        num_rows="add",
        height=460,
        placeholder="",
    ).fillna({"ask": True, "prompt": "", "topic": "", "stage": ""})
    return tuple(
        Row(bool(ask), tidy(prompt), tidy(topic) or None, stage or None)
        for ask, prompt, topic, stage in edited.itertuples(index=False)
        if tidy(prompt)
    )


def _write_again(context: Context, state: FirstRun, business: Business) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if state.by_templates:
            guess = trades_of(business)[0].kind
            kind = st.selectbox(
                "Worded for", KINDS, KINDS.index(guess), say.KIND_NAMES.__getitem__, width=280
            )
            if kind != guess:
                _replace(context, replace(business, kind=kind), by_model=False)
            written = language_of_templates(business)
            chosen = st.selectbox("Written in", LANGUAGES, LANGUAGES.index(written), width=140)
            if chosen != written:
                _replace(context, replace(business, language=chosen), by_model=False)
        with st.popover("Have a model write them", icon=":material/auto_awesome:"):
            st.caption("A model fits them to the trade, in any language. Your own wording stays.")
            if not writer_name():
                writing = {each.label: each for each in PROVIDERS if each.label_model}
                key_row(writing[st.selectbox("Model from", list(writing))], "writer")
                return
            language = st.text_input(
                "Language", business.language, 40, placeholder="As buyers there"
            )
            if st.button(md(say.writer_label(writer_name() or "", usual_cost())), type="primary"):
                _replace(context, replace(business, language=tidy(language)), by_model=True)


def _replace(context: Context, business: Business, *, by_model: bool) -> None:
    proposed = proposals_for(context, business, by_model=by_model)
    keep_proposals(context, context.scope.project_id, business, proposed)
    forget_pick(f"proposals_{context.scope.project_id}")
    st.rerun()
