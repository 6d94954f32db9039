"""Volatility in words: what each metric means, and what the pattern says."""

from typing import NamedTuple

from howoften.core.records import Design
from howoften.core.stats.volatility.metrics import IN_PLACES, Metric, Pooled, is_share
from howoften.core.stats.volatility.pairs import Rule
from howoften.core.stats.volatility.patterns import Presence, band, presence, readable_designs
from howoften.dashboard.sentences.words import NOT_MEASURED, basis, count, likely, percent
from howoften.data.analysis.volatility import Volatility


class Wording(NamedTuple):
    name: str
    meaning: str
    variant: bool = False
    """Another way to count the metric above it."""


METRIC_WORDS: dict[Metric, Wording] = {
    "mention_instability": Wording("Mention instability", "Named in one answer, not the other"),
    "mention_instability_per_run": Wording(
        "Mention instability by answer", "The same changes, divided by answers", True
    ),
    "flip_rate": Wording("Recommendation flip rate", "Recommended in one answer, not the other"),
    "top_three_changed": Wording("Top three changed", "Other brands fill the first three", True),
    "rank_churn": Wording("Rank churn", "Places moved, among answers that name the brand"),
    "rank_churn_with_absence": Wording(
        "Rank churn with absence", "Not named counts as one place past the last", True
    ),
    "rank_moved": Wording("Rank moved", "The rank differs at all", True),
    "domain_jaccard": Wording("Citation similarity: sites", "Sites that both answers cite"),
    "url_jaccard": Wording("Citation similarity: pages", "Pages that both answers cite"),
    "domain_churn": Wording("Site churn", "Sites that only one of the two cites"),
    "domains_new": Wording("Sites new", "Only the later answer cites them", True),
    "domains_dropped": Wording("Sites dropped", "Only the earlier answer cites them", True),
    "text_similarity": Wording("Text similarity", "Distinct words that both answers use"),
    "sentiment_drift": Wording("Sentiment drift", "Named in both, with another sentiment"),
    "abstention_variance": Wording(
        "Abstention variance", "0 if it always or never declines to answer, 0.25 at most"
    ),
}
DESIGN_WORDS: dict[Design, str] = {
    "fixed": "Within a day (fixed)",
    "rolling": "Across days (rolling)",
}
RULE_WORDS: dict[Rule, str] = {
    "adjacent": "Each answer with the next",
    "all": "Every two answers",
    "baseline": "Each answer with the first",
}
VOLATILITY_METHOD = (
    "Answers are compared two at a time, always for one prompt, engine and market. Pairs from one "
    "day (fixed) show how much the engine varies by itself; pairs across days (rolling) add what "
    "changes on the web and in the model. The two are never blended, and there is no overall "
    "score. Similarities are Jaccard overlaps. Words are case-folded stretches of letters and "
    "digits, without links. Likely ranges come from a bootstrap over prompts. Where there are many "
    "pairs, a fixed random sample of them is compared and marked as one."
)


def value_text(metric: Metric, value: float) -> str:
    if metric in IN_PLACES:
        return f"{value:.2f} places"
    return percent(value) if is_share(metric) else f"{value:.3f}"


def figure_basis(metric: Metric, figure: Pooled) -> str:
    """`likely 21–35%, 2,149 pairs of 3,284 answers`"""
    span, digits = "", 2 if metric in IN_PLACES else 3
    if figure.bounded:
        plain = f"{figure.low:.{digits}f}–{figure.high:.{digits}f}"
        span = likely(figure.low, figure.high) if is_share(metric) else plain
    pairs = count(figure.n, "sampled pair" if figure.sampled else "pair")
    return basis(span, f"{pairs} of {count(figure.runs, 'answer')}")


def figure_text(metric: Metric, figure: Pooled | None) -> str:
    if figure is None:
        return NOT_MEASURED
    return f"{value_text(metric, figure.value)} ({figure_basis(metric, figure)})"


def pattern_sentence(found: Volatility) -> str:
    """`From one day to another, Norvik is always named, but the sources keep changing.`"""
    if designs := readable_designs(found.overall):
        return f"{_WHEN[designs[0]]}, {_pattern(found, designs[0])}."
    if found.cells["pairs"].any():
        return "There are too few repeats to read a pattern yet, so take these figures lightly."
    return "Nothing can be compared yet: that takes two answers to a prompt from the same engine."


def _pattern(found: Volatility, design: Design) -> str:
    figures = found.overall[design]
    naming, citing = band(figures, "mention_instability"), band(figures, "domain_churn")
    pattern = f"{found.brand} {_NAMING[presence(figures, found.named)]}"
    if citing is None:
        return pattern
    joiner = "and" if (naming == "low") == (citing == "low") else "but"
    return f"{pattern}, {joiner} the sources {_CITING[citing]}"


def pattern_details(found: Volatility) -> str:
    """What the other metrics add where their likely ranges leave no doubt, and the other design."""
    designs = readable_designs(found.overall)
    if not designs:
        return ""
    figures = found.overall[designs[0]]
    details = [
        words[level == "high"]
        for metric, words in _DETAILS.items()
        if (level := band(figures, metric)) in ("low", "high")
    ]
    for other in designs[1:]:
        pattern = _pattern(found, other)
        alike = pattern == _pattern(found, designs[0])
        details.append(f"{_WHEN[other]}, {'the pattern is the same' if alike else pattern}.")
    return " ".join(details)


_WHEN = {"fixed": "Asked again on the same day", "rolling": "From one day to another"}


_CITING = {"low": "mostly stay the same", "between": "partly change", "high": "keep changing"}
_NAMING: dict[Presence, str] = {
    "always": "is always named",
    "never": "is never named",
    "mostly": "is almost always named",
    "rarely": "is rarely named",
    "settled": "seldom comes or goes",
    "sometimes": "sometimes comes and goes",
    "restless": "comes and goes",
}
_DETAILS: dict[Metric, tuple[str, str]] = {
    "rank_moved": ("When named, it holds its place.", "When named, its place moves."),
    "top_three_changed": ("The top three hold.", "The top three often change."),
    "sentiment_drift": ("Sentiment is steady.", "Sentiment varies."),
    "text_similarity": ("The wording is largely new each time.", "The wording repeats."),
}
"""For a low figure, and for a high one."""
