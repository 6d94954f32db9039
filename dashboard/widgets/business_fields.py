"""Asking what a client sells, and proposing prompts from that."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from howoften.core.proposing.business import LONGEST_FIELD, Business
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.first_run import writer_label
from howoften.data.collect.completions import writer_name
from howoften.data.collect.prompt_writing import Proposed, propose, usual_cost
from howoften.data.store.prompts import tidy
from howoften.data.store.scoring import spec_of


def ask_trade(known: Business | None) -> dict[str, str]:
    """The fields of a `Business` that say what it sells."""

    def ask(field: str, label: str, example: str, help: str | None = None) -> tuple[str, str]:
        typed = getattr(known, field, "")
        return field, tidy(
            st.text_input(label, typed, LONGEST_FIELD, placeholder=example, help=help)
        )

    sells = ask(
        "category",
        "What does it sell?",
        "invoicing software, dentist, running shoes…",
        "A few words, as a buyer would say it. Put commas between several things.",
    )
    left, right = st.columns(2)
    with left:
        audience = ask("audience", "To whom?", "freelancers (optional)")
    with right:
        place = ask("place", "Where?", "Leeds, UK (optional)")
    return dict([sells, audience, place])


def ask_writer(known: Business | None) -> tuple[bool, str]:
    """Whether a model is to write, and in what language."""
    language = known.language if known else ""
    if not (writer := writer_name()):
        return False, language
    left, right = st.columns(2, vertical_alignment="bottom")
    language = left.text_input(
        "Language of the prompts", language, 40, placeholder="As buyers there"
    )
    return right.checkbox(md(writer_label(writer, usual_cost())), True), tidy(language)


def proposals_for(
    context: Context, business: Business, known: Sequence[str] = (), *, by_model: bool
) -> Proposed:
    with st.spinner("Writing prompts…"):
        return propose(business, list(map(spec_of, context.brands)), known, by_model=by_model)


def described(known: Business | None, **typed: str) -> Business:
    """A kind that the user chose holds for as long as it sells the same."""
    business = Business(**typed, kind=None)
    same = known and known.category == business.category
    return replace(business, kind=known.kind) if known and same else business
