"""From one row of a table to one run."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from howoften.core.engines import engine_name
from howoften.core.markets import UNKNOWN_MARKET, are_us_states, market_code
from howoften.core.records import BrandLabel, RunRecord, Status
from howoften.data.importers import limits, values
from howoften.data.importers.dates import (
    DateDoubt,
    DateOrder,
    needs_order,
    parse_date,
    settle_order,
)
from howoften.data.importers.fields import CONDITIONS, name_key
from howoften.data.importers.identity import Keys, fingerprint, instant, list_text
from howoften.data.importers.lists import NameSplitter, read_sources
from howoften.data.importers.mapping import FieldMap
from howoften.data.importers.table import Row, RowError, Table, is_blank
from howoften.data.store.prompts import tidy

# A value in these that cannot be read is left out and counted; the run is still good.
DETAILS: dict[str, Callable[[Any], Any]] = {
    "model": lambda value: values.text(value) or None,
    "topic": lambda value: values.text(value) or None,
    "design": values.design,
    "searched": values.searched,
    "cost": values.number,
    "abstained": values.boolean,
}
BRAND_DETAILS: dict[str, Callable[[Any], Any]] = {
    "rank": values.number,
    "sentiment": values.sentiment,
    "recommendation": values.recommendation,
}
_NEEDED = ("prompt", "engine", "market", "collected_at", "answer", "brand", "status")
_tidy = lru_cache(maxsize=2048)(tidy)


class Place(NamedTuple):
    """Which run a row belongs to, apart from what was answered."""

    prompt: str
    engine: str
    market: str
    collected_at: date
    identity: str


class Entry(NamedTuple):
    """One brand of a run's list."""

    brand: str
    named: bool = True
    rank: float | None = None
    sentiment: Any = None
    recommendation: Any = None


class RowReader:
    def __init__(
        self,
        table: Table,
        fields: FieldMap,
        date_order: DateOrder | None = None,
        prompts: Mapping[str, str] | None = None,
    ) -> None:
        self.table, self.fields = table, fields
        self.prompts = prompts or {}
        """The wording of prompts by id, for a file that has only ids."""
        self.unread: Counter[str] = Counter()
        """Per field, the values that were left out."""
        self.unread_example: dict[str, str] = {}
        self._stated_order = date_order
        self._column = {field: columns[0] for field, columns in fields.columns.items()}
        self._details = [field for field in DETAILS if field in fields]
        self._ids = [field for field in ("run_id", "repeat") if field in fields]
        self._conditions = [field for field in CONDITIONS if field in fields]
        needed = [*_NEEDED, "brands"] if "answer" not in fields else _NEEDED
        self._needed = {self._column[f] for f in needed if f in self._column and table.rectangular}
        self._splitter = NameSplitter(table.sampled(self._column.get("brands", "")))
        self._has_lists = any(table.sampled(column) for column in fields.columns.get("brands", ()))
        self.date = lru_cache(maxsize=1024)(self._read_date)

    def place(self, row: Row) -> Place:
        if len(row) < len(self.table.columns) and not self._needed <= row.keys():
            raise RowError(f"it ends after {len(row)} of {len(self.table.columns)} cells")
        by_id = "prompt" not in self.fields
        asked = _tidy(self._name(row, "prompt_id" if by_id else "prompt", limits.PROMPT_CHARACTERS))
        engine = engine_name(self._name(row, "engine"))
        if not asked or not engine:
            raise RowError(f"it has no {'engine' if asked else 'prompt'}")
        market = market_code(self._name(row, "market"), us_states=self.us_states)
        if "state" in self.fields and market in ("US", UNKNOWN_MARKET):
            state = market_code(self._name(row, "state"), us_states=True)
            market = state if state.startswith("US-") else market
        moment = self._moment(row)
        ids = [values.code(self.value(row, field)) for field in self._ids]
        identity = "\x1f".join((asked, engine, market, instant(moment), *filter(None, ids)))
        prompt = self.prompts.get(asked, asked) if by_id else asked
        return Place(prompt, engine, market, moment, identity)

    def run(self, row: Row, keys: Keys, entries: list[Entry] | None = None) -> RunRecord:
        """The row's run. `entries` are its brands when they came from rows of their own."""
        place = self.place(row)
        answer = self.answer(row)
        if entries is None:
            entries = self._listed(row)
        brands = None if entries is None else _in_order(entries)
        if not answer and not brands and self._expects_text(row):
            brands = None
        citations = self._sources(row, "citations")
        error = values.error(self.value(row, "error"))
        status = self._status(row, error)
        details = {f: self._detail(f, DETAILS[f], self.value(row, f)) for f in self._details}
        if "abstained" not in details and values.text(self.value(row, "status")).lower().startswith(
            ("refus", "abstain")
        ):
            details["abstained"] = True
        if status == "ok" and not answer and brands is None:
            # A refusal is an answer, even where its words were not kept.
            status, brands = ("ok", ()) if details.get("abstained") else ("empty", None)
        if "entities" in self.fields:
            details["entities"] = _in_order(self._entries(self.value(row, "entities")))
        if "simulated" in self.fields:
            details["simulated"] = bool(self._strict(row, "simulated", values.boolean))
        if self._conditions:
            stated = {field: values.text(self.value(row, field)) for field in self._conditions}
            details["conditions"] = {field: value for field, value in stated.items() if value}
        if "brand" in self.fields:
            entries = [*(entries or ()), self.entry(row)]

        content = (
            answer.strip()
            if answer
            else "\x1f".join(
                (
                    list_text(brands or ()),
                    list_text(tuple(source.url for source in citations or ())),
                )
            )
        )
        return RunRecord(
            key=keys.next(fingerprint(place.identity, status, content)),
            prompt=place.prompt,
            engine=place.engine,
            market=place.market,
            collected_at=place.collected_at,
            answer=answer,
            brands=brands,
            citations=citations,
            retrieved=self._sources(row, "retrieved") or (),
            status=status,
            error=error,
            labels=_labels(entries) if entries else (),
            **details,
        )

    def value(self, row: Row, field: str) -> Any:
        value = row.get(self._column[field]) if field in self._column else None
        return self.fields.defaults.get(field) if value is None or is_blank(value) else value

    def answer(self, row: Row) -> str | None:
        answer = self.value(row, "answer")
        if not isinstance(answer, str):
            if isinstance(answer, dict | list) and answer:
                raise RowError("its answer is not text")
            return values.text(answer or None) or None
        if len(answer) > limits.ANSWER_CHARACTERS:
            raise RowError(_too_long("answer", answer, limits.ANSWER_CHARACTERS))
        return answer

    def entry(self, row: Row) -> Entry:
        """The one brand that a row speaks of."""
        found = {field: self.value(row, field) for field in ("brand", *BRAND_DETAILS)}
        named = "named" not in self.fields or self._strict(row, "named", values.boolean)
        return self._entry(found)._replace(named=bool(named))

    @cached_property
    def date_order(self) -> DateOrder | DateDoubt | None:
        if self._stated_order or "collected_at" not in self._column:
            return self._stated_order
        return settle_order(self.table.scan(self._column["collected_at"]))

    @cached_property
    def us_states(self) -> bool:
        """Whether the market column lists US states, so that its CA is California."""
        column = self._column.get("market", "")
        if not column or "country" in name_key(column):
            return False
        seen: set[str] = set()
        for spelling in map(values.text, self.table.scan(column)):
            if spelling not in seen and not market_code(spelling, us_states=True).startswith("US-"):
                return False
            seen.add(spelling)
        return are_us_states(seen)

    @cached_property
    def has_text(self) -> bool:
        column = self._column.get("answer")
        return column is not None and next(self.table.scan(column), None) is not None

    def _expects_text(self, row: Row) -> bool:
        """Whether no text and no brands means no answer, as opposed to one that names nobody."""
        if "answer" not in self._column:
            return False
        listed_only = self._column["answer"] not in row and self.value(row, "brands") == []
        return self.has_text and not listed_only

    def _name(self, row: Row, field: str, limit: int = limits.NAME_CHARACTERS) -> str:
        value = self.value(row, field)
        if len(name := values.text(value).strip("\0")) > limit:
            raise RowError(_too_long(field.replace("_", " "), name, limit))
        if isinstance(value, list):
            raise RowError(f"its {field} is a list, not text")
        return name

    def _moment(self, row: Row) -> date:
        value = self.value(row, "collected_at")
        if value is None or isinstance(value, list | dict):
            raise RowError("it has no date")
        moment = self.date(value)
        if "time" in self._column and not isinstance(moment, datetime):
            clock = self.value(row, "time")
            if isinstance(clock, str | time):
                return self.date(f"{moment} {clock}")
        return moment

    def _read_date(self, value: Any) -> date:
        order = self.date_order if needs_order(value) else None
        if isinstance(order, DateDoubt):
            raise order.with_traceback(None)
        return parse_date(value, order)

    def _status(self, row: Row, error: str | None) -> Status:
        status: Status | None = self._strict(row, "status", values.status)
        if status in (None, "ok") and self._strict(row, "truncated", values.boolean):
            return "truncated"
        return status or ("failed" if error else "ok")

    def _strict(self, row: Row, field: str, read: Callable[[Any], Any]) -> Any:
        if field not in self.fields:
            return None
        try:
            return read(self.value(row, field))
        except ValueError as error:
            known = (
                "ok, failed, empty, truncated or no_overview" if field == "status" else "yes or no"
            )
            raise RowError(f"its {field} “{str(error)[:60]}” is not {known}") from None

    def _detail(self, field: str, read: Callable[[Any], Any], value: Any) -> Any:
        try:
            return None if value is None else read(value)
        except ValueError:
            self.unread[field] += 1
            self.unread_example.setdefault(field, str(value)[:40])
            return None

    def _listed(self, row: Row) -> list[Entry] | None:
        columns = self.fields.columns.get("brands", ())
        if len(columns) > 1:
            return [Entry(name) for column in columns if (name := values.text(row.get(column)))]
        cell = self.value(row, "brands")
        if cell is not None:
            return self._entries(cell)
        blank_cell = self._has_lists and isinstance(row.get(columns[0]), str)
        return [] if blank_cell or (columns and not self.has_text) else None

    def _entries(self, cell: Any) -> list[Entry]:
        entries = self._splitter.entries(cell)
        return [Entry(each) if isinstance(each, str) else self._entry(each) for each in entries]

    def _entry(self, found: Row) -> Entry:
        details = [self._detail(field, read, found[field]) for field, read in BRAND_DETAILS.items()]
        named = self._detail("named", values.boolean, found.get("named")) is not False
        return Entry(values.text(found["brand"]), named, *details)

    def _sources(self, row: Row, field: str) -> tuple[Any, ...] | None:
        if field not in self._column:
            return None
        cells = [
            cell for column in self.fields.columns[field] if (cell := row.get(column)) is not None
        ]
        if not cells and not self.table.rectangular:
            return None
        return tuple(source for cell in cells if cell for source in read_sources(cell))


def _in_order(entries: list[Entry]) -> tuple[str, ...]:
    named = [entry for entry in entries if entry.named and entry.brand]
    if all(entry.rank is not None for entry in named):
        named.sort(key=lambda entry: entry.rank or 0)
    return tuple(dict.fromkeys(entry.brand for entry in named))


def _labels(entries: list[Entry]) -> tuple[BrandLabel, ...]:
    labelled = (e for e in entries if e.brand and (e.sentiment or e.recommendation))
    return tuple(
        dict.fromkeys(BrandLabel(e.brand, e.recommendation, e.sentiment) for e in labelled)
    )


def _too_long(field: str, text: str, limit: int) -> str:
    return f"its {field} has {len(text):,} characters, over the limit of {limit:,}"
