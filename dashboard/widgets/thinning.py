"""Saying so when a long period's figures rest on some of its days."""

import streamlit as st

from howoften.dashboard.context import Context
from howoften.dashboard.sentences.rates import thinning_sentence
from howoften.data.analysis.outline import thinning


def note_thinning(context: Context, figures: str, *, latest: bool = False) -> None:
    if sentence := thinning_sentence(context.load(thinning), figures, latest=latest):
        st.caption(sentence)
