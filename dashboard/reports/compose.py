"""Putting a report's pages together."""

from dataclasses import replace

from howoften.core.errors import HowoftenError
from howoften.core.markets import UNKNOWN_MARKET
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import Item, LeftOut, Prose, Report, ReportPage
from howoften.dashboard.reports.sections.method import method_page
from howoften.dashboard.reports.sections.registry import chosen_sections
from howoften.dashboard.sentences.change import periods_text
from howoften.dashboard.sentences.rates import headline_with_range
from howoften.dashboard.sentences.words import dotted, group_label, period_text, some_of

LONGEST_COMMENT = 5000
_SHORT_COMMENT = 200


def report_dates(found: Analyses) -> str:
    if found.rates.span is None:
        raise HowoftenError(
            "There are no answers for these dates and filters, so nothing to report."
        )
    return period_text(found.rates.span)


def compose(found: Analyses, comment: str = "") -> Report:
    """A section with nothing to show gets no page, and the report says why."""
    rates, dates, comment = found.rates, report_dates(found), comment.strip()
    if len(comment) > LONGEST_COMMENT:
        raise HowoftenError(
            f"The comment has {len(comment):,} characters; a report holds {LONGEST_COMMENT:,}."
        )
    made = [each.page(found, dates) for each in chosen_sections(found) if each.page]
    pages = sorted(
        (
            page
            for each in made
            if not isinstance(each, LeftOut)
            for page in (each if isinstance(each, list) else [each])
        ),
        key=lambda page: page.appendix,
    )
    left_out = list(dict.fromkeys(each.reason for each in made if isinstance(each, LeftOut)))
    if comment:
        pages = _with_comment(pages, comment, dates)
    lines = _cover_lines(found)
    if "method" in found.sections:
        pages.append(method_page(found, dates, left_out))
    else:
        lines.append(" ".join(left_out))
    return Report(
        title=f"How often do AI assistants name {rates.brand}?",
        headline=headline_with_range(rates),
        dates=dates,
        cover_lines=[line for line in lines if line],
        pages=pages,
        left_out=left_out,
        analyses=found,
    )


def _cover_lines(found: Analyses) -> list[str]:
    def names(grouping: str) -> str:
        present = sorted(set(found.rates.cells[grouping].dropna()) - {UNKNOWN_MARKET})
        return some_of([group_label(grouping, name) for name in present], 4)

    topics = f"Only prompts on {names('topic')}" if found.scope.topics else ""
    return [
        dotted(names("engine"), names("market"), topics),
        f"Compared: {periods_text(found.periods)}" if found.periods else "",
    ]


def _with_comment(pages: list[ReportPage], comment: str, dates: str) -> list[ReportPage]:
    items = [Item("", line) for line in comment.splitlines() if line.strip()]
    opening = [page for page in pages[:1] if page.name in ("Summary", "Verdict")]
    if opening and len(comment) <= _SHORT_COMMENT and len(items) <= 2:
        first, *rest = pages
        return [replace(first, side=[Prose("Our comment", items), *first.side]), *rest]
    page = ReportPage("Our comment", "What we make of these results", dates, Prose("", items))
    at = sum(not each.appendix for each in opening)
    return [*pages[:at], page, *pages[at:]]
