"""Which cell and time a row belongs to."""

from collections.abc import Mapping
from datetime import date, datetime, time
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from howoften.core.engines import engine_in_keys, engine_name
from howoften.core.markets import UNKNOWN_MARKET, are_us_states, market_code
from howoften.data.importers.fields import name_key
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.table import Row, RowError, Table, too_long
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.columns import FieldMap
from howoften.data.importers.mapping.dates import (
    DateDoubt,
    DateOrder,
    needs_order,
    parse_date,
    settle_order,
)
from howoften.data.importers.mapping.identity import instant
from howoften.data.store.prompts import tidy

_NEEDED = ("prompt", "engine", "market", "collected_at", "answer", "brand", "status")


class Place(NamedTuple):
    prompt: str
    engine: str
    market: str
    collected_at: date
    identity: str
    """All that tells its run from others, apart from what was answered."""


class PlaceReader:
    def __init__(
        self, table: Table, fields: FieldMap, order: DateOrder | None, prompts: Mapping[str, str]
    ) -> None:
        self._table, self._fields, self._stated_order = table, fields, order
        self.prompts = prompts
        """The wording of ids, which a column called `prompt` may hold too."""
        asked = "prompt" if "prompt" in fields else "prompt_id"
        self._names = [asked, "engine", "market", *(["state"] if "state" in fields else [])]
        self._ids = [field for field in ("run_id", "repeat") if field in fields]
        needed = _NEEDED if "answer" in fields else (*_NEEDED, "brands")
        self._needed = set(filter(None, map(fields.column, needed))) if table.rectangular else set()
        self._cell = lru_cache(maxsize=4096)(self._read_cell)
        self.date = lru_cache(maxsize=1024)(self._read_date)

    def __call__(self, row: Row) -> Place:
        if len(row) < len(self._table.columns) and not self._needed <= row.keys():
            raise RowError(f"it ends after {len(row)} of {len(self._table.columns)} cells")
        asked, engine, market = self._cell(*[self._name(row, field) for field in self._names])
        moment = self._moment(row)
        ids = [values.code(self._fields.value(row, field)) for field in self._ids]
        # The id and not its wording, so that a file is the same with or without its prompt list.
        cell = (asked, engine_in_keys(engine), market)
        identity = "\x1f".join((*cell, instant(moment), *filter(None, ids)))
        worded = self.prompts.get(asked) or self.prompts.get(asked.removesuffix(".0"), asked)
        return Place(worded, engine, market, moment, identity)

    @cached_property
    def date_order(self) -> DateOrder | DateDoubt | None:
        column = self._fields.column("collected_at")
        if self._stated_order or not column:
            return self._stated_order
        return settle_order(self._table.scan(column))

    @cached_property
    def _us_states(self) -> bool:
        """Whether the market column lists US states, so that its CA is California."""
        column = self._fields.column("market")
        if not column or "country" in name_key(column):
            return False
        seen: set[str] = set()
        for spelling in map(values.text, self._table.scan(column)):
            if not market_code(spelling[:100], us_states=True).startswith("US-"):
                return False
            seen.add(spelling)
        return are_us_states(seen)

    def _name(self, row: Row, field: str) -> str:
        if isinstance(value := self._fields.value(row, field), list):
            raise RowError(f"its {field} is a list, not text")
        name = value if isinstance(value, str) else values.text(value)
        limit = limits.PROMPT_CHARACTERS if field == "prompt" else limits.NAME_CHARACTERS
        if len(name) > limit:
            raise too_long(field.replace("_", " "), name, limit)
        return name.strip("\0")

    def _read_cell(self, prompt: str, engine: str, market: str, state: str = "") -> tuple[str, ...]:
        prompt, engine = tidy(prompt), engine_name(tidy(engine))
        if not prompt or not engine:
            raise RowError(f"it has no {'engine' if prompt else 'prompt'}")
        market = market_code(tidy(market), us_states=self._us_states)
        state = market_code(state, us_states=True)
        in_state = market in ("US", UNKNOWN_MARKET) and state.startswith("US-")
        return prompt, engine, state if in_state else market

    def _moment(self, row: Row) -> date:
        value = self._fields.value(row, "collected_at")
        if value is None or isinstance(value, list | dict):
            raise RowError("it has no date")
        moment = self.date(value)
        clock = None if isinstance(moment, datetime) else self._fields.value(row, "time")
        return self.date(f"{moment} {clock}") if isinstance(clock, str | time) else moment

    def _read_date(self, value: Any) -> date:
        order = self.date_order if needs_order(value) else None
        if isinstance(order, DateDoubt):
            raise order.with_traceback(None)
        return parse_date(value, order)
