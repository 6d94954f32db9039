import pytest

from howoften.core.stats.intervals import Interval
from howoften.core.stats.volatility.metrics import METRICS
from howoften.core.stats.volatility.patterns import leading_metrics

STILL, UNSURE, MOVING = (0, 0, 0.02), (0.3, 0.1, 0.6), (0.7, 0.6, 0.8)


@pytest.mark.parametrize(
    ("figures", "pairs", "expected"),
    [
        ({"domain_churn": MOVING, "flip_rate": MOVING, "rank_churn": MOVING}, 50,
         ["domain_churn", "flip_rate"]),
        ({"domain_churn": UNSURE, "flip_rate": STILL, "sentiment_drift": MOVING}, 50,
         ["sentiment_drift", "domain_churn"]),
        ({"flip_rate": STILL, "rank_churn": STILL}, 50, ["flip_rate"]),
        ({"text_similarity": MOVING}, 50, ["text_similarity"]),
        ({"domain_churn": STILL, "rank_churn": MOVING}, 3, ["domain_churn"]),
    ],
)  # fmt: skip
def test_what_clearly_moves_leads_and_a_few_pairs_promote_nothing(figures, pairs, expected):
    measured = {"mention_instability": STILL} | figures
    rolling = dict.fromkeys(METRICS) | {
        metric: Interval(*figure, pairs) for metric, figure in measured.items()
    }
    overall = {"fixed": dict.fromkeys(METRICS), "rolling": rolling}
    assert leading_metrics(overall) == ["mention_instability", *expected]
