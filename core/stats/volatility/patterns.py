"""What may be read into a volatility figure: a pattern, or the breach of a team's own limit."""

from collections.abc import Mapping
from typing import Literal

from howoften.core.records import Design
from howoften.core.stats.intervals import Interval
from howoften.core.stats.volatility.metrics import Metric

FEWEST_PAIRS = 10
"""With fewer pairs a figure is still shown, but nothing is read into it."""

Band = Literal["low", "between", "high"]
Presence = Literal["always", "never", "mostly", "rarely", "settled", "sometimes", "restless"]
ThresholdState = Literal["breached", "maybe", "within", "not_measured"]
"""`maybe` is past the limit, but by less than the figure's own uncertainty."""
Figures = Mapping[Metric, Interval | None]

# A figure is low if its whole range is up to the first, and high if it is from the second.
_BANDS: dict[Metric, tuple[float, float]] = {
    "mention_instability": (0.15, 0.15),
    "flip_rate": (0.15, 0.15),
    "rank_churn": (0.25, 0.5),
    "abstention_variance": (0.02, 0.05),
    "domain_churn": (0.3, 0.5),
    "rank_moved": (0.25, 0.4),
    "top_three_changed": (0.25, 0.4),
    "sentiment_drift": (0.15, 0.15),
    "text_similarity": (0.5, 0.8),
}
PATTERN_METRICS: tuple[Metric, ...] = ("mention_instability", "domain_churn")
"""Those that a pattern is read from."""
# What matters most to a brand comes first. Citation similarity only mirrors site churn.
_MAY_LEAD: tuple[Metric, ...] = (
    "domain_churn",
    "flip_rate",
    "rank_churn",
    "sentiment_drift",
    "abstention_variance",
)


def readable_designs(overall: Mapping[Design, Figures]) -> list[Design]:
    """Those with enough pairs to read a pattern from, the one with most first."""
    pairs = {
        design: figure.n
        for design, figures in overall.items()
        if (figure := figures["mention_instability"]) and figure.n >= FEWEST_PAIRS
    }
    return sorted(pairs, key=lambda design: -pairs[design])


def band(figures: Figures, metric: Metric) -> Band | None:
    figure, (low_to, high_from) = figures[metric], _BANDS[metric]
    if figure is None or figure.n < FEWEST_PAIRS:
        return None
    low, high = (figure.low, figure.high) if figure.bounded else (figure.value, figure.value)
    if high <= low_to or not figure.value:  # With no change at all, that is simply a fact.
        return "low"
    return "high" if low >= high_from else "between"


def leading_metrics(overall: Mapping[Design, Figures]) -> list[Metric]:
    """The two or three metrics to show first.

    Whether the brand comes and goes always leads. Then come those that clearly move, and those
    that may. If all else holds still, the next that was measured shows that it does. Wording
    differs on every engine, so it is the last resort.
    """
    readable = [overall[design] for design in readable_designs(overall)]

    def movement(metric: Metric) -> int:
        bands = {band(figures, metric) for figures in readable}
        return 2 if "high" in bands else int("between" in bands)

    moving = sorted(filter(movement, _MAY_LEAD), key=movement, reverse=True)
    others: tuple[Metric, ...] = (*_MAY_LEAD, "text_similarity")
    measured = [each for each in others if any(figures[each] for figures in overall.values())]
    return ["mention_instability", *(moving[:2] or measured[:1])]


def presence(figures: Figures, named: Interval | None) -> Presence:
    """How the brand comes and goes, given its rate."""
    instability = band(figures, "mention_instability")
    if instability != "low" or named is None:
        return "restless" if instability == "high" else "sometimes"
    if named.value in (0, 1):
        return "always" if named.value else "never"
    return "mostly" if named.value >= 0.9 else "rarely" if named.value <= 0.1 else "settled"


def threshold_state(figure: Interval | None, limit: float, *, above: bool) -> ThresholdState:
    """`above` says on which side of the limit a breach lies."""
    if figure is None:
        return "not_measured"
    sign, nearest = (1, figure.low) if above else (-1, figure.high)
    if sign * round(figure.value - limit, 9) <= 0:
        return "within"
    return "breached" if sign * (nearest - limit) > 0 else "maybe"
