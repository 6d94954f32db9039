"""How many runs a question takes, and what they cost."""

from dataclasses import replace

import streamlit as st

from howoften.core.engines import POPULAR_ON_OPENROUTER, SIMULATED_ENGINE, Price, named_model
from howoften.core.errors import HowoftenError
from howoften.core.planning.priced_plan import Brief, Plan, make_plan, slower
from howoften.core.planning.rehearsal import adaptive_saving, rehearse
from howoften.dashboard.address import current_view
from howoften.dashboard.charts.plans import class_curve, cost_curve, repeat_strip
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences import plans as say
from howoften.dashboard.sentences.rates import CELL_MEANING
from howoften.dashboard.sentences.remedies import refusal_text
from howoften.dashboard.sentences.words import SIMULATED
from howoften.dashboard.views.planner.form import ask_brief, ask_question
from howoften.dashboard.views.planner.prices import price_rows
from howoften.dashboard.views.planner.saved_plans import (
    download_quote,
    opened_plan,
    save_dialog,
    saved_plans,
)
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.text import lead, method, note, refusals, section
from howoften.data.analysis.plan import History, history
from howoften.data.store.prices import prices
from howoften.data.store.saved_plans import PlanQuote
from howoften.data.store.tables import Project

MOST_RUNS_READ = 200_000


def show(context: Context) -> None:
    stored = context.load(history, MOST_RUNS_READ) if context.project else None
    opened = opened_plan(context)
    saved = opened.plan.brief if opened else None
    others = [*(stored.engines if stored else ()), *(saved.prices if saved else ())]
    asked = current_view().address.get("plan_engine", ())
    others += [*POPULAR_ON_OPENROUTER, *(each for each in asked if named_model(each).model)]
    known = prices(context.db, context.project.id if context.project else None, others)
    question = ask_question(saved)
    answer = st.container()
    controls, results = st.columns([1, 2], gap="large")
    brief = plan = None
    try:
        with controls.container(gap="xsmall"):
            project = context.project or Project(name="")
            brief, stored = ask_brief(question, project, stored, known, saved)
        plan = make_plan(stored.inform(brief) if stored else brief)
    except HowoftenError as refusal:
        with answer:
            lead(refusal_text(refusal))
    chosen = {engine: known[engine] for engine in (brief.prices if brief else ())}
    # Two places that are always there, so that a price field keeps its own when a note appears.
    outcome, costs = results.container(), results.container()
    if brief and plan:
        basis = say.basis_sentence(plan.brief, stored)
        with answer:
            lead(say.plan_sentence(plan), f"{say.size_sentence(plan)} {CELL_MEANING}")
        with outcome:
            if opened:
                st.caption(md(say.reopened_sentence(opened.name, opened.plan, plan)))
            for warning in say.plan_warnings(plan, brief, stored):
                note(warning)
            _figures(plan)
            if plan.runs_per_cell:
                name = opened.name if opened else "Measurement plan"
                _actions(context, PlanQuote(name, plan, chosen, basis), brief, stored)
    with costs:
        if chosen:
            section(
                "Cost by engine",
                "Prices are for one answer. Type your own, or clear one to reset it.",
            )
            price_rows(context, chosen, plan)
    if plan and stored and plan.runs_per_cell:
        _savings(plan, stored, chosen)
    if plan and not plan.classed:
        _rehearsal(plan)
    saved_plans(context)
    if plan:
        method(basis, say.CLASSED_METHOD if plan.classed else say.PLAN_METHOD)


def _figures(plan: Plan) -> None:
    if plan.runs_per_cell:
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            for label, value in say.schedule(plan).items():
                st.metric(label, md(value), width="content")
    if plan.classed:
        plot(class_curve(plan), "class_curve", alt="The share of prompts with a class, day by day")
    else:
        plot(cost_curve(plan), "cost_curve", alt="What more or less money would buy")
    st.caption(md(say.reach_sentence(plan)))


def _actions(context: Context, quote: PlanQuote, asked: Brief, stored: History | None) -> None:
    paid = set(asked.prices) != {SIMULATED_ENGINE}
    invented = bool(stored and stored.simulated and paid)
    with st.container(horizontal=True, vertical_alignment="center"):
        start = st.button("Start this pilot", type="primary", icon=":material/play_arrow:")
        save = st.button("Save plan", icon=":material/bookmark:")
        download_quote(context, quote, "quote")
    early = undecided = False
    with st.container(horizontal=True):
        if asked.question == "margin":
            why = "The pilot leaves each prompt as soon as it is precise enough."
            early = inputs.toggle("Stop early", "plan_early", help=why)
        if stored and stored.settled(asked) and not invented:
            why = "The pilot leaves out a prompt wherever its class is already settled."
            undecided = inputs.toggle("Only undecided prompts", "plan_undecided", help=why)
    if save:
        save_dialog(context, quote)
    elif start:
        from howoften.dashboard.widgets.study_form import Pilot, start_pilot

        with refusals():
            plan = make_plan(asked) if invented else quote.plan
            pilot = replace(
                Pilot.of(plan),
                margin=asked.target if early else None,
                undecided=undecided,
                note=say.resized_sentence(plan) if invented else "",
            )
            start_pilot(context, pilot)


def _savings(plan: Plan, stored: History, chosen: dict[str, Price]) -> None:
    tips = {}
    if plan.brief.question == "margin":
        tips["Stop early"] = say.saving_sentence(plan, adaptive_saving(plan))
    if longer := slower(plan):
        tips["Take longer"] = say.slower_sentence(plan, longer)
    if stored.settled(plan.brief) and (settling := stored.of(chosen).settling(chosen)):
        tips["Ask only the undecided"] = say.undecided_sentence(plan, stored, settling)
    if tips:
        section(
            "Ways to spend less", SIMULATED if stored.simulated else "From your stored answers."
        )
        for column, (title, tip) in zip(
            st.columns(len(tips), border=True), tips.items(), strict=True
        ):
            column.markdown(f"**{title}**  \n{md(tip)}")


def _rehearsal(plan: Plan) -> None:
    rehearsal = rehearse(plan, seed=st.session_state.get("plan_seed", 0))
    section("If you ran it again and again", say.rehearsal_sentence(plan, rehearsal))
    strip = repeat_strip(rehearsal, of_change=plan.brief.question == "change")
    plot(strip, "repeats", alt="Simulated repeat measurements with their likely ranges")
    st.button("Simulate again", icon=":material/casino:", type="tertiary", on_click=_next_seed)


def _next_seed() -> None:
    st.session_state["plan_seed"] = st.session_state.get("plan_seed", 0) + 1
