"""Rates and classes in words."""

from typing import Any

import pandas as pd

from howoften.core.engines import engine_label
from howoften.core.stats.classes import CellClass, ClassLimits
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
    undecided = classes.pop("undecided")
    if undecided == total:
        return f"It is too early to say where {rates.brand} stands: each prompt needs more runs."
    standing = listed(f"{name} in {number:,}" for name, number in classes.items() if number)
    rest = f"; {count(undecided, 'needs', 'need')} more runs" if undecided else ""
    return f"Across {count(total, 'cell')}, {rates.brand} is {standing}{rest}."


def class_meanings(thresholds: ClassLimits) -> dict[CellClass, str]:
    return {
        "stable": f"Named in at least {percent(thresholds.stable_from)} of answers",
        "contested": "Named some of the time",
        "absent": f"Named in at most {percent(thresholds.absent_to)} of answers",
        "undecided": "Too few runs to say yet",
    }


def class_text(cell: Any) -> str:
    """A cell's class and, while it is undecided, where it is heading."""
    name: str = cell["class"].capitalize()
    if not cell["n"]:
        return f"No usable answer in {count(cell['excluded'], 'run')}"
    if pd.notna(cell["leans"]):
        more = cell["more_runs"]
        wait = f"about {count(more, 'more run')}" if pd.notna(more) else "on the line"
        name = f"Undecided, leans {cell['leans']}: {wait}"
    return f"{name} (branded)" if cell["branded"] else name


def rates_method(rates: Rates) -> str:
    return (
        f"Each likely range is a {rates.confidence:.0%} Wilson interval. Answers from one day "
        "share search results, so they count for less than answers from different days: the "
        "interval uses the effective number of runs, from the same-day correlation (ρ) of each "
        "engine. The headline is the mean of the cells' rates, each weighted equally, and speaks "
        "of these prompts only. Failed, empty and cut-off runs are never counted as misses."
    )


def classes_method(limits: ClassLimits) -> str:
    return (
        f"A cell is stable when its whole range is at or above {limits.stable_from:.0%}, absent "
        f"when it is at or below {limits.absent_to:.0%}, and contested when it lies inside "
        f"{limits.contested_from:.0%}–{limits.contested_to:.0%}. A branded prompt names the brand "
        "itself, so it stays out of the headline."
    )


def rho_method(rates: Rates) -> str:
    rho = listed(
        f"{engine_label(engine)} {NOT_MEASURED if value is None else f'{value:.2f}'}"
        for engine, value in rates.rho.items()
    )
    return f"Same-day correlation (ρ): {rho}. The table view shows standard errors."
