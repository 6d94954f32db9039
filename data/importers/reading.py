"""How one file will be read, and what must be asked first. Nothing here touches the database."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from howoften.core.engines import engine_name, is_known_engine
from howoften.core.errors import HowoftenError, Setting
from howoften.core.records import Progress, RunRecord, no_progress
from howoften.data.importers.fields import field_called, header_score, is_export
from howoften.data.importers.formats.opening import open_table
from howoften.data.importers.formats.table import SAMPLE_ROWS, InputFile, Row, RowError, Table
from howoften.data.importers.mapping import export_rows, tasks, values
from howoften.data.importers.mapping.columns import check_given, list_columns, map_fields
from howoften.data.importers.mapping.dates import DateDoubt, DateOrder, needs_order, parse_date
from howoften.data.importers.mapping.identity import Keys
from howoften.data.importers.mapping.long_form import is_long_form, long_form_runs
from howoften.data.importers.mapping.places import PlaceReader
from howoften.data.importers.mapping.rows import RowReader
from howoften.data.importers.mapping.wide_form import engines_as_rows
from howoften.data.project_setup import Setup, parse_setup

K = TypeVar("K")
NumberedRuns = Iterator[tuple[int, RunRecord | RowError]]
"""Each row's number, with its run or the reason that it has none."""


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the user says about a file."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The column of a field. An empty name means that no column holds it."""
    values: Mapping[str, str] = field(default_factory=dict)
    """A field's value where the file gives none."""
    date_order: DateOrder | None = None
    encoding: str | None = None
    sheet: str | None = None


@contextmanager
def blaming(file: InputFile) -> Iterator[None]:
    """Put the file's name before a cause that starts "it has…"."""
    try:
        yield
    except (HowoftenError, RowError) as error:
        cause = str(error).rstrip(".")
        raise HowoftenError(f"Cannot import {file.name}: {cause}.", *error.settings) from None
    except OSError as error:
        raise HowoftenError(f"Cannot read {file.name}: {error.strerror or error}.") from None


def load_table(file: InputFile, choices: Choices) -> Table:
    with blaming(file):
        score = partial(header_score, chosen=[name for name in choices.columns.values() if name])
        table = open_table(file, score, encoding=choices.encoding, sheet=choices.sheet)
        return engines_as_rows(tasks.unpacked(table))


class Reading:
    def __init__(
        self, file: InputFile, table: Table, choices: Choices, prompts: Mapping[str, str]
    ) -> None:
        self.file, self.table, self.choices, self.prompts = file, table, choices, prompts
        self.is_export = is_export(table.columns)
        """Whether howoften wrote it, so that nothing needs guessing."""
        self.setup: Setup | None = None
        """An export's brands and settings, once their row has been read."""
        chosen = {field_called(name): column for name, column in choices.columns.items()}
        given = {field_called(name): value for name, value in choices.values.items()}
        check_given(given, choices.date_order)
        with blaming(file):
            self.fields = map_fields(table, chosen, given)
            self.place = PlaceReader(table, self.fields, choices.date_order, prompts)
            self.reader = RowReader(table, self.fields, self.place)
            self.long_form = not self.is_export and is_long_form(self.reader)
            if self.is_export and table.sample:
                next(self._exported_runs(no_progress), None)

    @property
    def missing(self) -> list[str]:
        """Required fields that neither the file nor the user supplies."""
        has = {
            "prompt": "prompt" in self.fields or "prompt_id" in self.fields,
            "engine": "engine" in self.fields,
            "collected_at": "collected_at" in self.fields,
            "answer": "answer" in self.fields or "brands" in self.fields or self.long_form,
        }
        return [] if self.is_export else [name for name, found in has.items() if not found]

    @cached_property
    def date_doubt(self) -> DateDoubt | None:
        """Set when nothing in the date column tells its days from its months."""
        for row in () if self.is_export else self.table.sample:
            try:
                if needs_order(value := self.fields.value(row, "collected_at")):
                    self.place.date(value)
            except DateDoubt as doubt:
                return doubt
            except RowError:
                continue
        return None

    @property
    def hints(self) -> dict[str, str]:
        """Likely values for missing fields, from the file's name. They are offered, never used."""
        stem = Path(self.file.name).stem
        engines = {engine_name(w) for w in re.split(r"[\W_]+", stem) if is_known_engine(w)}
        days = [d for d in re.findall(r"202\d-\d\d-\d\d", stem) if values.reads(parse_date, d)]
        found = {"engine": list(engines), "collected_at": days}
        return {name: each[0] for name, each in found.items() if len(each) == 1}

    def check(self) -> None:
        """Refuse, with the options that would help, if there is anything left to ask."""
        with blaming(self.file):
            if self.is_export and (self.choices.columns or self.choices.values):
                raise HowoftenError(
                    "an export holds every field, so it takes no columns or values."
                )
            if self.missing and self.table.sample:
                raise self._lacking()
            if self.date_doubt:
                raise self.date_doubt

    def runs(self, progress: Progress = no_progress) -> NumberedRuns:
        self.reader.unread.clear()
        with blaming(self.file), closing(Keys()) as keys:
            if self.is_export:
                yield from self._exported_runs(progress)
            elif self.long_form:
                yield from long_form_runs(self.reader, keys, progress)
            else:
                for number, row in self.table.read(progress):
                    yield number, row if isinstance(row, RowError) else self._run(row, keys)

    def first_runs(self) -> list[tuple[int, RunRecord | RowError]]:
        """What the first rows become."""
        first = replace(self.table, read=lambda told: islice(self.table.read(told), SAMPLE_ROWS))
        reading = Reading(self.file, first, self.choices, self.prompts)
        if any(needs_order(self.fields.value(row, "collected_at")) for row in first.sample):
            reading.place.date_order = self.place.date_order
        runs = list(reading.runs())
        self.reader.unread = reading.reader.unread
        return runs

    def _run(self, row: Row, keys: Keys) -> RunRecord | RowError:
        try:
            return tasks.completed(self.reader.run(row, keys), row)
        except RowError as error:
            return error

    def _exported_runs(self, progress: Progress) -> NumberedRuns:
        for number, row in self.table.read(progress):
            try:
                if isinstance(row, RowError):
                    raise row
                if self.table.rectangular:
                    row = export_rows.from_cells(row)
                if setup := row.get(export_rows.PROJECT):
                    self.setup = parse_setup(setup)
                # A project without runs exports a row for its settings alone.
                if not setup or row.get("prompt"):
                    yield number, export_rows.to_run(row)
            except RowError as error:
                yield number, error

    def _lacking(self) -> HowoftenError:
        lacks = ", no ".join(_MISSING[name] for name in self.missing)
        examples = _EXAMPLES | self.hints
        if "answer" in self.missing:
            settings = [Setting("columns", "answer=COLUMN"), Setting("columns", "brands=COLUMN")]
        else:
            settings = [Setting("values", f"{name}={examples[name]}") for name in self.missing]
            settings += [Setting("columns", f"{name}=COLUMN") for name in self.missing]
        return HowoftenError(f"it has no {lacks}. {list_columns(self.table.columns)}", *settings)


_MISSING = {
    "prompt": "prompt",
    "engine": "engine",
    "collected_at": "date",
    "answer": "answer text or brand list",
}
_EXAMPLES = {"prompt": "TEXT", "engine": "NAME", "collected_at": "YYYY-MM-DD"}


def plan_readings(files: Sequence[InputFile], choices: Choices) -> list[Reading]:
    """A reading of each file of answers. A list of prompts among them words the others' ids."""
    tables = {file: load_table(file, choices) for file in files}
    prompts, lists = prompt_lists(tables)
    return [Reading(file, tables[file], choices, prompts) for file in files if file not in lists]


def prompt_lists(tables: Mapping[K, Table]) -> tuple[dict[str, str], dict[K, dict[str, str]]]:
    """The wording of prompt ids, all together and by the table that gives it."""
    lists = {key: wording for key, table in tables.items() if (wording := _prompt_list(table))}
    if len(lists) == len(tables):  # With no answers to word, they are refused for lacking them.
        return {}, {}
    return {code: text for wording in lists.values() for code, text in wording.items()}, lists


def _prompt_list(table: Table) -> dict[str, str]:
    """The wording of each prompt id, if that is all that the table holds."""
    fields = map_fields(table, {}, {})
    ids, texts = fields.column("prompt_id") or fields.column("run_id"), fields.column("prompt")
    of_runs = ("answer", "brands", "brand", "engine", "collected_at")
    if not ids or not texts or any(name in fields for name in of_runs):
        return {}
    wording: dict[str, str] = {}
    for _, row in table.read(no_progress):
        if isinstance(row, RowError) or (code := values.text(row.get(ids))) in wording:
            return {}
        wording[code] = values.text(row.get(texts)) or code
    return wording
