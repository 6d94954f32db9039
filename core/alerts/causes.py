"""The finding that a drop or a rise carries: where it came from, and who gained."""

from collections.abc import Sequence

import numpy as np

from howoften.core.alerts.results import Cause, Lost, Moved, Step
from howoften.core.findings.evidence import Evidence
from howoften.core.findings.explaining import Shift, explain
from howoften.core.findings.moves import Movement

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
    several = isinstance(facts, Step) and len(why.parts["prompt"]) > 1
    return Cause(
        began=why.began,
        grouping=carrier.grouping if carrier else None,
        source=source,
        prompts=tuple(Moved(part.name, part.before, part.after) for part in why.prompts if several),
        rivals=_moved(why.rivals),
        sites=_moved(why.sites),
        new_model=why.new_model,
    )


def _moved(shifts: Sequence[Shift]) -> tuple[Moved, ...]:
    return tuple(Moved(x.name, x.before.value, x.after.value) for x in shifts[:_MOST_NAMED])
