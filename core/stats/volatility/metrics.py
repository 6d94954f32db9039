"""What changes between repeats of the same question. There is no composite score."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeVar, get_args

import numpy as np

from howoften.core.records import Design
from howoften.core.stats.bootstrap import bootstrap_ratio
from howoften.core.stats.counts import Bools, Floats, Ints
from howoften.core.stats.intervals import Interval, wilson_bounds
from howoften.core.stats.volatility.pairs import Pairs, Rule, group_numbers, pair_runs
from howoften.core.stats.volatility.similarity import jaccard

Metric = Literal[
    "mention_instability",
    "mention_instability_per_run",
    "flip_rate",
    "top_three_changed",
    "rank_churn",
    "rank_churn_with_absence",
    "rank_moved",
    "url_jaccard",
    "domain_jaccard",
    "domain_churn",
    "domains_new",
    "domains_dropped",
    "text_similarity",
    "sentiment_drift",
    "abstention_variance",
]
METRICS: tuple[Metric, ...] = get_args(Metric)
IN_PLACES: frozenset[Metric] = frozenset({"rank_churn", "rank_churn_with_absence"})
"""Metrics counted in list places. The others lie between 0 and 1."""
SIMILARITIES: frozenset[Metric] = frozenset({"url_jaccard", "domain_jaccard", "text_similarity"})
"""Metrics on which higher is steadier."""
_YES_OR_NO = {
    "mention_instability",
    "flip_rate",
    "top_three_changed",
    "rank_moved",
    "sentiment_drift",
}
_FROM_LISTS = {"top_three_changed", "rank_churn_with_absence"}
_FROM_CITATIONS = {
    "url_jaccard",
    "domain_jaccard",
    "domain_churn",
    "domains_new",
    "domains_dropped",
}
_FROM_TEXT = {"text_similarity"}

T = TypeVar("T")


class Cited(NamedTuple):
    domains: set[str]
    pages: set[str]


@dataclass(frozen=True)
class Runs:
    """Usable runs sorted by cell and time, as they concern one brand.

    The three readers take positions, and are asked only for runs that fall in a pair.
    """

    cells: Ints
    """Numbered from 0."""
    days: Ints
    ranks: Ints
    """0 where the brand is not named."""
    recommended: Floats
    """1 or 0, which includes not named; NaN where a named brand has no label."""
    polarity: Floats
    """1, 0 or -1; NaN where the brand is not named or has no label."""
    abstained: Floats
    """1 or 0; NaN without a label."""
    has_citations: Bools
    has_text: Bools
    read_lists: Callable[[Ints], Sequence[Sequence[str]]]
    """Each run's known brands, in order."""
    read_citations: Callable[[Ints], Sequence[Cited]]
    read_words: Callable[[Ints], Sequence[frozenset[str]]]


class Limits(NamedTuple):
    """The most pairs drawn for one design, by what must be read to compare them.

    Reading is the cost, so where that many pairs would read every run anyway, more are drawn.
    """

    labels: int | None = 200_000
    lists: int | None = 1_000
    citations: int | None = 2_000
    text: int | None = 300


_MORE_WHEN_ALL_ARE_READ = 20
SAMPLED = Limits()
EVERY_PAIR = Limits(None, None, None, None)


@dataclass(frozen=True)
class MetricSums:
    """One metric by cell. Its value is `total / weight`, for a cell or summed over cells."""

    total: Floats
    weight: Floats
    """Pairs, or runs for the two metrics that are counted by run. 0 is not measured."""
    pairs: Ints
    runs: Ints
    """Distinct runs in those pairs."""
    sampled: bool


@dataclass(frozen=True)
class Pooled(Interval):
    """One metric over many cells. `n` counts its pairs."""

    runs: int
    sampled: bool


class _Pairing(NamedTuple):
    """Draws and adds up the pairs of one design and rule."""

    runs: Runs
    cell_count: int
    design: Design
    rule: Rule

    def draw(self, limit: int | None, among: Bools | None = None) -> Pairs:
        cells, days = self.runs.cells, self.runs.days
        return pair_runs(cells, days, design=self.design, rule=self.rule, among=among, limit=limit)

    def draw_to_read(self, limit: int | None, among: Bools | None = None) -> Pairs:
        if limit and len(self.runs.cells) <= 2 * limit:
            limit *= _MORE_WHEN_ALL_ARE_READ
        return self.draw(limit, among)

    def by_cell(self, rows: Ints, values: Floats | None = None) -> Floats:
        return np.bincount(self.runs.cells[rows], values, self.cell_count).astype(float)

    def members(self, pairs: Pairs) -> Ints:
        paired = np.zeros(len(self.runs.cells), dtype=bool)
        paired[pairs.earlier] = paired[pairs.later] = True
        return np.flatnonzero(paired)

    def tally(self, pairs: Pairs, values: Floats | Bools | Ints | list[float]) -> MetricSums:
        """Add up one value a pair, leaving out pairs whose value is NaN."""
        numbers = np.asarray(values, dtype=float)
        known = ~np.isnan(numbers)
        pairs = pairs.where(known)
        counts = self.by_cell(pairs.earlier)
        runs = self.by_cell(self.members(pairs)).astype(np.int64)
        total = self.by_cell(pairs.earlier, numbers[known])
        return MetricSums(total, counts, counts.astype(np.int64), runs, pairs.sampled)

    def both(self, pairs: Pairs, read: Callable[[Ints], Sequence[T]]) -> list[tuple[T, T]]:
        rows = self.members(pairs)
        found = dict(zip(rows.tolist(), read(rows), strict=True))
        ends = zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True)
        return [(found[earlier], found[later]) for earlier, later in ends]


Measured = Iterator[tuple[Metric, MetricSums]]


def measure_volatility(
    runs: Runs,
    cell_count: int,
    *,
    design: Design,
    rule: Rule = "adjacent",
    limits: Limits = SAMPLED,
    only: Collection[Metric] = METRICS,
) -> dict[Metric, MetricSums]:
    """The metrics in `only` for one design, reading no more than they need."""
    pairing = _Pairing(runs, cell_count, design, rule)
    tallies: dict[Metric, MetricSums] = {}
    for measure, limit, gives in (
        (_of_labels, limits.labels, set(METRICS) - _FROM_LISTS - _FROM_CITATIONS - _FROM_TEXT),
        (_of_lists, limits.lists, _FROM_LISTS),
        (_of_citations, limits.citations, _FROM_CITATIONS),
        (_of_text, limits.text, _FROM_TEXT),
    ):
        if gives.intersection(only):
            tallies.update(measure(pairing, limit))
    return {metric: tallies[metric] for metric in only}


def pool(
    metric: Metric, tally: MetricSums, rows: Bools, prompts: Ints, *, confidence: float = 0.95
) -> Pooled | None:
    """A metric over these cells, each pair counting once; `None` is not measured."""
    pairs, runs = int(tally.pairs[rows].sum()), int(tally.runs[rows].sum())
    total, weight = tally.total[rows], tally.weight[rows]
    found = bootstrap_ratio(total, weight, prompts[rows], n=pairs, confidence=confidence)
    if found is None:
        return None
    if found.low == found.high:
        found = Interval.unbounded(found.value, pairs)
    low, high = found.low, found.high
    if metric in _YES_OR_NO:
        # Prompts may agree by luck, and only pairs that share no run are independent.
        least, most = map(float, wilson_bounds(found.value, min(pairs, runs / 2), confidence))
        low, high = (min(low, least), max(high, most)) if found.bounded else (least, most)
    return Pooled(found.value, low, high, pairs, runs, tally.sampled)


def _of_labels(pairing: _Pairing, limit: int | None) -> Measured:
    runs, pairs = pairing.runs, pairing.draw(limit)

    def differ(values: Floats) -> MetricSums:
        return pairing.tally(pairs, np.sign(np.abs(values[pairs.earlier] - values[pairs.later])))

    instability = differ((runs.ranks > 0).astype(float))
    yield "mention_instability", instability
    # Unlike a share of pairs, changes over runs cannot be read off a sample of the pairs.
    weight = np.where(pairs.sampled, 0.0, instability.runs)
    yield "mention_instability_per_run", replace(instability, weight=weight)
    yield "flip_rate", differ(runs.recommended)
    yield "sentiment_drift", differ(runs.polarity)
    yield "abstention_variance", _abstention_variance(pairing, limit)

    named = pairing.draw(limit, runs.ranks > 0)
    moves = np.abs(runs.ranks[named.earlier] - runs.ranks[named.later])
    yield "rank_churn", pairing.tally(named, moves)
    yield "rank_moved", pairing.tally(named, moves > 0)


def _abstention_variance(pairing: _Pairing, limit: int | None) -> MetricSums:
    """p(1 - p) among the paired runs of each day (fixed) or cell (rolling), weighted by runs."""
    runs = pairing.runs
    pairs = pairing.draw(limit, ~np.isnan(runs.abstained))
    rows = pairing.members(pairs)
    keys = (runs.cells, runs.days) if pairing.design == "fixed" else (runs.cells,)
    groups, abstained = group_numbers(*(key[rows] for key in keys)), runs.abstained[rows]
    shares = np.bincount(groups, abstained) / np.bincount(groups)
    return replace(
        pairing.tally(pairs, np.zeros(len(pairs.earlier))),
        total=pairing.by_cell(rows, (abstained - shares[groups]) ** 2),
        weight=pairing.by_cell(rows),
    )


def _of_lists(pairing: _Pairing, limit: int | None) -> Measured:
    ranks, pairs = pairing.runs.ranks, pairing.draw_to_read(limit)
    lists = pairing.both(pairs, pairing.runs.read_lists)
    changed = [float(set(a[:3]) != set(b[:3])) if a or b else np.nan for a, b in lists]
    yield "top_three_changed", pairing.tally(pairs, changed)

    # "Last" is the end of the pair's longer list, so that dropping out is never a step up.
    both = np.array([ranks[pairs.earlier], ranks[pairs.later]])
    last = np.maximum([max(len(a), len(b)) for a, b in lists], both.max(axis=0))
    before, after = np.where(both > 0, both, last + 1)
    yield "rank_churn_with_absence", pairing.tally(pairs, np.abs(after - before))


def _of_citations(pairing: _Pairing, limit: int | None) -> Measured:
    pairs = pairing.draw_to_read(limit, pairing.runs.has_citations)
    cited = pairing.both(pairs, pairing.runs.read_citations)
    # A site known without its page would make two like answers look unlike.
    pages = [
        jaccard(a.pages, b.pages)
        if (a.pages or not a.domains) and (b.pages or not b.domains)
        else np.nan
        for a, b in cited
    ]
    yield "url_jaccard", pairing.tally(pairs, pages)

    sizes = [(len(a.domains), len(b.domains), len(a.domains | b.domains)) for a, b in cited]
    before, after, union = np.array(sizes, dtype=float).reshape(-1, 3).T
    union[union == 0] = np.nan
    new, dropped = union - before, union - after
    yield "domain_jaccard", pairing.tally(pairs, (union - new - dropped) / union)
    yield "domain_churn", pairing.tally(pairs, (new + dropped) / union)
    yield "domains_new", pairing.tally(pairs, new / union)
    yield "domains_dropped", pairing.tally(pairs, dropped / union)


def _of_text(pairing: _Pairing, limit: int | None) -> Measured:
    pairs = pairing.draw_to_read(limit, pairing.runs.has_text)
    texts = pairing.both(pairs, pairing.runs.read_words)
    yield "text_similarity", pairing.tally(pairs, [jaccard(a, b) for a, b in texts])


def is_share(metric: Metric) -> bool:
    return metric not in IN_PLACES and metric != "abstention_variance"
