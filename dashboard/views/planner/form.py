"""The Planner's sliders, and its prices."""

from collections.abc import Mapping

import streamlit as st

from howoften.core.engines import DEFAULT_PRICES, UNPRICED, Price, engine_label
from howoften.core.planning.priced_plan import Brief, Plan, PlanQuestion
from howoften.core.planning.sample_size import CHANGES_IN, ChangeIn
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.plans import CHANGE_IN, money, price_source
from howoften.dashboard.widgets.tabs import switch
from howoften.dashboard.widgets.text import refusals
from howoften.data.analysis.plan import History
from howoften.data.store.prices import set_price
from howoften.data.store.projects import today
from howoften.data.store.tables import Project

QUESTIONS: dict[PlanQuestion, str] = {
    "margin": "How precise?",
    "change": "How small a change?",
    "budget": "What does my budget buy?",
}
_BUDGETS = [step * 10**power for power in range(4) for step in (1, 2, 3, 5, 7.5)] + [10_000]
_CONFIDENCES = {0.8, 0.85, 0.9, 0.95, 0.99}


def ask_question() -> PlanQuestion:
    return switch("Question", QUESTIONS, key="plan_question", persist_state="session")


def ask_brief(
    question: PlanQuestion, project: Project, stored: History | None, prices: Mapping[str, Price]
) -> tuple[Brief, History | None]:
    """The sliders as a brief, and the stored runs if the user wants them used."""

    def slider(
        label: str, least: int, most: int, start: int, unit: str = "%d", why: str = ""
    ) -> int:
        # The start is in the key, so that another project begins from its own numbers.
        return st.slider(
            label,
            least,
            most,
            start,
            format=unit,
            help=why or None,
            key=f"plan_{label}_{start}",
            persist_state="session",
        )

    change_in: ChangeIn = "headline"
    if question == "margin":
        why = "At ±10, a reading of 50% means likely 40–60%."
        target = slider("Margin", 2, 25, 10, "±%d points", why) / 100
    elif question == "change":
        target = slider("Change to spot", 1, 40, 5, "%d points") / 100
        change_in = st.selectbox(
            "Where",
            CHANGES_IN,
            format_func=lambda where: f"In {CHANGE_IN[where]}",
            help="Watching every cell takes more runs than watching one chosen in advance, "
            "because each extra cell is another chance of a false alarm.",
            key="plan_change_in",
            persist_state="session",
        )
    else:
        target = st.select_slider(
            "Budget", _BUDGETS, 10, format_func=money, key="plan_budget", persist_state="session"
        )

    # Start from engines that have a price, so that the first plan shown has a cost.
    measured = stored.engines if stored else []
    priced = [engine for engine in measured if DEFAULT_PRICES.get(engine, UNPRICED).usd]
    usual = priced or ["chatgpt", "gemini"]
    engines = st.multiselect(
        "Engines",
        list(prices),
        usual,
        format_func=engine_label,
        key=f"plan_engines_{usual}",
        persist_state="session",
    )
    so_far = stored or Brief
    prompts = slider("Prompts", 1, max(200, 2 * so_far.prompts), so_far.prompts)
    markets = slider("Markets", 1, max(20, 2 * so_far.markets), so_far.markets)
    days = slider("Days", 1, 90, Brief.days, why="The days that one measurement is spread over.")
    if stored and not st.toggle(
        md(f"Plan from {stored.brand}'s stored runs"),
        True,
        help="Uses their rates, and how alike one day's answers are. The brand, period and "
        "filters are those chosen on the results pages.",
        key="plan_stored",
        persist_state="session",
    ):
        stored = None
    rate = 50
    if not stored:
        rate = slider(
            "Expected rate", 0, 100, 50, "%d%%", "If unsure, keep 50%: it needs the most runs."
        )
    confidence = st.select_slider(
        "Confidence",
        sorted(_CONFIDENCES | {project.confidence}),
        project.confidence,
        format_func=lambda level: f"{level * 100:g}%",
        help="How often a likely range holds the true rate.",
        key=f"plan_confidence_{project.confidence}",
        persist_state="session",
    )
    power = 80
    if question != "margin":
        power = slider("Chance of spotting a real change", 50, 99, 80, "%d%%", "Also called power.")
    brief = Brief(
        question,
        target,
        {engine: prices[engine].usd for engine in engines},
        today(project),
        change_in,
        prompts,
        markets,
        days,
        confidence,
        power / 100,
        (rate / 100,),
    )
    return (stored.inform(brief) if stored else brief), stored


def price_rows(context: Context, prices: Mapping[str, Price], plan: Plan | None) -> None:
    """Each engine's price, which can be edited in place, and its share of the cost."""

    def save(engine: str, key: str) -> None:
        with refusals():
            set_price(context.db, context.ensure_project().id, engine, st.session_state[key])

    version = (context.project.id, context.project.revision) if context.project else None
    for engine, price in prices.items():
        name, amount, cost = st.columns([5, 3, 2], vertical_alignment="center")
        with name.container(gap=None):
            st.markdown(f"**{md(engine_label(engine))}**")
            st.caption(md(price_source(price)))
        key = f"price_{engine}_{version}"
        amount.number_input(
            md(f"Price of a run on {engine_label(engine)}, in US dollars"),
            0.0,
            value=price.usd,
            step=0.0001,
            format="%g",
            placeholder="Price a run",
            icon=":material/attach_money:",
            label_visibility="collapsed",
            key=key,
            on_change=save,
            args=(engine, key),
        )
        if plan:
            cost.markdown(f"**{md(money(plan.costs[engine]))}**", text_alignment="right")
