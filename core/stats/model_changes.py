"""When an engine's model label changed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import groupby


@dataclass(frozen=True)
class ModelChange:
    day: date
    engine: str
    old: str
    new: str


def model_changes(tally: Iterable[tuple[str, int, str, int]]) -> list[ModelChange]:
    """Read rows of engine, day ordinal, model and runs.

    A change is a label's first appearance, or a return to a label that the day before lacked as
    the day's commonest. Two labels that serve side by side are thus reported once, not daily.

    >>> tally = [("a", 1, "m1", 9), ("a", 2, "m1", 5), ("a", 2, "m2", 4), ("a", 3, "m2", 9)]
    >>> [(each.day.day, each.old, each.new) for each in model_changes(tally)]
    [(2, 'm1', 'm2')]
    """
    changes = []
    for engine, rows in groupby(sorted(tally), key=lambda row: row[0]):
        seen: set[str] = set()
        yesterday: list[str] = []
        for day, todays in groupby(rows, key=lambda row: row[1]):
            today = [model for _, _, model, _ in sorted(todays, key=lambda row: -row[3])]
            changes += [
                ModelChange(date.fromordinal(day), engine, yesterday[0], model)
                for model in today
                if yesterday
                and (model not in seen or (model == today[0] and model not in yesterday))
            ]
            seen.update(today)
            yesterday = today
    return sorted(changes, key=lambda change: change.day)
