"""Thresholds and their breaches in words."""

from howoften.core.stats.volatility.metrics import Metric, is_share
from howoften.core.stats.volatility.patterns import ThresholdState
from howoften.dashboard.sentences.volatility import DESIGN_WORDS, METRIC_WORDS, figure_text
from howoften.dashboard.sentences.words import count, period_text
from howoften.data.analysis.thresholds import Check

STATE_WORDS: dict[ThresholdState, str] = {
    "breached": "Threshold breached",
    "maybe": "Past the threshold, but too close to call",
    "within": "Within the threshold",
    "not_measured": "Not measured",
}


def limit_text(metric: Metric, limit: float) -> str:
    return f"{limit * 100:g}%" if is_share(metric) else f"{limit:g}"


def check_sentence(check: Check) -> str:
    """What was measured, against which limit."""
    limit = limit_text(check.metric, check.limit)
    window = period_text(check.period) if check.period else count(check.window_days, "day")
    return (
        f"{METRIC_WORDS[check.metric].name} for {check.brand}, "
        f"{DESIGN_WORDS[check.design].lower()}, is {figure_text(check.metric, check.figure)} over "
        f"{window}. It should not go {check.direction} {limit}."
    )


def follow_up(check: Check) -> str:
    return f"Owner: {check.owner}. Consequence: {check.consequence}"
