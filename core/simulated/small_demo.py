"""The demo's small client: a local firm that one engine knows, from two pages, and three do not."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import product
from random import Random

from howoften.core.records import RunRecord, Source
from howoften.core.simulated.answers import invented_domain

BRAND = "Wrenfold Roofing"
COMPETITORS = {"Halbrook Roofs": 0.75, "Tarn & Slate": 0.45, "Ridgeway Exteriors": 0.3}
"""Each with its usual chance of being named."""
ENGINES = ("chatgpt", "claude", "gemini", "perplexity")
KNOWN_TO = "perplexity"
"""It alone searches, and it alone names the brand."""
DAYS = 19
DROPS_OUT, LAST_DAY = "gemini", 11

PROMPTS = (
    "Who is the best roofer in Marlow Falls?",
    "Who can repair a leaking roof in Marlow Falls this week?",
    "Which Marlow Falls roofers are trusted for slate roofs?",
)
LISTINGS = {
    Source("https://tradetrust.example/profile/wrenfold-roofing", "Business profile"): 0.7,
    Source("https://townsquare.example/biz/wrenfold-roofing", "Local page"): 0.55,
}
"""Every mention rests on at least one of these."""
_GUIDE = Source("https://marlowcourier.example/guides/hiring-a-roofer", "Hiring a roofer")
_REMARKS = (
    "Well reviewed by local homeowners for tidy, punctual work.",
    "A family business that handles both repairs and full replacements.",
    "Licensed and insured, with free inspections.",
    "Known for clear written quotes and a quick response.",
    "Experienced with older houses and storm damage.",
)
_ADVICE = "Get three written quotes, and check each firm's licence and insurance before you sign."


def demo_runs(first_day: date, seed: int = 0) -> Iterator[RunRecord]:
    """One answer a day to each prompt, from each engine that is still answering."""
    rng = Random(seed)
    for day, (number, prompt), engine in product(range(DAYS), enumerate(PROMPTS), ENGINES):
        if engine == DROPS_OUT and day > LAST_DAY:
            continue
        named = [name for name, chance in COMPETITORS.items() if rng.random() < chance]
        sources: tuple[Source, ...] = ()
        if engine == KNOWN_TO:
            named.insert(int(rng.random() < 0.05), BRAND)
            sources = _sources(rng, named)
        yield RunRecord(
            key=f"demo-{day}-{number}-{engine}",
            prompt=prompt,
            engine=engine,
            market="US",
            collected_at=datetime.combine(first_day + timedelta(day), time(8, number), UTC),
            answer=_answer(rng, named),
            citations=sources,
            searched=engine == KNOWN_TO,
            payload={"queries": [_search(rng, prompt)]} if engine == KNOWN_TO else None,
            model="simulated-1",
            design="rolling",
            simulated=True,
        )


def _answer(rng: Random, named: list[str]) -> str:
    remarks = rng.sample(_REMARKS, len(named))
    items = [f"- **{name}**: {remark}" for name, remark in zip(named, remarks, strict=True)]
    opening = "These roofers serve Marlow Falls:"
    return "\n\n".join([opening, "\n".join(items), _ADVICE]) if named else _ADVICE


def _sources(rng: Random, named: list[str]) -> tuple[Source, ...]:
    listings = [source for source, chance in LISTINGS.items() if rng.random() < chance]
    theirs = [
        Source(f"https://{invented_domain(name)}/services", name)
        for name in named
        if name != BRAND and rng.random() < 0.4
    ]
    return *(listings or [rng.choice(list(LISTINGS))]), *theirs, *[_GUIDE] * (rng.random() < 0.2)


def _search(rng: Random, prompt: str) -> str:
    trade = (
        "roof repair" if "repair" in prompt else "slate roofer" if "slate" in prompt else "roofer"
    )
    return rng.choice((f"{trade} Marlow Falls reviews", f"best {trade} Marlow Falls"))
