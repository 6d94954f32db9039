"""Where a move came from, and what went with it. Nothing here shows a cause."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.special import ndtri

from howoften.core.findings.evidence import GROUPINGS, Evidence
from howoften.core.findings.results import FEWEST_ANSWERS, Behind
from howoften.core.stats.change import Split, benjamini_hochberg, mean_change
from howoften.core.stats.counts import Bools, Floats, divide
from howoften.core.stats.intervals import Interval, cell_rates
from howoften.core.stats.likeness import for_verdict
from howoften.core.stats.model_changes import ModelChange
from howoften.core.stats.periods import Periods

NEAR_DAYS = 3
SMALLEST_SHIFT = 0.05
_MOST_TESTED, _MOST_PROMPTS = 8, 3


@dataclass(frozen=True)
class Part:
    """What one engine, market, topic or prompt adds to the headline's change."""

    name: str
    """Empty for the prompts that have no topic, or no known market."""
    points: float
    before: float
    after: float
    cell_ids: tuple[int, ...]


@dataclass(frozen=True)
class Shift:
    """A rival, site or theme that really changed in the same answers as the brand did."""

    name: str
    before: Interval
    after: Interval
    behind: Behind
    """The answers that have it, in the period that has more."""

    @property
    def difference(self) -> float:
        return self.after.value - self.before.value


@dataclass(frozen=True)
class Why:
    parts: Mapping[str, tuple[Part, ...]]
    """By `engine`, `market`, `topic` and `prompt`, those that go the move's way first. Each of
    the four sums to the headline's change."""
    prompts: tuple[Part, ...]
    """The few that moved further than the others, by more than luck would give. Often none."""
    began: date | None
    """The day at which one step best fits the daily results."""
    new_model: ModelChange | None
    """Within `NEAR_DAYS` of that, on an engine that moved this way."""
    rivals: tuple[Shift, ...]
    """Those that went the other way: they took the brand's place, or gave it up."""
    sites: tuple[Shift, ...]
    themes: tuple[Shift, ...] = ()
    """Among the answers that name the brand."""


def explain(evidence: Evidence, periods: Periods, both: Split, cells: Bools) -> Why:
    before, after = (
        divide(side.hits.sum(axis=1), side.runs.sum(axis=1)) for side in (both.before, both.after)
    )
    way = np.sign((after - before)[cells].sum())

    def parts(grouping: str, among: Bools) -> tuple[Part, ...]:
        groups = evidence.groups(grouping, among)
        groups[""] = among & ~np.any([np.zeros_like(among), *groups.values()], axis=0)
        found = [
            Part(
                name,
                float((after - before)[rows].sum() / both.shared.sum()),
                float(before[rows].mean()),
                float(after[rows].mean()),
                tuple(evidence.cell_ids[rows].tolist()),
            )
            for name, rows in groups.items()
            if rows.any()
        ]
        return tuple(sorted(found, key=lambda part: -way * part.points))

    began = _began(both, cells, way)
    moved = [
        part.name
        for part in parts("engine", cells)
        if way * (part.after - part.before) >= abs((after - before)[cells].mean()) / 2
    ]
    near = [
        model
        for model in evidence.new_models
        if began and model.engine in moved and abs((model.day - began).days) <= NEAR_DAYS
    ]
    answers = evidence.answers
    ours = cells[answers.cells] & np.isin(answers.days, [*both.before.days, *both.after.days])
    rivals = _shifts(evidence, periods, answers.rivals, ours, len(answers.rivals))
    return Why(
        parts={grouping: parts(grouping, both.shared) for grouping in (*GROUPINGS, "prompt")},
        prompts=_outstanding(evidence, both, parts("prompt", cells), cells, way),
        began=began,
        new_model=near[0] if near else None,
        rivals=tuple(rival for rival in rivals if way * rival.difference < 0),
        sites=_site_shifts(evidence, periods, ours & answers.recorded),
    )


def _outstanding(
    evidence: Evidence, both: Split, prompts: Sequence[Part], cells: Bools, way: float
) -> tuple[Part, ...]:
    """Where all move alike some still move most, so each is tested against those behind it.

    Any of them might have come first, which Bonferroni's correction allows for. Each answer is
    given a coin's variance, since a prompt picked for its run of misses shows too little.
    """
    rates = [cell_rates(for_verdict(side.of_cells(cells))) for side in (both.before, both.after)]
    moves = way * (rates[1].rate - rates[0].rate)
    variances = sum(0.25 / each.effective for each in rates)
    needed = -ndtri((1 - evidence.confidence) / 2 / len(prompts))
    rest, found = np.ones(len(moves), bool), []
    for part in prompts[: min(_MOST_PROMPTS, len(prompts) - 1)]:
        rows = np.isin(evidence.cell_ids[cells], part.cell_ids)
        rest &= ~rows
        weights = rows / rows.sum() - rest / rest.sum()
        error = np.sqrt((weights**2 * variances).sum())
        if way * part.points > 0 and weights @ moves > needed * error:
            found.append(part)
    return tuple(found)


def _began(both: Split, cells: Bools, way: float) -> date | None:
    """Least squares for one step, with each cell measured against its own mean."""
    runs = np.hstack([both.before.runs[cells], both.after.runs[cells]])
    hits = np.hstack([both.before.hits[cells], both.after.hits[cells]])
    asked = runs.any(axis=0)
    days = np.concatenate([both.before.days, both.after.days])[asked]
    if len(days) <= 2:
        return None
    runs, hits = runs[:, asked], hits[:, asked]
    totals = runs.sum(axis=1, keepdims=True)
    excess: Floats = (hits - runs * hits.sum(axis=1, keepdims=True) / totals).sum(axis=0)
    earlier = runs.cumsum(axis=1)[:, :-1]
    spread = (earlier * (totals - earlier) / totals).sum(axis=0)
    step = int(np.argmax(divide(-way * excess.cumsum()[:-1], np.sqrt(spread)))) + 1
    # After days without answers, nobody can say on which of them it happened.
    unseen = days[step] - days[step - 1] > 2 * NEAR_DAYS + 1
    return None if unseen else date.fromordinal(days[step])


def _site_shifts(evidence: Evidence, periods: Periods, among: Bools) -> tuple[Shift, ...]:
    sites = evidence.answers.sites
    before, after = (among & evidence.answers.during(p) for p in (periods.before, periods.after))
    shift = np.abs(
        divide(sites.tally(after), after.sum()) - divide(sites.tally(before), before.sum())
    )
    often = sites.tally(among) >= FEWEST_ANSWERS
    largest = np.argsort(-shift * often, kind="stable")[: min(_MOST_TESTED, often.sum())]
    citing = {sites.names[code]: sites.citing(code) for code in largest}
    return _shifts(evidence, periods, citing, among, int(often.sum()))


def _shifts(
    evidence: Evidence, periods: Periods, having: Mapping[str, Bools], among: Bools, tried: int
) -> tuple[Shift, ...]:
    """The largest first, corrected for all `tried`, of which these are the likeliest."""
    found, p_values = [], np.ones(tried)
    for place, (name, hits) in enumerate(having.items()):
        counts = evidence.counts_of(hits, among)
        both = Split(periods.before.of(counts), periods.after.of(counts))
        change = mean_change(both, both.shared, evidence.confidence)
        if change.watch and change.before and change.after and change.p_value is not None:
            fuller = periods.after if change.after.value > change.before.value else periods.before
            behind = evidence.behind_answers(hits & among & evidence.answers.during(fuller), fuller)
            found.append((place, Shift(name, change.before, change.after, behind)))
            p_values[place] = change.p_value
    stands = benjamini_hochberg(p_values, 1 - evidence.confidence)
    kept = [one for place, one in found if stands[place] and abs(one.difference) >= SMALLEST_SHIFT]
    return tuple(sorted(kept, key=lambda one: -abs(one.difference)))
