"""Which column holds which field, going by the user's choices and then by the usual names.

`by_content` corrects and completes this. Change that instead: the keys of runs imported by
earlier versions are worked out from this mapping alone.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from howoften.core.engines import is_known_engine
from howoften.core.errors import HowoftenError
from howoften.core.markets import market_code
from howoften.data.importers.fields import USUAL_NAMES, field_of, name_key, numbered
from howoften.data.importers.formats.table import Notice, Row, RowError, Table, is_blank
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.dates import DateDoubt, DateOrder, parse_date

# A file's own id and status describe the file, not each of its rows.
NEVER_DEFAULTS = {"run_id", "repeat", "status", "error", "answer", "brands", "citations", "cost"}
NEVER_DEFAULTS |= {"retrieved", "entities", "time", "truncated", "rank", "named", "abstained"}
_PLAINLY_DATES = {"collectedat", "date", "timestamp"}
_VAGUE_ENGINES = {"assistant", "surface", "source", "tool", "ai"}


@dataclass(frozen=True, slots=True)
class FieldMap:
    columns: Mapping[str, Sequence[str]]
    """The column of each field; several for a list spread over `citation_1`, `citation_2`..."""
    defaults: Mapping[str, Any]
    """A field's value where its column is absent or blank."""
    doubts: Sequence[Notice] = ()
    """Choices that the user should check."""
    only_rivals: bool = False
    """Whether its list leaves out the brand that its yes or no speaks of."""

    def __contains__(self, field: str) -> bool:
        return field in self.columns or field in self.defaults

    def column(self, field: str) -> str | None:
        return self.columns[field][0] if field in self.columns else None

    def value(self, row: Row, field: str) -> Any:
        """A row's value, or else the default, or else `None`."""
        value = row.get(self.columns[field][0]) if field in self.columns else None
        return self.defaults.get(field) if value is None or is_blank(value) else value


def map_by_name(table: Table, chosen: Mapping[str, str], given: Mapping[str, str]) -> FieldMap:
    """`chosen` names a column for a field, or none with an empty name; `given` holds values."""
    names = [*table.columns, *table.defaults]
    picked = {field: find_column(names, name) for field, name in chosen.items() if name}
    columns = {f: _with_siblings(table, c) for f, c in picked.items() if c in table.columns}
    free = [name for name in table.columns if not any(name in c for c in columns.values())]
    for field in USUAL_NAMES:
        if field not in chosen and (found := _guess(table, field, free, given)):
            columns[field] = found
            free = [name for name in free if name not in found]
        if field == "citations" and "retrieved" not in chosen:
            # Peec lists the pages consulted as sources, beside those that it cites.
            consulted = [name for name in free if name_key(name) == "sources"]
            if consulted and _suits(table, "retrieved", consulted[0]):
                columns["retrieved"] = consulted[:1]

    settle_brand_column(table, columns)
    if _numbers_brands(table, columns):
        del columns["run_id"]

    defaults = {f: table.defaults[c] for f, c in picked.items() if c not in table.columns}
    top = Table(columns=list(table.defaults), read=table.read, sample=[dict(table.defaults)])
    for field in USUAL_NAMES.keys() - NEVER_DEFAULTS - chosen.keys():
        if found := _guess(top, field, top.columns, given):
            defaults[field] = table.defaults[found[0]]
    return FieldMap(columns, {f: v for f, v in defaults.items() if not is_blank(v)} | dict(given))


def check_given(given: Mapping[str, str], order: DateOrder | None) -> None:
    """Refuse a value that would spoil every row."""
    for field, value in given.items():
        if is_blank(value):
            raise HowoftenError(f"The value given for {field} is empty.")
        if field == "collected_at":
            try:
                parse_date(value, order)
            except RowError as error:
                raise HowoftenError(
                    f"Cannot use the date given: {error}.", *error.settings
                ) from None
        elif field in ("citations", "retrieved") or not _KINDS.get(field, _is_plain)(value):
            raise HowoftenError(f"“{value}” cannot be given as every row's {field}.")


def settle_brand_column(table: Table, columns: dict[str, list[str]]) -> None:
    """Whether a column holds one brand a row or a list is told by its cells, not by its name."""
    if ("brand" in columns) == ("brands" in columns):
        return
    field = "brand" if "brand" in columns else "brands"
    column, cells = columns[field][0], table.sampled(columns[field][0])
    joined = sum("," in str(cell) for cell in cells) > len(cells) / 3 or any(
        not isinstance(cell, str | float) or re.search(r"[|;\n]|^\[", str(cell)) for cell in cells
    )
    ranked = "answer" not in columns and "rank" in columns and len(columns[field]) == 1
    if joined:
        columns["brands"] = columns.pop(field)
    elif ranked or field_of(column) == "brand":
        columns["brand"] = columns.pop(field)


def _numbers_brands(table: Table, columns: dict[str, list[str]]) -> bool:
    """Whether a bare `id` differs for each brand of an answer, and so is no run's id."""
    if not {"brand", "run_id"} <= columns.keys() or name_key(columns["run_id"][0]) not in (
        "id",
        "uuid",
    ):
        return False
    ids = list(map(str, table.sampled(columns["run_id"][0])))
    return len(set(ids)) == len(ids) and not {"rank", "repeat"}.isdisjoint(columns)


def find_column(columns: Sequence[str], name: str) -> str:
    if name in columns:
        return name
    if alike := [column for column in columns if name_key(column) == name_key(name)]:
        return alike[0]
    raise HowoftenError(f"it has no column “{name}”. {list_columns(columns)}")


def list_columns(columns: Sequence[str]) -> str:
    more = f" and {len(columns) - 25} more" if len(columns) > 25 else ""
    return f"Its columns are: {', '.join(name[:40] for name in columns[:25])}{more}."


def _with_siblings(table: Table, column: str) -> list[str]:
    """All of `citation_1…N` in order, given any one of them."""
    if not numbered(column):
        return [column]
    stem = [character for character in name_key(column) if not character.isdigit()]
    places = {
        name: place
        for name in table.columns
        if (place := numbered(name)) and stem == [c for c in name_key(name) if not c.isdigit()]
    }
    return sorted(places, key=places.__getitem__)


def _guess(table: Table, field: str, free: Sequence[str], given: Mapping[str, str]) -> list[str]:
    usual = USUAL_NAMES[field]
    if field == "engine" and field not in given:
        usual = (*usual, "model", "aimodel", "modelid", "modelname")  # as Peec has it
    if field == "prompt_id":
        usual = (*usual, "query")  # Pressfront's JSON, beside `question`
    keys = {name: name_key(name) for name in free}
    found = sorted(
        (name for name in free if keys[name] in usual), key=lambda n: usual.index(keys[n])
    )
    found += [name for name in free if (place := numbered(name)) and place[0] == field][:1]
    # The last part of a nested name, such as `metadata.model`.
    nested = [name for name in free if "." in name and field != "run_id"]
    found += [name for key in usual for name in nested if name_key(name.split(".")[-1]) == key]
    # An unreadable date column is kept, so that its rows say what is wrong with them.
    dates = [name for name in found if name_key(name) in _PLAINLY_DATES and field not in given]
    found = [name for name in found if _suits(table, field, name)] or dates
    in_use = [name for name in found if table.sampled(name)]
    return _with_siblings(table, (in_use or found)[0]) if found else []


def _suits(table: Table, field: str, column: str) -> bool:
    """Whether a column's values are of the kind that its name suggests."""
    sample, key = table.sampled(column), name_key(column)
    if field == "run_id" and key == "id":
        # Row numbers, which the next export will deal out differently.
        return not all(values.text(value).isdigit() for value in sample)
    if field == "engine" and (key in _VAGUE_ENGINES or "model" in key):
        return sum(is_known_engine(values.text(value)[:50]) for value in sample) > len(sample) / 4
    if field == "answer" and key != "answer" and sample:
        return any(
            isinstance(v, str) and _says_more(v) and not values.reads(values.status, v)
            for v in sample
        )
    if field == "state":
        return any(market_code(values.text(v), us_states=True).startswith("US-") for v in sample)
    return not sample or field not in _KINDS or any(map(_KINDS[field], sample))


def is_date(value: Any) -> bool:
    try:
        parse_date(value)
    except ValueError as error:
        return isinstance(error, DateDoubt)
    return True


def _says_more(value: Any) -> bool:
    """More than a count or a yes or no, which `citations` and `mentions` often hold."""
    return isinstance(value, list | dict) or not (
        values.reads(values.number, value) or values.reads(values.boolean, value)
    )


def _read_by(reader: Callable[[Any], object]) -> Callable[[Any], bool]:
    return lambda value: values.reads(reader, value)


def _is_plain(value: Any) -> bool:
    return not isinstance(value, dict | list)


_KINDS: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("brands", "citations", "retrieved", "entities"), _says_more),
    **dict.fromkeys(("abstained", "simulated", "named", "truncated"), _read_by(values.boolean)),
    **dict.fromkeys(("prompt", "market", "model", "run_id", "repeat"), _is_plain),
    "answer": lambda value: isinstance(value, str),
    "collected_at": is_date,
    "time": lambda value: ":" in str(value)[:3],
    "searched": _read_by(values.searched),
    "status": _read_by(values.status),
    "design": _read_by(values.design),
    "cost": _read_by(values.number),
    "rank": _read_by(values.number),
    "sentiment": _read_by(values.sentiment),
    "recommendation": _read_by(values.recommendation),
}
