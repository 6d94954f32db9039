"""The dialog that turns a plan into a study, with its price shown before anything is sent."""

import math
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from howoften.core.engines import GROUNDED, SIMULATED_ENGINE, engine_label
from howoften.core.errors import HowoftenError
from howoften.core.markets import market_label
from howoften.core.matching.matcher import BrandSpec
from howoften.core.money import MOST_USD
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.collection import price_sentence
from howoften.dashboard.sentences.words import count, listed
from howoften.dashboard.widgets.provider_keys import key_row
from howoften.dashboard.widgets.text import note, refusals
from howoften.data.collect import proposals
from howoften.data.collect.keys import find_key
from howoften.data.collect.proposals import Proposal, StudyQuote
from howoften.data.collect.providers.gemini_api import GROUNDING_NOTICE
from howoften.data.collect.providers.registry import ENGINES, LABELLERS
from howoften.data.collect.studies import free_name, start_study
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.prompt_lists import read_prompts
from howoften.data.store.brands import add_brand, clean_spec, list_brands
from howoften.data.store.projects import find_project
from howoften.data.store.prompts import distinct, list_prompts
from howoften.data.store.scoring import finish_rescoring

REPEATS = {"No": None, "Every week": 7, "Every 2 weeks": 14, "Every 4 weeks": 28, "Every day": 1}


@st.dialog("Start collecting", width="large")
def start_pilot(
    context: Context,
    *,
    engines: Sequence[str],
    runs: int,
    days: int,
    markets: int,
    prompts: int,
    margin: float | None,
) -> None:
    """`markets` and `prompts` are how many the plan allowed for, or 0 without a plan."""
    project = find_project(context.db) if context.in_demo else context.project
    project_id = project.id if project else None
    if context.in_demo:
        st.caption("The demo stays as it is: this study goes into your default project.")
    what, how = st.columns(2, gap="large")
    with what:
        brand = _ask_brand(context, project_id)
        texts = _ask_prompts(context, project_id, prompts)
    with how:
        proposal = Proposal(
            prompts=texts,
            engines=_ask_engines(engines),
            markets=_ask_markets(markets),
            runs=runs,
            cap=None,
            brand=brand,
        )
        proposal = _ask_options(_ask_schedule(proposal, days), margin)
        proposal = _ask_what_engines_need(context, project_id, proposal)
    if not texts:
        st.caption("Add a prompt to see the price. Nothing is sent until you press Start.")
    elif set(proposals.unpriced(context.db, project_id, proposal.engines)) - set(proposal.prices):
        st.caption("Give the price of a run, since a cap cannot be kept without it.")
    elif GROUNDED not in proposal.engines or proposal.accept_grounding_terms:
        with refusals():
            _confirm(context, project_id, proposals.quote(context.db, project_id, proposal))


def _ask_brand(context: Context, project_id: int | None) -> str | None:
    if project_id and any(not each.competitor for each in list_brands(context.db, project_id)):
        return None
    return st.text_input("Your brand", placeholder="As an assistant would write it").strip() or None


def _ask_prompts(context: Context, project_id: int | None, planned: int) -> list[str]:
    texts = st.text_area(
        "Prompts, one to a line",
        placeholder="What a buyer would ask, without naming a brand:\n"
        "What is the best invoicing tool for freelancers?",
        height=180,
    ).splitlines()
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("From a file", icon=":material/upload_file:"):
            file = st.file_uploader(
                "A text file, or a table with a prompt column",
                type=["txt", "csv", "tsv", "xlsx", "json", "jsonl"],
            )
        if stored := list_prompts(context.db, project_id) if project_id else []:
            with st.popover("From this project", icon=":material/chat:"):
                known = [each.text for each in stored]
                every = st.checkbox(f"All {count(len(known), 'prompt')}")
                texts += known if every else st.multiselect("Or choose some", known, width=480)
    if file:
        with refusals():
            texts += read_prompts(InputFile.holding(file.name, file.getvalue()))
    texts = distinct(texts)
    plan = f" The plan allowed for {planned:,}." if planned and planned != len(texts) else ""
    st.caption(f"{count(len(texts), 'prompt')}.{plan}")
    return texts


def _ask_engines(planned: Sequence[str]) -> list[str]:
    chosen = st.multiselect(
        "Engines",
        list(ENGINES),
        [engine for engine in planned if engine in ENGINES],
        format_func=engine_label,
        help="The simulated engine is free and needs no key. Its answers are invented.",
    )
    if unserved := [engine_label(engine) for engine in planned if engine not in ENGINES]:
        st.caption(md(f"{listed(unserved)} can be imported, but not collected."))
    return chosen


def _ask_markets(planned: int) -> list[str]:
    places = sorted(proposals.places(), key=lambda code: (len(code), market_label(code)))
    chosen = st.multiselect("Markets", places, ["US"], format_func=market_label)
    if planned > 1 and planned != len(chosen):
        st.caption(f"The plan allowed for {planned}.")
    return chosen


def _ask_schedule(proposal: Proposal, days: int) -> Proposal:
    with st.container(horizontal=True):
        runs = st.number_input("Runs a cell", 1, value=max(proposal.runs, 1))
        days = st.number_input(
            "Days",
            1,
            proposals.MOST_DAYS,
            min(max(days, 1), proposals.MOST_DAYS),
            help="Runs are spread over these days. With one day they are all sent at once.",
        )
        repeat = st.selectbox("Repeat", list(REPEATS))
    if days > 1 and list(proposal.engines) == [SIMULATED_ENGINE]:
        st.caption("To see all the simulated results at once, set Days to 1.")
    return replace(proposal, runs=runs, days=days, every=REPEATS[repeat])


def _ask_options(proposal: Proposal, margin: float | None) -> Proposal:
    with st.expander("More options", expanded=margin is not None):
        if st.checkbox("Stop a cell once it is precise enough", margin is not None):
            points = st.number_input("Margin, in points", 0.5, 49.0, (margin or 0.1) * 100, 0.5)
            proposal = replace(proposal, margin=points / 100)
        labeller = st.selectbox(
            "Have a model label each answer",
            list(LABELLERS),
            None,
            format_func=engine_label,
            placeholder="No, use the built-in rules",
        )
    return replace(proposal, label_with=labeller)


def _ask_what_engines_need(
    context: Context, project_id: int | None, proposal: Proposal
) -> Proposal:
    prices = {}
    for engine in proposals.unpriced(context.db, project_id, proposal.engines):
        label = f"Price of one run on {engine_label(engine)}, in US dollars"
        if usd := st.number_input(label, 0.0, value=None, step=0.0001, format="%.4f"):
            prices[engine] = usd
    accepted = False
    if GROUNDED in proposal.engines:
        st.warning(md(GROUNDING_NOTICE), icon=":material/gavel:")
        accepted = st.checkbox("I have read Google's terms. Turn grounding on for this study.")
    used = [*proposal.engines, *filter(None, [proposal.label_with])]
    for provider in dict.fromkeys(ENGINES[engine] for engine in used):
        if provider.key_variables and not find_key(*provider.key_variables):
            key_row(provider, "study")
    return replace(proposal, prices=prices, accept_grounding_terms=accepted)


def _confirm(context: Context, project_id: int | None, priced: StudyQuote) -> None:
    st.header(md(price_sentence(priced)), anchor=False)
    notes = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Study name", free_name(context.db, project_id, "Pilot"))
        cap = _ask_cap(priced)
        start = st.button("Start collecting", type="primary", icon=":material/play_arrow:")
    quote = proposals.quote(context.db, project_id, replace(priced.proposal, cap=cap))
    with notes:
        for warning in quote.warnings:
            note(warning)
    if start:
        _start(context, name, quote)


def _ask_cap(priced: StudyQuote) -> float:
    """It follows the price until the user sets it, and then stays as it was left."""

    def keep() -> None:
        st.session_state["study_cap_chosen"] = True

    if "study_cap" not in st.session_state:
        st.session_state["study_cap_chosen"] = False
    if not st.session_state["study_cap_chosen"]:
        rounds = 4 if priced.proposal.every else 1
        suggested = math.ceil(priced.safe_cap * rounds * 100) / 100
        st.session_state["study_cap"] = float(min(suggested, MOST_USD))
    cap: float = st.number_input(
        "Spending cap, in US dollars",
        0.0,
        float(MOST_USD),
        step=1.0,
        key="study_cap",
        on_change=keep,
        help="Nothing is sent once this is used up. It covers every repeat of the study.",
    )
    return cap


def _start(context: Context, name: str, quote: StudyQuote) -> None:
    brand = quote.proposal.brand and clean_spec(BrandSpec(quote.proposal.brand))
    if not name.strip():
        raise HowoftenError("Give the study a name.")
    with st.spinner("Starting…"):
        proposals.check_with_providers(quote.proposal)
        project = context.ensure_project(real=True)
        if brand:
            add_brand(context.db, project.id, brand, competitor=False)
            finish_rescoring(context.db, project.id)
        start_study(context.db, project.id, name, quote)
    context.open("collect")
