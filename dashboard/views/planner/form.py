"""The Planner's sliders, which are kept in the address."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from howoften.core.engines import Price, engine_labels
from howoften.core.planning.priced_plan import PACES, Brief, PlanQuestion
from howoften.core.planning.sample_size import ChangeIn
from howoften.core.prices import default_price
from howoften.dashboard.address import change_view, current_view
from howoften.dashboard.escaping import md
from howoften.dashboard.sentences.plans import CHANGE_IN, money, pace_text
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.engine_choice import add_a_model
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
SAVED = "plan_saved"
"""The parameter that holds the number of the saved plan that is open."""
_TARGETS: dict[PlanQuestion, float] = {"margin": 0.1, "change": 0.05, "budget": 10, "classed": 0.9}
_BUDGETS = [step * 10**power for power in range(4) for step in (1, 2, 3, 5, 7.5)] + [10_000]
_CONFIDENCES = {0.8, 0.85, 0.9, 0.95, 0.99}
_PACES = {pace_text(pace).replace(" ", "-"): pace for pace in PACES}


def reopen(number: int) -> None:
    """Put the sliders where a saved plan had them."""
    moved = [name for name in current_view().display if name.partition("_")[0] == "plan"]
    change_view(**dict.fromkeys(moved) | {SAVED: number})


def ask_question(saved: Brief | None) -> PlanQuestion:
    return inputs.pick_button("Question", "plan", QUESTIONS, saved.question if saved else None)


def ask_brief(
    question: PlanQuestion,
    project: Project,
    stored: History | None,
    prices: Mapping[str, Price],
    saved: Brief | None,
) -> tuple[Brief, History | None]:
    """The sliders as a brief, and the stored runs if the user wants them to inform it.

    They start from `saved`, if a saved plan is open.
    """
    first = saved or _usual_brief(project, stored)
    asked = _ask_target(question, first)
    engines = inputs.pick_many("Engines", "plan_engine", engine_labels(prices), list(first.prices))
    add_a_model(lambda added: change_view(plan_engine=[*engines, added]), "plan")
    prompts = _slider("Prompts", "prompts", 1, max(200, 2 * first.prompts), first.prompts)
    markets = _slider("Markets", "markets", 1, max(20, 2 * first.markets), first.markets)
    if question == "classed":
        start = pace_text(first.pace).replace(" ", "-")
        asked["pace"] = _PACES[_notches("Ask each prompt", "pace", [*_PACES], start, _pace_title)]
    else:
        why = "The days that one measurement is spread over."
        asked["days"] = _slider("Days", "days", 1, 90, first.days, why=why)
    if not (stored and _ask_to_use(stored, saved)):
        stored = None
        why = "If unsure, keep 50%: it needs the most answers."
        if question == "classed":
            why = "Over all prompts. Most of them are taken to be near 0% or 100%."
        rate = 0.5 if _is_informed(first) else first.rates[0]
        asked["rates"] = (_share("Expected rate", "rate", 0, 100, rate, "%d%%", why),)
    confidence = _notches(
        "Confidence",
        "confidence",
        sorted(_CONFIDENCES | {project.confidence, first.confidence}),
        first.confidence,
        lambda level: f"{level * 100:g}%",
        "How often a likely range holds the true rate.",
    )
    if question in ("change", "budget"):
        label, why = "Chance of spotting a real change", "Also called power."
        asked["power"] = _share(label, "power", 50, 99, first.power, "%d%%", why)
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


def _usual_brief(project: Project, stored: History | None) -> Brief:
    # Start from engines that have a price, so that the first plan shown has a cost.
    measured = stored.engines if stored else []
    priced = [engine for engine in measured if default_price(engine, today(project)).usd]
    so_far = stored or Brief
    return Brief(
        "margin",
        _TARGETS["margin"],
        dict.fromkeys(priced or ["chatgpt", "gemini"]),
        today(project),
        prompts=so_far.prompts,
        markets=so_far.markets,
        confidence=project.confidence,
    )


def _is_informed(brief: Brief) -> bool:
    return bool(brief.measured) or len(brief.rates) > 1


def _ask_target(question: PlanQuestion, first: Brief) -> dict[str, Any]:
    start = first.target if first.question == question else _TARGETS[question]
    if question == "margin":
        why = "At ±10, a reading of 50% means likely 40–60%."
        return {"target": _share("Margin", "margin", 2, 25, start, "±%d points", why)}
    if question == "budget":
        return {"target": _notches("Budget", "budget", sorted({*_BUDGETS, start}), start, money)}
    if question == "classed":
        why = "Stable, contested or absent, whether settled or probable."
        return {"target": _share("Share with a class", "classed", 50, 99, start, "%d%%", why)}
    target = _share("Change to spot", "change", 1, 40, start, "%d points")
    places: dict[ChangeIn, str] = {where: f"In {words}" for where, words in CHANGE_IN.items()}
    why = (
        "Watching every prompt takes more answers than watching one chosen in advance, "
        "because each extra one is another chance of a false alarm."
    )
    where = inputs.pick("Where", "plan_where", places, first.change_in, help=why)
    return {"target": target, "change_in": where}


def _ask_to_use(stored: History, saved: Brief | None) -> bool:
    """Real runs are used unless the user says no, and simulated ones only if asked for."""
    label = f"Plan from {stored.brand}'s stored answers"
    why = "Uses the rates in all of them, and how alike each engine's answers are."
    if stored.simulated:
        label = f"Try it on {stored.brand}'s simulated answers"
        why = "They never size a paid study."
    start = _is_informed(saved) if saved else not stored.simulated
    value, first, wiring = _held("stored", (True, False), start)
    st.toggle(md(label), first, help=why, **wiring)
    return value


def _share(
    label: str, name: str, least: int, most: int, start: float, unit: str, why: str = ""
) -> float:
    """A fraction, set in whole points."""
    return (
        _slider(label, name, least, most, max(round(start * 100), min(least, 1)), unit, why) / 100
    )


def _slider(
    label: str, name: str, least: int, most: int, start: int, unit: str = "%d", why: str = ""
) -> int:
    least, most = min(least, start), max(most, start)
    value, first, wiring = _held(name, range(least, most + 1), start)
    st.slider(
        label, least, most, min(max(first, least), most), format=unit, help=why or None, **wiring
    )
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
