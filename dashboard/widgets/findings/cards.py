"""A finding as a sentence, beside a small chart that opens its answers."""

from collections.abc import Sequence

import streamlit as st

from howoften.core.findings.results import Behind, Finding, Row, Tone
from howoften.core.findings.silence import Silent
from howoften.core.stats.periods import Periods
from howoften.dashboard.charts.small import Share, share_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import BRAND, QUIET
from howoften.dashboard.sentences import findings as words
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.plots import plot
from howoften.data.analysis.answers import Which
from howoften.data.analysis.findings.summary import Findings, findings
from howoften.data.analysis.scope import Scope

TONE_BADGES: dict[Tone, str] = {
    "win": ":green-badge[Win] ",
    "risk": ":orange-badge[Risk] ",
    "neutral": "",
}
SAMPLED = "There are many answers, so rivals, sources and actions are counted on some of the days."


def load_findings(context: Context, periods: Periods | None) -> Findings:
    with st.spinner("Looking for what matters…"):
        return context.load(findings, periods)


def finding_card(context: Context, finding: Finding, name: str) -> None:
    """`name` is unique on the page."""
    said, shown = st.container(border=True, key=f"card_{name}").columns(2, gap="medium")
    with said.container(gap="xsmall"):
        st.markdown(f"{TONE_BADGES[finding.tone]}**{md(words.finding_sentence(finding))}**")
        st.caption(md(words.finding_detail(finding)))
    # An engine's silence is counted in days, which have no range.
    counted = [words.row_text(finding, row) for row in finding.rows if isinstance(finding, Silent)]
    with shown:
        row_bars(context, finding.rows, words.chart_caption(finding), name, figures=counted)


def row_bars(
    context: Context,
    rows: Sequence[Row],
    caption: str,
    name: str,
    *,
    figures: Sequence[str] = (),
    scope: Scope | None = None,
) -> None:
    """`figures` stand in for the rows' percentages, and `scope` for the page's own."""
    shares = [
        Share(row.label, row.rate, BRAND if row.marked else QUIET, figure)
        for row, figure in zip(rows, figures or [""] * len(rows), strict=True)
    ]

    def open_row(number: int) -> None:
        row = rows[number]
        detail = f"{caption}: {shares[number].figure or words.figure(row.rate)}."
        open_behind(context, row.label, row.behind, detail, scope)

    with st.container(gap="xxsmall"):
        st.caption(md(caption))
        plot(share_bars(shares), name, alt=caption, on_pick=open_row)


def open_behind(
    context: Context, title: str, behind: Behind, detail: str = "", scope: Scope | None = None
) -> None:
    during = (scope or context.scope).during(behind.period.first, behind.period.last)
    which = Which(cell_ids=behind.cell_ids, run_ids=behind.run_ids)
    open_answers(context, title, which, detail=detail, scope=during)
