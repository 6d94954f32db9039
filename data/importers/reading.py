"""How one file will be read, and what must be asked first. Nothing here touches the database."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from howoften.core.engines import engine_name, is_known_engine
from howoften.core.errors import HowoftenError, Setting
from howoften.core.records import Progress, RunRecord, no_progress
from howoften.data.importers.fields import PROJECT, field_called, is_export, name_key
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.opening import blaming
from howoften.data.importers.formats.table import (
    SAMPLE_ROWS,
    InputFile,
    Part,
    Row,
    RowError,
    Rows,
    Table,
)
from howoften.data.importers.mapping import export_rows, tasks, values
from howoften.data.importers.mapping.by_content.field_map import map_fields
from howoften.data.importers.mapping.columns import (
    FieldMap,
    check_given,
    find_column,
    list_columns,
)
from howoften.data.importers.mapping.dates import DateDoubt, DateOrder, needs_order, parse_date
from howoften.data.importers.mapping.identity import Keys
from howoften.data.importers.mapping.long_form import (
    is_link_form,
    is_long_form,
    links_gathered,
    long_form_runs,
)
from howoften.data.importers.mapping.places import PlaceReader
from howoften.data.importers.mapping.rows import RowReader
from howoften.data.project_setup import Setup, parse_setup
from howoften.data.store.prompts import tidy


class Origin(NamedTuple):
    file: InputFile
    row: int


NumberedRuns = Iterator[tuple[Origin, RunRecord | RowError]]
"""Each row, with its run or the reason that it has none."""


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

    @property
    def chosen(self) -> dict[str, str]:
        """`columns` by the fields' own names."""
        return {field_called(f): c for f, c in self.columns.items() if name_key(f) != PROJECT}

    @property
    def given(self) -> dict[str, str]:
        return {field_called(name): value for name, value in self.values.items()}

    @property
    def project_column(self) -> str | None:
        return next((c for f, c in self.columns.items() if name_key(f) == PROJECT and c), None)


class Reading:
    def __init__(
        self,
        file: InputFile,
        table: Table,
        choices: Choices,
        prompts: Mapping[str, str],
        fields: FieldMap | None = None,
    ) -> None:
        """`prompts` is the wording of ids. Without `fields`, the columns are guessed."""
        self.file, self.table, self.choices, self.prompts = file, table, choices, prompts
        self.parts = table.parts or [Part(file, table.read)]
        self.is_export = is_export(table.columns)
        """Whether howoften wrote it, so that nothing needs guessing."""
        self.setup: Setup | None = None
        """An export's brands and settings, once their row has been read."""
        self.project: str | None = None
        """Whose rows it reads, where a column splits the file among projects."""
        chosen, given = choices.chosen, choices.given
        check_given(given, choices.date_order)
        with blaming(file):
            self.fields = fields or map_fields(table, chosen, given)
            self.place = PlaceReader(table, self.fields, choices.date_order, prompts)
            self.reader = RowReader(table, self.fields, self.place)
            self.long_form = not self.is_export and is_long_form(self.reader)
            """Whether it has a row for each brand of an answer."""
            self.link_form = not (self.is_export or self.long_form) and is_link_form(self.reader)
            """Whether it repeats an answer for each of its links."""
            if self.is_export and table.sample:
                next(self._exported_runs(no_progress), None)

    @property
    def missing(self) -> list[str]:
        """Required fields that neither the file nor the user supplies."""
        whose = "brand" in self.fields or "brands" in self.choices.chosen
        listed = "brands" in self.fields and (whose or not self.fields.only_rivals)
        has = {
            "prompt": "prompt" in self.fields or "prompt_id" in self.fields,
            "engine": "engine" in self.fields,
            "collected_at": "collected_at" in self.fields,
            "answer": "answer" in self.fields or listed or self.long_form,
        }
        return [] if self.is_export else [name for name, found in has.items() if not found]

    @property
    def lacks_brand(self) -> bool:
        """Whether it has only a yes or no, without the brand that this speaks of."""
        return "answer" in self.missing and "named" in self.fields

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

    def word_with(self, prompts: Mapping[str, str]) -> None:
        self.prompts = self.place.prompts = prompts

    def runs(self, progress: Progress = no_progress) -> NumberedRuns:
        self.reader.unread.clear()
        self.reader.oddities.clear()
        done, total = 0, sum(part.file.size for part in self.parts)
        with closing(Keys()) as of_singles:
            for part in self.parts:
                told = part_of(progress, done / total, part.file.size / total)
                with blaming(part.file), ExitStack() as stack:
                    keys = of_singles if part.single else stack.enter_context(closing(Keys()))
                    for number, run in self._runs_of(part, keys, told):
                        yield Origin(part.file, number), run
                done += part.file.size

    def first_runs(self) -> list[tuple[Origin, RunRecord | RowError]]:
        """What the first rows become."""
        first = copy(self)
        rows = SAMPLE_ROWS // min(len(self.parts), 30)
        first.parts = [
            part._replace(read=lambda told, read=part.read: islice(read(told), rows))  # type: ignore[misc]
            for part in self.parts[:30]
        ]
        return list(first.runs())

    def by_project(self, otherwise: str | None) -> list[Self]:
        """A reading for each project that the chosen column names; without one, just this."""
        if not (wanted := self.choices.project_column):
            return [self]
        with blaming(self.file):
            column = find_column([*self.table.columns, *self.table.defaults], wanted)
            blank = values.text(self.table.defaults.get(column)) or otherwise or ""

            def project_of(row: Row) -> str:
                return tidy(values.text(row.get(column)) or blank)

            names: dict[str, str] = {}
            for _, row in self.table.read(no_progress):
                if isinstance(row, dict) and 0 < len(name := project_of(row)) <= _PROJECT_NAME:
                    names.setdefault(name.casefold(), name)
                if len(names) > limits.PROJECTS:
                    raise HowoftenError(f"“{column}” names over {limits.PROJECTS} projects.")
            if not names:
                raise HowoftenError(f"its column “{column}” names no project.")

        def only(key: str, part: Part) -> Part:
            def read(progress: Progress) -> Rows:
                for number, row in part.read(progress):
                    owner = None if isinstance(row, RowError) else project_of(row).casefold()
                    if owner == key:
                        yield number, row
                    elif owner not in names and key == next(iter(names)):  # Listed once.
                        yield number, row if isinstance(row, RowError) else _NO_PROJECT

            return part._replace(read=read)

        readings = [copy(self) for _ in names]
        for reading, (key, name) in zip(readings, names.items(), strict=True):
            reading.project, reading.parts = name, [only(key, part) for part in self.parts]
        return readings

    def _runs_of(
        self, part: Part, keys: Keys, progress: Progress
    ) -> Iterator[tuple[int, RunRecord | RowError]]:
        if self.is_export:
            return self._exported_runs(progress)
        if self.long_form:
            return long_form_runs(self.reader, part.read, keys, progress)
        rows = part.read(progress)
        return (
            (number, row if isinstance(row, RowError) else self._run(row, keys))
            for number, row in (links_gathered(self.reader, rows) if self.link_form else rows)
        )

    def _run(self, row: Row, keys: Keys) -> RunRecord | RowError:
        try:
            return tasks.completed(self.reader.run(row, keys), row)
        except RowError as error:
            return error

    def _exported_runs(self, progress: Progress) -> Iterator[tuple[int, RunRecord | RowError]]:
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
        if self.lacks_brand:
            lacks = f"answer text, and does not say whose “{self.fields.column('named')}” it holds"
            settings = [Setting("values", "brand=NAME"), Setting("columns", "answer=COLUMN")]
        elif "answer" in self.missing:
            settings = [Setting("columns", "answer=COLUMN"), Setting("columns", "brands=COLUMN")]
        else:
            settings = [Setting("values", f"{name}={examples[name]}") for name in self.missing]
            settings += [Setting("columns", f"{name}=COLUMN") for name in self.missing]
            if "engine" in self.missing and (model := self.fields.column("model")):
                settings.append(Setting("columns", f"engine={model}"))
        return HowoftenError(f"it has no {lacks}. {list_columns(self.table.columns)}", *settings)


_MISSING = {
    "prompt": "prompt",
    "engine": "engine",
    "collected_at": "date",
    "answer": "answer text or brand list",
}
_EXAMPLES = {"prompt": "TEXT", "engine": "NAME", "collected_at": "YYYY-MM-DD"}
_PROJECT_NAME = 100
_NO_PROJECT = RowError(f"it names no project, or one of over {_PROJECT_NAME} characters")


def part_of(progress: Progress, start: float, share: float) -> Progress:
    return lambda done: progress(min(1.0, start + share * done))
