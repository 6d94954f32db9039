"""How often the brand is named, what matters most, where it stands, and what to do."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from howoften.core.findings.moves import Flips, Move, Steady
from howoften.core.findings.results import Finding
from howoften.core.stats.periods import Periods
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.charts.small import Share, share_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import BRAND, CLASS_MARKS, QUIET, VERDICT_MARKS
from howoften.dashboard.sentences import change as change_words
from howoften.dashboard.sentences import rates as words
from howoften.dashboard.sentences.competitors import head_to_head_sentence, leaderboard_sentence
from howoften.dashboard.sentences.findings import nothing_found
from howoften.dashboard.sentences.words import count, group_label, joined, rate_text
from howoften.dashboard.tables.findings import ACTIONS, action_rows
from howoften.dashboard.widgets.alerts import alerts_of, show_alerts
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.breaches import show_breaches
from howoften.dashboard.widgets.findings.actions import action_cards, work_cards
from howoften.dashboard.widgets.findings.cards import SAMPLED, finding_card, load_findings
from howoften.dashboard.widgets.offers import offers
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.tables import download
from howoften.dashboard.widgets.text import lead, method, note, refusals, section
from howoften.dashboard.widgets.thinning import note_thinning
from howoften.dashboard.widgets.trend import show_trend
from howoften.dashboard.widgets.troubles import show_troubles, show_undelivered
from howoften.data.analysis.answers import Which
from howoften.data.analysis.change import changes
from howoften.data.analysis.competitors import Leaderboard, answers_naming, competitors
from howoften.data.analysis.findings.summary import Findings
from howoften.data.analysis.rates import Rates, rates

FINDINGS_UNFOLDED = 5
RIVALS_SHOWN = 5


def show(context: Context) -> None:
    found = context.load(rates)
    lead(words.headline_sentence(found), words.basis_sentence(found))
    show_troubles(context)
    show_undelivered(context)
    offers(context)
    if not found.overall:
        context.link("prompts", "See each prompt")
        return
    periods = None
    with refusals():
        if periods := context.periods():
            _verdict(context, periods)
    if not found.cells["mentions"].any():
        advice = "add that as an alias" if context.may_edit else "tell whoever invited you"
        note(f"No answer names {found.brand}. If answers spell it another way, {advice}.")
        context.link("brands", "Edit the brand")
    _alerts(context)
    if found.snapshot:
        note(words.SNAPSHOT)
    story = load_findings(context, periods)
    _findings(context, story)
    _among_rivals(context, found, periods)
    _work(context, story)
    _classes(context, found)
    _groups(context, found)
    method(words.rates_method(found))


def _alerts(context: Context) -> None:
    # A provider's trouble is shown above, as it stands at this moment.
    alerts = [alert for alert in alerts_of(context) if alert.kind != "provider"]
    show_alerts(context, alerts)
    show_breaches(context, alerts)


def _verdict(context: Context, periods: Periods) -> None:
    compared = context.load(changes, periods)
    mark = VERDICT_MARKS[compared.overall.verdict]
    with st.container(gap="xxsmall"):
        sentence = md(change_words.verdict_sentence(compared))
        st.markdown(f':color[{mark.glyph}]{{foreground="{mark.colour}"}} **{sentence}**')
        details = [
            f"{change_words.periods_text(periods)}.",
            change_words.change_range_sentence(compared.overall),
            *change_words.caveats(compared),
        ]
        st.caption(md(joined(*details)))


def _findings(context: Context, story: Findings) -> None:
    # The verdict above has already said that nothing moved.
    told = list(enumerate(_brief(each) for each in story.findings if not isinstance(each, Steady)))
    hint = joined("Click a bar to read its answers.", SAMPLED * story.sampled)
    section("What matters most", hint if told else nothing_found(story))
    for number, finding in told[:FINDINGS_UNFOLDED]:
        finding_card(context, finding, f"finding_{number}")
    if rest := told[FINDINGS_UNFOLDED:]:
        with st.expander(count(len(rest), "more finding"), type="compact"):
            for number, finding in rest:
                finding_card(context, finding, f"finding_{number}")
    if any(isinstance(finding, Move | Flips) for _, finding in told):
        context.link("changes", "See more on what changed →")


def _brief(finding: Finding) -> Finding:
    """Of several prompts that flipped, chart the one in the sentence. Changes has them all."""
    return replace(finding, rows=finding.rows[:2]) if isinstance(finding, Flips) else finding


def _among_rivals(context: Context, found: Rates, periods: Periods | None) -> None:
    board = context.load(competitors)
    rivals = [each.name for each in board.entries if each.against and each.named]
    section("Over time" if periods and not rivals else "Among your rivals")
    st.markdown(md(leaderboard_sentence(board)))
    if rivals:
        note_thinning(context, "the rivals’ bars")
    trend = st.container()
    if rivals:
        standings, trend = trend.columns([2, 3], gap="medium") if periods else (trend, trend)
        with standings:
            _standings(context, board, rivals[:RIVALS_SHOWN])
    if periods and found.span:
        with trend:
            first = min(found.span.first, periods.before.first)
            show_trend(context, first, found.span.last, rivals=rivals)
    if rivals or context.may_edit:
        context.link("competitors", "See all competitors →" if rivals else "Find competitors →")


def _standings(context: Context, board: Leaderboard, rivals: list[str]) -> None:
    shown = [
        (each, each.named)
        for each in board.entries
        if each.named and (each.name in rivals or not each.against)
    ]

    def open_brand(row: int) -> None:
        entry, _ = shown[row]
        open_answers(
            context,
            f"Answers that name {entry.name}",
            Which(run_ids=context.load(answers_naming, entry.name, False)),
            detail=head_to_head_sentence(board.brand, entry),
        )

    shares = [Share(each.name, named, QUIET if each.against else BRAND) for each, named in shown]
    plot(share_bars(shares), "standings", alt="How often each brand is named", on_pick=open_brand)


def _work(context: Context, story: Findings) -> None:
    if story.actions:
        section(
            "What to do",
            "The most promising first. The points are ceilings and overlap, so do not add them up.",
        )
        action_cards(context, story.actions)
        download(pd.DataFrame(action_rows(story)), "actions", ACTIONS, simulated=story.simulated)
    else:
        section("What to do", "These answers point to no new page, site or prompt to work on.")
        context.link("planner", "Price a proper pilot →")
    if story.done:
        section("Work done", "Each is checked on its own prompts, whatever the filters above.")
        work_cards(context, story.done)


def _classes(context: Context, found: Rates) -> None:
    section("Prompt by prompt", words.classes_sentence(found))
    meanings = words.class_meanings(found.thresholds)
    for column, (name, (number, of_which)) in zip(
        st.columns(4, border=True), words.class_counts(found).items(), strict=True
    ):
        mark = CLASS_MARKS[name]
        with column.container(gap="xxsmall"):
            st.metric(
                f':color[{mark.glyph}]{{foreground="{mark.colour}"}} {name.capitalize()}', number
            )
            st.caption("  \n".join(filter(None, [meanings[name], of_which and f"**{of_which}**"])))
            if st.button("See them →", key=f"see_{name}", type="tertiary", disabled=not number):
                context.open("prompts", classes=name, probable=None, prompts_search=None)
    st.caption(
        md(
            joined(
                words.CELL_MEANING,
                words.probable_sentence(found),
                words.persistence_sentence(found),
            )
        )
    )


def _groups(context: Context, found: Rates) -> None:
    rows = [
        (grouping, name, rate)
        for grouping in ("engine", "market")
        if len(found.groups[grouping]) > 1
        for name, rate in found.groups[grouping].items()
    ]
    if not rows:
        return

    def open_group(row: int) -> None:
        grouping, name, rate = rows[row]
        cells = found.headline_cells
        which = Which(cell_ids=tuple(cells.loc[cells[grouping] == name, "cell_id"].tolist()))
        open_answers(context, group_label(grouping, name), which, detail=rate_text(rate))

    bars = [Bar(group_label(grouping, name), rate) for grouping, name, rate in rows]
    with st.expander("By " + " and ".join(dict.fromkeys(row[0] for row in rows))):
        plot(interval_bars(bars), "groups", alt="The rate by engine and market", on_pick=open_group)
