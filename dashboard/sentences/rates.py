"""Rates and classes in words."""

from collections import defaultdict
from typing import Any

import pandas as pd

from howoften.core.engines import engine_label, engine_labels
from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.classes import CellClass
from howoften.core.stats.probable import FEWEST_ANSWERS, LEAST_CHANCE
from howoften.dashboard.sentences.words import (
    NOT_MEASURED,
    capitalised,
    count,
    counted_apart,
    coverage,
    evidence,
    evidence_sentence,
    joined,
    listed,
    percent,
    period_text,
)
from howoften.data.analysis.outline import Thinning
from howoften.data.analysis.rates import Rates

STATUS_WORDS = {
    "failed": "failed",
    "empty": "empty",
    "truncated": "cut off",
    "no_overview": "with no AI Overview shown",
}
CELL_MEANING = "Each prompt is judged separately on each engine and in each market."
SNAPSHOT = (
    "Each prompt's answers come from a single day. Answers vary more from one day to the next, "
    "so the true ranges are at least this wide."
)
PERSISTS = 0.25
"""The φ from which an engine's repeating itself is worth a sentence."""
_LONGEST_WAIT = 365
_HOW_OFTEN: dict[CellClass, str] = {
    "stable": "usually",
    "contested": "sometimes",
    "absent": "rarely",
}
_HABIT_WORDS = {
    "always": (("always names", "always name"), ("always does", "always do")),
    "sometimes": (("sometimes names", "sometimes name"), ("sometimes does", "sometimes do")),
    "never": (("has never named", "have never named"), ("never has", "never have")),
}
"""To open with, and to follow on with; each for one engine and for several."""


def headline_sentence(rates: Rates) -> str:
    """A title. Its range and number of answers open `basis_sentence`, which goes under it."""
    if rates.overall:
        return f"{rates.brand} is named in {percent(rates.overall.value)} of answers."
    if rates.cells.empty:
        return "There are no answers for these dates and filters."
    if rates.cells["n"].any():
        return f"Every prompt here names {rates.brand} itself, so there is no fair overall rate."
    return f"None of these answers is usable, so {rates.brand} is not measured."


def headline_with_range(rates: Rates) -> str:
    """The headline, for where nothing goes under it."""
    title = headline_sentence(rates)
    return f"{title.removesuffix('.')} ({evidence(rates.overall)})." if rates.overall else title


def basis_sentence(rates: Rates) -> str:
    """What goes under the headline: its range and number of answers, then `scope_sentence`."""
    return joined(evidence_sentence(rates.overall) if rates.overall else "", scope_sentence(rates))


def scope_sentence(rates: Rates) -> str:
    """What the headline covers, and what it leaves out."""
    covered = ""
    if rates.span and rates.overall:
        covered = f"{period_text(rates.span)}: {coverage(rates.headline_cells)}."
        pooled = rates.headline_cells["mentions"].sum() / rates.overall.n
        if abs(pooled - rates.overall.value) > 0.05:
            covered += " Each prompt and engine counts equally, however many answers it has."
    return joined(covered, branded_sentence(rates), excluded_sentence(rates))


def prompts_in_cells(cells: pd.DataFrame) -> str:
    return coverage(cells)


def branded_sentence(rates: Rates) -> str:
    branded = rates.cells.loc[rates.cells["branded"], "prompt_id"].nunique()
    naming = count(branded, "prompt that names", "prompts that name")
    return f"Kept out of the headline: {naming} {rates.brand}." if branded else ""


def excluded_sentence(rates: Rates) -> str:
    causes = listed(f"{n:,} {STATUS_WORDS[why]}" for why, n in rates.excluded.items())
    return f"Answers that count neither way: {causes}." if causes else ""


def classes_sentence(rates: Rates) -> str:
    """Where the brand stands: by engine if one always or never names it, or else by prompt."""
    cells = rates.headline_cells
    if cells.empty:
        return headline_sentence(rates)
    if cells["best_class"].eq("undecided").all():
        return f"It is too early to say where {rates.brand} stands: each prompt needs more answers."
    return _by_engine(rates.brand, cells) or _by_prompt(rates)


def _by_engine(brand: str, cells: pd.DataFrame) -> str:
    """`Perplexity always names Norvik. ChatGPT and Claude never have.`"""
    engines: dict[str, list[str]] = defaultdict(list)
    labels = engine_labels(cells["engine"].unique())
    for engine, own in cells.groupby("engine"):
        engines[_habit(own)].append(labels[str(engine)])
    if not (engines["always"] or engines["never"]):
        return ""
    said: list[str] = []
    for habit, (first, later) in _HABIT_WORDS.items():
        if names := sorted(engines[habit]):
            many = len(names) > 1
            verb = later[many] if said else f"{first[many]} {brand}"
            said.append(f"{listed(names)} {verb}.")
    unclear = listed(sorted(engines["unclear"]))
    return joined(*said, f"It is too early to say for {unclear}." * bool(unclear))


def _habit(cells: pd.DataFrame) -> str:
    named, answers = cells["mentions"].sum(), cells["n"].sum()
    if 0 < named < answers:
        return "sometimes"
    # "Never has" only reports the past. "Always" promises more, so it takes a class.
    if named:
        return "always" if cells["best_class"].eq("stable").any() else "unclear"
    return "never" if answers >= FEWEST_ANSWERS else "unclear"


def _by_prompt(rates: Rates) -> str:
    """`Norvik is usually named for 4 prompts, sometimes for 1 and rarely for 8 (probably).`"""
    settled, probable = rates.classes, rates.probable
    standings: list[str] = []
    for name, how_often in _HOW_OFTEN.items():
        if number := settled[name] + probable[name]:
            some = f"{probable[name]:,} of them " * bool(settled[name])
            doubt = f" ({some}probably)" * bool(probable[name])
            where = f"for {number:,}" if standings else f"named for {count(number, 'prompt')}"
            standings.append(f"{how_often} {where}{doubt}")
    apart, undecided = counted_apart(rates.headline_cells), probable["undecided"]
    return joined(
        f"{capitalised(apart)}," * bool(apart),
        f"{rates.brand} is {listed(standings)}.",
        f"Another {count(undecided, 'needs', 'need')} more answers." * bool(undecided),
    )


def class_counts(rates: Rates) -> dict[CellClass, tuple[int, str]]:
    """For a tile: the cells with each `best_class`, and how many of them are only probable."""
    found = {
        name: (rates.classes[name] + number, _how_many_probable(rates.classes[name], number))
        for name, number in rates.probable.items()
    }
    return found | {"undecided": (rates.probable["undecided"], "")}


def _how_many_probable(settled: int, probable: int) -> str:
    if settled and probable:
        return f"{settled:,} settled, {probable:,} probable"
    return "Probable, not yet settled" * bool(probable)


def probable_sentence(rates: Rates) -> str:
    """What “probably” means here, and how long it will last. Empty without probable classes."""
    cells = rates.headline_cells.dropna(subset="probable_class")
    if cells.empty:
        return ""
    waits = sorted(cells["more_days"].fillna(_LONGEST_WAIT + 1).tolist())
    days = waits[(len(waits) - 1) // 2]
    settled = "it" if len(waits) == 1 else "them" if days == waits[-1] else "at least half of them"
    wait = f"About {count(days, 'more day')} at this pace would settle {settled}."
    return joined(
        f"“Probably” means at least {LEAST_CHANCE:.0%} sure, going by the answers so far and by "
        f"how {rates.brand} does on its other prompts.",
        wait if days <= _LONGEST_WAIT else "",
    )


def persistence_sentence(rates: Rates) -> str:
    """Why some engines' ranges are wider than their numbers of answers suggest."""
    engines = [engine_label(name) for name, phi in rates.phi.items() if (phi or 0) >= PERSISTS]
    if not engines or rates.snapshot:
        return ""
    tend, its = ("tends", "its") if len(engines) == 1 else ("tend", "their")
    return (
        f"{listed(engines)} {tend} to repeat the previous day's result, so {its} answers count "
        f"for less and {its} ranges are wider."
    )


def class_meanings(thresholds: ClassLimits) -> dict[CellClass, str]:
    return {
        "stable": f"Named in at least {percent(thresholds.stable_from)} of answers",
        "contested": "Named some of the time",
        "absent": f"Named in at most {percent(thresholds.absent_to)} of answers",
        "undecided": "Too few answers to say yet",
    }


def class_name(cell: Any, suffix: str = "") -> str:
    """`Absent`, `Probably absent` or `Undecided`. `suffix` is `_before` or `_after` in a change."""
    probable = cell[f"probable_class{suffix}"]
    return f"Probably {probable}" if pd.notna(probable) else cell[f"class{suffix}"].capitalize()


def class_with_chance(cell: Any, suffix: str = "") -> str:
    """`Probably absent (94% sure)`"""
    chance = cell[f"probable_chance{suffix}"]
    sure = f" ({min(chance, 0.99):.0%} sure)" if pd.notna(chance) else ""
    return class_name(cell, suffix) + sure


def class_text(cell: Any) -> str:
    """A cell's class and, until it is settled, how sure that is and how long it will take."""
    if not cell["n"]:
        return f"No usable answer in {count(cell['excluded'], 'try', 'tries')}"
    name, days = class_with_chance(cell), cell["more_days"]
    if pd.notna(cell["probable_class"]):
        soon = pd.notna(days) and days <= _LONGEST_WAIT
        name += f": {count(days, 'more day')} to settle" if soon else ": slow to settle"
    elif pd.notna(cell["leans"]):
        more = cell["more_runs"]
        wait = f"about {count(more, 'more answer')}" if pd.notna(more) else "on the line"
        name = f"Undecided, leans {cell['leans']}: {wait}"
    return f"{name} (branded)" if cell["branded"] else name


def rates_method(rates: Rates) -> str:
    return (
        f"Each likely range is a {rates.confidence:.0%} Wilson interval. Answers from one day "
        "share search results, so they count for less than answers from different days: the "
        "interval uses the effective number of answers, from each engine's same-day correlation "
        "(ρ) and its tendency to repeat the day before (φ). The headline is the mean of each "
        "prompt's rate on each engine in each market, weighted equally, and speaks of these "
        "prompts only. Failed, empty and cut-off answers are never counted as misses."
    )


def classes_method(limits: ClassLimits) -> str:
    return (
        "On each engine and in each market, "
        f"a prompt is stable when its whole range is at or above {limits.stable_from:.0%}, absent "
        f"when it is at or below {limits.absent_to:.0%}, and contested when it lies inside "
        f"{limits.contested_from:.0%}–{limits.contested_to:.0%}. Until then, from "
        f"{FEWEST_ANSWERS} answers on, it is probably stable, absent or contested if its true rate "
        f"has a chance of {LEAST_CHANCE:.0%} or more of lying above the first limit, below the "
        "second or between them, given the brand's other results (empirical Bayes). A branded "
        "prompt names the brand itself, so it stays out of the headline and of every count."
    )


def rho_method(rates: Rates) -> str:
    rho, phi = (
        listed(
            f"{engine_label(engine)} {NOT_MEASURED if value is None else f'{value:.2f}'}"
            for engine, value in values.items()
        )
        for values in (rates.rho, rates.phi)
    )
    return (
        f"Same-day correlation (ρ): {rho}. From one day to the next (φ): {phi}. "
        "The table view shows standard errors."
    )


def thinning_sentence(found: Thinning | None, figures: str, *, latest: bool = False) -> str:
    """`figures` is a plural, like `the shortlists`. Empty where every day is read."""
    if not found:
        return ""
    some = f"{found.read:,} of the {found.days:,} days"
    which = f"the last {some}" if latest else f"{some}, evenly spread"
    return f"There are many answers, so {figures} rest on {which}."
