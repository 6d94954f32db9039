"""A mapping while it is being worked out."""

import re
from collections.abc import Callable
from typing import Any

from howoften.core.errors import Setting
from howoften.data.importers.formats.table import Notice, Row, Table, is_blank
from howoften.data.importers.mapping.by_content.contents import Column
from howoften.data.importers.mapping.columns import NEVER_DEFAULTS, FieldMap

BY_CELLS, BY_NAME = 1, 2
Fit = Callable[["Guess", Column], float]
"""How well a column would serve as a field: 0, `BY_CELLS` or, if its name agrees, `BY_NAME`.

A fraction on top breaks ties.
"""
FIELD_WORDS = {
    "collected_at": "date",
    "citations": "sources",
    "brands": "list of brands",
    "named": "yes or no for the brand",
}


class Guess:
    def __init__(self, table: Table, by_name: FieldMap, settled: set[str]) -> None:
        self.table = table
        self.settled = settled
        """Fields that the user has spoken for."""
        self.columns = {field: list(names) for field, names in by_name.columns.items()}
        self.defaults = dict(by_name.defaults)
        self.doubts: list[Notice] = []
        self._all = {name: Column.of(table, name) for name in table.columns}

    def __contains__(self, field: str) -> bool:
        return field in self.columns or field in self.defaults

    def held(self, field: str) -> Column | None:
        return self._all[self.columns[field][0]] if field in self.columns else None

    def cell(self, row: Row, field: str) -> Any:
        cell = row.get(self.columns[field][0]) if field in self.columns else None
        return None if is_blank(cell) or cell in ([], "[]") else cell

    def free(self) -> list[Column]:
        used = {name for names in self.columns.values() for name in names}
        return [each for name, each in self._all.items() if name not in used and each.cells]

    def drop(self, field: str) -> None:
        if field not in self.settled:
            del self.columns[field]

    def find(self, field: str, fit: Fit, unless: Callable[[Column], object] = bool) -> None:
        """Give the field the free column that fits best, `unless` the one that it has will do."""
        held = self.held(field)
        if field in self.settled or (held and unless(held)):
            return
        fits = {each.name: score for each in self.free() if (score := fit(self, each))}
        if not fits:
            if field not in self and field not in NEVER_DEFAULTS:
                beside = (Column(name, [value]) for name, value in self.table.defaults.items())
                if found := next((each for each in beside if fit(self, each)), None):
                    self.defaults[field] = found.cells[0]
            return
        best = max(fits, key=fits.__getitem__)
        self.columns[field] = self._siblings(best) if field in ("citations", "brands") else [best]

        rivals = [held.name] if held and held.cells else []
        rivals += [
            n for n in fits if int(fits[n]) == int(fits[best]) and n not in self.columns[field]
        ]
        what, setting = FIELD_WORDS.get(field, field), Setting("columns", f"{field}=COLUMN")
        if rivals and field not in ("model", "topic"):
            text = f"The {what} could be in “{best}” or “{rivals[0]}”. The first was read."
            self.doubts.append(Notice(text, setting))
        elif fits[best] < BY_NAME:
            text = f"“{best}” was read as the {what}, going by what it holds."
            self.doubts.append(Notice(text, setting))

    def _siblings(self, name: str) -> list[str]:
        """All of `Kilde 1`, `Kilde 2`…, given one."""
        stem = re.sub(r"\d+", "0", name)
        return [each for each in self._all if re.sub(r"\d+", "0", each) == stem]
