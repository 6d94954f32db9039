"""What is said of a brand, in words."""

from howoften.core.engines import engine_label
from howoften.core.reading.facts import Agreement, FactKind
from howoften.core.reading.phrases import FEWEST_ANSWERS
from howoften.core.stats.periods import Period
from howoften.dashboard.sentences.words import (
    count,
    day_text,
    dotted,
    joined,
    likely,
    listed,
    percent,
    period_text,
)
from howoften.data.analysis.said.backing import Backing
from howoften.data.analysis.said.claims import Claim
from howoften.data.analysis.said.objections import Objection
from howoften.data.analysis.said.sample import Quote, run_ids
from howoften.data.analysis.said.summary import Said
from howoften.data.analysis.said.themes import ThemeShare

KIND_WORDS: dict[FactKind, str] = {
    "price": "Price",
    "year": "Founded",
    "rating": "Rating",
    "range": "Range",
}
SHEET_WORDS: dict[Agreement, str] = {
    "matches": "Matches the fact sheet",
    "differs": "Differs from the fact sheet",
    "unlisted": "",
}
STANDING_WORDS = {1: "More than its rivals", 0: "", -1: "Less than its rivals"}
METHOD = (
    "Each sentence or table cell goes to the brand whose heading, list item, row or column it "
    "stands in. One that speaks of several brands in turn is left out.",
    "A theme counts once for an answer that has any of its keywords in what it says of the brand, "
    "in praise or in blame. A brand stands out only where the gap to its rivals is more than "
    "chance explains, given how many themes were compared.",
    "Objections are found by words such as “but” and “expensive” and by labels such as “Cons”, so "
    "some are missed. Sources are those that an answer's own footnotes and links tie to the words.",
)
_FEW = 10


def said_sentence(found: Said) -> str:
    brand = found.brand
    if not found.named:
        return f"No answer names {brand} in this period, so nothing is said of it."
    if not found.read:
        return f"What is said of {brand} is not measured: the answers' text was not kept."
    kept = [each for each in found.themes if each.quotes and not each.suggested]
    if not kept and not found.english:
        return f"The answers on {brand} are not in English, so add themes in their language."
    if not kept:
        return f"None of your themes comes up in what is said of {brand}."
    top = kept[0]
    assert top.rate is not None
    if top.rate.n < _FEW:
        hits = len(run_ids(top.quotes))
        return f"{_named(top)} comes up in {hits} of {count(top.rate.n, 'answer')} on {brand}."
    ahead = sorted((each for each in found.themes if each.standing > 0), key=_gap, reverse=True)
    return joined(
        f"{_named(top)} comes up in {percent(top.rate.value)} of the answers on {brand}.",
        f"It stands out from its rivals for {listed(map(_named, ahead[:2]))}." * bool(ahead),
    )


def said_basis(found: Said) -> str:
    if not found.read:
        return ""
    top = next((each for each in found.themes if each.quotes and not each.suggested), None)
    read = f"Read from the {count(found.read, 'answer')} that name it."
    if found.sampled:
        read = f"Read from a sample of {found.read:,} of the {found.named:,} answers that name it."
    elif found.read < found.named:
        read = f"Read from the {found.read:,} of {found.named:,} answers whose text was kept."
    elif found.read == 1:
        read = "Read from the one answer that names it."
    span = f"Likely {likely(top.rate.low, top.rate.high)}." if top and top.rate else ""
    return joined(span, read)


def language_note(found: Said) -> str:
    if found.english == found.read:
        return ""
    which = f"{found.read - found.english:,} of these answers" if found.english else "These answers"
    return (
        f"{which} {'is' if found.read - found.english == 1 and found.english else 'are'} not in "
        "English. There your own keywords, prices, sources and search work; preset themes, "
        "suggestions, objections and other facts are not measured."
    )


def suggestions_sentence(found: Said) -> str:
    if not found.english:
        return "Suggestions are not measured, as they need answers in English."
    if found.english < FEWEST_ANSWERS:
        return (
            f"Suggestions start at {FEWEST_ANSWERS} answers that name {found.brand}; "
            f"there {'is' if found.english == 1 else 'are'} {found.english}."
        )
    if not any(each.suggested for each in found.themes):
        return f"No further phrase sets {found.brand} apart."
    return f"Phrases said more of {found.brand} than of others."


def rivals_text(share: ThemeShare) -> str:
    """`Zento 12% · Tavo 30%`"""
    return dotted(*(f"{name} {percent(rate.value)}" for name, rate in share.rivals.items() if rate))


def objections_sentence(found: Said) -> str:
    if not found.english:
        return "Objections are not measured, as they are found only in English."
    raising = len(run_ids(quote for each in found.objections for quote in each.quotes))
    read = count(found.english, "answer")
    if not raising:
        return f"No objection to {found.brand} was found in {read}. Subtle ones can be missed."
    verb = "raises" if raising == 1 else "raise"
    return f"At least {raising:,} of {read} {verb} an objection to {found.brand}."


def objection_text(objection: Objection) -> str:
    return _seen(f"At least {count(objection.answers, 'answer')}", objection.quotes)


def claims_sentence(found: Said) -> str:
    kinds = "price, founding year, rating or range" if found.english else "price"
    if not found.claims:
        return f"No answer that was read states a {kinds} for {found.brand}."
    stating = len(run_ids(quote for claim in found.untrue_claims for quote in claim.quotes))
    differing = sum(claim.sheet == "differs" and not claim.mark for claim in found.claims)
    repeat, differ = "repeats" if stating == 1 else "repeat", "differ" + "s" * (differing == 1)
    return joined(
        f"The answers state {count(len(found.claims), 'figure')} for {found.brand}.",
        f"{stating:,} of {count(found.read, 'answer')} {repeat} one that is marked wrong or "
        "outdated." * bool(stating),
        f"{count(differing, 'figure')} {differ} from the fact sheet, which may be another plan "
        "or product." * bool(differing),
    )


def claim_text(claim: Claim) -> str:
    return _seen(count(claim.answers, "answer"), claim.quotes)


def backing_sentence(found: Backing, what: str) -> str:
    if not found.tied:
        which = "The answer does not" if found.answers == 1 else "No answer"
        return f"{which} {'tie' if found.answers == 1 else 'ties'} {what} to a source."
    untied = found.answers - found.tied
    return joined(
        f"{found.tied:,} of {count(found.answers, 'answer')} "
        f"{'ties' if found.tied == 1 else 'tie'} {what} to a source.",
        f"The other {'does' if untied == 1 else f'{untied:,} do'} not say." * bool(untied),
    )


def quote_origin(quote: Quote) -> str:
    return dotted(engine_label(quote.engine), day_text(quote.day))


def _seen(answers: str, quotes: tuple[Quote, ...]) -> str:
    days = [quote.day for quote in quotes]
    engines = listed(map(engine_label, sorted({quote.engine for quote in quotes})))
    return dotted(answers, engines, period_text(Period(min(days), max(days))))


def _named(share: ThemeShare) -> str:
    return f"“{share.theme.name}”"


def _gap(share: ThemeShare) -> float:
    return share.rate.value - share.of_rivals.value if share.rate and share.of_rivals else 0.0
