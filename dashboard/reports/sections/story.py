"""The summary that a report opens with, and a page for each finding."""

from howoften.core.findings.evidence import label_of
from howoften.core.findings.gaps import Gap
from howoften.core.findings.moves import Move, Steady
from howoften.core.findings.results import Finding
from howoften.dashboard.palette import QUIET
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import (
    Bars,
    Item,
    LeftOut,
    Panels,
    Prose,
    ReportBar,
    ReportPage,
)
from howoften.dashboard.reports.sections.work import outcomes
from howoften.dashboard.sentences import findings as words
from howoften.dashboard.sentences.actions import action_title
from howoften.dashboard.sentences.change import periods_text
from howoften.dashboard.sentences.rates import headline_sentence
from howoften.dashboard.sentences.words import count, joined, likely, percent, some_of

LINES_SHOWN = 3
_SAMPLED = "Rivals and sources are counted on a sample of the days."


def summary_page(found: Analyses, dates: str) -> ReportPage | LeftOut:
    rates, story = found.rates, found.findings
    if not (overall := rates.overall) or rates.span is None:
        return LeftOut(headline_sentence(rates))
    lists = {
        "Wins": _wins(found),
        "Risks": [words.finding_sentence(each) for each in story.findings if each.tone == "risk"],
        "Work done": [each.sentence for each in outcomes(found)],
        "Next month": [f"{action_title(each)}." for each in story.actions],
    }
    blocks = [
        Prose(heading, [Item("", line) for line in lines[:LINES_SHOWN]])
        for heading, lines in lists.items()
        if lines
    ]
    neutral = [f for f in story.findings if f.tone == "neutral" and not isinstance(f, Steady)]
    if neutral and len(blocks) < len(lists):
        others = [Item("", words.finding_sentence(each)) for each in neutral[:LINES_SHOWN]]
        blocks.insert(len(blocks) - bool(story.actions), Prose("Worth knowing", others))
    asked = rates.headline_cells
    basis = (
        f"From {count(overall.n, 'answer')} by "
        f"{count(asked['engine'].nunique(), 'AI assistant')} to "
        f"{count(asked['prompt_id'].nunique(), 'prompt')}. A prompt is a question that a buyer "
        "might ask, without the brand’s name in it."
    )
    span = f"The overall share is likely {likely(overall.low, overall.high)}." * overall.bounded
    title, lead = f"{rates.brand} is named in {percent(overall.value)} of AI answers.", ""
    changes = found.changes
    if changes and (change := changes.overall).real and change.before and change.after:
        title = (
            f"{rates.brand} is named {'more' if change.verdict == 'up' else 'less'} often: in "
            f"{percent(change.after.value)} of AI answers, "
            f"{change.verdict} from {percent(change.before.value)}."
        )
        lead = f"That is {periods_text(changes.periods)}."
        if rates.span != changes.periods.after:
            lead += f" Over all of {dates}, it is {percent(overall.value)}."
    elif steady := next((each for each in story.findings if isinstance(each, Steady)), None):
        # Its own sentence gives the rate of the later period, which would read as a contradiction.
        same = steady.change.after and percent(steady.change.after.value) == percent(overall.value)
        lead = words.finding_sentence(steady) if same else "There is no clear rise or fall."
    return ReportPage(
        "Summary",
        title,
        dates,
        Panels(blocks) if blocks else Prose("", [Item("", words.nothing_found(story))]),
        lead,
        footnote=joined(basis, span, "One day’s answers are a snapshot." * (rates.span.days == 1)),
    )


def _wins(found: Analyses) -> list[str]:
    """The findings that are wins, then the strong side of the others."""
    every, brand = found.findings.findings, found.rates.brand
    wins = [words.finding_sentence(each) for each in every if each.tone == "win"]
    wins += [_strong_side(each) for each in every if isinstance(each, Gap) and each.tone != "win"]
    if beaten := [entry.name for entry in found.competitors.rivals("ahead")]:
        wins.append(f"{brand} is named more often than {some_of(beaten)}.")
    return list(filter(None, wins))


def _strong_side(gap: Gap) -> str:
    """Empty unless the brand is named in most answers there."""
    rate, names = (gap.rate, [gap.subject or ""]) if gap.above else (gap.rest, gap.others)
    where = {"engine": "on", "market": "in", "topic": "about"}[gap.grouping]
    share = "every answer" if rate.value == 1 else f"{percent(rate.value)} of answers"
    places = some_of([label_of(gap.grouping, name) for name in names])
    return f"{gap.brand} is named in {share} {where} {places}." * (rate.low > 0.5)


def finding_pages(found: Analyses, dates: str) -> list[ReportPage] | LeftOut:
    story = found.findings
    if not story.findings:
        return LeftOut(words.nothing_found(story))
    # Empty bars show nothing, and the summary has the sentence.
    shown = [each for each in story.findings if any(row.rate.value for row in each.rows)]
    return [
        _finding_page(f"Finding {number}", each, dates, story.sampled)
        for number, each in enumerate(shown, 1)
    ]


def _why(move: Move) -> list[str]:
    """Without the sums by engine, market and topic, unless there is nothing else."""
    lines = words.why_sentences(move)
    sums = sum(len(move.why.parts[grouping]) > 1 for grouping in ("engine", "market", "topic"))
    return lines[sums:] or lines


def _finding_page(name: str, finding: Finding, dates: str, sampled: bool) -> ReportPage:
    marked = any(row.marked for row in finding.rows)
    rows = [
        ReportBar(
            row.label,
            row.rate.value,
            row.rate.low,
            row.rate.high,
            row.rate.n,
            words.row_text(finding, row),
            mark=QUIET if marked and not row.marked else None,
            strong=row.marked,
        )
        for row in finding.rows
    ]
    why = _why(finding) if isinstance(finding, Move) else []
    periods = getattr(finding, "periods", None)
    detail = words.finding_detail(finding)
    counted = finding.kind in ("rival", "source", "cited_not_named")
    return ReportPage(
        name,
        words.finding_sentence(finding),
        periods_text(periods) if periods else dates,
        Bars(words.chart_caption(finding), rows),
        "" if periods else detail,
        side=[Prose("What went with it", [Item("", line) for line in why])] if why else [],
        footnote=joined(
            detail if periods else "",  # The bars give a comparison's figures already.
            "The thin line on a bar is the range in which the true share likely lies."
            * any(row.low < row.high for row in rows),
            words.TOGETHER * bool(why),
            _SAMPLED * (sampled and counted),
        ),
        method=joined(*words.why_sentences(finding)) if isinstance(finding, Move) else "",
    )
