"""Searching the answers' text."""

from typing import Annotated

from howoften.api.flags import End, Engines, Flag, Markets, ProjectName, Start, Topics
from howoften.api.result import Result, Rows
from howoften.api.selection import select
from howoften.core.errors import HowoftenError
from howoften.dashboard.sentences.search import search_sentence
from howoften.dashboard.sentences.words import joined, moment_text, place
from howoften.dashboard.tables.columns import Column, Phrase, table_of
from howoften.dashboard.tables.results import CELLS
from howoften.data.analysis import search as analysis

ANSWERS = table_of(
    *CELLS.only("prompt", "market", "engine").fields,
    Column("collected_at", "When", words=moment_text),
    Column("excerpt", "Excerpt", "long"),
    brief=("prompt", Phrase("Where", place), "collected_at", "excerpt"),
)


def search(
    text: Annotated[str, Flag("TEXT", "Words that an answer must all hold.")],
    *,
    top: Annotated[int, Flag("--top N", "How many of the newest to list.")] = 50,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """The answers that hold some words, newest first."""
    if top < 1:
        raise HowoftenError(f"The number of answers to list must be 1 or more, not {top}.")
    db, scope = select(project, None, start, end, engines, markets, topics)
    found = analysis.search(db, scope, text)
    rows = [
        (each.run.prompt, each.run.market, each.run.engine, each.when, each.excerpt.text)
        for each in analysis.hits(db, scope, text, found.run_ids[:top])
    ]
    cut = f"Listed: the newest {top:,}." * (len(found.run_ids) > top)
    return Result(
        joined(search_sentence(found, text), cut),
        simulated=found.simulated,
        total=len(found.run_ids),
        answers=Rows(ANSWERS, rows),
    )
