"""What a file turned out to hold, and what its owner should check."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from howoften.core.engines import is_known_engine, named_model
from howoften.core.errors import Setting
from howoften.core.markets import UNKNOWN_MARKET, market_code, market_label
from howoften.core.records import RunRecord
from howoften.data.importers.fields import PROJECT, field_of, name_key
from howoften.data.importers.formats.table import BadRow, Notice, RowError
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.by_content.field_map import Unused, unused_columns
from howoften.data.importers.mapping.by_content.guess import FIELD_WORDS
from howoften.data.importers.mapping.dates import needs_order
from howoften.data.importers.mapping.rows import Oddity
from howoften.data.importers.reading import Origin, Reading
from howoften.data.store.bulk import storable

BAD_ROWS_LISTED = 10_000
NO_MARKET = Notice(
    "It names no market, so its answers are filed as unknown.", Setting("values", "market=CODE")
)
_EXCEL_CELL = 32_767
_NAMES_KEPT = 300


_ODDITIES: dict[Oddity, tuple[str, Setting | None]] = {
    "verdict": (
        "Rows that are marked as failing but hold a full answer were counted, as the mark looks "
        "like a test's verdict",
        None,
    ),
    "failed with text": (
        "Rows whose status says failed stay out of the rates, though they hold an answer",
        Setting("columns", "status="),
    ),
    "error as answer": ("Rows with an error in place of the answer count as failed", None),
    "own status": ("Rows with an unfamiliar status were counted, as they hold an answer", None),
    "damaged link": ("Damaged citations were left out, and their answers kept", None),
}


@dataclass
class Summary:
    """One file's import. It grows with the file's variety, not with its length."""

    file: str
    project: str | None = None
    """Where a column splits the file among projects, the one that these runs are for."""
    imported: int = 0
    duplicates: int = 0
    rejected: int = 0
    bad_rows: list[BadRow] = field(default_factory=list)
    """The first `BAD_ROWS_LISTED` of the rejected."""
    columns: dict[str, str] = field(default_factory=dict)
    """Where each field came from."""
    notices: list[Notice] = field(default_factory=list)
    excluded: int = 0
    """Runs that failed or were empty, whether new or not."""
    engines: set[str] = field(default_factory=set)
    markets: set[str] = field(default_factory=set)
    days: set[date] = field(default_factory=set)
    cut_by_excel: int = 0
    outdated: int = 0
    """Stored runs that were read differently when they were imported."""

    def count(self, origin: Origin, run: RunRecord | RowError) -> None:
        if isinstance(run, RowError):
            self.rejected += 1
            if self.rejected <= BAD_ROWS_LISTED:
                cause = storable(str(run))
                cause = f"{cause[0].upper()}{cause[1:]}."
                self.bad_rows.append(BadRow(origin.file.name, origin.row, cause))
            return
        self.excluded += run.status != "ok"
        if len(self.engines) + len(self.markets) < _NAMES_KEPT:
            self.engines.add(run.engine)
            self.markets.add(run.market)
        moment = run.collected_at
        self.days.add(moment.date() if isinstance(moment, datetime) else moment)
        self.cut_by_excel += len(run.answer or "") == _EXCEL_CELL

    def describe(self, reading: Reading) -> None:
        """Add the mapping and the notices, once the rows are counted."""
        self.notices[:0] = reading.table.notices
        if not reading.is_export:
            fields = reading.fields
            self.columns = {
                name: f"{columns[0]} … {columns[-1]}" if len(columns) > 1 else columns[0]
                for name, columns in fields.columns.items()
            }
            if column := reading.choices.project_column:
                self.columns[PROJECT] = column
            self.notices += fields.doubts
            self.notices += [*_on_columns(reading), *_on_unused(reading), *_on_dates(reading)]
            self.notices += _on_runs(reading, self)


def preview(reading: Reading) -> tuple[Summary, list[RunRecord]]:
    """The first rows' runs, and what there is to say about them."""
    summary, rows = Summary(reading.file.name), reading.first_runs()
    for origin, run in rows:
        summary.count(origin, run)
    summary.describe(reading)
    return summary, [run for _, run in rows if isinstance(run, RunRecord)]


def _on_columns(reading: Reading) -> Iterator[Notice]:
    fields, table = reading.fields, reading.table
    if "prompt" not in fields and (column := fields.column("prompt_id")):
        ids = set(map(values.text, table.sampled(column)))
        if unworded := sorted(ids - reading.prompts.keys()):
            yield Notice(
                f"Ids such as “{unworded[0]}” stand in for prompts, as their wording is not in the "
                f"file. To have it, import a list of {column} and prompt, now or later."
            )
    if reading.long_form and "named" not in fields:
        yield Notice(
            "It has a row for each brand, gathered into answers. If those that name no brand were "
            "left out of it, every rate will be too high."
        )
        if "run_id" not in fields and "repeat" not in fields:
            text = (
                "No column numbers its answers, so a new one starts wherever a list starts again."
            )
            yield Notice(text, Setting("columns", "run_id=COLUMN"))
    if reading.link_form:
        yield Notice("It repeats each answer for each of its links. Those rows are one answer.")
    if _has_text_only_where_named(reading):
        text = (
            "Only the rows that name the brand have text. The others stay out of the rates, which "
            "makes those too high unless their calls failed. The yes or no can be read instead."
        )
        yield Notice(text, Setting("columns", "answer="))
    for given in reading.choices.given:
        if (column := fields.column(given)) and table.sampled(column):
            text = f"The column “{column}” has the {given}; the value given only fills its blanks."
            yield Notice(text, Setting("columns", f"{given}="))


def _has_text_only_where_named(reading: Reading) -> bool:
    fields, named = reading.fields, reading.fields.column("named")
    if not named or "answer" not in fields or "status" in fields or "error" in fields:
        return False
    seen = {
        (bool(fields.value(row, "answer")), values.named(cell))
        for row in reading.table.sample
        if values.reads(values.named, cell := row.get(named))
    }
    return seen == {(True, True), (False, False)}


def _on_unused(reading: Reading) -> Iterator[Notice]:
    fields, table = reading.fields, reading.table
    used = {column for columns in fields.columns.values() for column in columns}
    settled = {*fields.columns, *reading.choices.chosen}
    told = " ".join(notice.text for notice in fields.doubts)
    useful: dict[Unused, list[str]] = {}
    for column, unused in unused_columns(table, fields):
        if f"“{column}”" not in told and unused.field not in reading.choices.chosen:
            useful.setdefault(unused, []).append(column)
    for (holds, wanted), columns in useful.items():
        listed, what = "”, “".join(columns[:3]), FIELD_WORDS.get(wanted, wanted)
        text = f"Not used, though it may hold the {what}: “{listed}” ({holds})."
        yield Notice(text, Setting("columns", f"{wanted}=COLUMN"))
        used.update(columns)
    for column in table.columns:
        if column in used or not (name := field_of(column)) or not (cells := table.sampled(column)):
            continue
        if name_key(twin := fields.column(name) or "") == name_key(column):
            text = f"The {name} was read from “{twin}”, not “{column}”."
            yield Notice(text, Setting("columns", f"{name}=COLUMN"))
        elif name in ("status", "sentiment") and name not in settled:
            example = str(cells[0])[:40]
            yield Notice(f"The column “{column}” was not used, as “{example}” is no {name}.")
    labels = {"sentiment", "recommendation"} & fields.columns.keys()
    if labels and "brand" not in fields:
        text = f"Its {' and '.join(sorted(labels))} was not used, as no column says of which brand."
        yield Notice(text, Setting("values", "brand=NAME"))
    for name, (example, count) in reading.reader.unread.items():
        yield Notice(f"Unreadable {name} values, such as “{example}”, were left out: {count:,}.")
    for oddity, count in (+reading.reader.oddities).items():
        text, setting = _ODDITIES[oddity]
        yield Notice(f"{text}: {count:,}.", setting)


def _on_dates(reading: Reading) -> Iterator[Notice]:
    sample = reading.table.sampled(reading.fields.column("collected_at") or "")
    if not any(map(needs_order, sample)):
        return
    order = reading.place.date_order
    if isinstance(order, str) and not reading.choices.date_order:
        yield Notice(f"Its dates were read {order.replace('-', ' ')}, as some only work that way.")
    converted = [value for value in sample if isinstance(value, date)]
    if converted and all(value.day <= 12 for value in converted):
        yield Notice(
            "Excel made dates of only some cells in the date column, which usually means that it "
            "swapped their day and month. Check them, or import the original CSV."
        )


def _on_runs(reading: Reading, summary: Summary) -> Iterator[Notice]:
    if summary.outdated:
        yield Notice(
            "Answers that were read differently when they were first imported stay as they were: "
            f"{summary.outdated:,}. To correct them, undo every import of this file and import it "
            "again. That removes any corrections made to them by hand."
        )
    if summary.markets == {UNKNOWN_MARKET}:
        yield NO_MARKET
    if any(market.startswith("US-") for market in summary.markets):
        spellings = reading.table.sampled(reading.fields.column("market") or "")
        for spelling in sorted(set(map(values.text, spellings))):
            country, state = market_code(spelling), market_code(spelling, us_states=True)
            if country != state and country in summary.markets:
                name = market_label(country)
                yield Notice(f"“{spelling}” was read as {name}; the state is {state}.")
    known = {each for each in summary.engines if is_known_engine(each) or named_model(each).model}
    if unknown := sorted(summary.engines - known):
        yield Notice(f"Unfamiliar engines were kept as written: {', '.join(unknown[:8])}.")
    if summary.days and max(summary.days) > datetime.now(UTC).date() + timedelta(days=1):
        yield Notice(f"Some of its dates are in the future, up to {max(summary.days)}.")
    if summary.cut_by_excel:
        yield Notice(
            f"Answers of exactly {_EXCEL_CELL:,} characters, which Excel probably cut: "
            f"{summary.cut_by_excel:,}."
        )
