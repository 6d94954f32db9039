"""Sorting the files of one import into answers, lists of prompts and lists of brands."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce

from howoften.core.errors import HowoftenError
from howoften.data.importers.brand_lists import BrandList, is_brand_list, read_brands
from howoften.data.importers.fields import field_of, is_export
from howoften.data.importers.formats.bundles import is_readable_kind
from howoften.data.importers.formats.table import BadRow, InputFile, Table, only_read
from howoften.data.importers.loading import load_table
from howoften.data.importers.mapping.by_content.field_map import map_fields
from howoften.data.importers.pooling import pooled
from howoften.data.importers.prompt_lists import wording_in
from howoften.data.importers.reading import Choices
from howoften.data.store.prompts import Wording

_SHEETS_SEARCHED = 6


@dataclass
class Batch:
    answers: list[tuple[InputFile, Table]] = field(default_factory=list)
    prompt_lists: list[tuple[str, Wording]] = field(default_factory=list)
    brand_lists: list[BrandList] = field(default_factory=list)
    refused: list[tuple[InputFile, HowoftenError]] = field(default_factory=list)
    """Files that were named one by one and cannot be read. They stop the import."""
    damaged: list[BadRow] = field(default_factory=list)
    """Files of a folder or zip that cannot be read. Like bad rows, they lose only themselves."""
    passed_over: list[str] = field(default_factory=list)
    """Files of a folder or zip that hold something else."""

    def wording(self, stored: Wording) -> Wording:
        return reduce(Wording.updated, (each for _, each in self.prompt_lists), stored)


def sort_files(files: Sequence[InputFile], choices_for: Callable[[InputFile], Choices]) -> Batch:
    batch, failures = Batch(), []

    def tables() -> Iterator[tuple[InputFile, Table]]:
        for file in files:
            try:
                if file.bundle and not is_readable_kind(file):
                    batch.passed_over.append(file.name)
                else:
                    yield file, load_table(file, choices_for(file))
            except HowoftenError as refusal:
                failures.append((file, refusal))

    others: list[tuple[InputFile, Table]] = []
    for file, table in pooled(tables()):
        choices = choices_for(file)
        try:
            if _take_list(batch, file, table, choices):
                continue
        except HowoftenError as refusal:
            failures.append((file, refusal))
            continue
        is_stray = file.bundle and not _may_hold_answers(table, choices)
        if not is_stray and len(table.sheets) > 1:
            table = _worded_from_within(batch, file, table, choices)
        (others if is_stray else batch.answers).append((file, table))

    # With nothing else to import, say what is wrong with what there is.
    if not (batch.answers or batch.prompt_lists or batch.brand_lists):
        batch.refused = [each for each in failures if not others or not each[0].bundle]
        batch.answers = others
        return batch
    batch.passed_over += [each.name for file, table in others for each in table.files(file)]
    for file, failure in failures:
        if file.bundle:
            cause = str(failure).partition(f"{file.name}: ")[2]
            batch.damaged.append(BadRow(file.name, 1, cause[:1].upper() + cause[1:]))
        else:
            batch.refused.append((file, failure))
    return batch


def _take_list(batch: Batch, file: InputFile, table: Table, choices: Choices) -> bool:
    """Whether it is a list of prompts or of brands, which is then in the batch."""
    if is_export(table.columns) or _has_all_of_a_run(table):
        return False
    fields = map_fields(table, {}, {})
    if wording := wording_in(file, table, fields, choices):
        batch.prompt_lists.append((file.name, wording))
    elif is_brand_list(table, fields, choices):
        batch.brand_lists += [read_brands(each, choices) for each in table.files(file)]
    else:
        return False
    return True


def _worded_from_within(batch: Batch, file: InputFile, table: Table, choices: Choices) -> Table:
    """Another sheet of a workbook, or another list of a JSON file, may word its ids."""
    if "prompt" in map_fields(table, {}, {}):
        return table
    for sheet in table.sheets[1:_SHEETS_SEARCHED]:
        with suppress(HowoftenError):
            other = replace(load_table(file, replace(choices, sheet=sheet)), defaults={})
            if wording := wording_in(file, other, map_fields(other, {}, {}), choices):
                batch.prompt_lists.append((f"{file.name}, {sheet}", wording))
                unread = only_read(table.sheets[0], [sheet])
                table = replace(table, notices=[each for each in table.notices if each != unread])
    return table


def _has_all_of_a_run(table: Table) -> bool:
    return {"prompt", "engine", "collected_at"} <= set(map(field_of, table.columns))


def _may_hold_answers(table: Table, choices: Choices) -> bool:
    if is_export(table.columns):
        return True
    try:
        fields = map_fields(table, choices.chosen, choices.given)
    except HowoftenError:  # It lacks a column that was chosen.
        return False
    said = any(name in fields.columns for name in ("answer", "brands", "brand", "named"))
    return said and ("prompt" in fields or "prompt_id" in fields)
