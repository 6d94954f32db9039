"""From one row of a table to one run."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from howoften.core.engines import SIMULATED_ENGINE
from howoften.core.records import BrandLabel, Recommendation, RunRecord, Sentiment, Source, Status
from howoften.data.importers.fields import CONDITIONS
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.table import Row, RowError, Table, too_long
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.columns import FieldMap
from howoften.data.importers.mapping.identity import Keys, fingerprint, list_text
from howoften.data.importers.mapping.lists import NameSplitter, read_sources
from howoften.data.importers.mapping.places import PlaceReader

# A value in these that cannot be read is left out and counted; the run is still good.
_DETAILS: dict[str, Callable[[Any], Any]] = {
    "model": values.text,
    "topic": values.text,
    "design": values.design,
    "searched": values.searched,
    "cost": values.number,
    "abstained": values.boolean,
}
_BRAND_DETAILS: dict[str, Callable[[Any], Any]] = {
    "rank": values.number,
    "sentiment": values.sentiment,
    "recommendation": values.recommendation,
}


class ListedBrand(NamedTuple):
    """One brand of a run's list."""

    brand: str
    named: bool = True
    rank: float | None = None
    sentiment: Sentiment | None = None
    recommendation: Recommendation | None = None


class RowReader:
    def __init__(self, table: Table, fields: FieldMap, place: PlaceReader) -> None:
        self.table, self.fields, self.place = table, fields, place
        self.unread: dict[str, tuple[str, int]] = {}
        """Per field, the first value that was left out, and how many were."""
        self._has = frozenset({*fields.columns, *fields.defaults})
        self._detail_fields = [field for field in _DETAILS if field in fields]
        self._conditions = [field for field in CONDITIONS if field in fields]
        lists = table.sampled(fields.column("brands") or "")
        self._splitter, self._has_lists = NameSplitter(lists), bool(lists)

    def run(self, row: Row, keys: Keys, entries: list[ListedBrand] | None = None) -> RunRecord:
        """The row's run. `entries` are its brands when they came from rows of their own."""
        place, answer = self.place(row), self.answer(row)
        if entries is None and "brands" in self._has:
            entries = self._listed(row)
        brands = None if entries is None else _in_order(entries)
        if not answer and not brands and self._expects_text(row):
            brands = None
        details = self._details(row)
        error = values.error(self.fields.value(row, "error")) if "error" in self._has else None
        status = self._status(row, error)
        if status == "ok" and not answer and brands is None:
            # A refusal is an answer, even where its words were not kept.
            status, brands = ("ok", ()) if details.get("abstained") else ("empty", None)
        if "brand" in self._has:
            entries = [*(entries or ()), self.entry(row)]
        citations = self._sources(row, "citations")
        content = answer.strip() if answer else _lists_text(brands, citations)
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
            simulated=place.engine == SIMULATED_ENGINE
            or bool(self._strict(row, "simulated", values.boolean)),
            **details,
        )

    def answer(self, row: Row) -> str | None:
        answer = self.fields.value(row, "answer")
        if not isinstance(answer, str):
            if isinstance(answer, dict | list) and answer:
                raise RowError("its answer is not text")
            return values.text(answer or None) or None
        if len(answer) > limits.ANSWER_CHARACTERS:
            raise too_long("answer", answer, limits.ANSWER_CHARACTERS)
        return answer

    def entry(self, row: Row) -> ListedBrand:
        """The one brand that a row speaks of."""
        found = {field: self.fields.value(row, field) for field in ("brand", *_BRAND_DETAILS)}
        named = "named" not in self._has or self._strict(row, "named", values.boolean)
        return self._entry(found)._replace(named=bool(named))

    @cached_property
    def _has_text(self) -> bool:
        column = self.fields.column("answer")
        return column is not None and next(self.table.scan(column), None) is not None

    def _expects_text(self, row: Row) -> bool:
        """Whether no text and no brands means no answer, as opposed to one that names nobody."""
        has_key = self.fields.column("answer") in row
        return self._has_text and (has_key or self.fields.value(row, "brands") != [])

    def _details(self, row: Row) -> dict[str, Any]:
        value = self.fields.value
        details = {f: self._lenient(f, _DETAILS[f], value(row, f)) for f in self._detail_fields}
        if "status" in self._has and values.is_refusal(value(row, "status")):
            details["abstained"] = True
        if "entities" in self._has:
            details["entities"] = _in_order(self._entries(value(row, "entities")))
        if self._conditions:
            stated = {field: values.text(value(row, field)) for field in self._conditions}
            details["conditions"] = {field: text for field, text in stated.items() if text}
        return details

    def _status(self, row: Row, error: str | None) -> Status:
        status: Status = self._strict(row, "status", values.status) or ("failed" if error else "ok")
        cut = status == "ok" and self._strict(row, "truncated", values.boolean)
        return "truncated" if cut else status

    def _strict(self, row: Row, field: str, read: Callable[[Any], Any]) -> Any:
        if field not in self._has:
            return None
        try:
            return read(self.fields.value(row, field))
        except ValueError as error:
            statuses = "ok, failed, empty, truncated or no_overview"
            known = statuses if field == "status" else "yes or no"
            raise RowError(f"its {field} “{str(error)[:60]}” is not {known}") from None

    def _lenient(self, field: str, read: Callable[[Any], Any], value: Any) -> Any:
        try:
            return None if value is None else read(value)
        except ValueError:
            example, count = self.unread.get(field, (str(value)[:40], 0))
            self.unread[field] = example, count + 1
            return None

    def _listed(self, row: Row) -> list[ListedBrand] | None:
        columns = self.fields.columns.get("brands", ())
        if len(columns) > 1:
            return [
                ListedBrand(name) for column in columns if (name := values.text(row.get(column)))
            ]
        if (cell := self.fields.value(row, "brands")) is not None:
            return self._entries(cell)
        blank_cell = self._has_lists and isinstance(row.get(columns[0]), str)
        return [] if blank_cell or not self._has_text else None

    def _entries(self, cell: Any) -> list[ListedBrand]:
        entries = self._splitter.entries(cell)
        return [
            ListedBrand(each) if isinstance(each, str) else self._entry(each) for each in entries
        ]

    def _entry(self, found: Row) -> ListedBrand:
        details = [self._lenient(name, read, found[name]) for name, read in _BRAND_DETAILS.items()]
        named = self._lenient("named", values.boolean, found.get("named")) is not False
        return ListedBrand(values.text(found["brand"]), named, *details)

    def _sources(self, row: Row, field: str) -> tuple[Source, ...] | None:
        if field not in self._has:
            return None
        cells = [cell for cell in map(row.get, self.fields.columns[field]) if cell is not None]
        if not cells and not self.table.rectangular:
            return None
        return tuple([source for cell in cells if cell for source in read_sources(cell)])


def _in_order(entries: list[ListedBrand]) -> tuple[str, ...]:
    named = [entry for entry in entries if entry.named and entry.brand]
    if all(entry.rank is not None for entry in named):
        named.sort(key=lambda entry: entry.rank or 0)
    return tuple(dict.fromkeys(entry.brand for entry in named))


def _labels(entries: list[ListedBrand]) -> tuple[BrandLabel, ...]:
    labelled = [each for each in entries if each.brand and (each.sentiment or each.recommendation)]
    labels = (BrandLabel(each.brand, each.recommendation, each.sentiment) for each in labelled)
    return tuple(dict.fromkeys(labels))


def _lists_text(brands: tuple[str, ...] | None, citations: tuple[Source, ...] | None) -> str:
    links = tuple(source.url for source in citations or ())
    return f"{list_text(brands or ())}\x1f{list_text(links)}"
