"""What a table is made of, and the forms that it takes.

pandas and NumPy load when first needed: they would double the time of a command that only lists.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from howoften.dashboard.sentences.words import rate_text

if TYPE_CHECKING:
    import pandas as pd

    from howoften.core.stats.intervals import Interval

ColumnKind = Literal["long", "text", "count", "share", "points", "number", "date", "time"]


def is_missing(value: Any) -> bool:
    """`None`, or any of pandas' ways to say so."""
    if value is None or type(value) in (str, int, bool, date, datetime, list, tuple, dict):
        return value is None
    import pandas as pd

    return pd.isna(value) is True


class Column(NamedTuple):
    key: str
    """In the analysis's frame, and in JSON."""
    heading: str
    kind: ColumnKind = "text"
    words: Callable[[Any], object] | None = None
    missing: str = ""
    """In words, for a value that is not there."""

    def shown(self, value: Any) -> Any:
        """The value as people get it; `None` if it was not measured."""
        if is_missing(value):
            return None
        return self.words(value) if self.words else value * 100 if self.kind == "points" else value

    def text(self, row: Any) -> str:
        value = self.shown(row[self.key])
        if type(value).__name__ == "bool":  # Python's or NumPy's.
            return "yes" if value else "no"
        return (
            self.missing if value is None else f"{value:,}" if self.kind == "count" else str(value)
        )


class Ranged(NamedTuple):
    """A figure with its likely range and its runs: four columns, or one phrase."""

    key: str
    heading: str
    kind: ColumnKind = "share"
    prefix: str = ""
    words: Callable[[Interval | None], str] = rate_text

    @property
    def columns(self) -> list[Column]:
        from howoften.data.analysis.figures import figure_keys

        label = f"{self.heading}: " * bool(self.prefix)
        parts = [(label + part).capitalize() for part in ("likely from", "likely to", "answers")]
        kinds: list[ColumnKind] = [self.kind, self.kind, self.kind, "count"]
        return list(map(Column, figure_keys(self.key, self.prefix), [self.heading, *parts], kinds))

    def text(self, row: Any) -> str:
        from howoften.data.analysis.figures import figure_in

        return self.words(figure_in(row, self.key, self.prefix))


class Phrase(NamedTuple):
    """Several columns in a few words."""

    heading: str
    text: Callable[[Any], str]


@dataclass(frozen=True)
class ResultTable:
    fields: tuple[Column | Ranged, ...]
    brief: tuple[str | Phrase, ...] = ()
    """What `in_words` shows: the keys of fields, and phrases."""

    @property
    def columns(self) -> list[Column]:
        parts = (each.columns if isinstance(each, Ranged) else [each] for each in self.fields)
        return [column for part in parts for column in part]

    def only(self, *keys: str) -> ResultTable:
        fields = {each.key: each for each in self.fields}
        return replace(self, fields=tuple(fields[key] for key in keys))

    def without(self, *keys: str) -> ResultTable:
        return self.only(*(each.key for each in self.fields if each.key not in keys))

    def led_by(self, *keys: str) -> ResultTable:
        return self.only(*keys).plus(*self.without(*keys).fields)

    def plus(self, *fields: Column | Ranged) -> ResultTable:
        return replace(self, fields=(*self.fields, *fields))

    def keyed(self, rows: Any) -> pd.DataFrame:
        """A frame, or mappings or tuples, under the keys. For JSON and Python."""
        import pandas as pd

        keys = [column.key for column in self.columns]
        return rows[keys] if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows, columns=keys)

    def records(self, rows: Any) -> list[dict[Any, Any]]:
        """The rows of `keyed`."""
        if isinstance(rows, list) and all(type(row) is tuple for row in rows):
            keys = [column.key for column in self.columns]
            return [dict(zip(keys, row, strict=True)) for row in rows]
        return self.keyed(rows).to_dict("records")

    def headed(self, rows: Any) -> pd.DataFrame:
        """Every figure in full, under its heading. For pages and CSV."""
        import pandas as pd

        frame = self.keyed(rows)
        return pd.DataFrame(
            {each.heading: list(map(each.shown, frame[each.key].tolist())) for each in self.columns}
        )

    def texts(self, records: list[Any], *brief: str | Phrase) -> dict[str, list[str]]:
        """A few columns of text by their headings, for the terminal."""
        fields = {each.key: each for each in self.fields}
        shown = (fields[each] if isinstance(each, str) else each for each in brief or self.brief)
        return {each.heading: list(map(each.text, records)) for each in shown}

    def in_words(self, rows: pd.DataFrame, *brief: str | Phrase) -> pd.DataFrame:
        """The same as a frame, for the web report."""
        import pandas as pd

        return pd.DataFrame(self.texts(rows.to_dict("records"), *brief))


def table_of(*fields: Column | Ranged, brief: tuple[str | Phrase, ...] = ()) -> ResultTable:
    return ResultTable(fields, brief)
