"""Alerts in words: a few for a table, a sentence that can be a subject line, and the detail."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from howoften.core.alerts.results import (
    Alert,
    Breach,
    Cap,
    Cause,
    Kind,
    Lost,
    Moved,
    NewModel,
    Overtaken,
    ProviderTrouble,
    Silence,
    Since,
    Step,
)
from howoften.core.engines import engine_label
from howoften.core.markets import UNKNOWN_MARKET
from howoften.core.money import dollars
from howoften.core.stats.intervals import Interval
from howoften.core.stats.periods import Period, Periods
from howoften.dashboard.sentences.findings import in_markets, quoted
from howoften.dashboard.sentences.thresholds import limit_text
from howoften.dashboard.sentences.volatility import (
    DESIGN_WORDS,
    METRIC_WORDS,
    value_text,
)
from howoften.dashboard.sentences.words import (
    count,
    day_text,
    joined,
    listed,
    percent,
    period_text,
    rate_text,
    some_of,
)
from howoften.data.analysis.alerts import Replay

WHEN_RAISED = (
    "One is raised only for what chance is very unlikely to explain, and stays until its figure "
    "returns or it is dismissed."
)
ARE_OFF = "Alerts are off for this project."
REPLAY_BASIS = "Each day is judged on the answers up to that day, whatever the filters above."
KIND_WORDS: dict[Kind, str] = {
    "drop": "Drop",
    "rise": "Rise",
    "overtaken": "Overtaken",
    "silent": "Silent engine",
    "model": "New model",
    "threshold": "Threshold breached",
    "cap": "Spending cap",
    "provider": "Provider trouble",
}


def alert_label(alert: Alert) -> str:
    """`Gemini silent since 9 Mar`, for a table's cell or a list of clients."""
    engine = engine_label(alert.engine or "")
    match facts := alert.facts:
        case Step():
            way = "Fell" if alert.kind == "drop" else "Rose"
            began = day_text(facts.cause.began or facts.periods.after.first, year=False)
            return f"{way} to {percent(facts.after.value)} around {began}"
        case Lost():
            return f"Lost {count(len({cell.prompt for cell in facts.cells}), 'prompt')}"
        case Overtaken():
            return f"Overtaken by {facts.rival}"
        case Silence():
            return f"{engine} silent since {day_text(facts.last, year=False)}"
        case NewModel():
            return f"New {engine} model"
        case Cap():
            return "Cap reached" if facts.reached else "Cap nearly reached"
        case ProviderTrouble():
            about = engine or facts.about
            return f"Trouble with {about}" if facts.about else "Not being collected"
    return KIND_WORDS[alert.kind]


def alert_sentence(alert: Alert) -> str:
    """What happened and, for a drop or a rise, where it came from and who gained."""
    return joined(alert_title(alert), alert_finding(alert))


def alert_title(alert: Alert) -> str:
    """What happened, in one short sentence."""
    match facts := alert.facts:
        case Step():
            way = "fell" if alert.kind == "drop" else "rose"
            span = _from_to(facts.before, facts.after)
            return f"{facts.brand} {way} {span} of answers{_starting(facts.cause)}."
        case Lost(cells=[first, *_]):
            where = f" {in_markets([first.market])}" * (first.market != UNKNOWN_MARKET)
            return (
                f"{engine_label(first.engine)} has dropped {facts.brand} for "
                f"{quoted(first.prompt)}{where}: {_from_to(first.before, first.after)} of answers"
                f"{_starting(facts.cause)}."
            )
        case Overtaken():
            return (
                f"{facts.rival} has overtaken {facts.brand}: it is named in "
                f"{percent(facts.rival_after.value)} of answers, "
                f"against {percent(facts.own_after.value)}."
            )
        case Silence(engine=""):
            gap = Period(facts.last + timedelta(1), alert.raised - timedelta(1))
            return f"No engine gave answers over {period_text(gap)}."
        case Silence():
            last = day_text(facts.last, year=False)
            return f"{engine_label(facts.engine)} has given no answers since {last}."
        case NewModel(change=change):
            return (
                f"{engine_label(change.engine)} changed its model on "
                f"{day_text(change.day, year=False)}, from {change.old} to {change.new}."
            )
        case Breach():
            return (
                f"{METRIC_WORDS[facts.metric].name} for {facts.brand}, "
                f"{DESIGN_WORDS[facts.design].lower()}, is "
                f"{value_text(facts.metric, facts.figure.value)}: {facts.direction} its limit of "
                f"{limit_text(facts.metric, facts.limit)}."
            )
        case Cap():
            cap = f"its {'monthly ' * bool(facts.renews)}cap of {dollars(facts.cap)}"
            has = "has stopped at" if facts.reached else "has nearly used up"
            return f"The study {quoted(facts.study)} {has} {cap}."
        case ProviderTrouble():
            engines = some_of([engine_label(engine) for engine in facts.engines])
            return f"The study {quoted(facts.study)} is getting no answers from {engines}."
    raise NotImplementedError(alert.kind)


def alert_detail(alert: Alert) -> str:
    """The ranges and counts behind `alert_sentence`, and what else helps to act on it."""
    match facts := alert.facts:
        case Step():
            compared = _compared(facts.periods, facts.before, facts.after)
            return joined(compared, _since(facts.since), *_with(facts.cause))
        case Lost(cells=[first, *_]):
            return joined(_compared(facts.periods, first.before, first.after), *_with(facts.cause))
        case Overtaken():
            return (
                f"{period_text(facts.periods.after)}: {facts.rival} "
                f"{rate_text(facts.rival_after)}, {facts.brand} {rate_text(facts.own_after)}. "
                f"On the same prompts over {period_text(facts.periods.before)}, {facts.brand} led "
                f"by {percent(facts.own_before.value)} to {percent(facts.rival_before.value)}."
            )
        case Silence(engine=""):
            return "Only a running study can tell you of such a gap while it lasts."
        case Silence():
            return (
                f"By {day_text(alert.raised, year=False)} it had missed {facts.missed:,} of its "
                "usual days. Comparisons leave out the days that it misses."
            )
        case NewModel():
            return "Answers often shift with a new model. A real drop or rise gets its own alert."
        case Breach():
            return (
                f"{period_text(facts.period)}, {count(facts.figure.n, 'pair')} of answers. "
                f"Owner: {facts.owner}. Consequence: {facts.consequence}"
            )
        case Cap():
            then = "Nothing more is asked until you raise the cap."
            if facts.renews:
                then = f"It goes on from {day_text(facts.renews)}, or once you raise the cap."
            then = then if facts.reached else "Raise the cap to keep it going."
            return f"It had spent {dollars(facts.spent)}. {then}"
    return ""


def dates_text(alert: Alert) -> str:
    """`Raised 2 Mar 2026 on that day’s figures, ended 9 Mar 2026`"""
    as_then = " on that day’s figures" * bool(alert.brand)
    ended = f", ended {day_text(alert.ended)}" if alert.ended else ""
    return f"Raised {day_text(alert.raised)}{as_then}{ended}"


def alerts_sentence(alerts: Sequence[Alert], *, dismissed: int = 0) -> str:
    """`2 alerts are open.`"""
    done = f"Dismissed {count(dismissed, 'alert')}." * bool(dismissed)
    if not alerts:
        return joined(done, "No alert is open.")
    return joined(done, f"{count(len(alerts), 'alert')} {'are' if alerts[1:] else 'is'} open.")


def replay_sentence(past: Replay) -> str:
    if past.span is None:
        return "There are no answers yet, so there is nothing to replay."
    raised = count(len(past.alerts), "alert") if past.alerts else "no alert"
    return f"Over {period_text(past.span)}, {raised} would have been raised."


def alert_finding(alert: Alert) -> str:
    """Where a drop or a rise came from and who gained, or what a provider's trouble is."""
    facts = alert.facts
    if isinstance(facts, ProviderTrouble):
        return facts.message
    if not isinstance(facts, Step | Lost):
        return ""
    cause, fell, found = facts.cause, alert.kind == "drop", []
    if isinstance(facts, Lost) and facts.cells[1:]:
        also = [f"{quoted(one.prompt)} on {engine_label(one.engine)}" for one in facts.cells[1:]]
        found.append(f"Also lost: {some_of(also)}.")
    if source := cause.source:
        where = {
            "engine": engine_label(source.name),
            "market": f"answers {in_markets([source.name])}",
        }.get(cause.grouping or "", f"questions about {source.name}")
        found.append(f"It came from {where} ({_span(source)}).")
    elif cause.prompts:
        prompts = listed(f"{quoted(each.name, 60)} ({_span(each)})" for each in cause.prompts[:2])
        found.append(f"It {'fell' if fell else 'rose'} most on {prompts}.")
    if cause.rivals:
        found.append(f"{_moves(cause.rivals)} {'gained' if fell else 'lost'} in the same answers.")
    return joined(*found)


def _with(cause: Cause) -> list[str]:
    found = []
    if model := cause.new_model:
        day = day_text(model.day, year=False)
        found.append(f"{engine_label(model.engine)} changed its model on {day}.")
    for sign, often in ((1, "more"), (-1, "less")):
        if sites := [each for each in cause.sites if sign * (each.after - each.before) > 0]:
            found.append(f"Cited {often} often: {_moves(sites)}.")
    return found


def _compared(periods: Periods, before: Interval, after: Interval) -> str:
    return f"{_over(periods.before, before)} {_over(periods.after, after)}"


def _since(since: Since | None) -> str:
    return f"Since then, {_over(since.period, since.rate)}" if since else ""


def _over(period: Period, rate: Interval) -> str:
    """Two or three days alone give a range that spans almost everything, so it is left out."""
    bare = f"{percent(rate.value)} of {count(rate.n, 'answer')}"
    return f"{period_text(period)}: {rate_text(rate) if period.days > 3 else bare}."


def _starting(cause: Cause) -> str:
    return f", starting around {day_text(cause.began, year=False)}" if cause.began else ""


def _from_to(before: Interval, after: Interval) -> str:
    return f"from {percent(before.value)} to {percent(after.value)}"


def _span(moved: Moved) -> str:
    return f"{percent(moved.before)} to {percent(moved.after)}"


def _moves(moves: Iterable[Moved]) -> str:
    return listed(f"{each.name} ({_span(each)})" for each in moves)
