"""The pages on work: what came of that which is done, and what to do next."""

from dataclasses import replace
from typing import NamedTuple

from howoften.core.findings.actions import Action
from howoften.dashboard.palette import QUIET
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import Bars, Item, LeftOut, Prose, ReportBar, ReportPage
from howoften.dashboard.reports.sections.rows import rate_bar
from howoften.dashboard.sentences import actions as words
from howoften.dashboard.sentences.change import DRIFT_WARNING, periods_text
from howoften.dashboard.sentences.findings import quoted
from howoften.dashboard.sentences.words import (
    count,
    day_text,
    joined,
    point_range,
    points,
    some_of,
)
from howoften.data.analysis.change import Campaign
from howoften.data.analysis.findings.checks import Checked

ACTIONS_SHOWN, RESULTS_CHARTED = 5, 3


class Outcome(NamedTuple):
    """An action that is done, or a campaign."""

    work: str
    result: str
    detail: str
    rows: list[ReportBar]
    """Empty unless it has a clear result to chart."""

    @property
    def sentence(self) -> str:
        return f"{self.work}. {self.result}."


def outcomes(found: Analyses) -> list[Outcome]:
    """Those with a clear result first."""
    last = found.scope.last
    done = [_of_action(each) for each in found.findings.done if not last or each.done.day <= last]
    campaigns = [_of_campaign(*each) for each in found.campaigns]
    return sorted([*done, *campaigns], key=lambda each: not each.rows)


def _of_action(checked: Checked) -> Outcome:
    rows = [
        rate_bar(row.label, row.rate, mark=None if row.marked else QUIET)
        for row in checked.rows
        if checked.proof.state == "worked"
    ]
    result = words.proof_text(checked.proof)
    return Outcome(checked.done.title, result, words.proof_detail(checked), rows)


def _of_campaign(label: str, topic: str, campaign: Campaign) -> Outcome:
    lift, work = campaign.lift, label.rstrip(".")
    detail = f"Started on {day_text(campaign.periods.after.first)}, for questions about {topic}."
    if lift.verdict == "insufficient" or lift.lift is None or lift.low is None or lift.high is None:
        return Outcome(work, "Too few answers to judge it yet", detail, [])
    detail = joined(
        detail,
        f"Against the other topics: {points(lift.lift, signed=True)} "
        f"(likely {point_range(lift.low, lift.high)}), {periods_text(campaign.periods)}.",
        DRIFT_WARNING * lift.drifting,
        words.rebound_note(lift),
    )
    if lift.verdict == "noise":
        return Outcome(work, f"No effect above {points(max(lift.high, 0.01))}", detail, [])
    rows = [
        rate_bar(f"{whose}, {when}", rate, mark=mark)
        for whose, change, mark in (
            (topic, lift.targeted, None),
            ("Other topics", lift.untouched, QUIET),
        )
        for when, rate in (("before", change.before), ("since", change.after))
        if rate
    ]
    way = "gained" if lift.verdict == "up" else "lost"
    result = f"Since then, questions about {topic} have {way} {points(lift.lift)} on the others"
    return Outcome(work, result, detail, rows)


def results_pages(found: Analyses, dates: str) -> list[ReportPage]:
    """A clear result gets its own page, and the rest share one."""
    every = outcomes(found)
    charted = [each for each in every if each.rows][:RESULTS_CHARTED]
    caption = f"Share of answers that name {found.rates.brand}"
    pages = [
        ReportPage("Work done", each.sentence, dates, Bars(caption, each.rows), each.detail)
        for each in charted
    ]
    if rest := every[len(charted) :]:
        title = f"Where the {'other ' * bool(charted)}work stands."
        items = [Item(each.work, f"{each.result}.", each.detail) for each in rest]
        pages.append(ReportPage("Work done", title, dates, Prose("", items)))
    return pages


def steps_page(found: Analyses, dates: str) -> ReportPage | LeftOut:
    actions = found.findings.actions[:ACTIONS_SHOWN]
    if not actions:
        return LeftOut("The answers point to no particular action yet.")
    page = ReportPage(
        "Next steps",
        f"Next month: {count(len(actions), 'thing')} to do for {found.rates.brand}.",
        dates,
        Prose("", [_step(number, each) for number, each in enumerate(actions, 1)]),
    )
    if not any(each.gain for each in actions):
        return page
    return replace(
        page,
        footnote="“Up to” is a ceiling, not a forecast: the points that the share of answers would "
        "gain if every answer concerned were won. The gains overlap, so they do not add up.",
    )


def _step(number: int, action: Action) -> Item:
    return Item(
        f"{number}. {words.action_title(action)}",
        f"{words.action_evidence(action)} {words.gain_text(action)}.",
        f"For {some_of([quoted(prompt, 60) for prompt in action.prompts], 2)}",
    )
