"""Pasting and testing API keys. A saved key is never shown again."""

from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from howoften.core.errors import HowoftenError
from howoften.dashboard.escaping import md
from howoften.dashboard.widgets.text import refusals
from howoften.data.collect import keys
from howoften.data.collect.key_checks import check_key
from howoften.data.collect.providers.base import Provider
from howoften.data.collect.providers.registry import PROVIDERS, provider_for


def keys_panel() -> None:
    st.caption(
        "A pasted key stays on the computer that runs howoften, in its keyring or in a file that "
        "only you can read. It never goes into the database or a report."
    )
    for provider in PROVIDERS:
        if provider.key_variables:
            key_row(provider, "panel")


def keys_for(engines: Iterable[str], place: str) -> None:
    """Ask for the keys that these engines lack. One that is pasted here stays, to be tested."""
    for provider in dict.fromkeys(map(provider_for, engines)):
        asked = f"asked_{place}_{provider.label}"
        if st.session_state.get(asked) or not keys.is_set_up(provider):
            st.session_state[asked] = True
            key_row(provider, place)


def key_row(provider: type[Provider], place: str) -> None:
    if provider.address_variable:
        _server_row(provider, provider.address_variable, place)
        return
    variable, found = provider.key_variables[0], keys.key_for(provider)
    name = f"{place}_{variable}"
    if found is None:
        _field(f"{provider.label} key", variable, name, partial(keys.save_key, variable))
    else:
        said = f"**{provider.label}** key {'kept' if found.pasted else 'found'} in {found.place}"
        _found(provider, said, "Test this key", [variable] * found.pasted, name)


def _server_row(provider: type[Provider], variable: str, place: str) -> None:
    address, key = keys.find_key(variable), keys.key_for(provider)
    name, key_variable = f"{place}_{variable}", provider.key_variables[0]
    if address is None:
        label = f"{provider.label} address (any that is OpenAI-compatible)"
        _field(label, variable, name, partial(keys.save_address, provider), secret=False)
        return
    with refusals():
        said = f"**{provider.label}** at {md(keys.address_of(provider))}"
        said += ", with a key" * bool(key)
        pasted = [variable] * address.pasted + [key_variable] * bool(key and key.pasted)
        _found(provider, said, "Test this server", pasted, name)
    if key is None:
        save = partial(keys.save_key, key_variable)
        _field("Its key, if it needs one", key_variable, f"{place}_{key_variable}", save)


def _found(provider: type[Provider], said: str, test: str, pasted: list[str], name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/key: {said}")
        why = "Sends one small request, which costs less than a cent."
        buttons = st.container(horizontal=True, width="content")
        tested = buttons.button(test, f"test_{name}", help=why)
        if pasted:
            buttons.button("Forget", f"forget_{name}", on_click=_forget, args=(pasted, name))
    _show_refusal(name)
    if tested:
        with st.spinner(f"Asking {provider.label}"):
            works, sentence = check_key(provider)
        {True: st.success, False: st.error, None: st.warning}[works](md(sentence))


def _field(
    label: str, variable: str, name: str, save: Callable[[str], object], *, secret: bool = True
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            label,
            type="password" if secret else "default",
            placeholder="Paste it here" if secret else "http://localhost:11434/v1",
            help=f"Or set `{variable}` in the environment.",
            autocomplete="off",
            key=name,
            on_change=_save,
            args=(save, name),
        )
        st.button("Save", key=f"save_{name}", on_click=_save, args=(save, name))
    _show_refusal(name)


def _show_refusal(name: str) -> None:
    # Drawn here, since whatever a callback draws goes to the top of the page, behind a dialog.
    if refusal := st.session_state.get(f"refused_{name}"):
        st.error(md(refusal), icon=":material/error:")


def _save(save: Callable[[str], object], field: str) -> None:
    if pasted := st.session_state.get(field):
        st.session_state[field] = st.session_state[f"refused_{field}"] = ""
        try:
            save(pasted)
        except HowoftenError as refusal:
            st.session_state[f"refused_{field}"] = str(refusal)


def _forget(variables: list[str], name: str) -> None:
    try:
        for variable in variables:
            keys.forget_key(variable)
    except HowoftenError as refusal:
        st.session_state[f"refused_{name}"] = str(refusal)
