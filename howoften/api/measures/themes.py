"""What the answers say of a brand."""

from typing import Annotated

from howoften.api.flags import BrandName, End, Engines, Flag, Markets, ProjectName, Start, Topics
from howoften.api.result import Result, Rows
from howoften.api.selection import select
from howoften.dashboard.sentences import said as words
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables import said as tables
from howoften.data.analysis.said.backing import pages_behind
from howoften.data.analysis.said.sample import USUAL_SAMPLE
from howoften.data.analysis.said.summary import what_they_say


def themes(
    brand: BrandName = None,
    *,
    sample: Annotated[int, Flag("--sample N", "How many answers to read at most.")] = USUAL_SAMPLE,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """What the answers say of a brand: themes, objections, stated facts and the pages behind them.

    Counts are of the `read` answers, which are a sample of the `named` ones if `sampled` is true.
    """
    db, scope = select(project, brand, start, end, engines, markets, topics)
    found = what_they_say(db, scope, sample)
    sentences = [words.said_sentence(found), words.said_basis(found), words.language_note(found)]
    if found.read:
        sentences += [words.objections_sentence(found), words.claims_sentence(found)]
    return Result(
        joined(*sentences),
        brand=found.brand,
        simulated=found.simulated,
        named=found.named,
        read=found.read,
        sampled=found.sampled,
        english=found.english,
        themes=Rows(tables.THEMES, tables.theme_rows(found)),
        objections=Rows(tables.OBJECTIONS, tables.objection_rows(found)),
        facts=Rows(tables.FACTS, tables.fact_rows(found)),
        pages=Rows(tables.PAGES, tables.page_rows(pages_behind(db, scope, found.quotes))),
    )
