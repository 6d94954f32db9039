"""Pasting API keys. A saved key is never shown again."""

import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.escaping import md
from howoften.dashboard.widgets.text import refusals
from howoften.data.collect.keys import IN_FILE, IN_KEYRING, find_key, forget_key, save_key
from howoften.data.collect.providers.base import Provider
from howoften.data.collect.providers.registry import PROVIDERS


def keys_panel() -> None:
    st.caption(
        "A pasted key stays on the computer that runs howoften, in its keyring or in a file that "
        "only you can read. It never goes into the database or a report."
    )
    for provider in PROVIDERS:
        if provider.key_variables:
            key_row(provider, "panel")


def key_row(provider: type[Provider], place: str) -> None:
    variable, found = provider.key_variables[0], find_key(*provider.key_variables)
    name = f"{place}_{variable}"
    if found is None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(
                f"{provider.label} key",
                type="password",
                placeholder="Paste it here",
                help=f"Or set `{variable}` in the environment.",
                autocomplete="off",
                key=name,
                on_change=_save,
                args=(variable, name),
            )
            st.button("Save", key=f"save_{name}", on_click=_save, args=(variable, name))
        # Drawn here, since whatever a callback draws goes to the top of the page, behind a dialog.
        if refusal := st.session_state.get(f"refused_{name}"):
            st.error(md(refusal), icon=":material/error:")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":green[:material/check:] **{provider.label}** key found in {md(found.place)}")
        forget = found.place in (IN_FILE, IN_KEYRING) and st.button("Forget", f"forget_{name}")
    if forget:
        with refusals():
            forget_key(variable)
            st.rerun()


def _save(variable: str, field: str) -> None:
    if pasted := st.session_state.get(field):
        st.session_state[field] = st.session_state[f"refused_{field}"] = ""
        try:
            save_key(variable, pasted)
        except HowoftenError as refusal:
            st.session_state[f"refused_{field}"] = str(refusal)
