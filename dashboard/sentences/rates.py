"""Rates and classes in words."""

from typing import Any

import pandas as pd

from howoften.core.engines import engine_label
from howoften.core.stats.classes import CellClass, ClassLimits
from howoften.core.stats.probable import FEWEST_ANSWERS, LEAST_CHANCE
from howoften.dashboard.sentences.words import (
    NOT_MEASURED,
    count,
    evidence,
    joined,
    listed,
    percent,
    period_text,
)
from howoften.data.analysis.rates import Rates

STATUS_WORDS = {
    "failed": "failed",
    "empty": "empty",
    "truncated": "cut off",
    "no_overview": "with no AI Overview shown",
}
CELL_MEANING = "A cell is one prompt on one engine in one market."
SNAPSHOT = (
    "Each cell's answers come from a single day. Answers vary more from one day to the next, "
    "so the true ranges are at least this wide."
)
PERSISTS = 0.25
"""The φ from which an engine's repeating itself is worth a sentence."""
_LONGEST_WAIT = 365


def headline_sentence(rates: Rates) -> str:
    if rates.overall:
        share = percent(rates.overall.value)
        return f"{rates.brand} is named in {share} of answers ({evidence(rates.overall)})."
    if rates.cells.empty:
        return "There are no answers for these dates and filters."
    if rates.cells["n"].any():
        return f"Every prompt here names {rates.brand} itself, so there is no fair overall rate."
    return f"None of these runs gave a usable answer, so {rates.brand} is not measured."


def basis_sentence(rates: Rates) -> str:
    """What the headline rests on, and what it leaves out."""
    covered = ""
    if rates.span and rates.overall:
        covered = f"{period_text(rates.span)}: {prompts_in_cells(rates.headline_cells)}."
        pooled = rates.headline_cells["mentions"].sum() / rates.overall.n
        if abs(pooled - rates.overall.value) > 0.05:
            covered += " Each cell counts equally here, however many runs it has."
    return joined(covered, branded_sentence(rates), excluded_sentence(rates))


def prompts_in_cells(cells: pd.DataFrame) -> str:
    return f"{count(cells['prompt_id'].nunique(), 'prompt')} in {count(len(cells), 'cell')}"


def branded_sentence(rates: Rates) -> str:
    branded = rates.cells.loc[rates.cells["branded"], "prompt_id"].nunique()
    naming = count(branded, "prompt that names", "prompts that name")
    return f"Kept out of the headline: {naming} {rates.brand}." if branded else ""


def excluded_sentence(rates: Rates) -> str:
    causes = listed(f"{n:,} {STATUS_WORDS[why]}" for why, n in rates.excluded.items())
    return f"Runs that count neither way: {causes}." if causes else ""


def classes_sentence(rates: Rates) -> str:
    classes, total = rates.classes, len(rates.headline_cells)
    if not total:
        return headline_sentence(rates)
    probable = rates.probable
    undecided = probable.pop("undecided")
    if undecided == total:
        return f"It is too early to say where {rates.brand} stands: each prompt needs more runs."

    def standing(name: CellClass) -> str:
        if not classes[name]:
            return f"probably {name} in {probable[name]:,}"
        some = f" ({probable[name]:,} of them probably)" * bool(probable[name])
        return f"{name} in {classes[name] + probable[name]:,}{some}"

    standings = listed(standing(name) for name in probable if classes[name] or probable[name])
    rest = f"; {count(undecided, 'needs', 'need')} more runs" if undecided else ""
    return f"Across {count(total, 'cell')}, {rates.brand} is {standings}{rest}."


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
        "undecided": "Too few runs to say yet",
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
        return f"No usable answer in {count(cell['excluded'], 'run')}"
    name, days = class_with_chance(cell), cell["more_days"]
    if pd.notna(cell["probable_class"]):
        soon = pd.notna(days) and days <= _LONGEST_WAIT
        name += f": {count(days, 'more day')} to settle" if soon else ": slow to settle"
    elif pd.notna(cell["leans"]):
        more = cell["more_runs"]
        wait = f"about {count(more, 'more run')}" if pd.notna(more) else "on the line"
        name = f"Undecided, leans {cell['leans']}: {wait}"
    return f"{name} (branded)" if cell["branded"] else name


def rates_method(rates: Rates) -> str:
    return (
        f"Each likely range is a {rates.confidence:.0%} Wilson interval. Answers from one day "
        "share search results, so they count for less than answers from different days: the "
        "interval uses the effective number of runs, from each engine's same-day correlation (ρ) "
        "and its tendency to repeat the day before (φ). The headline is the mean of the cells' "
        "rates, each weighted equally, and speaks of these prompts only. Failed, empty and cut-off "
        "runs are never counted as misses."
    )


def classes_method(limits: ClassLimits) -> str:
    return (
        f"A cell is stable when its whole range is at or above {limits.stable_from:.0%}, absent "
        f"when it is at or below {limits.absent_to:.0%}, and contested when it lies inside "
        f"{limits.contested_from:.0%}–{limits.contested_to:.0%}. Until then, from "
        f"{FEWEST_ANSWERS} answers on, it is probably stable, absent or contested if its true rate "
        f"has a chance of {LEAST_CHANCE:.0%} or more of lying above the first limit, below the "
        "second or between them, given the brand's other cells (empirical Bayes). A branded prompt "
        "names the brand itself, so it stays out of the headline and of every count."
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
