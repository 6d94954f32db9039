"""Putting a report's pages together."""

from collections.abc import Callable
from dataclasses import replace

from howoften.core.errors import HowoftenError
from howoften.core.markets import UNKNOWN_MARKET
from howoften.dashboard.reports.content import Item, LeftOut, Page, Prose, Report
from howoften.dashboard.reports.findings import Findings
from howoften.dashboard.reports.method_page import method_page
from howoften.dashboard.reports.movement_pages import changes_page, trend_page, verdict_page
from howoften.dashboard.reports.standing_pages import competitors_page, prompts_page, sources_page
from howoften.dashboard.reports.steps_page import steps_page
from howoften.dashboard.sentences.change import periods_text
from howoften.dashboard.sentences.rates import headline_sentence
from howoften.dashboard.sentences.words import dotted, group_label, period_text, some_of

LONGEST_COMMENT = 5000
_COMMENT_BESIDE_VERDICT = 200
_PAGES: dict[str, Callable[[Findings, str], Page | LeftOut]] = {
    "verdict": verdict_page,
    "trend": trend_page,
    "changes": changes_page,
    "prompts": prompts_page,
    "competitors": competitors_page,
    "sources": sources_page,
    "next-steps": steps_page,
}


def compose(found: Findings, comment: str = "") -> Report:
    """A section with nothing to show gets no page, and the report says why."""
    rates, comment = found.rates, comment.strip()
    if rates.span is None:
        raise HowoftenError("There are no runs for these dates and filters, so nothing to report.")
    if len(comment) > LONGEST_COMMENT:
        raise HowoftenError(
            f"The comment has {len(comment):,} characters; a report holds {LONGEST_COMMENT:,}."
        )
    dates = period_text(rates.span)
    made = [make(found, dates) for name, make in _PAGES.items() if name in found.sections]
    pages = [each for each in made if isinstance(each, Page)]
    left_out = list(dict.fromkeys(each.reason for each in made if isinstance(each, LeftOut)))
    if comment:
        pages = _with_comment(pages, comment, dates, "verdict" in found.sections)
    lines = _cover_lines(found)
    if "method" in found.sections:
        pages.append(method_page(found, dates, left_out))
    else:
        lines.append(" ".join(left_out))
    return Report(
        title=f"How often do AI assistants name {rates.brand}?",
        headline=headline_sentence(rates),
        dates=dates,
        cover_lines=[line for line in lines if line],
        pages=pages,
        left_out=left_out,
        findings=found,
    )


def _cover_lines(found: Findings) -> list[str]:
    def names(grouping: str) -> str:
        present = sorted(set(found.rates.cells[grouping].dropna()) - {UNKNOWN_MARKET})
        return some_of([group_label(grouping, name) for name in present], 4)

    topics = f"Only prompts on {names('topic')}" if found.scope.topics else ""
    return [
        dotted(names("engine"), names("market"), topics),
        f"Compared: {periods_text(found.periods)}" if found.periods else "",
    ]


def _with_comment(pages: list[Page], comment: str, dates: str, has_verdict: bool) -> list[Page]:
    items = [Item("", line) for line in comment.splitlines() if line.strip()]
    if has_verdict and len(comment) <= _COMMENT_BESIDE_VERDICT and len(items) <= 2:
        verdict, *rest = pages
        return [replace(verdict, side=[Prose("Our comment", items), *verdict.side]), *rest]
    page = Page("Our comment", "What we make of these results", dates, Prose("", items))
    return [*pages[:has_verdict], page, *pages[has_verdict:]]
