"""Lists of brands, with their aliases, domains and roles."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.matching.names import brand_key
from howoften.core.records import no_progress
from howoften.data.importers.formats import limits
from howoften.data.importers.formats.decoding import detect_encoding
from howoften.data.importers.formats.json_rows import NoRows, read_document
from howoften.data.importers.formats.opening import blaming, open_table
from howoften.data.importers.formats.table import InputFile, RowError, Table
from howoften.data.importers.mapping.brand_columns import (
    NAME,
    RIVAL,
    BrandColumns,
    ListedBrand,
    header_score,
)
from howoften.data.importers.mapping.brand_json import brand_rows
from howoften.data.importers.mapping.columns import FieldMap, list_columns, map_by_name
from howoften.data.importers.reading import Choices
from howoften.data.store.brands import add_brand, brand_called, clean_spec, list_brands
from howoften.data.store.database import Database
from howoften.data.store.scoring import spec_of

_NOTICES_KEPT = 50


class BrandList(NamedTuple):
    file: str
    brands: list[ListedBrand]
    notices: list[str]


class Tracked(NamedTuple):
    added: list[str]
    updated: list[str]
    """Tracked already, and given something new."""
    unchanged: list[str]
    notices: list[str]


def is_brand_list(table: Table, fields: FieldMap, choices: Choices) -> bool:
    """Whether a file that was dropped among answers is a list of brands."""
    of_runs = {"prompt", "engine", "collected_at"} & fields.columns.keys()
    if len(of_runs) > 1 or {"prompt_id", "engine"} & fields.columns.keys():
        return False
    layout = BrandColumns(table)
    if not layout.name or not layout.name.called(f"{NAME} {RIVAL}"):
        return False
    if layout.headed_aliases or layout.role:
        return "answer" not in map_by_name(table, {}, {})
    # With a prompt given, a bare column of brands is what one answer named.
    if {"prompt", "answer", "named", "rank"} & {*fields.columns, *choices.given}:
        return False
    return bool(layout.sites or layout.rivals) or len(table.columns) == 1


def read_brands(file: InputFile, choices: Choices) -> BrandList:
    with blaming(file):
        limits.check_list(file.size, "brands")
        table = _table(file, choices)
        if {"prompt", "engine"} <= map_by_name(table, {}, {}).columns.keys():
            raise HowoftenError("it holds answers, not a list of brands. Import it as answers.")
        layout = BrandColumns(table)
        if layout.name is None:
            raise HowoftenError(f"it has no column of brand names. {list_columns(table.columns)}")
        found: dict[str, ListedBrand] = {}
        problems: list[str] = []
        for number, row in layout.table.read(no_progress):
            left_out: list[str] = []
            try:
                if isinstance(row, RowError):
                    raise row
                for spec, competitor in layout.brands(row, left_out.append):
                    brand, key = ListedBrand(clean_spec(spec), competitor), brand_key(spec.name)
                    found[key] = _joined(found.get(key, brand), brand)
            except (RowError, HowoftenError) as error:
                problems.append(f"Row {number} was left out: {str(error).rstrip('.')}.")
            problems += [f"Row {number}: {text}" for text in left_out]
            if len(found) > limits.LISTED_BRANDS:
                raise HowoftenError(f"it has over {limits.LISTED_BRANDS:,} brands, the limit.")
        if not found:
            raise HowoftenError(" ".join(["it has no brand that can be read.", *problems[:3]]))
    notices = [notice.text for notice in table.notices]
    if layout.table is table and table.rectangular and header_score(table.columns) < 2:
        notices.append(
            f"The first row was read as headings, and “{layout.name.name}” as the names."
        )
    if unused := "”, “".join(each.name[:40] for each in layout.unused[:5]):
        notices.append(f"Not used: “{unused}”. A column of other names must be headed “aliases”.")
    notices += problems[:_NOTICES_KEPT]
    if more := len(problems[_NOTICES_KEPT:]):
        notices.append(f"…and {more:,} more.")
    return BrandList(file.name, list(found.values()), notices)


def track(db: Database, project_id: int | None, listed: BrandList, *, dry_run: bool) -> Tracked:
    """Add what the list has. Nothing is taken away, and a new brand without a role is a rival."""
    done = Tracked([], [], [], list(listed.notices))
    stored = [] if project_id is None else list_brands(db, project_id)
    owners = {brand_key(name): each.name for each in stored for name in (each.name, *each.aliases)}
    for spec, _ in listed.brands:
        owners.setdefault(brand_key(spec.name), spec.name)
    for spec, competitor in listed.brands:
        before = brand_called(stored, spec.name)
        name = before.name if before else spec.name
        aliases = []
        for alias in spec.aliases:
            if (owner := owners.setdefault(brand_key(alias), name)) == name:
                aliases.append(alias)
            else:
                done.notices.append(f"“{alias}” is no alias of {name}, as it names {owner}.")
        spec = replace(spec, name=name, aliases=tuple(aliases))
        if before is None:
            competitor, outcome = competitor is not False, done.added
        else:
            old = ListedBrand(spec_of(before), before.competitor)
            same = _joined(old, ListedBrand(spec, competitor)) == old
            outcome = done.unchanged if same else done.updated
        outcome.append(name)
        if project_id is not None and not dry_run and outcome is not done.unchanged:
            add_brand(db, project_id, spec, competitor=competitor)
    has_own = any(not each.competitor for each in stored)
    if not has_own and all(each.competitor is not False for each in listed.brands):
        done.notices.append("None is marked as your own, so all are competitors until you choose.")
    return done


def _joined(old: ListedBrand, new: ListedBrand) -> ListedBrand:
    one, other = old.spec, new.spec
    spec = BrandSpec(
        one.name,
        one.aliases + other.aliases,
        one.domains + other.domains,
        one.exclude + other.exclude,
    )
    return ListedBrand(
        clean_spec(spec), old.competitor if new.competitor is None else new.competitor
    )


def _table(file: InputFile, choices: Choices) -> Table:
    try:
        table = open_table(file, header_score, encoding=choices.encoding, sheet=choices.sheet)
    except NoRows:
        return _whole_json(file, choices)
    if not table.rectangular and not choices.sheet:
        with suppress(RowError):  # JSON Lines.
            return _whole_json(file, choices)
    return table


def _whole_json(file: InputFile, choices: Choices) -> Table:
    """JSON often holds the own brand apart from the list of its competitors."""
    rows = list(brand_rows(read_document(file, detect_encoding(file, choices.encoding))))
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return Table(columns=columns, read=lambda _: enumerate(rows, 1), sample=rows)
