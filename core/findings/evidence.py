"""All that the rules know of a brand: its counts, and who and what each answer names and cites."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from howoften.core.engines import engine_label
from howoften.core.findings.results import Behind, Row
from howoften.core.findings.sites import SiteProfile
from howoften.core.markets import UNKNOWN_MARKET, market_label
from howoften.core.stats.class_limits import ClassLimits
from howoften.core.stats.counts import Bools, Counts, Floats, Ints, divide
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval, effective_runs, wilson
from howoften.core.stats.likeness import likeness, with_likeness
from howoften.core.stats.model_changes import ModelChange
from howoften.core.stats.periods import Period, Periods

Names = NDArray[np.object_]
GROUPINGS = ("engine", "market", "topic")
_PEER, _STRAY = 0.2, 0.02


@dataclass(frozen=True)
class Links:
    """Which answers cite which sites, or which pages. A pair of the two is here once."""

    names: Names
    codes: Ints
    """For each pair, a place in `names`. Ascending."""
    answers: Ints
    """For each pair, a place in `Answers`."""
    total: int
    """How many answers there are."""

    @classmethod
    def of(cls, names: Names, codes: Ints, answers: Ints, total: int) -> "Links":
        pairs = np.sort(codes * total + answers)  # Several times faster than `np.unique`.
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        return cls(names, *np.divmod(pairs, max(total, 1)), total)

    def citing(self, code: int) -> Bools:
        start, end = self.codes.searchsorted([code, code + 1])
        return np.bincount(self.answers[start:end], minlength=self.total) > 0

    def any(self) -> Bools:
        """For each answer, whether it cites anything."""
        return np.bincount(self.answers, minlength=self.total) > 0

    def tally(self, among: Bools) -> Ints:
        """How many of these answers cite each of `names`."""
        return np.bincount(self.codes[among[self.answers]], minlength=len(self.names))

    def most_cited(self, among: Bools, fewest: int = 1) -> list[int]:
        tally = self.tally(among)
        order = np.argsort(-tally, kind="stable")
        return [int(code) for code in order[: np.count_nonzero(tally >= fewest)]]


@dataclass(frozen=True)
class Answers:
    """One entry an answer in each array."""

    ids: Ints
    cells: Ints
    days: Ints
    ranks: Ints
    """The brand's place, or 0 where it is not named."""
    rivals: Mapping[str, Bools]
    recorded: Bools
    """Whether its citations are known, from a record of them or from links in its text."""
    sites: Links
    pages: Links
    site_of_page: Ints
    """For each of `pages.names`, a place in `sites.names`."""

    @cached_property
    def named(self) -> Bools:
        return self.ranks > 0

    @cached_property
    def cites(self) -> Bools:
        return self.sites.any()

    def during(self, period: Period) -> Bools:
        return (self.days >= period.first.toordinal()) & (self.days <= period.last.toordinal())


@dataclass(frozen=True)
class Evidence:
    """Only cells whose prompts do not name the brand are here."""

    brand: str
    counts: Counts
    """Over `span` and `periods`."""
    cell_ids: Ints
    labels: Mapping[str, Names]
    """Each cell's `prompt`, `engine`, `market` and `topic`, which may be empty."""
    span: Period
    """The days on which the brand's standing is judged."""
    periods: Periods | None
    answers: Answers
    """Those behind `counts` or, where they are very many, those of some of the days."""
    profiles: Mapping[str, SiteProfile] = field(default_factory=dict)
    """Of the most cited sites. No finding or action speaks of any other."""
    new_models: Sequence[ModelChange] = ()
    limits: ClassLimits = field(default_factory=ClassLimits)
    confidence: float = 0.95

    @cached_property
    def standing(self) -> Counts:
        return with_likeness(self.span.of(self.counts))

    @cached_property
    def measured(self) -> Bools:
        """The cells that make up the headline."""
        return np.asarray(self.standing.runs.any(axis=1))

    @cached_property
    def current(self) -> Bools:
        """The answers within `span`."""
        return self.answers.during(self.span)

    @cached_property
    def in_play(self) -> Bools:
        """Those of `current` that are about the brand's trade. Rivals and actions come from these.

        A topic is another trade's if it names neither the brand nor those named along with it.
        """
        answers, current = self.answers, self.current
        own = answers.named & current
        peers = [one for one in answers.rivals.values() if one[own].sum() >= _PEER * own.sum() > 0]
        if not peers:
            return current
        ours = np.any([own, *peers], axis=0)
        foreign = np.zeros_like(current)
        for cells in self.groups("topic", self.measured).values():
            asked = current & cells[answers.cells]
            if not own[asked].any() and ours[asked].sum() <= _STRAY * asked.sum():
                foreign |= asked
        return current & ~foreign

    @cached_property
    def _coded(self) -> dict[str, tuple[Names, Ints]]:
        return {key: np.unique(each, return_inverse=True) for key, each in self.labels.items()}

    @cached_property
    def strata(self) -> dict[str, Ints]:
        """For each grouping, a code that cells share if they differ in nothing else."""
        prompt, engine, market = (self._coded[key][1] for key in ("prompt", "engine", "market"))
        pairs = {"engine": (prompt, market), "market": (prompt, engine), "topic": (engine, market)}
        return {
            grouping: np.unique(one * len(other) + other, return_inverse=True)[1]
            for grouping, (one, other) in pairs.items()
        }

    def groups(self, grouping: str, among: Bools) -> dict[str, Bools]:
        """Those of these cells that belong to each prompt, engine, market or topic."""
        names, codes = self._coded[grouping]
        unknown = ("", UNKNOWN_MARKET) if grouping == "market" else ("",)
        return {
            names[code]: among & (codes == code)
            for code in np.unique(codes[among])
            if names[code] not in unknown
        }

    def names(self, grouping: str, cells: Bools) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.labels[grouping][cells]))

    def mostly_in(self, answers: Bools) -> frozenset[int]:
        """The ids of the fewest cells that hold four in five of these answers."""
        sizes = np.bincount(self.answers.cells[answers], minlength=len(self.cell_ids))
        order = np.argsort(-sizes, kind="stable")
        enough = sizes[order].cumsum().searchsorted(0.8 * sizes.sum()) + 1
        return frozenset(self.cell_ids[order[:enough]].tolist())

    def rate(self, cells: Bools) -> Interval:
        found = headline(self.standing.of_cells(cells), confidence=self.confidence)
        assert found is not None
        return found

    def headline_of(self, hits: Bools) -> Interval:
        found = headline(self.counts_of(hits, self.current), confidence=self.confidence)
        assert found is not None
        return found

    def counts_of(self, hits: Bools, among: Bools) -> Counts:
        """These answers by cell and day, taken to be as alike as the brand's own results are."""
        cells, days, hits = self.answers.cells, self.answers.days, hits & among
        codes = {"engines": self.counts.engines, "prompts": self.counts.prompts}
        runs = Counts.of_runs(cells[among], days[among], **codes)
        return replace(runs.with_hits(cells[hits], days[hits]), likeness=likeness(self.standing))

    def share(self, hits: Bools, among: Bools) -> Interval:
        """The plain share of some answers, of which there is at least one."""
        counts, alike = self.counts_of(hits, among), likeness(self.standing)
        worth = effective_runs(counts.runs, alike.rho, alike.phi, counts.days).sum()
        found, n = int(counts.hits.sum()), int(counts.runs.sum())
        return wilson(found, n, confidence=self.confidence, effective=float(worth))

    def points(self, answers: Bools) -> float:
        """How much of the headline these answers decide."""
        return float(self._weights[answers].sum())

    @cached_property
    def _weights(self) -> Floats:
        cells = self.answers.cells
        sizes = np.bincount(cells[self.current], minlength=len(self.cell_ids))
        return divide(self.current, sizes[cells] * np.count_nonzero(sizes))

    def behind_cells(self, cells: Bools, period: Period | None = None) -> Behind:
        return Behind(period or self.span, cell_ids=tuple(self.cell_ids[cells].tolist()))

    def behind_answers(self, answers: Bools, period: Period | None = None) -> Behind:
        return Behind(period or self.span, run_ids=tuple(self.answers.ids[answers].tolist()))

    def share_row(self, label: str, hits: Bools, among: Bools, *, marked: bool = False) -> Row:
        return Row(label, self.share(hits, among), self.behind_answers(hits & among), marked)


def label_of(grouping: str, name: str) -> str:
    if grouping == "engine":
        return engine_label(name)
    return market_label(name) if grouping == "market" else name
