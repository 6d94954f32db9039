"""A report's sections, in order, except that pages for the appendix go last.

Each is registered here and nowhere else.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import LeftOut, ReportPage
from howoften.dashboard.reports.sections import movement, said, sheets, standing, story, work
from howoften.dashboard.reports.sections.sheets import Sheet


class Section(NamedTuple):
    title: str
    page: Callable[[Analyses, str], ReportPage | list[ReportPage] | LeftOut] | None = None
    """Its slides, and its part of the web page. Like `sheets`, it is also given the dates."""
    sheets: Callable[[Analyses, str], Iterator[Sheet]] | None = None


SECTIONS = {
    "summary": Section("Summary", story.summary_page),
    "findings": Section("Findings", story.finding_pages, sheets.findings),
    "verdict": Section("Verdict", movement.verdict_page, sheets.headline),
    "trend": Section("Trend", movement.trend_page, sheets.trend),
    "changes": Section("Changes", movement.changes_page, sheets.changes),
    "prompts": Section("Prompts", standing.prompts_page, sheets.cells),
    "competitors": Section("Competitors", standing.competitors_page, sheets.competitors),
    "sources": Section("Sources", standing.sources_page, sheets.sources),
    "what-they-say": Section("What they say", said.said_pages, sheets.said),
    "work-done": Section("Work done", work.results_pages, sheets.work_done),
    "next-steps": Section("Next steps", work.steps_page, sheets.actions),
    "volatility": Section("Volatility", sheets=sheets.volatility),  # Also a line under Prompts.
    "method": Section("Method"),  # `compose` adds its page last, to say what the others left out.
    "runs": Section("Answers", sheets=sheets.runs),
}


def chosen_sections(found: Analyses) -> list[Section]:
    return [section for name, section in SECTIONS.items() if name in found.sections]
