"""The finding that a drop or a rise carries: where it came from, and who gained."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from howoften.core.alerts.results import Cause, Lost, Moved, Step
from howoften.core.findings.evidence import Evidence
from howoften.core.findings.explaining import SMALLEST_SHIFT, Shift, explain
from howoften.core.findings.moves import Movement
from howoften.core.stats.counts import Bools
from howoften.core.stats.steps import Sides, z_over_answers, z_over_days

_MOST_NAMED = 3


def cause_of(facts: Step | Lost, evidence: Evidence) -> Cause:
    """`evidence` covers the alert's two periods, and nothing later."""
    movement, carrier = Movement(evidence, facts.periods), None
    shared = movement.both.shared
    if not shared.any():
        return Cause()
    if isinstance(facts, Lost):
        cells = shared & np.isin(evidence.cell_ids, [cell.cell_id for cell in facts.cells])
    else:
        carrier = movement.carrier()
        cells = carrier.cells if carrier else shared
    if not cells.any():
        return Cause()
    why = explain(evidence, facts.periods, movement.both, cells)
    source = None
    if carrier and carrier.name and carrier.change.before and carrier.change.after:
        source = Moved(carrier.name, carrier.change.before.value, carrier.change.after.value)
    prompts = why.prompts if isinstance(facts, Step) else ()
    return Cause(
        began=why.began,
        grouping=carrier.grouping if carrier else None,
        source=source,
        prompts=tuple(Moved(part.name, part.before, part.after) for part in prompts),
        rivals=_rivals(facts, evidence, cells),
        sites=_moved(why.sites),
        new_model=why.new_model,
    )


def _rivals(facts: Step | Lost, evidence: Evidence, cells: Bools) -> tuple[Moved, ...]:
    """Those that went the other way, by the alert's own tests, for which two days are enough."""
    way = -1 if isinstance(facts, Step) and facts.after.value > facts.before.value else 1
    answers, found = evidence.answers, []
    needed = -ndtri((1 - evidence.confidence) / 2 / max(len(answers.rivals), 1))
    for name, hits in answers.rivals.items():
        sides = Sides.during(evidence.counts_of(hits, cells[answers.cells]), facts.periods)
        if way * sides.difference < SMALLEST_SHIFT:
            continue
        if min(way * z_over_days(sides), z_over_answers(sides, way)) >= needed:
            rates = (float(sides.rates(side).mean()) for side in (sides.before, sides.after))
            found.append(Moved(name, *rates))
    return tuple(sorted(found, key=lambda each: -abs(each.after - each.before))[:_MOST_NAMED])


def _moved(shifts: Sequence[Shift]) -> tuple[Moved, ...]:
    return tuple(Moved(x.name, x.before.value, x.after.value) for x in shifts[:_MOST_NAMED])
