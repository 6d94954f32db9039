"""From one row of a table to one run."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from howoften.core.engines import SIMULATED_ENGINE
from howoften.core.records import BrandLabel, Recommendation, RunRecord, Sentiment, Source, Status
from howoften.data.importers.fields import CONDITIONS, name_key
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.table import Row, RowError, Table, too_long
from howoften.data.importers.mapping import statuses, values
from howoften.data.importers.mapping.columns import FieldMap
from howoften.data.importers.mapping.identity import Keys, fingerprint, list_text
from howoften.data.importers.mapping.lists import NameSplitter, read_links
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

T = TypeVar("T")
Oddity = Literal["verdict", "failed with text", "error as answer", "own status", "damaged link"]
_LOWEST_RANK = 100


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
        self.oddities: Counter[Oddity] = Counter()
        self._has = frozenset({*fields.columns, *fields.defaults})
        self._detail_fields = [field for field in _DETAILS if field in fields]
        self._conditions = [field for field in CONDITIONS if field in fields]
        self.worded_ranks = any(map(values.worded_rank, table.sampled(fields.column("rank") or "")))
        """Whether ranks such as "2nd" are read. They can reorder a list, and so change a key."""
        lists = table.sampled(fields.column("brands") or "")
        self._splitter, self._has_lists = NameSplitter(lists), bool(lists)

    def run(self, row: Row, keys: Keys, entries: list[ListedBrand] | None = None) -> RunRecord:
        """The row's run. `entries` are its brands when they came from rows of their own."""
        place, answer = self.place(row), self.answer(row)
        own = self.entry(row) if "brand" in self._has else None
        if entries is None and "brands" in self._has:
            entries = self._listed(row, answer)
            if own and "named" in self._has and (self.fields.only_rivals or not self._has_text):
                entries = _with_own(entries or [], own)
        brands = None if entries is None else _in_order(entries)
        if not answer and not brands and self._expects_text(row):
            brands = None
        details = self._details(row)
        stated, error = self._stated_status(row, answer, brands)
        if stated == "ok" and not answer and brands is None:
            # A refusal is an answer, even where its words were not kept.
            stated, brands = ("ok", ()) if details.get("abstained") else ("empty", None)
        status, error = self._true_status(row, stated, error, answer, brands)
        citations, as_written = self._sources(row, "citations")
        content = answer.strip() if answer else _lists_text(brands, as_written)
        return RunRecord(
            # As the file states it, so that reading a status better never makes a new run.
            key=keys.next(fingerprint(place.identity, stated, content)),
            prompt=place.prompt,
            engine=place.engine,
            market=place.market,
            collected_at=place.collected_at,
            answer=answer,
            brands=brands,
            citations=citations,
            retrieved=self._sources(row, "retrieved")[0] or (),
            status=status,
            error=error,
            labels=_labels(entries or [], own, brands or ()) if entries or own else (),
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
        if self.worded_ranks:
            found["rank"] = values.worded_rank(found["rank"]) or found["rank"]
        if "named" in self._has and self._has_text:  # The text decides.
            named = self._lenient("named", values.named, self.fields.value(row, "named"))
        else:
            named = "named" not in self._has or self._strict(row, "named", values.named)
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

    @cached_property
    def _has_passes(self) -> bool:
        return any(map(statuses.is_pass, self.table.sampled(self.fields.column("status") or "")))

    def _stated_status(
        self, row: Row, answer: str | None, brands: tuple[str, ...] | None
    ) -> tuple[Status, str | None]:
        error = values.error(self.fields.value(row, "error")) if "error" in self._has else None
        cell = self.fields.value(row, "status") if "status" in self._has else None
        try:
            status = values.status(cell) or ("failed" if error else "ok")
        except ValueError:
            status = self._unfamiliar(values.text(cell), answer, brands)
            error = error or (values.text(cell) if status == "failed" else None)
        cut = status == "ok" and self._strict(row, "truncated", values.boolean)
        return "truncated" if cut else status, error

    def _unfamiliar(self, word: str, answer: str | None, brands: tuple[str, ...] | None) -> Status:
        if status := statuses.unfamiliar_status(word):
            return status
        # Beside a yes or no, naming nobody is no sign of failure.
        if not answer and not brands and (self._has_text or "named" not in self._has):
            return "failed"
        if brands or (statuses.is_answer(answer) and " " in (answer or "")):
            self.oddities["own status"] += 1
            return "ok"
        raise RowError(
            f"its status “{word[:60]}” is not ok, failed, empty, truncated or no_overview"
        )

    def _true_status(
        self,
        row: Row,
        stated: Status,
        error: str | None,
        answer: str | None,
        brands: tuple[str, ...] | None,
    ) -> tuple[Status, str | None]:
        """The status that the answer itself shows."""
        if stated == "ok" and answer and (saved := statuses.status_in_text(answer)):
            self.oddities["error as answer"] += saved == "failed"
            return saved, answer.strip()[:500] if saved == "failed" else error
        if stated != "failed" or not (statuses.is_answer(answer) if answer else brands):
            return stated, error
        flag = self.fields.value(row, "status")
        if flag is None:  # A column such as `failed`, of yes or no.
            is_flag = "err" not in name_key(self.fields.column("error") or "")
            verdict = is_flag and values.reads(values.boolean, error)
        else:
            verdict = statuses.is_verdict(flag, error) or (
                self._has_passes and values.text(flag).casefold() in ("fail", "failed")
            )
        self.oddities["verdict" if verdict else "failed with text"] += verdict or not error
        return ("ok", None) if verdict else (stated, error)

    def _strict(self, row: Row, field: str, read: Callable[[Any], Any]) -> Any:
        if field not in self._has:
            return None
        try:
            return read(cell := self.fields.value(row, field))
        except ValueError:
            raise RowError(f"its {field} “{values.text(cell)[:60]}” is not yes or no") from None

    def _lenient(self, field: str, read: Callable[[Any], T], value: Any) -> T | None:
        try:
            return None if value is None else read(value)
        except ValueError:
            example, count = self.unread.get(field, (str(value)[:40], 0))
            self.unread[field] = example, count + 1
            return None

    def _listed(self, row: Row, answer: str | None) -> list[ListedBrand] | None:
        columns = self.fields.columns.get("brands", ())
        if len(columns) > 1:
            return [
                ListedBrand(name) for column in columns if (name := values.text(row.get(column)))
            ]
        if (cell := self.fields.value(row, "brands")) is not None:
            # The text decides, so beside it a damaged list loses only itself.
            return self._lenient("brands", self._entries, cell) if answer else self._entries(cell)
        blank_cell = self._has_lists and isinstance(row.get(columns[0]), str)
        return [] if blank_cell or not self._has_text else None

    def _entries(self, cell: Any) -> list[ListedBrand]:
        entries = self._splitter.entries(cell)
        return [
            ListedBrand(each) if isinstance(each, str) else self._entry(each) for each in entries
        ]

    def _entry(self, found: Row) -> ListedBrand:
        details: list[Any] = [
            self._lenient(name, read, found[name]) for name, read in _BRAND_DETAILS.items()
        ]
        named = self._lenient("named", values.boolean, found.get("named")) is not False
        return ListedBrand(values.text(found["brand"]), named, *details)

    def _sources(self, row: Row, field: str) -> tuple[tuple[Source, ...] | None, list[Source]]:
        """As they are stored, and as they were written."""
        if field not in self._has:
            return None, []
        cells = [cell for cell in map(row.get, self.fields.columns[field]) if cell is not None]
        if not cells and not self.table.rectangular:
            return None, []
        sources, as_written = [], []
        for links in map(read_links, filter(None, cells)):
            sources += links.sources
            as_written += links.as_written
            if links.damaged:
                self.oddities["damaged link"] += 1
        return tuple(sources), as_written


def _with_own(others: list[ListedBrand], own: ListedBrand) -> list[ListedBrand]:
    """A list with the brand that a yes or no speaks of, which lists of competitors leave out."""
    if not own.named or own.brand.casefold() in (each.brand.casefold() for each in others):
        return others
    at = int(own.rank) - 1 if own.rank and own.rank >= 1 else len(others)
    return [*others[:at], own, *others[at:]]


def _in_order(entries: list[ListedBrand]) -> tuple[str, ...]:
    named = [entry for entry in entries if entry.named and entry.brand]
    if all(entry.rank is not None for entry in named):
        named.sort(key=lambda entry: entry.rank or 0)
    return tuple(dict.fromkeys(entry.brand for entry in named))


def _labels(
    entries: list[ListedBrand], own: ListedBrand | None, brands: tuple[str, ...]
) -> tuple[BrandLabel, ...]:
    """A rank is kept where the order of the list does not show it. Some lists count from 0."""
    counts_from_one = len(brands) < 2 or all(each.rank != 0 for each in entries if each.named)
    labels: dict[BrandLabel, None] = {}
    for each in [*entries, own] if own else entries:
        rank = int(each.rank or 0) if each.named and counts_from_one else 0
        hidden = 1 <= rank <= _LOWEST_RANK and brands[rank - 1 : rank] != (each.brand,)
        if each.brand and (hidden or each.sentiment or each.recommendation):
            label = BrandLabel(each.brand, each.recommendation, each.sentiment)
            labels[label._replace(rank=rank) if hidden else label] = None
    return tuple(labels)


def _lists_text(brands: tuple[str, ...] | None, citations: list[Source]) -> str:
    return f"{list_text(brands or ())}\x1f{list_text(tuple(each.url for each in citations))}"
