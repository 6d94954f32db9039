"""Volatility in words: what each metric means, and what the pattern says."""

from typing import Literal, NamedTuple

from howoften.core.pairs import Rule
from howoften.core.records import Design
from howoften.core.volatility import IN_PLACES, Figure, Metric
from howoften.dashboard.sentences.words import NOT_MEASURED, basis, count, likely, percent
from howoften.data.analysis.volatility import Volatility

FEWEST_PAIRS = 10
"""With fewer pairs a figure is still shown, but nothing is read into it."""


class Wording(NamedTuple):
    name: str
    meaning: str
    variant: bool = False
    """Another way to count the metric above it."""


METRIC_WORDS: dict[Metric, Wording] = {
    "mention_instability": Wording("Mention instability", "Named in one answer, not the other"),
    "mention_instability_per_run": Wording(
        "Mention instability by run", "The same changes, divided by runs", True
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
    "adjacent": "Each run with the next",
    "all": "Every two runs",
    "baseline": "Each run with the first",
}
VOLATILITY_METHOD = (
    "Runs are compared two at a time, always within one cell. Pairs from one day (fixed) show how "
    "much the engine varies by itself; pairs across days (rolling) add what changes on the web and "
    "in the model. The two are never blended, and there is no overall score. Similarities are "
    "Jaccard overlaps. Words are case-folded stretches of letters and digits, without links. "
    "Likely ranges come from a bootstrap over prompts. Where there are many pairs, a fixed random "
    "sample of them is compared and marked as one."
)

Movement = Literal["steady", "mixed", "restless"]


def is_share(metric: Metric) -> bool:
    return metric not in IN_PLACES and metric != "abstention_variance"


def value_text(metric: Metric, value: float) -> str:
    if metric in IN_PLACES:
        return f"{value:.2f} places"
    return percent(value) if is_share(metric) else f"{value:.3f}"


def figure_basis(metric: Metric, figure: Figure) -> str:
    """`likely 21–35%, 2,149 pairs of 3,284 runs`"""
    span, digits = "", 2 if metric in IN_PLACES else 3
    if figure.low is not None and figure.high is not None:
        plain = f"{figure.low:.{digits}f}–{figure.high:.{digits}f}"
        span = likely(figure.low, figure.high) if is_share(metric) else plain
    pairs = count(figure.n, "sampled pair" if figure.sampled else "pair")
    return basis(span, f"{pairs} of {count(figure.runs, 'run')}")


def figure_text(metric: Metric, figure: Figure | None) -> str:
    if figure is None:
        return NOT_MEASURED
    return f"{value_text(metric, figure.value)} ({figure_basis(metric, figure)})"


def readable_designs(found: Volatility) -> list[Design]:
    """Those with enough pairs to read a pattern from, the one with most first."""
    pairs = {
        design: figure.n
        for design, figures in found.overall.items()
        if (figure := figures["mention_instability"]) and figure.n >= FEWEST_PAIRS
    }
    return sorted(pairs, key=lambda design: -pairs[design])


def pattern_sentence(found: Volatility) -> str:
    """`From one day to another, Norvik is always named, but the sources keep changing.`"""
    if designs := readable_designs(found):
        return f"{_WHEN[designs[0]]}, {_pattern(found, designs[0])}."
    if found.cells["pairs"].any():
        return "There are too few repeats to read a pattern yet, so take these figures lightly."
    return "Nothing can be compared yet: that takes two runs of a prompt on the same engine."


def _pattern(found: Volatility, design: Design) -> str:
    figures = found.overall[design]
    naming = _movement(figures["mention_instability"], 0.15, 0.15)
    citing = _movement(figures["domain_churn"], 0.3, 0.5)
    pattern = f"{found.brand} {_naming_text(found, naming)}"
    if citing is None:
        return pattern
    joiner = "and" if (naming == "steady") == (citing == "steady") else "but"
    return f"{pattern}, {joiner} the sources {_CITING[citing]}"


def pattern_details(found: Volatility) -> str:
    """What the other metrics add where their likely ranges leave no doubt, and the other design."""
    designs = readable_designs(found)
    if not designs:
        return ""
    figures = found.overall[designs[0]]
    details = [
        words[movement == "restless"]
        for metric, (low, high, *words) in _DETAILS.items()
        if (movement := _movement(figures[metric], low, high)) in ("steady", "restless")
    ]
    for other in designs[1:]:
        pattern = _pattern(found, other)
        alike = pattern == _pattern(found, designs[0])
        details.append(f"{_WHEN[other]}, {'the pattern is the same' if alike else pattern}.")
    return " ".join(details)


_WHEN = {"fixed": "Asked again on the same day", "rolling": "From one day to another"}
_CITING = {"steady": "mostly stay the same", "mixed": "partly change", "restless": "keep changing"}
# Below the first limit the first sentence holds, and above the second limit the second.
_DETAILS: dict[Metric, tuple[float, float, str, str]] = {
    "rank_moved": (0.25, 0.4, "When named, it holds its place.", "When named, its place moves."),
    "top_three_changed": (0.25, 0.4, "The top three hold.", "The top three often change."),
    "sentiment_drift": (0.15, 0.15, "Sentiment is steady.", "Sentiment varies."),
    "text_similarity": (0.5, 0.8, "The wording is largely new each time.", "The wording repeats."),
}


def _movement(figure: Figure | None, steady_to: float, restless_from: float) -> Movement | None:
    if figure is None or figure.n < FEWEST_PAIRS:
        return None
    low = figure.value if figure.low is None else figure.low
    high = figure.value if figure.high is None else figure.high
    if high <= steady_to or not figure.value:  # With no change at all, that is simply a fact.
        return "steady"
    return "restless" if low >= restless_from else "mixed"


def _naming_text(found: Volatility, naming: Movement | None) -> str:
    if naming != "steady" or found.named is None:
        return "comes and goes" if naming == "restless" else "sometimes comes and goes"
    rate = found.named.rate
    if rate in (0, 1):
        return "is always named" if rate else "is never named"
    if not 0.1 < rate < 0.9:
        return "is almost always named" if rate >= 0.9 else "is rarely named"
    return "seldom comes or goes"
