"""What happened, why, and what to do about it."""

from collections.abc import Iterator

from howoften.api.flags import (
    After,
    Before,
    BrandName,
    End,
    Engines,
    Markets,
    ProjectName,
    Start,
    Topics,
)
from howoften.api.result import Result
from howoften.api.selection import read_periods, select
from howoften.core.findings.moves import Move
from howoften.dashboard.sentences.actions import (
    action_evidence,
    action_title,
    gain_text,
    proof_text,
)
from howoften.dashboard.sentences.findings import (
    TOGETHER,
    finding_detail,
    finding_sentence,
    nothing_found,
    why_sentences,
)
from howoften.dashboard.tables.findings import action_rows, done_rows, finding_rows
from howoften.data.analysis.change import usual_periods
from howoften.data.analysis.findings import summary


def findings(
    brand: BrandName = None,
    *,
    before: Before = None,
    after: After = None,
    start: Start = None,
    end: End = None,
    engines: Engines = None,
    markets: Markets = None,
    topics: Topics = None,
    project: ProjectName = None,
) -> Result:
    """What matters most about the brand's visibility, and what to do about it.

    `before` and `after` are the periods to compare, written like `2026-03-01..2026-03-07`.
    """
    db, scope = select(project, brand, start, end, engines, markets, topics)
    periods = read_periods(before, after) or usual_periods(db, scope)
    found = summary.findings(db, scope, periods)
    return Result(
        finding_sentence(found.findings[0]) if found.findings else nothing_found(found),
        *_lines(found),
        brand=found.brand,
        simulated=found.simulated,
        before=periods and str(periods.before),
        after=periods and str(periods.after),
        findings=finding_rows(found),
        actions=action_rows(found),
        done=done_rows(found),
    )


def _lines(found: summary.Findings) -> Iterator[str]:
    for place, finding in enumerate(found.findings):
        if place:
            yield from ("", finding_sentence(finding))
        why = [*why_sentences(finding), TOGETHER] if isinstance(finding, Move) else []
        yield from (f"  {line}" for line in (finding_detail(finding), *why))
    if found.actions:
        yield from ("", "What to do")
    for number, action in enumerate(found.actions, 1):
        yield f"{number}. {action_title(action)}"
        yield f"   {action_evidence(action)} {gain_text(action)}."
    if found.done:
        yield from ("", "Done")
    yield from (f"- {each.done.title}. {proof_text(each.proof)}." for each in found.done)
