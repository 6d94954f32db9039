"""Shortlist consistency in words."""

from typing import Any

from howoften.core.engines import engine_label
from howoften.dashboard.sentences.words import count, joined, listed, rate_text, some_of
from howoften.data.analysis.consistency import Consistency

NOT_CORRECT = "Stable does not mean correct: an engine can repeat the same mistake every time."
CONSISTENCY_METHOD = (
    "The names that come back are the share of one answer's brands that another answer to the "
    "same prompt, on the same engine and in the same market, also lists. The overlap (Jaccard) is "
    "stricter: the brands in both over those in either. Both are averaged over all pairs of "
    "answers, then over prompts, engines and markets, with a bootstrap over prompts for the likely "
    "range. An answer's imported brand list is used where it has one, and otherwise the tracked "
    "brands and those the provider marked, so tracking more competitors gives a truer figure. "
    "Answers with fewer than two brands are skipped."
)
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def consistency_sentence(found: Consistency) -> str:
    """A title. Its figures open `returning_basis`, which goes under it."""
    if not found.returning:
        return (
            "Shortlists cannot be compared yet. That takes two answers to one prompt that each "
            "name two brands or more, so more competitors or more answers are needed."
        )
    so_far = "So far, ask" if found.returning.high - found.returning.low > 0.3 else "Ask"
    return f"{so_far} twice and {_come_back(found.returning.value)}."


def _come_back(share: float) -> str:
    """
    >>> [_come_back(share) for share in (0, 0.1, 0.68, 0.97)]  # doctest: +NORMALIZE_WHITESPACE
    ['no name comes back', 'one name in ten comes back', 'seven names in ten come back',
     'nearly every name comes back']
    """
    tenths = round(share * 10)
    if tenths == 0:
        return f"{'hardly a' if share else 'no'} name comes back"
    if tenths == 10:
        return f"{'nearly ' * (share < 1)}every name comes back"
    names, come = ("name", "comes") if tenths == 1 else ("names", "come")
    return f"{_NUMBERS[tenths - 1]} {names} in ten {come} back"


def returning_basis(found: Consistency) -> str:
    """The figures behind `consistency_sentence`, and the sample if there is one."""
    if not found.overall:
        return ""
    sample = f"Based on an even sample of {found.read:,} of the {found.runs:,} answers."
    return joined(
        f"That is {rate_text(found.returning)}.",
        f"Two shortlists overlap by {rate_text(found.overall)}.",
        sample if found.read < found.runs else "",
    )


def slots_sentence(found: Consistency) -> str:
    """The core and the tail, which only a command's summary gives."""
    return (
        f"Counting each shortlist's names separately, {found.core:,} of {found.slots:,} are there "
        f"every time and {found.tail:,} only once."
    ) * bool(found.overall)


def engines_sentence(found: Consistency) -> str:
    each = (f"{rate_text(mean)} on {engine_label(name)}" for name, mean in found.by_engine.items())
    return f"The overlap is {listed(each)}." if found.by_engine else ""


def openings_sentence(found: Consistency) -> str:
    if prompts := found.openings["prompt"].nunique():
        return (
            f"For {count(prompts, 'prompt')}, there is an engine that lists {found.brand} half the "
            "time or less while other brands come and go. Those places are the likeliest to be "
            "within reach."
        )
    return f"No shortlist has a loose place that {found.brand} is missing from."


def tally_sentence(found: Consistency) -> str:
    if found.tally.empty:
        return "No answer here names a tracked brand, or came with a list of brands."
    top = found.tally.iloc[0]
    read = " read" * (found.read < found.runs)
    return f"{top['name']} is listed most: in {top['runs']:,} of {count(top['n'], 'answer')}{read}."


def shortlist_text(cell: Any) -> str:
    """How many of a cell's runs list each brand."""
    brands = some_of([f"{name} {runs:,}" for name, runs in cell["brands"].items()], 15)
    return f"Of {count(cell['n'], 'answer')} with a shortlist: {brands}."
