"""The leaderboard in words."""

from howoften.core.stats.intervals import Interval
from howoften.core.stats.leaderboard import HeadToHead, Standing
from howoften.dashboard.sentences.words import (
    NOT_MEASURED,
    basis,
    count,
    point_range,
    points,
    rate_text,
    some_of,
)
from howoften.data.analysis.competitors import BrandRow, Leaderboard, Tone

STANDING_WORDS: dict[Standing, str] = {
    "ahead": "ahead",
    "behind": "behind",
    "too_close": "too close to call",
    "insufficient": "not enough data",
}


def leaderboard_sentence(board: Leaderboard) -> str:
    if not any(entry.named for entry in board.entries):
        return "There are no usable answers to compare brands on for these dates and filters."
    if len(board.entries) == 1:
        return f"No competitor is tracked yet, so there is nobody to compare {board.brand} with."
    behind, ahead, close = (
        some_of([entry.name for entry in board.rivals(standing)])
        for standing in ("behind", "ahead", "too_close")
    )
    if not (behind or ahead or close):
        return f"There is not enough data yet to compare {board.brand} with its competitors."
    if not (behind or ahead):
        return f"It is too close to call between {board.brand} and {close}."
    calls = [
        f"{word} {names}" for word, names in (("behind", behind), ("ahead of", ahead)) if names
    ]
    rest = f"; against {close} it is too close to call" if close else ""
    when = "In this one-day snapshot, " * board.snapshot
    return f"{when}{board.brand} is {', and '.join(calls)}{rest}."


def standing_text(brand: str, against: HeadToHead) -> str:
    """`Norvik is behind by 12 points`"""
    words = STANDING_WORDS[against.standing]
    if against.lead and against.standing in ("ahead", "behind"):
        return f"{brand} is {words} by {points(against.lead.value)}"
    return words.capitalize()


def lead_text(lead: Interval | None) -> str:
    """`−12 points (likely −19 to −5, 400 answers)`"""
    if lead is None:
        return NOT_MEASURED
    span = point_range(lead.low, lead.high) * lead.bounded
    return f"{points(lead.value, signed=True)} ({basis(span, count(lead.n, 'answer'))})"


def rank_text(rank: Interval | None) -> str:
    """`2.4 (likely 2.1–2.7, 100 answers)`"""
    if rank is None:
        return NOT_MEASURED
    span = f"{rank.low:.2f}–{rank.high:.2f}" * rank.bounded
    return f"{rank.value:.2f} ({basis(span, count(rank.n, 'answer'))})"


def head_to_head_sentence(brand: str, entry: BrandRow) -> str:
    if (against := entry.against) is None:
        return f"{brand} is named in {rate_text(entry.named)}."
    return (
        f"{standing_text(brand, against)}. The gap is {lead_text(against.lead)}: "
        f"{count(against.only_them, 'answer names', 'answers name')} {entry.name} without "
        f"{brand}, {against.only_us:,} the reverse, and {against.both:,} both."
    )


def tone_sentence(tone: Tone) -> str:
    if tone.positive:
        return f"Of the answers that name {tone.name}, {rate_text(tone.positive)} are positive."
    if tone.unlabelled:
        return f"Sentiment is not measured: no answer that names {tone.name} has a label."
    return f"No answer names {tone.name}, so there is no sentiment to measure."


def leaderboard_method(board: Leaderboard) -> str:
    return (
        "Ahead and behind come from comparing two brands on the same answers, leaving out prompts "
        "that name either. The likely range of the gap allows for days on which all answers move "
        f"together, and holds at {board.confidence:.0%} for all the competitors at once "
        "(Bonferroni), so two brands' own ranges can overlap and the call still be clear, or the "
        "reverse. Share of voice is a brand's part of all the tracked brands' mentions, so it "
        "moves when you track another. Rank is the order of first appearance among the brands "
        "known in an answer. Every prompt, engine and market weighs the same."
    )
