"""The pages on where the brand stands: prompts, competitors and sources."""

from itertools import chain, zip_longest
from typing import Any

import pandas as pd

from howoften.core.engines import engine_label
from howoften.core.stats.classes import CLASSES
from howoften.core.stats.volatility.patterns import readable_designs
from howoften.dashboard.palette import CLASS_MARKS, PROBABLE_MARKS, QUIET, class_mark
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import Bars, LeftOut, ReportPage, Tile
from howoften.dashboard.reports.sections.rows import (
    cell_place,
    cells_table,
    full_table,
    rate_bar,
    shown_of,
)
from howoften.dashboard.sentences import competitors as rival_words
from howoften.dashboard.sentences import rates as rate_words
from howoften.dashboard.sentences import sources as source_words
from howoften.dashboard.sentences.actions import site_text
from howoften.dashboard.sentences.change import ASSUMED
from howoften.dashboard.sentences.volatility import pattern_sentence
from howoften.dashboard.sentences.words import count, joined, percent, rate_text, shorten, some_of
from howoften.dashboard.tables.results import CELLS, LEADERBOARD
from howoften.data.analysis.figures import figure_in
from howoften.data.analysis.rates import Rates

CELLS_SHOWN, BRANDS_SHOWN, SITES_SHOWN = 6, 8, 7


def prompts_page(found: Analyses, dates: str) -> ReportPage | LeftOut:
    rates = found.rates
    cells = _examples(rates)
    if not cells:
        return LeftOut("No prompt has a usable answer.")
    if "summary" in found.sections and rates.overall and _all_undecided(rates):
        return LeftOut("No single prompt has enough answers yet to be judged on its own.")
    meanings, total = rate_words.class_meanings(rates.thresholds), len(rates.headline_cells)
    tiles = [
        Tile(
            name.capitalize(), f"{number:,} of {total:,}", note or meanings[name], CLASS_MARKS[name]
        )
        if rates.classes[name] or not number
        else Tile(
            f"Probably {name}", f"{number:,} of {total:,}", meanings[name], PROBABLE_MARKS[name]
        )
        for name, (number, note) in rate_words.class_counts(rates).items()
    ]
    rows = [
        rate_bar(
            cell["prompt"],
            rate,
            detail=rate_words.class_text(cell),
            place=cell_place(cell),
            mark=class_mark(cell),
        )
        for cell in cells
        if (rate := figure_in(cell))
    ]
    repeats = "volatility" in found.sections and readable_designs(found.pattern.overall)
    return ReportPage(
        "Prompts",
        rate_words.classes_sentence(rates),
        dates,
        Bars(f"Answers that name {rates.brand}", rows),
        tiles=tiles if rates.overall else [],
        footnote=joined(
            pattern_sentence(found.pattern) if repeats else "",
            shown_of(len(rows), total or len(rates.cells), "result"),
            rate_words.CELL_MEANING,
            rate_words.probable_sentence(rates),
        ),
        method=joined(
            rate_words.classes_method(rates.thresholds), rate_words.persistence_sentence(rates)
        ),
        table=cells_table(rates.cells, CELLS.in_words(rates.cells)),
        appendix=True,
    )


def _all_undecided(rates: Rates) -> bool:
    return bool((rates.headline_cells["best_class"] == "undecided").all())


def _examples(rates: Rates) -> list[dict[Any, Any]]:
    """The classes in turn, with different prompts first; then undecided cells."""
    cells = rates.headline_cells if rates.overall else rates.cells[rates.cells["n"] > 0]
    orders = {
        "contested": (cells["rate"] - 0.5).abs(),
        "stable": -cells["low"],
        "absent": cells["high"],
        "undecided": cells["more_runs"],
    }
    queues = []
    for name, order in orders.items():
        members = cells.loc[order[cells["best_class"] == name].sort_values(kind="stable").index]
        repeats = members.groupby("prompt_id").cumcount().to_numpy()
        queues.append(members.iloc[repeats.argsort(kind="stable")].to_dict("records"))
    *settled, undecided = queues
    chosen = [cell for cell in chain(*zip_longest(*settled), undecided) if cell][:CELLS_SHOWN]
    return sorted(chosen, key=lambda cell: (CLASSES.index(cell["best_class"]), -cell["rate"]))


def competitors_page(found: Analyses, dates: str) -> ReportPage | LeftOut:
    board = found.competitors
    measured = [(entry, entry.named) for entry in board.entries if entry.named]
    if len(measured) < 2:
        why = "none is tracked" if len(board.entries) < 2 else "no prompt allows a fair comparison"
        return LeftOut(f"Competitors are not measured: {why}.")
    kept = sorted(measured, key=lambda pair: pair[0].against is not None)[:BRANDS_SHOWN]
    rows = [
        rate_bar(
            entry.name,
            rate,
            detail=rival_words.standing_text(board.brand, entry.against) if entry.against else "",
            mark=QUIET if entry.against else None,
            strong=not entry.against,
        )
        for entry, rate in measured
        if (entry, rate) in kept
    ]
    own = next(entry for entry in board.entries if entry.against is None)
    return ReportPage(
        "Competitors",
        rival_words.leaderboard_sentence(board),
        dates,
        Bars("Answers that name each brand", rows),
        f"{board.brand} is the first brand named in {rate_text(own.first_place)}."
        * bool(own.first_place and own.first_place.value),
        footnote=joined(
            shown_of(len(rows), len(measured), "brand"),
            "Ahead and behind compare two brands on the same answers, so they can be clear even "
            "where the ranges overlap.",
        ),
        method=joined(rival_words.leaderboard_method(board), ASSUMED * board.assumed),
        appendix=not (board.rivals("ahead") or board.rivals("behind")),
        table=full_table(
            "brand",
            LEADERBOARD.in_words(
                board.table(), "name", "rate", "first_place", "share_of_voice", "lead"
            ),
        ),
    )


def sources_page(found: Analyses, dates: str) -> ReportPage | LeftOut:
    sites = found.sites
    if not sites.top:
        return LeftOut(source_words.sources_sentence(found.sources))
    rows = [
        rate_bar(
            each.site.name,
            each.cited,
            detail=site_text(each.site),
            mark=None if each.site.ours else QUIET,
        )
        for each in sites.top
    ]
    most = max(row.value for row in rows)
    first = [shorten(row.label, 60) for row in rows if row.value == most]
    mute = [engine_label(name) for name in sites.engines_without_search]
    return ReportPage(
        "Sources",
        f"{some_of(first)} {'are' if len(first) > 1 else 'is'} cited most, "
        f"in {percent(most)} of the answers that searched the web.",
        dates,
        Bars("Share of the answers that searched the web", rows[:SITES_SHOWN]),
        joined(
            f"{sites.searched:,} of {count(sites.answers, 'answer')} searched."
            * (sites.searched < sites.answers),
            f"{some_of(mute)} did not." * bool(mute),
        ),
        footnote=joined(
            "Counted on a sample of the days." * sites.sampled, source_words.NOT_OWNERS
        ),
        table=full_table(
            "leading site",
            pd.DataFrame({"Site": r.label, "Type": r.detail, "Cited in": r.text} for r in rows),
        ),
        appendix=True,
    )
