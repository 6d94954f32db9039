"""The pages on where the brand stands: prompts, competitors and sources."""

from itertools import chain, zip_longest
from typing import Any

from howoften.core.stats.classes import CLASSES
from howoften.core.stats.volatility.patterns import readable_designs
from howoften.dashboard.palette import CLASS_MARKS, PROBABLE_MARKS, QUIET, class_mark
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import Bars, Item, LeftOut, Prose, ReportPage, Tile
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
from howoften.dashboard.sentences.change import ASSUMED
from howoften.dashboard.sentences.volatility import pattern_sentence
from howoften.dashboard.sentences.words import count, joined, rate_text, some_of
from howoften.dashboard.tables.results import CELLS, LEADERBOARD, cited_sources
from howoften.data.analysis.figures import figure_in
from howoften.data.analysis.rates import Rates
from howoften.data.analysis.sources import Action, Sources

CELLS_SHOWN, BRANDS_SHOWN, SITES_SHOWN, TARGETS_SHOWN = 6, 8, 7, 3


def prompts_page(found: Analyses, dates: str) -> ReportPage | LeftOut:
    rates = found.rates
    cells = _examples(rates)
    if not cells:
        return LeftOut("No prompt has a usable answer.")
    meanings = rate_words.class_meanings(rates.thresholds)
    tiles = [
        Tile(name.capitalize(), count(number, "cell"), note or meanings[name], CLASS_MARKS[name])
        if rates.classes[name] or not number
        else Tile(f"Probably {name}", count(number, "cell"), meanings[name], PROBABLE_MARKS[name])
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
    repeats = "volatility" in found.sections and readable_designs(found.volatility.overall)
    return ReportPage(
        "Prompts",
        rate_words.classes_sentence(rates),
        dates,
        Bars(f"Answers that name {rates.brand}", rows),
        tiles=tiles if rates.overall else [],
        footnote=joined(
            pattern_sentence(found.volatility) if repeats else "",
            shown_of(len(rows), len(rates.headline_cells) or len(rates.cells), "cell"),
            rate_words.CELL_MEANING,
            rate_words.probable_sentence(rates),
        ),
        method=joined(
            rate_words.classes_method(rates.thresholds), rate_words.persistence_sentence(rates)
        ),
        table=cells_table(rates.cells, CELLS.in_words(rates.cells)),
    )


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
        f"{board.brand} comes first in {rate_text(own.first_place)}. "
        f"Share of voice: {rate_text(own.share_of_voice)}." * bool(own.first_place),
        footnote=joined(
            shown_of(len(rows), len(measured), "brand"),
            ASSUMED * board.assumed,
            "Ahead and behind compare two brands on the same answers, so they can be clear even "
            "where the ranges overlap. Share of voice is a brand's part of all the tracked "
            "brands' mentions.",
        ),
        method=rival_words.leaderboard_method(board),
        table=full_table(
            "brand",
            LEADERBOARD.in_words(
                board.table(), "name", "rate", "first_place", "share_of_voice", "lead"
            ),
        ),
    )


def sources_page(found: Analyses, dates: str) -> ReportPage | LeftOut:
    cited = found.sources
    if not cited.top:
        return LeftOut(source_words.sources_sentence(cited))
    rows = [
        rate_bar(
            each.name,
            each.cited,
            detail=source_words.OWNER_WORDS[each.owner],
            mark=None if each.owner == "own" else QUIET,
        )
        for each in cited.top[:SITES_SHOWN]
    ]
    title, lead = source_words.sources_sentence(cited), ""
    sites = targets(cited)[:TARGETS_SHOWN]
    if linked := [each.site for each in sites if each.linked]:
        lead = title
        title = (
            f"When competitors are named and {cited.brand} is not, answers cite "
            f"{some_of(linked)} more often."
        )
    items = [Item(each.site, target_text(cited, each)) for each in sites]
    return ReportPage(
        "Sources",
        title,
        dates,
        Bars("Answers that cite each site", rows),
        lead,
        side=[Prose("Sites to go after" if linked else "Sites worth a look", items)]
        if items
        else [],
        footnote=joined(
            source_words.sources_basis(cited),
            source_words.NOT_CAUSE * bool(linked),
            source_words.NOT_OWNERS,
        ),
        method=source_words.sources_method(cited),
        table=full_table(
            "leading site", cited_sources(cited).in_words(cited.table(), "name", "owner", "rate")
        ),
    )


def targets(cited: Sources) -> list[Action]:
    return [each for each in cited.actions if each.owner == "third_party"]


def target_text(cited: Sources, action: Action) -> str:
    gaps = f"Cited in {action.gaps:,} of {count(cited.gaps or 0, 'answer')} naming only competitors"
    if not cited.named:
        return f"{gaps}."
    link = "more than chance explains" if action.linked else "no clear link"
    return f"{gaps}, against {action.with_us:,} of {cited.named:,} naming {cited.brand}: {link}."
