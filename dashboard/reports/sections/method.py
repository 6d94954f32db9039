"""What a reader needs to know to trust the figures, or to repeat them."""

from howoften.core.engines import engine_label, is_api
from howoften.core.markets import UNKNOWN_MARKET, market_label
from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import Item, Prose, ReportPage
from howoften.dashboard.reports.sections.rows import full_table
from howoften.dashboard.sentences.change import compared_sentence
from howoften.dashboard.sentences.rates import (
    CELL_MEANING,
    SNAPSHOT,
    branded_sentence,
    excluded_sentence,
    prompts_in_cells,
    rates_method,
    thinning_sentence,
)
from howoften.dashboard.sentences.volatility import RULE_WORDS
from howoften.dashboard.sentences.words import (
    SIMULATED,
    count,
    count_range,
    joined,
    listed,
    period_text,
    some_of,
)
from howoften.dashboard.tables.results import CELLS
from howoften.data.analysis.disclosure import Disclosure, EngineUse
from howoften.data.analysis.rates import Rates

_NAMES_SHOWN = 12
_SOURCE_WORDS = {
    "text": "the answer's text",
    "entities": "names that the provider marked",
    "imported": "the imported file",
    "review": "a review",
    "model": "a model",
    "rules": "word rules",
}
_LIMITS = (
    "The figures speak of these prompts only, not of everything that people ask. Answers can "
    "depend on the account, place and time, and an API can differ from the app. Being named is "
    "not the same as being recommended, and stable does not mean correct."
)


def method_page(found: Analyses, dates: str, left_out: list[str]) -> ReportPage:
    rates, how = found.rates, found.disclosure
    prompts = rates.cells.drop_duplicates("prompt_id")
    compared = compared_sentence(found.periods)
    markets = [
        "not recorded" if code == UNKNOWN_MARKET else market_label(code) for code in how.markets
    ]
    facts = {
        "Prompts": _prompts(rates),
        "Engines and surfaces": _by_engine(
            {name: _conditions(name, use) for name, use in how.engines.items()}
        ),
        "Models": _by_engine(
            {
                name: some_of(use.models, _NAMES_SHOWN) or "not recorded"
                for name, use in how.engines.items()
            }
        ),
        "Markets": f"{_sentence_case(some_of(markets, _NAMES_SHOWN))}.",
        "Dates": joined(f"Rates cover {dates}.", compared, f"Days are counted in {how.timezone}."),
        "Design": _design(how),
        "Pairing rule": f"Volatility compares {RULE_WORDS['adjacent'].lower()} (adjacent), for one "
        "prompt, engine and market. Pairs within a day and across days are never blended.",
        "Days read": joined(
            thinning_sentence(found.thinning, "the figures on rivals and sources"),
            "Volatility rests on as many of the last days." * bool(found.thinning),
        ),
        "Exclusions": _exclusions(rates),
        "Label source": _labels(rates.brand, how),
        "Likely ranges": f"{rates.confidence:.0%} intervals, which allow for answers being alike "
        "within a day and from day to day. A change is called only after correcting for the "
        "number of comparisons.",
        "Not in this report": " ".join(left_out),
        "Limits": joined(SIMULATED * rates.simulated, _LIMITS, SNAPSHOT * rates.snapshot),
    }
    return ReportPage(
        "Method",
        _title(rates),
        period_text(how.span) if how.span else dates,
        Prose("", [Item(heading, text) for heading, text in facts.items() if text]),
        method=rates_method(rates),
        table=full_table("prompt", CELLS.in_words(prompts, "prompt", "topic")),
        appendix=True,
    )


def _title(rates: Rates) -> str:
    cells = rates.headline_cells if rates.overall else rates.cells
    return (
        f"The {'headline' if rates.overall else 'report'} rests on "
        f"{count(int(cells['n'].sum()), 'usable answer')} of "
        f"{count(cells['prompt_id'].nunique(), 'prompt')} on "
        f"{count(cells['engine'].nunique(), 'engine')}."
    )


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def _prompts(rates: Rates) -> str:
    cells = rates.cells
    counted = rates.headline_cells if rates.overall else cells
    branded = cells.loc[cells["branded"], "prompt_id"].nunique()
    more = f", plus {count(branded, 'branded prompt')}" * bool(branded and rates.overall)
    topics = sorted(cells["topic"].dropna().unique())
    return joined(
        f"{prompts_in_cells(counted)}{more}.",
        CELL_MEANING,
        f"Topics: {some_of(topics, 6)}." if topics else "",
    )


def _by_engine(facts: dict[str, str]) -> str:
    """Engines of which the same is true share a sentence."""
    return " ".join(
        f"{listed(engine_label(name) for name in facts if facts[name] == fact)}: {fact}."
        for fact in dict.fromkeys(facts.values())
    )


def _conditions(name: str, use: EngineUse) -> str:
    conditions = {"surface": ["not recorded"]} | {k: v for k, v in use.conditions.items() if v}
    if is_api(name) and not use.conditions.get("surface"):
        conditions["surface"] = ["API"]
    stated = [f"{what.replace('_', ' ')} {some_of(values)}" for what, values in conditions.items()]
    return "; ".join(stated)


def _design(how: Disclosure) -> str:
    fewest, most = how.runs_a_day
    if not most:
        return "No usable answers."
    runs = count_range(fewest, most, "answer")
    seen = ["fixed"] * (most > 1) + ["rolling"] * (how.days > 1) or ["a single pass"]
    meanings = {"fixed": "fixed (repeats within a day)", "rolling": "rolling (repeats across days)"}
    names = listed(meanings.get(design, design) for design in how.designs or seen)
    stated = "" if how.designs else ", going by the dates"
    return (
        f"{_sentence_case(names)}{stated}: {runs} a prompt a day, on {count(how.days, 'day')}. "
        "Every prompt, engine and market weighs the same."
    )


def _exclusions(rates: Rates) -> str:
    return joined(
        excluded_sentence(rates) or "No answer was excluded.",
        "A refusal counts as not named.",
        branded_sentence(rates),
    )


def _labels(brand: str, how: Disclosure) -> str:
    def origins(*labels: str) -> str:
        names = (name for label in labels for name in how.label_sources[label])
        return listed(_SOURCE_WORDS.get(name, name) for name in dict.fromkeys(names))

    named = origins("named") or _SOURCE_WORDS["text" if how.with_text else "imported"]
    also = f" (also {some_of(how.aliases)})" if how.aliases else ""
    tone = origins("recommendation", "sentiment")
    return joined(
        f"Whether {brand}{also} is named comes from {named}.",
        f"{count(how.without_text, 'answer has', 'answers have')} no text."
        * bool(how.without_text),
        f"Any recommendation or sentiment label comes from {tone}." if tone else "",
        f"{count(how.reviewed, 'answer was', 'answers were')} reviewed." * bool(how.reviewed),
    )
