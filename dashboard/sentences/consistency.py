"""Shortlist consistency in words."""

from typing import Any

from howoften.core.engines import engine_label
from howoften.dashboard.sentences.words import count, joined, rate_text, some_of
from howoften.data.analysis.consistency import Consistency

NOT_CORRECT = "Stable does not mean correct: an engine can repeat the same mistake every time."
CONSISTENCY_METHOD = (
    "Consistency is the overlap (Jaccard) of two runs' brands: those in both over those in either. "
    "It is averaged over all pairs of a cell's runs, then over cells, with a bootstrap over "
    "prompts for the likely range. A run's imported brand list is used where it has one, and "
    "otherwise the tracked brands and those the provider marked, so tracking more competitors "
    "gives a truer figure. Runs with fewer than two brands are skipped."
)


def consistency_sentence(found: Consistency) -> str:
    if found.overall:
        return f"Asked twice, an engine's two shortlists overlap by {rate_text(found.overall)}."
    return (
        "Shortlists cannot be compared yet. That takes two runs of one prompt that each name two "
        "brands or more: track more competitors, or add more runs."
    )


def slots_sentence(found: Consistency) -> str:
    """The core and the tail, and the sample if there is one."""
    if not found.overall:
        return ""
    sample = f"Based on an even sample of {found.read:,} of the {found.runs:,} runs."
    return joined(
        f"Of {count(found.slots, 'slot')} (one brand in one cell), "
        f"{count(found.core, 'is', 'are')} core, there in every run, and "
        f"{count(found.tail, 'is', 'are')} tail, there only once.",
        sample if found.read < found.runs else "",
    )


def engines_sentence(found: Consistency) -> str:
    return " ".join(
        f"{engine_label(engine)}: {rate_text(mean)}." for engine, mean in found.by_engine.items()
    )


def openings_sentence(found: Consistency) -> str:
    if cells := len(found.openings):
        return (
            f"In {count(cells, 'cell')}, {found.brand} is on half the shortlists or fewer while "
            "other brands come and go. Those places are the likeliest to be within reach."
        )
    return f"No shortlist has a loose place that {found.brand} is missing from."


def tally_sentence(found: Consistency) -> str:
    if found.tally.empty:
        return "No answer here lists a brand. Track the ones you know of, or import brand lists."
    top = found.tally.iloc[0]
    read = " read" * (found.read < found.runs)
    return f"{top['name']} is listed most: in {top['runs']:,} of {count(top['n'], 'answer')}{read}."


def shortlist_text(cell: Any) -> str:
    """How many of a cell's runs list each brand."""
    brands = some_of([f"{name} {runs:,}" for name, runs in cell["brands"].items()], 15)
    return f"Of {count(cell['n'], 'run')} with a shortlist: {brands}."
