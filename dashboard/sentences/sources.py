"""Cited sites and pages in words. A link with being left out is never worded as a cause."""

from howoften.dashboard.sentences.change import ASSUMED, periods_text
from howoften.dashboard.sentences.words import (
    count,
    evidence_sentence,
    joined,
    percent,
    shorten,
    some_of,
)
from howoften.data.analysis.queries.cited import Owner
from howoften.data.analysis.sources import Action, CitedSource, Sources

OWNER_WORDS: dict[Owner, str] = {
    "own": "Own",
    "competitor": "Competitor",
    "third_party": "Third party",
}
NOT_OWNERS = "Sites are not owners: one company can have many, and one site can host many authors."
NOT_CAUSE = "These go together; that does not show that a site causes a brand to be named."


def sources_sentence(found: Sources) -> str:
    """A title. Its range and number of answers open `sources_basis`, which goes under it."""
    if found.top:
        first = found.top[0]
        searching = searched_text(found, first)
        return (
            f"The most cited {found.level} is {shorten(first.name, 80)}, "
            f"in {percent(first.cited.value)} of answers"
            + (f", and in {searching}." if searching else ".")
        )
    if found.unknown:
        return f"These answers have citations, but none shows which {found.level} it leads to."
    if found.runs:
        return f"No source is cited in {count(found.runs, 'answer')}."
    if found.unrecorded:
        return "Citations were not recorded for these answers, so sources are not measured."
    return "There are no usable answers for these dates and filters."


def searched_text(found: Sources, source: CitedSource) -> str:
    """Such as "2 of the 2 that searched". Empty unless some answers searched and some did not."""
    if not (found.searched and found.not_searched):
        return ""
    all_known = found.searched + found.not_searched == found.runs
    which = "that searched" if all_known else "known to have searched"
    return f"{source.searching:,} of the {found.searched:,} {which}"


def sources_basis(found: Sources) -> str:
    """What the rates rest on, and what they leave out."""
    if not found.runs:
        return "That takes answers collected with web search, or a file with a citations column."
    cited = f"{count(found.distinct, found.level)} cited in {count(found.runs, 'answer')}"
    parts = [evidence_sentence(first.cited) for first in found.top[:1]]
    parts.append(f"{cited}; every prompt, engine and market weighs the same.")
    if found.not_searched:
        given = count(found.not_searched, "answer was", "answers were")
        parts.append(f"{given} given without a web search.")
    if found.from_text:
        parts.append(
            f"Citations were not recorded for {count(found.from_text, 'answer')}, "
            "so the links in the text are counted."
        )
    if found.unrecorded:
        parts.append(f"Left out: {count(found.unrecorded, 'answer')} with no record of citations.")
    if found.branded:
        branded = count(found.branded, "answer")
        parts.append(f"Left out: {branded} to prompts that name {found.brand}.")
    if found.unknown:
        hidden = count(found.unknown, "citation does", "citations do")
        parts.append(f"{hidden} not show the {found.level}.")
    return " ".join(parts)


def source_changes_sentence(found: Sources) -> str:
    if not found.periods or not found.top:
        return "Changes need answers from two days or more."
    periods = f"{periods_text(found.periods)}, on the prompts asked in both"
    verdicts = [(each.name, each.change.verdict) for each in found.top if each.change]
    if all(verdict == "insufficient" for _, verdict in verdicts):
        return f"{periods}: not enough data to compare."
    moves = [
        f"cited {word} often: {some_of(names)}"
        for way, word in (("up", "more"), ("down", "less"))
        if (names := [name for name, verdict in verdicts if verdict == way])
    ]
    moved = "; ".join(moves) or "no change is larger than chance explains"
    return joined(f"{periods}: {moved}.", ASSUMED * found.assumed)


def owner_text(source: CitedSource) -> str:
    owner = OWNER_WORDS[source.owner]
    return f"{owner}: {source.brand}" if source.brand else owner


def actions_sentence(found: Sources) -> str:
    if found.gaps is None:
        return "No competitor is tracked yet, so no site can be tied to answers that name one."
    if not found.gaps:
        return f"No answer with recorded citations names a competitor without {found.brand}."
    gaps = f"{count(found.gaps, 'answer names', 'answers name')} a competitor and not {found.brand}"
    if not found.actions:
        return f"{gaps}, with no site cited on which it could get listed."
    if linked := [each.site for each in found.actions if each.linked]:
        verb = "is" if len(linked) == 1 else "are"
        return f"{gaps}. {some_of(linked)} {verb} cited in them more often than chance explains."
    return f"{gaps}. These sites are cited in them, though none more often than chance explains."


def action_text(found: Sources, action: Action) -> str:
    rivals = some_of([f"{name} ({runs:,})" for name, runs in action.competitors.items()])
    return (
        f"Cited in {action.gaps:,} of the {count(found.gaps or 0, 'answer')} that name only "
        f"competitors, and in {action.with_us:,} of the {found.named:,} that name {found.brand}. "
        f"Seen on {count(action.prompts, 'prompt')}, alongside {rivals}."
    )


def sources_method(found: Sources) -> str:
    return (
        "A citation rate is the share of answers that cite a source at least once, among those "
        "whose citations were recorded or whose text was saved with its links. "
        f"Its {found.confidence:.0%} likely range and its change "
        "are worked out as a brand's are, and a change is called only after correcting for the "
        "number of sources listed (Benjamini–Hochberg). A site counts as linked to being left out "
        "when, comparing answers to one prompt on one engine, it is cited more in those that name "
        "only competitors (Cochran–Mantel–Haenszel, corrected in the same way)."
    )
