"""How long a cap lasts, and what a change to the prompts or to a study does, in words."""

from collections.abc import Sequence
from datetime import timedelta

from howoften.core.money import dollars
from howoften.dashboard.sentences.words import (
    capitalised,
    choice_text,
    count,
    day_text,
    joined,
    listed,
)
from howoften.data.collect.prompt_list import ListChange
from howoften.data.collect.proposals import StudyQuote
from howoften.data.collect.replanning import StudyChange
from howoften.data.store import tables

_TEN_YEARS = 3653


def cap_lasts_sentence(quote: StudyQuote) -> str:
    """`The cap of $5.00 lasts about 9 weeks. Tracking then stops, around 26 Feb 2027, …`"""
    proposal, days = quote.proposal, quote.cap_days
    if proposal.cap is None:
        return ""
    if not quote.cost and days is None:
        return "It costs nothing, so the cap never stops it." * bool(quote.total_runs)
    cap = f"The cap of {dollars(proposal.cap)}"
    if proposal.monthly:
        return _monthly_cap_sentence(quote, f"{cap} a month")
    if days is None:
        return f"{cap} covers the whole study."
    if not proposal.every:
        if proposal.design == "fixed" or quote.unsent_cost is not None or not days:
            return f"{cap} runs out before the study ends."
        return f"{cap} runs out after about {days:,} of the {proposal.days} days."
    if days > _TEN_YEARS:
        return f"{cap} lasts for more than ten years."
    if not days:
        return f"{cap} runs out within a day, and tracking then stops until you raise it."
    end = day_text((tables.now() + timedelta(days)).date())
    return (
        f"{cap} lasts about {_stretch(days)}. Tracking then stops, around {end}, unless you raise "
        "the cap or make it monthly."
    )


def _monthly_cap_sentence(quote: StudyQuote, cap: str) -> str:
    if quote.committed and quote.committed >= (quote.proposal.cap or 0):
        return f"{cap} is used up for this month. Tracking goes on by itself on the 1st."
    if (days := quote.cap_days) is None:
        return f"{cap} covers every month, so tracking goes on until you stop it."
    lasts = f"after about {count(days, 'day')}" if days else "on the first day"
    return (
        f"{cap} can run out {lasts} of a month. Tracking then waits, and goes on by itself on "
        "the 1st."
    )


def _stretch(days: int) -> str:
    if days < 21:
        return count(days, "day")
    if days < 91:
        return count(round(days / 7), "week")
    return count(round(days / 30.44), "month") if days < 730 else count(round(days / 365), "year")


def study_change_sentence(change: StudyChange, *, done: bool = False) -> str:
    """What it gains and loses, its new cost, and how long its cap then lasts."""
    if not change.changed:
        return f"Nothing changes in “{change.name}”."
    before, after = change.before.proposal, change.after.proposal
    verbs = ("gains", "loses", "gets") if done else ("would gain", "would lose", "would get")
    parts = [
        f"{verb} {choice_text(names)}"
        for verb, names in zip(verbs, (change.added, change.retired), strict=False)
        if names
    ]
    if (before.runs, before.days, before.every) != (after.runs, after.days, after.every):
        pace = "at once" if after.design == "fixed" else f"over {count(after.days or 1, 'day')}"
        parts.append(
            f"{verbs[2]} {count(after.runs, 'answer')} a prompt {pace}, every "
            f"{count(after.every or 1, 'day')}, from its next round"
        )
    if (before.cap, before.monthly) != (after.cap, after.monthly):
        parts.append(f"{verbs[2]} a new cap")
    what = f"“{change.name}” {listed(parts) or f'{verbs[2]} a new price or model'}."
    return joined(what, _cost_sentence(change, done), cap_lasts_sentence(change.after))


def _cost_sentence(change: StudyChange, done: bool) -> str:
    after, costs = change.after, "costs" if done else "would cost"
    was, now = change.before.monthly_cost, after.monthly_cost
    if now is None:
        if not change.left:
            return "It has nothing left to ask." if done else "It would have nothing left to ask."
        price = "about " * after.estimated + dollars(after.unsent_cost or 0)
        return f"What is left, {count(change.left, 'answer')}, {costs} {price}."
    if not (was or now):
        return ""
    if was is None or was == now:
        return f"A month {costs} about {dollars(now)}."
    if abs(was - now) >= 0.01 and min(was, now) >= 0.01:  # Cents tell the two apart.
        was, now = round(was, 2), round(now, 2)
    return f"A month {costs} about {dollars(now)} instead of {dollars(was)}."


def list_change_sentence(change: ListChange, *, done: bool = False) -> str:
    """`2 prompts are added.`, and what that does to each study."""
    parts = [
        f"{count(len(texts), 'prompt')} {_are(texts) if done else 'would be'} {verb}"
        for verb, texts in (
            ("added", change.added),
            ("brought back", change.brought_back),
            ("retired", change.retired),
        )
        if texts
    ]
    if described := change.described:
        gets = "would get" if not done else "gets" if len(described) == 1 else "get"
        parts.append(f"{count(len(described), 'prompt')} {gets} a new topic or stage")
    sentences = [f"{capitalised(listed(parts))}." if parts else ""]
    if not (parts or change.studies):
        return f"The list already has {'it' if len(change.unchanged) == 1 else 'them'} that way."
    if change.retired:
        sentences.append(f"{'Its' if len(change.retired) == 1 else 'Their'} answers stay.")
    joining = {text for each in change.studies for text in each.added.get("prompt", ())}
    if idle := [text for text in (*change.added, *change.brought_back) if text not in joining]:
        which = f"{len(idle):,} of them" if joining else "it" if len(idle) == 1 else "them"
        sentences.append(f"No study asks {which} yet.")
    return joined(*sentences, *(study_change_sentence(each, done=done) for each in change.studies))


def _are(texts: Sequence[object]) -> str:
    return "is" if len(texts) == 1 else "are"
