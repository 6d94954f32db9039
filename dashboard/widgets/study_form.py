"""The dialog that turns a plan into a study, with its price shown before anything is sent."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Self

import streamlit as st

from howoften.core.engines import engine_label
from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.money import dollars
from howoften.core.planning.priced_plan import Plan
from howoften.dashboard.address import switch_project
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import collection as say
from howoften.dashboard.sentences.tracking_changes import cap_lasts_sentence
from howoften.dashboard.sentences.words import count, joined
from howoften.dashboard.widgets import study_fields as fields
from howoften.dashboard.widgets.engine_choice import ask_engines
from howoften.dashboard.widgets.prompt_fields import (
    keep_topics,
    tick_prompts,
    type_prompts,
    upload_prompts,
)
from howoften.dashboard.widgets.spending import ask_cap, spend_button
from howoften.dashboard.widgets.text import note, refusals
from howoften.data.analysis.plan import settled_cells
from howoften.data.analysis.scope import Scope
from howoften.data.collect import proposals
from howoften.data.collect.proposals import Proposal, StudyQuote
from howoften.data.collect.providers.registry import LABELLERS
from howoften.data.collect.studies import check_name, free_name, start_study
from howoften.data.demo import DEMO_PROJECTS
from howoften.data.store.brands import add_brand, clean_spec, list_brands
from howoften.data.store.projects import (
    DEFAULT_PROJECT,
    ensure_project,
    find_project,
    list_projects,
)
from howoften.data.store.prompts import CellKey, ListedPrompt, active_prompts, merged, tidy
from howoften.data.store.rescoring import finish_rescoring
from howoften.data.store.tables import Project


@dataclass(frozen=True)
class Pilot:
    """What the dialog starts from."""

    engines: Sequence[str]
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
            budget=math.floor(round(brief.target * 100, 6)) / 100
            if brief.question == "budget"
            else None,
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
        given = _ask_prompts(context, project_id, pilot.prompts)
        settled = _ask_undecided(context, project_id, pilot.undecided)
    with how:
        proposal = Proposal(
            prompts=[each.text for each in given],
            engines=ask_engines(pilot.engines),
            markets=_ask_markets(pilot.markets, settled if pilot.undecided else None),
            runs=pilot.runs,
            days=pilot.days,
            cap=None,
            brand=brand,
            settled=settled,
        )
        proposal = _ask_options(fields.ask_schedule(proposal), pilot.margin)
        proposal = fields.ask_what_engines_need(context, project_id, proposal)
    if not given:
        st.caption("Add a prompt to see the price. Nothing is sent until you press Start.")
    elif fields.can_be_priced(context, project_id, proposal):
        priced = proposals.quote(context.db, project_id, proposal)
        _confirm(context, target, priced, given, pilot.budget)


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


def _ask_prompts(context: Context, project_id: int | None, planned: int) -> list[ListedPrompt]:
    known = active_prompts(context.db, project_id) if project_id else []
    ticked = tick_prompts(known, "study_prompts", {each.text for each in known}) if known else []
    label = "More prompts, one to a line" if known else "Prompts, one to a line"
    given = type_prompts(label, "study_typed", 100 if known else 180)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("From a file", icon=":material/upload_file:"):
            given += upload_prompts("study_file")
        given = merged([*(ListedPrompt(each.text) for each in ticked), *given])
        given = [each for each in given if each.active]
        plan = f" The plan allowed for {planned:,}." if planned and planned != len(given) else ""
        st.caption(f"{count(len(given), 'prompt')}.{plan}")
    return given


def _ask_markets(planned: int, settled: Set[CellKey] | None) -> list[str]:
    chosen = fields.ask_markets(sorted({market for _, market, _ in settled or ()}))
    if planned > 1 and planned != len(chosen):
        st.caption(f"The plan allowed for {planned}.")
    return chosen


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


def _confirm(
    context: Context,
    target: Project | str,
    priced: StudyQuote,
    given: list[ListedPrompt],
    budget: float | None,
) -> None:
    project_id, proposal = _id_of(target), priced.proposal
    st.header(md(say.price_sentence(priced)), anchor=False)
    a_month = (
        f"That is about {dollars(priced.monthly_cost)} a month." if priced.monthly_cost else ""
    )
    st.caption(md(joined(a_month, say.unit_prices_sentence(priced), _target_sentence(target))))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = free_name(context.db, project_id, "Tracking" if proposal.every else "Pilot")
        name = st.text_input("Study name", usual, key=f"study_name_{project_id}")
        monthly = bool(proposal.every) and fields.ask_monthly("study_monthly", monthly=True)
        proposal = replace(proposal, monthly=monthly)
        suggested = replace(priced, proposal=proposal).suggested_cap(budget)
        cap = ask_cap(suggested, "study_cap", "Nothing is sent once this is used up.")
    quote = proposals.quote(context.db, project_id, replace(proposal, cap=cap))
    st.markdown(md(cap_lasts_sentence(quote)))
    shown = project_id or target, priced.total_runs, priced.cost, suggested, proposal.every, monthly
    pressed = spend_button("Start collecting", "study_start", shown)
    # Above the button, a warning about a cap just typed would move it from under the click.
    for warning in quote.warnings:
        note(warning)
    if pressed:
        _start(context, target, name, quote, given)


def _target_sentence(target: Project | str) -> str:
    where = f"a new project, “{target}”" if isinstance(target, str) else f"“{target.name}”"
    return f"The answers go into {where}."


def _start(
    context: Context, target: Project | str, name: str, quote: StudyQuote, given: list[ListedPrompt]
) -> None:
    brand = quote.proposal.brand and clean_spec(BrandSpec(quote.proposal.brand))
    check_name(name)
    with st.spinner("Starting…"):
        proposals.check_with_providers(quote.proposal)
        project = ensure_project(context.db, target) if isinstance(target, str) else target
        if brand:
            add_brand(context.db, project.id, brand, competitor=False)
            finish_rescoring(context.db, project.id)
        start_study(context.db, project.id, name, quote)
        keep_topics(context, project.id, given, quote.proposal.prompts)
    switch_project(project)
    context.open("tracking", tracking=None)
