"""Whether two things go together in the same answers. It says nothing of cause."""

import numpy as np
from scipy.special import ndtr

from howoften.core.stats.counts import Bools, Ints, divide


def association_p_value(first: Bools, second: Bools, cells: Ints, days: Ints) -> float:
    """One-sided: do they coincide more than chance has it, comparing runs within a cell?

    The Cochran–Mantel–Haenszel test with continuity correction (Mantel and Haenszel 1959), so
    that a prompt on which both are common is no evidence. Where whole days or whole cells vary
    more than it assumes, as cells do when answers persist, their variance is used instead.

    >>> both, same = np.arange(20) < 10, np.zeros(20, dtype=int)
    >>> association_p_value(both, both, same, same) < 0.001
    True
    >>> association_p_value(both, both, both.astype(int), same)
    1.0
    """
    sizes = np.bincount(cells)
    x, y = (divide(np.bincount(cells, values), sizes) for values in (first, second))
    variances = divide(sizes**2 * x * (1 - x) * y * (1 - y), sizes - 1)
    by_run = variances.sum()
    if not by_run:
        return 1.0
    excess = (first - x[cells]) * (second - y[cells])
    total = excess.sum()
    by_day = np.bincount(days, excess) - total * np.bincount(days) / len(days)
    shares = variances / by_run
    by_cell = divide((np.bincount(cells, excess) - total * shares) ** 2, 1 - shares)
    return float(ndtr((0.5 - total) / np.sqrt(max(by_run, (by_day**2).sum(), by_cell.sum()))))
