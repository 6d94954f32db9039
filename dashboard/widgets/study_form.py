"""The dialog that turns a plan into a study, with its price shown before anything is sent."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Self

import streamlit as st

from howoften.core.engines import GROUNDED, SIMULATED_ENGINE, engine_label
from howoften.core.errors import HowoftenError
from howoften.core.markets import market_label
from howoften.core.matching.matcher import BrandSpec
from howoften.core.planning.priced_plan import Plan
from howoften.dashboard.address import switch_project
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import collection as say
from howoften.dashboard.sentences.words import count, joined, listed
from howoften.dashboard.widgets.provider_keys import key_row
from howoften.dashboard.widgets.spending import ask_cap, spend_button
from howoften.dashboard.widgets.text import note, refusals
from howoften.data.analysis.plan import settled_cells
from howoften.data.analysis.scope import Scope
from howoften.data.collect import proposals
from howoften.data.collect.keys import find_key
from howoften.data.collect.proposals import Proposal, StudyQuote
from howoften.data.collect.providers.gemini_api import GROUNDING_NOTICE
from howoften.data.collect.providers.registry import ENGINES, LABELLERS
from howoften.data.collect.studies import check_name, free_name, start_study
from howoften.data.demo import DEMO_PROJECTS
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.prompt_lists import read_prompts
from howoften.data.store.brands import add_brand, clean_spec, list_brands
from howoften.data.store.prices import own_prices
from howoften.data.store.projects import (
    DEFAULT_PROJECT,
    ensure_project,
    find_project,
    list_projects,
)
from howoften.data.store.prompts import CellKey, distinct, list_prompts, tidy
from howoften.data.store.scoring import finish_rescoring
from howoften.data.store.tables import Project

REPEATS = {"No": None, "Every week": 7, "Every 2 weeks": 14, "Every 4 weeks": 28, "Every day": 1}


@dataclass(frozen=True)
class Pilot:
    """What the dialog starts from."""

    engines: Sequence[str] = ("chatgpt",)
    runs: int = 43
    days: int = 7
    markets: int = 0
    """Like `prompts`, how many the plan allowed for, or 0 without a plan."""
    prompts: int = 0
    margin: float | None = None
    undecided: bool = False
    note: str = ""
    budget: float | None = None
    """What the plan was made to fit. No suggested cap goes above it."""

    @classmethod
    def of(cls, plan: Plan) -> Self:
        brief = plan.brief
        return cls(
            engines=list(brief.prices),
            runs=plan.runs_per_cell * plan.periods,
            days=plan.days * plan.periods,
            markets=brief.markets,
            prompts=brief.prompts,
            budget=brief.target if brief.question == "budget" else None,
        )


@st.dialog("Start collecting", width="large")
def start_pilot(context: Context, pilot: Pilot) -> None:
    with refusals():
        _ask_study(context, pilot, _ask_target(context))


def _ask_study(context: Context, pilot: Pilot, target: Project | str) -> None:
    project_id = _id_of(target)
    if pilot.note:
        note(pilot.note)
    what, how = st.columns(2, gap="large")
    with what:
        brand = _ask_brand(context, project_id)
        above = st.container()
        settled = _ask_undecided(context, project_id, pilot.undecided)
        with above:
            texts = _ask_prompts(context, project_id, pilot.prompts, or_all=settled is not None)
    with how:
        proposal = Proposal(
            prompts=texts,
            engines=_ask_engines(pilot.engines),
            markets=_ask_markets(pilot.markets, settled if pilot.undecided else None),
            runs=pilot.runs,
            cap=None,
            brand=brand,
            settled=settled,
        )
        proposal = _ask_options(_ask_schedule(proposal, pilot.days), pilot.margin)
        proposal = _ask_what_engines_need(context, project_id, proposal)
    if not texts:
        st.caption("Add a prompt to see the price. Nothing is sent until you press Start.")
    elif set(proposals.unpriced(context.db, project_id, proposal.engines)) - set(proposal.prices):
        st.caption("Type the price of an answer above, since a cap cannot be kept without it.")
    elif GROUNDED not in proposal.engines or proposal.accept_grounding_terms:
        _confirm(context, target, proposals.quote(context.db, project_id, proposal))


def _ask_target(context: Context) -> Project | str:
    """The project that gets the study, or the name of a new one."""
    if context.project and not context.in_demo:
        return context.project
    others = [each.name for each in list_projects(context.db) if each.name not in DEMO_PROJECTS]
    name = DEFAULT_PROJECT
    if context.in_demo:
        name = st.selectbox(
            "The demo stays as it is. Put this study in the project",
            list(dict.fromkeys([DEFAULT_PROJECT, *others])),
            accept_new_options=True,
            help="Choose a project, or type a name for a new one.",
            key="study_project",
        )
    found = find_project(context.db, name)
    if found and context.project and found.id == context.project.id:
        raise HowoftenError("Real answers never go into the demo. Choose another project.")
    return found or tidy(name)


def _id_of(target: Project | str) -> int | None:
    return None if isinstance(target, str) else target.id


def _ask_undecided(context: Context, project_id: int | None, planned: bool) -> Set[CellKey] | None:
    """The cells to leave out, if the user wants that."""
    if project_id is None:
        return None
    scope = context.scope if project_id == context.scope.project_id else Scope(project_id)
    if not (settled := context.load(settled_cells, scope=scope)):
        return None
    why = (
        f"Leaves out a prompt on each engine and market where {scope.brand or 'your brand'}'s "
        f"class is settled ({len(settled):,} in all), counting all stored answers."
    )
    return settled if st.checkbox("Only undecided prompts", planned, help=md(why)) else None


def _ask_brand(context: Context, project_id: int | None) -> str | None:
    if project_id and any(not each.competitor for each in list_brands(context.db, project_id)):
        return None
    return st.text_input("Your brand", placeholder="As an assistant would write it").strip() or None


def _ask_prompts(
    context: Context, project_id: int | None, planned: int, *, or_all: bool
) -> list[str]:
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
    texts, whose = distinct(texts), ""
    if or_all and not texts:
        texts, whose = [each.text for each in stored], ": all of this project's"
    plan = f" The plan allowed for {planned:,}." if planned and planned != len(texts) else ""
    st.caption(f"{count(len(texts), 'prompt')}{whose}.{plan}")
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


def _ask_markets(planned: int, settled: Set[CellKey] | None) -> list[str]:
    places = sorted(proposals.places(), key=lambda code: (len(code), market_label(code)))
    usual = sorted({market for _, market, _ in settled or ()} & proposals.places()) or ["US"]
    chosen = st.multiselect("Markets", places, usual, format_func=market_label, key="study_markets")
    if planned > 1 and planned != len(chosen):
        st.caption(f"The plan allowed for {planned}.")
    return chosen


def _ask_schedule(proposal: Proposal, days: int) -> Proposal:
    with st.container(horizontal=True):
        runs = st.number_input("Answers a prompt", 1, value=max(proposal.runs, 1))
        days = st.number_input(
            "Days",
            1,
            proposals.MOST_DAYS,
            min(max(days, 1), proposals.MOST_DAYS),
            help="Answers are spread over these days. With one day, all are asked for at once.",
        )
        repeat = st.selectbox("Repeat", list(REPEATS))
    if days > 1 and list(proposal.engines) == [SIMULATED_ENGINE]:
        st.caption("To see all the simulated results at once, set Days to 1.")
    return replace(proposal, runs=runs, days=days, every=REPEATS[repeat])


def _ask_options(proposal: Proposal, margin: float | None) -> Proposal:
    with st.expander("More options", expanded=margin is not None):
        if st.checkbox("Stop a prompt once it is precise enough", margin is not None):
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
    # A price typed in the demo goes with the study to its project.
    typed = own_prices(context.db, context.project.id if context.project else None)
    prices = {
        engine: price.usd
        for engine, price in typed.items()
        if engine in proposal.engines and price.usd is not None
    }
    rest = [engine for engine in proposal.engines if engine not in prices]
    for engine in proposals.unpriced(context.db, project_id, rest):
        label = f"Price of one answer on {engine_label(engine)}, in US dollars"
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


def _confirm(context: Context, target: Project | str, priced: StudyQuote) -> None:
    project_id = _id_of(target)
    st.header(md(say.price_sentence(priced)), anchor=False)
    st.caption(md(joined(say.unit_prices_sentence(priced), _target_sentence(target))))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = free_name(context.db, project_id, "Pilot")
        name = st.text_input("Study name", usual, key=f"study_name_{project_id}")
        rounds = 4 if priced.proposal.every else 1
        why = "Nothing is sent once this is used up. It covers every repeat of the study."
        cap = ask_cap(priced.safe_cap * rounds, "study_cap", why)
    quote = proposals.quote(context.db, project_id, replace(priced.proposal, cap=cap))
    shown = project_id or target, priced.total_runs, priced.cost, priced.safe_cap, rounds
    pressed = spend_button("Start collecting", "study_start", shown)
    # Above the button, a warning about a cap just typed would move it from under the click.
    for warning in quote.warnings:
        note(warning)
    if pressed:
        _start(context, target, name, quote)


def _target_sentence(target: Project | str) -> str:
    where = f"a new project, “{target}”" if isinstance(target, str) else f"“{target.name}”"
    return f"The answers go into {where}."


def _start(context: Context, target: Project | str, name: str, quote: StudyQuote) -> None:
    brand = quote.proposal.brand and clean_spec(BrandSpec(quote.proposal.brand))
    check_name(name)
    with st.spinner("Starting…"):
        proposals.check_with_providers(quote.proposal)
        project = ensure_project(context.db, target) if isinstance(target, str) else target
        if brand:
            add_brand(context.db, project.id, brand, competitor=False)
            finish_rescoring(context.db, project.id)
        start_study(context.db, project.id, name, quote)
    switch_project(project)
    context.open("tracking")
