"""A share of answers that come in clusters, and whether two such shares differ."""

from collections.abc import Hashable, Sequence

import numpy as np

from howoften.core.stats.intervals import Interval, implied_runs, wilson


def clustered_share(
    hits: Sequence[bool], clusters: Sequence[Hashable], *, confidence: float = 0.95
) -> Interval | None:
    """Wilson's interval on the effective number of answers, which is never above their number.

    Korn and Graubard (1998), Survey Methodology 24, 193–201, with the ratio estimator's variance.

    >>> alone = clustered_share([True] * 10 + [False] * 10, range(20))
    >>> in_fives = clustered_share([True] * 10 + [False] * 10, [n // 5 for n in range(20)])
    >>> round(alone.low, 2), round(in_fives.low, 2)
    (0.3, 0.15)
    """
    if not (n := len(hits)):
        return None
    codes: dict[Hashable, int] = {}
    groups = np.array([codes.setdefault(cluster, len(codes)) for cluster in clusters])
    found = np.asarray(hits, float)
    rate = found.mean()
    variance = (np.bincount(groups, found - rate) ** 2).sum() / n**2
    # At 0% or 100% nothing shows how alike a cluster's answers are, so each counts once.
    effective = min(n, rate * (1 - rate) / variance) if variance > 1e-12 else len(codes)
    return wilson(int(found.sum()), n, confidence=confidence, effective=effective)


def gap_z(one: Interval, other: Interval, confidence: float) -> float:
    """The score test's statistic for `one` less `other`, on their effective numbers."""
    n, m = implied_runs(one, confidence), implied_runs(other, confidence)
    pooled = (one.value * n + other.value * m) / (n + m)
    variance = pooled * (1 - pooled) * (1 / n + 1 / m)
    return (one.value - other.value) / float(np.sqrt(variance)) if variance > 0 else 0.0
