"""Studies in words."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from howoften.core.engines import engine_label
from howoften.core.money import dollars, to_usd
from howoften.dashboard.sentences.plans import unit_price
from howoften.dashboard.sentences.words import count, listed, moment_text, points
from howoften.data.collect.progress import StudyProgress
from howoften.data.collect.proposals import StudyQuote
from howoften.data.store.collection_tables import Lane
from howoften.data.store.tables import now

STANDINGS = {
    "running": "Running",
    "stalled": "Needs attention",
    "capped": "Cap reached",
    "paused": "Paused",
    "finished": "Finished",
    "cancelled": "Cancelled",
}
WHO_COLLECTS = (
    "Answers are collected while howoften is running, even with this tab closed. If it is off "
    "for more than a day, a study goes on at the same pace and ends later."
)
PRICE_CHANGED = "The price has just changed, so nothing was started. Check it, and press again."


def price_sentence(quote: StudyQuote) -> str:
    """`860 answers over 7 days cost $0.516.`"""
    proposal = quote.proposal
    pace = "at once" if proposal.design == "fixed" else f"over {count(proposal.days or 1, 'day')}"
    price = "about " * quote.estimated + dollars(quote.cost) if quote.cost else "nothing"
    again = f", and the same again every {count(proposal.every, 'day')}" if proposal.every else ""
    sentence = f"{count(quote.total_runs, 'answer')} {pace} will cost {price}{again}."
    if quote.cells < proposal.all_cells:
        apart = len(proposal.engines) * len(proposal.markets) > 1
        sentence += (
            f" They go to the {count(quote.cells, 'undecided prompt')} of {proposal.all_cells:,}"
            + (", counting each engine and market separately." if apart else ".")
        )
    if proposal.margin:
        sentence += f" A prompt stops early once its rate is known to ±{points(proposal.margin)}."
    return sentence


def unit_prices_sentence(quote: StudyQuote) -> str:
    """`An answer costs $0.0006 on ChatGPT and about $0.07 on OpenAI API.`"""
    each = [
        f"{'about ' * lane.metered}{unit_price(to_usd(lane.price))} on {engine_label(lane.engine)}"
        for lane in quote.lanes
        if lane.price and not lane.labels
    ]
    return f"An answer costs {listed(each)}." if each else ""


def labelling_sentence(lane: Lane, answers: int) -> str:
    cost = dollars(to_usd(lane.price * max(answers, 1)))
    if not answers:
        return f"Labelling each new answer with {lane.model} will cost about {cost}."
    return f"Labelling {count(answers, 'answer')} with {lane.model} will cost about {cost}."


def time_text(moment: datetime, zone: ZoneInfo) -> str:
    return "now" if moment <= now() else moment_text(moment.astimezone(zone), year=False)


def next_sentence(progress: StudyProgress, zone: ZoneInfo) -> str:
    at, runs = progress.upcoming[0]
    when = time_text(at, zone)
    return f"Next: {count(runs, 'answer')}, due {when if when == 'now' else f'{when} ({zone})'}."


def failure_text(cause: str, unknown: bool) -> str:
    return f"Unknown, possibly billed. {cause}" if unknown else cause


def design_sentence(progress: StudyProgress) -> str:
    study, lanes = progress.study, progress.lanes
    labeller = next((lane.model for lane in lanes if lane.labels), None)
    if progress.labels_only:
        return f"Stored answers, labelled by {labeller}"
    parts = [
        count(len(progress.prompts), "prompt"),
        count(len(study.markets), "market"),
        listed(map(engine_label, progress.engines)),
        progress.undecided_cells and f"only {count(progress.undecided_cells, 'undecided rate')}",
        f"{count(study.runs, 'answer')} a prompt "
        + ("at once" if study.design == "fixed" else f"over {count(study.days, 'day')}"),
        study.every and f"every {count(study.every, 'day')} (round {study.round})",
        study.margin and f"stops early at ±{points(study.margin)}",
        labeller and f"labelled by {labeller}",
    ]
    return " · ".join(part for part in parts if isinstance(part, str))


def runs_sentence(progress: StudyProgress) -> str:
    tasks = progress.tasks
    verb = "labelled" if progress.labels_only else "collected"
    others = {
        "under way": tasks["sending"] + tasks["waiting"],
        "failed": tasks["failed"] + tasks["unknown"],
        "skipped": tasks["skipped"],
    }
    done = f"{tasks['done']:,} of {count(tasks.total(), 'answer')} {verb}"
    return ", ".join([done, *(f"{n:,} {what}" for what, n in others.items() if n)])


def spend_sentence(progress: StudyProgress) -> str:
    parts = [f"{dollars(progress.spent)} spent of the {dollars(progress.cap)} cap"]
    if progress.study.monthly:
        parts = [f"{dollars(progress.cap_spent)} spent of this month's {dollars(progress.cap)} cap"]
        if progress.spent > progress.cap_spent:
            parts.append(f"{dollars(progress.spent)} in all")
    if progress.possibly_billed:
        parts.append(f"{dollars(progress.possibly_billed)} of it possibly billed")
    if progress.reserved:
        parts.append(f"{dollars(progress.reserved)} set aside")
    return ", ".join(parts)


def cap_sentence(progress: StudyProgress) -> str:
    name, cap = f"“{progress.study.name}”", dollars(progress.cap)
    if progress.renews_at:
        # The month begins in the project's zone, which can still be the day before in UTC.
        month = f"{progress.renews_at + timedelta(1):%b}"
        return (
            f"{name} has reached this month's cap of {cap}. It goes on by itself on 1 {month}, "
            "or at once if you raise the cap."
        )
    left = f", with {count(progress.pending, 'answer')} still to collect" * bool(progress.pending)
    return f"{name} has reached its cap of {cap}{left}. Raise the cap to go on."


def studies_sentence(studies: Sequence[StudyProgress]) -> str:
    if not studies:
        return "No study has been started yet."
    live = [each for each in studies if each.is_open]
    shown = live or studies[:1]
    spent = dollars(sum(each.spent for each in shown))
    if len(shown) == 1:
        (only,) = shown
        state = {
            "stalled": "needs attention",
            "capped": "has reached its cap",
            "finished": "has finished",
            "cancelled": "was cancelled",
        }.get(only.standing, f"is {only.standing}")
        return f"“{only.study.name}” {state}: {runs_sentence(only)}, {spent} spent."
    done = sum(each.tasks["done"] for each in shown)
    total = sum(each.tasks.total() for each in shown)
    held = [f"“{each.study.name}”" for each in shown if each.standing in ("stalled", "capped")]
    needs = f" {listed(held)} {'need' if len(held) > 1 else 'needs'} attention." if held else ""
    return (
        f"{count(len(shown), 'study', 'studies')} are open: {done:,} of {count(total, 'answer')} "
        f"collected, {spent} spent.{needs}"
    )
