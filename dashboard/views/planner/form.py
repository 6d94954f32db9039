"""The Planner's sliders, which are kept in the address."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from howoften.core.engines import DEFAULT_PRICES, UNPRICED, Price, engine_label
from howoften.core.planning.priced_plan import PACES, Brief, PlanQuestion
from howoften.core.planning.sample_size import ChangeIn
from howoften.dashboard.address import change_view, current_view
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.plans import CHANGE_IN, money, pace_text
from howoften.dashboard.widgets import inputs
from howoften.data.analysis.plan import History
from howoften.data.store.projects import thresholds_of, today
from howoften.data.store.tables import Project

T = TypeVar("T")

QUESTIONS: dict[PlanQuestion, str] = {
    "margin": "How precise?",
    "change": "How small a change?",
    "budget": "What does my budget buy?",
    "classed": "How long until prompts have a class?",
}
_BUDGETS = [step * 10**power for power in range(4) for step in (1, 2, 3, 5, 7.5)] + [10_000]
_CONFIDENCES = {0.8, 0.85, 0.9, 0.95, 0.99}
_PACES = {pace_text(pace).replace(" ", "-"): pace for pace in PACES}


def ask_question() -> PlanQuestion:
    return inputs.pick_button("Question", "plan", QUESTIONS)


def ask_brief(
    question: PlanQuestion, project: Project, stored: History | None, prices: Mapping[str, Price]
) -> tuple[Brief, History | None]:
    """The sliders as a brief, and the stored runs if the user wants them to inform it."""
    asked = _ask_target(question)
    # Start from engines that have a price, so that the first plan shown has a cost.
    measured = stored.engines if stored else []
    priced = [engine for engine in measured if DEFAULT_PRICES.get(engine, UNPRICED).usd]
    titles = {engine: engine_label(engine) for engine in prices}
    engines = inputs.pick_many("Engines", "plan_engine", titles, priced or ["chatgpt", "gemini"])
    so_far = stored or Brief
    prompts = _slider("Prompts", "prompts", 1, max(200, 2 * so_far.prompts), so_far.prompts)
    markets = _slider("Markets", "markets", 1, max(20, 2 * so_far.markets), so_far.markets)
    if question == "classed":
        pace = _notches("Ask each prompt", "pace", list(_PACES), "once-a-day", _pace_title)
        asked["pace"] = _PACES[pace]
    else:
        why = "The days that one measurement is spread over."
        asked["days"] = _slider("Days", "days", 1, 90, Brief.days, why=why)
    if not (stored and _ask_to_use(stored)):
        stored = None
        why = "If unsure, keep 50%: it needs the most answers."
        if question == "classed":
            why = "Over all prompts. Most of them are taken to be near 0% or 100%."
        asked["rates"] = (_slider("Expected rate", "rate", 0, 100, 50, "%d%%", why) / 100,)
    confidence = _notches(
        "Confidence",
        "confidence",
        sorted(_CONFIDENCES | {project.confidence}),
        project.confidence,
        lambda level: f"{level * 100:g}%",
        "How often a likely range holds the true rate.",
    )
    if question in ("change", "budget"):
        label, why = "Chance of spotting a real change", "Also called power."
        asked["power"] = _slider(label, "power", 50, 99, 80, "%d%%", why) / 100
    brief = Brief(
        question,
        prices={engine: prices[engine].usd for engine in engines},
        start=today(project),
        prompts=prompts,
        markets=markets,
        confidence=confidence,
        limits=thresholds_of(project),
        **asked,
    )
    return brief, stored


def _ask_target(question: PlanQuestion) -> dict[str, Any]:
    if question == "margin":
        why = "At ±10, a reading of 50% means likely 40–60%."
        return {"target": _slider("Margin", "margin", 2, 25, 10, "±%d points", why) / 100}
    if question == "budget":
        return {"target": _notches("Budget", "budget", _BUDGETS, 10, money)}
    if question == "classed":
        why = "Stable, contested or absent, whether settled or probable."
        return {"target": _slider("Share with a class", "classed", 50, 99, 90, "%d%%", why) / 100}
    target = _slider("Change to spot", "change", 1, 40, 5, "%d points") / 100
    places: dict[ChangeIn, str] = {where: f"In {words}" for where, words in CHANGE_IN.items()}
    why = (
        "Watching every prompt takes more answers than watching one chosen in advance, "
        "because each extra one is another chance of a false alarm."
    )
    return {"target": target, "change_in": inputs.pick("Where", "plan_where", places, help=why)}


def _ask_to_use(stored: History) -> bool:
    """Real runs are used unless the user says no, and simulated ones only if asked for."""
    label = f"Plan from {stored.brand}'s stored answers"
    why = "Uses the rates in all of them, and how alike each engine's answers are."
    if stored.simulated:
        label = f"Try it on {stored.brand}'s simulated answers"
        why = "They never size a paid study."
    value, first, wiring = _held("stored", (True, False), not stored.simulated)
    st.toggle(md(label), first, help=why, **wiring)
    return value


def _slider(
    label: str, name: str, least: int, most: int, start: int, unit: str = "%d", why: str = ""
) -> int:
    value, first, wiring = _held(name, range(least, most + 1), start)
    st.slider(label, least, most, min(first, most), format=unit, help=why or None, **wiring)
    return value


def _notches(
    label: str, name: str, notches: Sequence[T], start: T, title: Callable[[T], str], why: str = ""
) -> T:
    value, first, wiring = _held(name, notches, start)
    first = first if first in notches else value
    st.select_slider(label, notches, first, title, help=why or None, **wiring)
    return value


def _pace_title(name: str) -> str:
    return name.replace("-", " ")


def _held(name: str, choices: Iterable[T], start: T) -> tuple[T, T, dict[str, Any]]:
    """A choice kept in the address, with the default and options of the widget that shows it."""
    name = f"plan_{name}"
    asked = current_view().display.get(name, ())
    value = next((each for each in choices if str(each) in asked), start) if asked else start
    if asked and str(value) not in asked:
        st.warning(inputs.unread_text([name]), icon=":material/link_off:")
    return value, *inputs.showing(name, value, lambda new: change_view(**{name: new}))
