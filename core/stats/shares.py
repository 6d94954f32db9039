"""A share of answers that come in clusters, and whether two such shares differ."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.special import ndtri, stdtr

from howoften.core.stats.counts import Bools, Ints
from howoften.core.stats.intervals import Interval, wilson

Clustered = tuple[Sequence[bool], Sequence[Hashable]]
"""Whether each answer is a hit, and its cluster."""
_FEWEST_CLUSTERS = 5


def clustered_share(
    hits: Sequence[bool] | Bools, clusters: Sequence[Hashable] | Ints, *, confidence: float = 0.95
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
    if not isinstance(clusters, np.ndarray):
        codes: dict[Hashable, int] = {}
        clusters = np.array([codes.setdefault(cluster, len(codes)) for cluster in clusters])
    names, groups = np.unique(clusters, return_inverse=True)
    found = np.asarray(hits, float)
    rate = found.mean()
    variance = (np.bincount(groups, found - rate) ** 2).sum() / n**2
    # At 0% or 100% nothing shows how alike a cluster's answers are, so each counts once.
    effective = min(n, rate * (1 - rate) / variance) if variance > 1e-12 else len(names)
    return wilson(int(found.sum()), n, confidence=confidence, effective=effective)


def gap_z(one: Clustered, other: Clustered) -> float:
    """The difference of two shares over its standard error, allowing for clusters in both.

    The error is never below the score test's for independent answers, and with too few clusters
    to estimate it there is no gap to report.
    """
    sides = [(np.asarray(hits, float), clusters) for hits, clusters in (one, other)]
    if min(len(set(clusters)) for _, clusters in sides) < _FEWEST_CLUSTERS:
        return 0.0
    pulls: defaultdict[Hashable, float] = defaultdict(float)
    for sign, (hits, clusters) in zip((1, -1), sides, strict=True):
        for cluster, pull in zip(clusters, (hits - hits.mean()) / len(hits), strict=True):
            pulls[cluster] += sign * pull
    (ours, _), (theirs, _) = sides
    pooled = np.concatenate([ours, theirs]).mean()
    independent = pooled * (1 - pooled) * (1 / len(ours) + 1 / len(theirs))
    clustered = sum(pull**2 for pull in pulls.values()) * len(pulls) / (len(pulls) - 1)
    variance = max(independent, clustered)
    if not variance:
        return 0.0
    # Few clusters give Student's t; this is the normal deviate with the same tail.
    t = (ours.mean() - theirs.mean()) / np.sqrt(variance)
    return float(-np.sign(t) * ndtri(stdtr(len(pulls) - 1, -abs(t))))
