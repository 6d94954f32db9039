"""The names in one row's title, as far as its own words tell."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from howoften.core.discovery.makers import is_model
from howoften.core.discovery.phrases import Part
from howoften.core.discovery.rows import PARTS, Row, Series
from howoften.core.discovery.usage import Reading, Usage
from howoften.core.matching.words import is_everyday


class Title(NamedTuple):
    row: Row
    part: Part
    """The part of the row that holds its names."""
    names: list[str]
    """Empty if it is a sentence."""
    reading: Reading

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @property
    def is_label(self) -> bool:
        """Whether it opens its row and a colon follows."""
        return self.part == self.row.lead and self.part.before_colon


class Titles:
    """Reads the titles of the answers in one language."""

    def __init__(self, usage: Usage, leads: Counter[str], language: str | None) -> None:
        self.usage, self.language = usage, language
        self.leads = leads
        """In how many answers a phrase opens a row."""
        self._sure: dict[tuple[Part, bool], list[str]] = {}

    def reading(self, name: str) -> Reading:
        return self.usage.reading(name, self.language)

    def of(self, series: Series) -> list[Title]:
        column = self._column(series.rows)
        return [self._title(row, column, in_table=series.kind == "row") for row in series.rows]

    def sure(self, part: Part, *, leads: bool = True) -> list[str]:
        """The part's names, if it opens with a sure one or lists one."""
        if (part, leads) not in self._sure:
            self._sure[part, leads] = self._find_sure(part, leads)
        return self._sure[part, leads]

    def is_only_rare(self, name: str) -> bool:
        """Only the English dictionary is full enough to go by without a second sign."""
        return self.language != "en" and name.istitle() and self._is_unheard(name)

    def _is_unheard(self, name: str) -> bool:
        return not (" " in name or self.usage.inside[name] or self.usage.has_site(name))

    def split(self, name: str) -> list[str]:
        """Two names, as in "Norvik & Zento", if they are also written alone."""
        if " & " not in name:
            return [name]
        sides = name.split(" & ", 1)
        alone = [bool(self.usage.inside[side] or self.leads[side]) for side in sides]
        coined = (" " not in side and self.usage.is_coined(side, self.language) for side in sides)
        return sides if all(alone) or (any(alone) and all(coined)) else [name]

    def _column(self, rows: list[Row]) -> int:
        """Which part of its rows a series keeps its names in: "Best for teams: Norvik"."""
        others = [row for row in rows if not self.sure(row.lead)]
        # Later parts also hold materials and towns, so the first has the benefit of the doubt.
        needed = 2 * (len(rows) - len(others))
        for place in range(1, PARTS):
            long_enough = [row for row in others if row.may_name(place)]
            if len(long_enough) > needed and needed < sum(
                bool(self.sure(row.part(place), leads=False)) for row in long_enough
            ):
                return place
        return 0

    def _title(self, row: Row, column: int, *, in_table: bool) -> Title:
        for place in [column] if in_table else [0, column]:
            if names := self.sure(row.part(place), leads=not place):
                return Title(row, row.part(place), names, Reading.NAME)
        part = row.part(column)
        if name := part.whole or (len(part.names) == 1 and not part.goes_on and part.names[0]):
            return Title(row, part, [name], self.reading(name))
        value = row.part(1) if not (in_table or column) and row.may_name(1) else Part((), True)
        if not value.goes_on and (names := self.sure(value, leads=False)):
            return Title(row, value, names, Reading.NAME)
        return Title(row, part, [], Reading.WORD)

    def _find_sure(self, part: Part, leads: bool) -> list[str]:
        if not part.names:
            return []
        first = part.names[0]
        if part.goes_on and (self.is_only_rare(first) if leads else self._is_unheard(first)):
            return []  # A description that happens to open with a rare word.
        word = first.partition(" ")[0]
        if part.goes_on and is_everyday(word) and not self._is_known(first):
            return []  # "These Norvik dealers are open"
        readings = {name: self.reading(name) for each in part.names for name in self.split(each)}
        deciding = list(readings.values())[: 1 if part.goes_on or part.before_colon else None]
        if Reading.NAME not in deciding:
            return []
        if "," in part.whole:
            if leads and self._go_together(part.names):
                return [part.whole]
            readings = {n: self.reading(n) for each in part.names for n in each.split(" & ")}
        elif part.whole and (set(readings.values()) != {Reading.NAME} or self._is_saying(readings)):
            return [part.whole] if deciding[0] is Reading.NAME and not part.goes_on else []
        return [
            name
            for name, reading in readings.items()
            if reading is Reading.NAME
            or (reading is Reading.OPEN and not part.goes_on and self._may_be_listed(name))
        ]

    def _go_together(self, names: Collection[str]) -> bool:
        """Whether they are only ever written together, as the partners of a firm are."""
        is_apart = any(map(self.usage.has_site, names))
        return len({self.usage.inside[name] for name in names}) == 1 and not is_apart

    def _is_saying(self, names: Collection[str]) -> bool:
        """Such as "Night and Day"."""
        words = (word for name in names for word in name.split())
        return all(map(is_everyday, words)) and self._go_together(names)

    def _is_known(self, name: str) -> bool:
        words = name.split()
        is_used = any(self.usage.is_used(" ".join(words[:length])) for length in (1, 2))
        return is_used or self.usage.has_site(name) or is_model(name)

    def _may_be_listed(self, name: str) -> bool:
        is_wordy = all(map(self.usage.is_common, name.split()))
        return name[0].isalpha() and (name.islower() or not is_wordy)
