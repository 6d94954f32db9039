"""The cap and the button of a form that spends money."""

import math
from collections.abc import Hashable

import streamlit as st

from howoften.core.money import MOST_USD
from howoften.dashboard.sentences.collection import PRICE_CHANGED


def spend_button(label: str, key: str, shown: Hashable, *, disabled: bool = False) -> bool:
    """Whether it was pressed while `shown`, the price and the payer, was on the screen.

    A field left without Enter reaches the server together with the press, and may change the price.
    The button for another price is another widget, which nobody has pressed yet.
    """
    pressed_at = f"{key}_pressed"
    notice = st.empty()
    if st.session_state.pop(pressed_at, shown) != shown:
        notice.warning(PRICE_CHANGED, icon=":material/price_change:")
    return st.button(
        label,
        f"{key}_{shown}",
        type="primary",
        on_click=st.session_state.update,
        args=({pressed_at: shown},),
        disabled=disabled,
    )


def ask_cap(suggested: float, key: str, why: str, label: str = "Spending cap") -> float:
    """It follows the suggestion until the user sets it, and then stays as it was left."""
    chosen = f"{key}_chosen"

    def keep() -> None:
        st.session_state[chosen] = True

    if key not in st.session_state:
        st.session_state[chosen] = False
    suggested = float(min(math.ceil(round(suggested * 100, 6)) / 100, MOST_USD))
    # Setting it again would wipe what is being typed.
    if not st.session_state[chosen] and st.session_state.get(key) != suggested:
        st.session_state[key] = suggested
    cap: float = st.number_input(
        f"{label}, in US dollars",
        0.0,
        float(MOST_USD),
        step=1.0,
        key=key,
        on_change=keep,
        help=why,
    )
    return cap
