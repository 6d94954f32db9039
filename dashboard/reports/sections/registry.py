"""A report's sections, in order. Each is registered here and nowhere else."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import LeftOut, ReportPage
from howoften.dashboard.reports.sections import movement, next_steps, sheets, standing
from howoften.dashboard.reports.sections.sheets import Sheet


class Section(NamedTuple):
    title: str
    page: Callable[[Analyses, str], ReportPage | LeftOut] | None = None
    """Its slide, and its part of the web page. Like `sheets`, it is also given the dates."""
    sheets: Callable[[Analyses, str], Iterator[Sheet]] | None = None


SECTIONS = {
    "verdict": Section("Verdict", movement.verdict_page, sheets.headline),
    "trend": Section("Trend", movement.trend_page, sheets.trend),
    "changes": Section("Changes", movement.changes_page, sheets.changes),
    "prompts": Section("Prompts", standing.prompts_page, sheets.cells),
    "competitors": Section("Competitors", standing.competitors_page, sheets.competitors),
    "sources": Section("Sources", standing.sources_page, sheets.sources),
    "next-steps": Section("Next steps", next_steps.steps_page),
    "volatility": Section("Volatility", sheets=sheets.volatility),  # Also a line under Prompts.
    "method": Section("Method"),  # `compose` adds its page last, to say what the others left out.
    "runs": Section("Runs", sheets=sheets.runs),
}


def chosen_sections(found: Analyses) -> list[Section]:
    return [section for name, section in SECTIONS.items() if name in found.sections]
