"""What to do next, drawn only from findings that hold, with an answer or two to show why."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import Item, Prose, ReportPage
from howoften.dashboard.reports.fitting import Paragraph
from howoften.dashboard.reports.sections.standing import target_text, targets
from howoften.dashboard.sentences.change import periods_text
from howoften.dashboard.sentences.words import count, day_text, place, rate_text
from howoften.data.analysis.excerpts import Excerpt
from howoften.data.analysis.figures import figure_in

STEPS_SHOWN = 4
_PROMPT_WIDTH = 52
"""In ems, so that a prompt takes the same room in any script."""


def steps_page(found: Analyses, dates: str) -> ReportPage:
    steps = list(islice(_steps(found), STEPS_SHOWN))
    first = steps[0].heading
    quotes = [_quotation(found.rates.brand, each) for each in found.excerpts]
    numbered = [
        step._replace(heading=f"{number}. {step.heading}") for number, step in enumerate(steps, 1)
    ]
    return ReportPage(
        "Next steps",
        f"First, {first[0].lower()}{first[1:]}.",
        dates,
        Prose("What to do", numbered),
        side=[Prose("In the assistants' own words", quotes)] if quotes else [],
        footnote="A quoted answer is an example, not evidence: the next one may differ."
        if quotes
        else "No answer can be quoted for these prompts.",
    )


def _steps(found: Analyses) -> Iterator[Item]:
    """The most pressing first."""
    rates, changes, brand = found.rates, found.changes, found.rates.brand
    cells, classes = rates.headline_cells, rates.classes
    absent = cells[cells["best_class"] == "absent"]
    if not rates.overall:
        yield Item(
            f"Collect answers to prompts that do not name {brand}",
            "Only usable answers to such prompts give a fair rate.",
        )
    elif not rates.cells["mentions"].any():
        yield Item(
            f"Check how answers would spell {brand}",
            "No answer names it. If it goes by another name, that name should count too.",
        )
    if (
        "changes" in found.sections
        and changes
        and len(drops := changes.compared.query("verdict == 'down'"))
    ):
        worst = drops.iloc[0]
        yield Item(
            f"Look into {_the(len(drops), 'cell')} where {brand} really fell",
            f"Start with {_cell_text(worst)}: from {rate_text(worst['change'].before)} to "
            f"{rate_text(worst['change'].after)}, {periods_text(changes.periods)}.",
        )
    if len(contested := rates.worth_working_on):
        nearest = contested.iloc[0]
        yield Item(
            f"Work on {_the(len(contested), 'contested cell')}, where answers go either way",
            f"Start with {_cell_text(nearest)}: named in {rate_text(figure_in(nearest))}."
            + _how_sure(contested),
        )
    if "sources" in found.sections and (sites := targets(found.sources)):
        verb = "Seek coverage on" if sites[0].linked else "See what is said on"
        yield Item(f"{verb} {sites[0].site}", target_text(found.sources, sites[0]))
    if len(absent):
        lowest = absent.sort_values("high", kind="stable").iloc[0]
        state = "absent" if classes["absent"] else "probably absent"
        yield Item(
            f"Decide whether to contest {_the(len(absent), 'cell')} where {brand} is {state}",
            f"One is {_cell_text(lowest)}: named in {rate_text(figure_in(lowest))}."
            + _how_sure(absent) * bool(classes["absent"]),
        )
    if len(undecided := cells[cells["best_class"] == "undecided"]):
        more = undecided["more_runs"].dropna()
        wait = (
            f"About {count(round(more.median()), 'more run')} a cell" if len(more) else "More runs"
        )
        yield Item(
            f"Collect more runs for {_the(len(undecided), 'undecided cell')}",
            f"{wait}, on separate days, should settle about half of them."
            if len(more) > 1
            else f"{wait}, on separate days, will narrow the range.",
        )
    yield Item(
        "Keep measuring the same prompts",
        "A change can be judged only on the same prompts, engines and markets in both periods.",
    )


def _how_sure(cells: pd.DataFrame) -> str:
    probable = int(cells["probable_class"].notna().sum())
    some = f" for {probable:,} of them" * (probable < len(cells))
    return f" The class is only probable{some} so far." * bool(probable)


def _the(number: int, noun: str) -> str:
    return f"the one {noun}" if number == 1 else f"the {count(number, noun)}"


def _prompt_text(prompt: str) -> str:
    return f"“{Paragraph(prompt, 1).cut_to(_PROMPT_WIDTH, 1).text}”"


def _cell_text(cell: Any) -> str:
    return f"{_prompt_text(cell['prompt'])} ({place(cell)})"


def _quotation(brand: str, excerpt: Excerpt) -> Item:
    run = excerpt.run
    where = place({"engine": run.engine, "market": run.market})
    return Item(
        f"{brand} is {'named' if excerpt.named else 'not named'}",
        f"“{excerpt.text}”",
        f"{'Simulated · ' * run.simulated}{where}, {day_text(excerpt.day)}, "
        f"asked {_prompt_text(run.prompt)}",
    )
