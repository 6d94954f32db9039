"""Invented answers in the styles that assistants write, for the demo and the simulated engine."""

from collections.abc import Mapping, Sequence
from random import Random

from howoften.core.matching.names import shortlist_key
from howoften.core.records import Source

REVIEW_SITES = (
    "toolverdict.example",
    "smallbizforum.example",
    "stackcompare.example",
    "foundersdigest.example",
    "buyersnotebook.example",
    "pricewatchers.example",
    "soloworkweekly.example",
    "plainreviews.example",
)
_PAGES = ("best-picks", "buying-guide", "compared", "user-reviews")
_OPENINGS = (
    "It depends on your budget and on how much help you want, but these come up most often:",
    "There is no single winner. Here is a shortlist, based on recent reviews:",
    "These are the options that people in your position tend to compare:",
    "A few names stand out, each for a different reason:",
)
_PRAISE = (
    "Excellent value, and easy to set up in an afternoon.",
    "A strong choice if you expect to grow, with reliable support.",
    "The best all-rounder here. Reviewers praise how simple it is.",
    "Great for small teams, with clear pricing and a generous trial.",
    "Well regarded for its speed and its helpful guides.",
    "A solid pick when you want something that just works.",
)
_MIXED = (
    "Capable, but the price climbs quickly as you add people.",
    "Good for the basics, although support can be slow.",
    "Covers the usual needs and is sold by monthly subscription.",
)
_WARNINGS = (
    "Not recommended for this: customers complain of outages and poor support.",
    "Avoid it for now, as it has become expensive and unreliable.",
)
_CLOSINGS = (
    "Start with a free trial and test it on a week of real work before you commit.",
    "Prices change often, so check the current plans before you decide.",
    "If you tell me your budget and team size, I can narrow this down.",
)
_NO_NAMES = (
    "Start by listing what you need every week, then compare two or three options on price, "
    "support and how easily you can leave."
)
REFUSAL = "I'm sorry, but I can't help with choosing a specific product."


def write_answer(rng: Random, brands: Sequence[str]) -> str:
    """An answer that names exactly these brands, in this order.

    >>> text = write_answer(Random(1), ["Norvik", "Zento"])
    >>> text.index("Norvik") < text.index("Zento")
    True
    """
    if not brands:
        return _NO_NAMES
    tones = rng.choices((_PRAISE, _MIXED, _WARNINGS), (76, 21, 3), k=len(brands))
    remarks: list[str] = []
    for tone in tones:
        remarks.append(rng.choice([each for each in tone if each not in remarks] or tone))
    layout = rng.choice(("{number}. **{brand}** – {remark}", "- **{brand}**: {remark}"))
    items = [
        layout.format(number=number, brand=brand, remark=remark)
        for number, (brand, remark) in enumerate(zip(brands, remarks, strict=True), 1)
    ]
    return "\n\n".join([rng.choice(_OPENINGS), "\n".join(items), rng.choice(_CLOSINGS)])


def with_details(
    rng: Random, answer: str, details: Mapping[str, Mapping[str, float]], sources: Sequence[Source]
) -> str:
    """Add to each brand's item some of its `details`, by their chances, and footnote marks."""
    lines = answer.split("\n")
    for place, line in enumerate(lines):
        brand = line.partition("**")[2].partition("**")[0]
        for detail, chance in details.get(brand, {}).items():
            if rng.random() < chance:
                # Each detail has its usual sites, as a real claim does.
                usual = REVIEW_SITES[len(detail) % 3], invented_domain(brand) * ("start" in detail)
                marks = (n for n, one in enumerate(sources, 1) if one.url.split("/")[2] in usual)
                lines[place] += f" {detail}" + "".join(f"[{number}]" for number in marks)
    return "\n".join(lines)


def cite_sources(
    rng: Random, brands: Sequence[str], chances: Sequence[float] | None = None
) -> tuple[Source, ...]:
    """Each of `REVIEW_SITES` by its chance, and sometimes a named brand's own site."""
    chances = chances or [0.6 / number for number in range(1, len(REVIEW_SITES) + 1)]
    sources = []
    for site, chance in zip(REVIEW_SITES, chances, strict=True):
        if rng.random() < chance:
            page = rng.choices(_PAGES, (8, 4, 2, 1))[0]
            sources.append(Source(f"https://{site}/{page}", page.replace("-", " ").capitalize()))
    for brand in brands:
        if rng.random() < 0.25:
            sources.append(Source(f"https://{invented_domain(brand)}/pricing", f"{brand} pricing"))
    return tuple(sources)


def invented_domain(brand: str) -> str:
    return f"{shortlist_key(brand)}.example"
