"""Sites ranked among the answers that searched, and the engines' searches, in words."""

from howoften.core.engines import engine_label
from howoften.dashboard.sentences.words import (
    count,
    evidence_sentence,
    joined,
    percent,
    shorten,
    some_of,
)
from howoften.data.analysis.findings.sites import RankedSite, Searches, Sites

SITES_METHOD = (
    "Sites are ranked by their share of the answers that searched the web, leaving out prompts "
    "that name the brand. Repeats of a prompt on one day share search results, so they narrow the "
    "range little. Pages and changes are counted among all answers, as below."
)


def sites_sentence(found: Sites) -> str:
    share = found.top[0].cited.value
    tied = [shorten(each.site.name, 80) for each in found.top if each.cited.value == share]
    which = "answers" if found.searched == found.answers else "the answers that searched"
    if len(tied) == 1:
        return f"The most cited site is {tied[0]}, in {percent(share)} of {which}."
    return f"The most cited sites are {some_of(tied)}, each in {percent(share)} of {which}."


def sites_basis(found: Sites) -> str:
    unsearched = found.answers - found.searched
    engines = some_of([engine_label(name) for name in found.engines_without_search])
    return joined(
        evidence_sentence(found.top[0].cited),
        f"Left out: {count(unsearched, 'answer')} with no sign of a web search." * bool(unsearched),
        f"{engines} never searched." * bool(engines),
        "There are many answers, so these are counted on some of the days." * found.sampled,
    )


def naming_text(found: Sites, ranked: RankedSite) -> str:
    """`Norvik is in 3 of the 14 that cite it`"""
    if not found.brand:
        return ""
    if ranked.answers == 1:
        return f"{found.brand} is {'' if ranked.named else 'not '}in the one that cites it"
    some = "all" if ranked.named == ranked.answers else f"{ranked.named:,} of the"
    return f"{found.brand} is in {some} {ranked.answers:,} that cite it"


def searches_sentence(found: Searches) -> str:
    if not found.searches:
        return (
            "None of these answers tells what its engine searched for. "
            "Only some engines do, and most imported files leave it out."
        )
    return (
        "What the engines searched for before answering: a page that ranks for these can be cited. "
        f"Told by {found.telling:,} of the latest {count(found.read, 'answer')}."
    )
