"""Which sites and pages are cited."""

from typing import Annotated

from howoften.api.flags import (
    After,
    Before,
    BrandName,
    End,
    Engines,
    Flag,
    Markets,
    ProjectName,
    Start,
    Topics,
)
from howoften.api.result import Result, Rows
from howoften.api.selection import read_periods, select
from howoften.core.errors import HowoftenError
from howoften.dashboard.sentences.sources import (
    NOT_CAUSE,
    actions_sentence,
    source_changes_sentence,
    sources_basis,
    sources_sentence,
)
from howoften.dashboard.sentences.words import joined
from howoften.dashboard.tables.findings import search_rows, site_rows
from howoften.dashboard.tables.results import cited_sources, sites_to_go_after
from howoften.data.analysis import sources as citations
from howoften.data.analysis.change import usual_periods
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.findings.sites import engine_searches, ranked_sites


def sources(
    brand: BrandName = None,
    *,
    pages: Annotated[bool, Flag("--pages", "List pages instead of sites.")] = False,
    top: Annotated[int, Flag("--top N", "How many of the most cited to list.")] = citations.TOP,
    before: Before = None,
    after: After = None,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """The most cited sites or pages, and the sites cited when only competitors are named.

    `before` and `after` are the periods to compare, written like `2026-03-01..2026-03-07`.
    """
    if top < 1:
        raise HowoftenError(f"The number of sources to list must be 1 or more, not {top}.")
    db, scope = select(project, brand, start, end, engines, markets, topics)
    periods = read_periods(before, after) or usual_periods(db, scope)
    found = citations.sources(db, scope, "page" if pages else "site", periods, top)
    sentences = [sources_sentence(found), sources_basis(found)]
    if found.top:
        sentences.append(source_changes_sentence(found))
    if found.top and not pages:
        sentences += [actions_sentence(found), NOT_CAUSE * bool(found.actions)]
    return Result(
        joined(*sentences),
        brand=found.brand,
        simulated=found.simulated,
        runs=found.runs,
        unrecorded=found.unrecorded,
        from_text=found.from_text,
        searched=found.searched,
        not_searched=found.not_searched,
        before=found.periods and str(found.periods.before),
        after=found.periods and str(found.periods.after),
        by_owner={owner: figure_columns(rate) for owner, rate in found.by_owner.items()},
        sources=Rows(cited_sources(found), found.table()),
        sites=site_rows(ranked_sites(db, scope, top)),
        searches=search_rows(engine_searches(db, scope), top),
        gaps=found.gaps,
        named=found.named,
        actions=Rows(sites_to_go_after(found), found.action_table()),
    )
