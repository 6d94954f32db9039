"""Who is named where the brand is not?"""

from dataclasses import dataclass

import numpy as np

from howoften.core.findings.evidence import Evidence
from howoften.core.findings.results import FEWEST_ANSWERS, Finding
from howoften.core.stats.change import newcombe
from howoften.core.stats.intervals import Interval

SMALLEST_SHARE = 0.25
"""Of the answers that leave the brand out."""
_MOST_ROWS = 4


@dataclass(frozen=True, kw_only=True)
class Rival(Finding):
    """Each row is a rival's share of the answers that leave the brand out."""

    level_with: tuple[str, ...]
    """Other rivals that are named in exactly as many."""
    own_rate: Interval
    strongest: str
    """The rival that is named most in all the answers, with its rate below."""
    strongest_rate: Interval
    prompts: tuple[str, ...]
    """Where the subject is named without the brand, most often first."""


def rival(evidence: Evidence) -> list[Rival]:
    answers, current = evidence.answers, evidence.in_play
    missing = current & ~answers.named
    instead = {name: int((named & missing).sum()) for name, named in answers.rivals.items()}
    names = [name for name in sorted(instead, key=lambda name: -instead[name]) if instead[name]]
    if not names or instead[names[0]] < FEWEST_ANSWERS:
        return []
    lost = missing & answers.rivals[names[0]]
    strongest = max(answers.rivals, key=lambda name: evidence.points(answers.rivals[name]))
    own_rate, strongest_rate = (
        evidence.headline_of(named) for named in (answers.named, answers.rivals[strongest])
    )
    leads = newcombe(strongest_rate, own_rate)[0] > 0
    if not leads and lost.sum() < SMALLEST_SHARE * missing.sum():
        return []
    prompts, times = np.unique(evidence.labels["prompt"][answers.cells[lost]], return_counts=True)
    return [
        Rival(
            kind="rival",
            brand=evidence.brand,
            subject=names[0],
            tone="win" if leads else "risk",
            stake=evidence.points(lost),
            rows=tuple(
                evidence.share_row(name, answers.rivals[name], missing, marked=name == names[0])
                for name in names[:_MOST_ROWS]
            ),
            cell_ids=evidence.mostly_in(lost),
            level_with=tuple(name for name in names[1:] if instead[name] == instead[names[0]]),
            own_rate=own_rate,
            strongest=strongest,
            strongest_rate=strongest_rate,
            prompts=tuple(prompts[np.argsort(-times, kind="stable")]),
        )
    ]
