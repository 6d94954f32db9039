"""Choosing engines, among them any model on OpenRouter or on a custom server."""

import re
from collections.abc import Callable, Sequence

import streamlit as st

from howoften.core.engines import (
    CUSTOM,
    NO_SEARCH,
    OPENROUTER,
    POPULAR_ON_OPENROUTER,
    engine_label,
    engine_labels,
    engine_name,
    named_model,
)
from howoften.core.errors import HowoftenError
from howoften.core.prices import listed_models
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.words import listed
from howoften.dashboard.widgets.provider_keys import key_row
from howoften.data.collect.key_checks import custom_models
from howoften.data.collect.keys import is_set_up
from howoften.data.collect.providers.chat_api import CustomServer
from howoften.data.collect.providers.registry import ENGINES, is_served, provider_for

_PLACES = {OPENROUTER: "OpenRouter", CUSTOM: "A custom server"}
_NO_ASSISTANT = re.compile(r"image|audio|codex|embed|guard|lyria|banana|decision|decider")


def within_reach(usual: list[str]) -> list[str]:
    """These engines, unless the only key at hand is for something else."""
    if not lacks_a_key(usual):
        return usual
    real = [each for each in (*ENGINES, *POPULAR_ON_OPENROUTER) if not provider_for(each).simulated]
    return next(([each] for each in real if not lacks_a_key([each])), usual)


def lacks_a_key(engines: list[str]) -> bool:
    return not all(is_set_up(provider_for(engine)) for engine in engines)


def ask_engines(planned: Sequence[str], key: str = "study_engines") -> list[str]:
    """A list of the engines that can be collected, and a way to add a model to it."""
    added: list[str] = st.session_state.setdefault("added_models", [])
    served = [each for each in planned if is_served(each)]
    titles = engine_labels(dict.fromkeys([*ENGINES, *POPULAR_ON_OPENROUTER, *served, *added]))
    key = f"{key}_{','.join(served)}"  # Another plan starts from its own engines.
    st.session_state.setdefault(key, served)

    def choose(engine: str) -> None:
        added.append(engine)
        st.session_state[key] = list(dict.fromkeys([*st.session_state[key], engine]))

    chosen = st.multiselect(
        "Engines",
        list(titles),
        format_func=titles.__getitem__,
        key=key,
        help="The simulated engine is free and needs no key. Its answers are invented.",
    )
    if unserved := [engine_label(each) for each in planned if each not in served]:
        st.caption(md(f"{listed(unserved)} can be imported, but not collected."))
    add_a_model(choose, key)
    return chosen


def add_a_model(choose: Callable[[str], object], key: str) -> None:
    """`choose` is given the new engine, before the page is drawn again."""
    if not st.toggle(
        "Add another model, from OpenRouter or your own server", key=f"{key}_adding", wrap=True
    ):
        return
    with st.container(border=True):
        place = st.radio(
            "Where it runs",
            list(_PLACES),
            format_func=_PLACES.__getitem__,
            horizontal=True,
            key=f"{key}_place",
        )
        if place == CUSTOM:
            key_row(CustomServer, key)
        st.selectbox(
            "Model",
            _on_server() if place == CUSTOM else _on_openrouter(),
            None,
            placeholder="Choose one, or type its name",
            accept_new_options=True,
            key=f"{key}_model_{place}",
        )
        if place == OPENROUTER:
            st.checkbox("Let it search the web", True, key=f"{key}_search")
        st.button("Add this model", key=f"{key}_add", on_click=_add, args=(choose, key))
        if refusal := st.session_state.pop(f"{key}_refused", None):
            st.error(md(refusal), icon=":material/error:")


def _on_openrouter() -> list[str]:
    popular = [named_model(each).model or "" for each in POPULAR_ON_OPENROUTER]
    named = [each for each in listed_models(OPENROUTER) if "/" in each and ":" not in each]
    return list(dict.fromkeys(popular + [m for m in named if not _NO_ASSISTANT.search(m)]))


def _on_server() -> list[str]:
    """Asked once for each address in a visit, since a server may be slow to answer."""
    if not is_set_up(CustomServer):
        return []
    try:
        name = f"models_at_{CustomServer.address()}"
        if name not in st.session_state:
            st.session_state[name] = custom_models()
    except HowoftenError as refusal:
        st.caption(md(f"Its models cannot be listed. {refusal}"))
        return []
    return list(st.session_state[name])


def _add(choose: Callable[[str], object], key: str) -> None:
    state = st.session_state
    place = state[f"{key}_place"]
    model = (state.get(f"{key}_model_{place}") or "").strip().removeprefix(f"{place}:")
    plain = place == OPENROUTER and not state.get(f"{key}_search")
    engine = engine_name(f"{place}:{model}{NO_SEARCH * plain}")
    try:
        if not model or " " in model or not is_served(engine):
            raise HowoftenError("Choose a model, or type its name as the server has it.")
        provider_for(engine).check_engine(engine)
    except HowoftenError as refusal:
        state[f"{key}_refused"] = str(refusal)
    else:
        state[f"{key}_adding"] = False
        choose(engine)
