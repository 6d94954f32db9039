"""Which column of a list of brands holds the names, aliases, domains and roles."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from howoften.core.matching.matcher import BrandSpec
from howoften.core.matching.names import brand_key
from howoften.core.urls import clean_host
from howoften.data.importers.fields import name_key, name_words
from howoften.data.importers.formats.table import Row, RowError, Table, is_blank
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.by_content.contents import Column
from howoften.data.importers.mapping.lists import NameSplitter

NAME = "brand name company business vendor entity canonical marke marque marca firma"
ALIAS = (
    "alias aliase aka knownas synonym variant variation spelling alternative alternate alt"
    " othernames pattern match keyword term"
)
SITE = "domain website site url homepage"
OWN = "own ours our mine my me self us you yours client primary main target owned eigene"
RIVAL = "competitor competition competing rival konkurrent wettbewerber"
_EXCLUDE = "exclude excluded exclusion ignore negative"
_NOT_ITS_SITE = "logo icon image linkedin twitter facebook instagram social wikipedia"
_HEADINGS = frozenset(f"{NAME} {ALIAS} {SITE} {RIVAL} {_EXCLUDE} role type".split())


class ListedBrand(NamedTuple):
    spec: BrandSpec
    competitor: bool | None
    """`None` where the file does not say."""


def header_score(cells: Iterable[Any]) -> int:
    titles = [title for cell in cells if (title := values.text(cell))]
    if any(map(clean_host, titles)):
        return 0
    known = [each for each in titles if len(each.split()) < 4 and name_words(each) & _HEADINGS]
    # A title such as "Brand list", or a brand such as "Zento Business", is no heading alone.
    first = name_key("".join(titles[:1]))
    words = f"{NAME} {RIVAL} companies brandname companyname".split()
    return len(known) + (first in words or first.removesuffix("s") in words)


def role_in(cell: Any) -> bool | None:
    """Whether a few words say competitor or own, or `None` if they are no role."""
    words = name_words(text) if len(text := values.text(cell)) < 30 else frozenset()
    if not words.isdisjoint(RIVAL.split()):
        return True
    return False if words == {"brand"} or not words.isdisjoint(OWN.split()) else None


class BrandColumns:
    def __init__(self, table: Table) -> None:
        self.table = _with_first_row(table) if _has_no_header(table) else table
        self._free = [c for name in self.table.columns if (c := Column.of(self.table, name)).cells]
        self.role = self._take(self._holds_roles)[:1]
        self.exclude = self._take(lambda c: c.called(_EXCLUDE) and not c.yes_no)
        self.aliases = self._take(
            lambda c: c.called(ALIAS) and not (c.called(SITE) or c.numbers or c.yes_no)
        )
        self.name = max(self._free, key=_as_name, default=None)
        if self.name and not _as_name(self.name):
            self.name = None
        self._take(lambda c: c is self.name)
        self.sites = self._take(
            lambda c: (c.links or c.called("domain website")) and not c.called(_NOT_ITS_SITE)
        )
        self.rivals = self._take(lambda c: c.called(RIVAL) and c.names)
        self.headed_aliases = bool(self.aliases)
        self.aliases = self.aliases or self._take(self._resembles_names)
        self.unused = self._take(lambda c: c.names and not c.called("id"))

    def brands(self, row: Row, left_out: Callable[[str], object]) -> Iterator[ListedBrand]:
        """The row's brand, and any rivals that it lists."""
        if not (name := values.text(row.get(self.name.name if self.name else ""))):
            raise RowError("it has no name")
        domains = []
        for typed in re.findall(r"[^\s,]+", " ".join(_items(row, self.sites))):
            if clean_host(typed):
                domains.append(typed)
            else:
                left_out(f"“{typed[:60]}” is not a domain.")
        aliases = [each for each in _items(row, self.aliases) if any(map(str.isalnum, each))]
        spec = BrandSpec(name, tuple(aliases), tuple(domains), tuple(_items(row, self.exclude)))
        yield ListedBrand(spec, self._is_competitor(row, left_out))
        yield from (ListedBrand(BrandSpec(each), True) for each in _items(row, self.rivals))

    def _is_competitor(self, row: Row, left_out: Callable[[str], object]) -> bool | None:
        for column in self.role:
            cell = row.get(column.name)
            if column.yes_no and values.reads(values.boolean, cell):
                only_ticks = all(map(values.boolean, column.cells))
                if only_ticks or not is_blank(cell):
                    return bool(values.boolean(cell)) == column.called(RIVAL)
            elif not is_blank(cell):
                if (role := role_in(cell)) is None:
                    left_out(f"the role “{values.text(cell)[:40]}” is not own or competitor.")
                return role
        return False if self.rivals and len(self.table.sample) == 1 else None

    def _take(self, fits: Callable[[Column], object]) -> list[Column]:
        taken = list(filter(fits, self._free))
        self._free = [each for each in self._free if each not in taken]
        return taken

    def _holds_roles(self, column: Column) -> bool:
        if column.yes_no:
            return column.called(f"{OWN} {RIVAL}")
        if len(self.table.columns) == 1 or column.called("name") or column.links:
            return False
        says = column.share(lambda cell: role_in(cell) is not None) > 0.5
        return column.called("role") or (says and len(column.distinct) < 6)

    def _resembles_names(self, column: Column) -> bool:
        """Whether its cells hold other spellings of their rows' names."""
        if not self.name or not column.names or column.called("id slug key parent"):
            return False
        alike = [
            brand_key(str(row.get(self.name.name)))[:4] in brand_key(str(cell))
            for row in self.table.sample
            if not is_blank(cell := row.get(column.name))
        ]
        return sum(alike) > len(alike) / 2


def _as_name(column: Column) -> float:
    if column.numbers or column.yes_no or column.called(f"{SITE} id parent type"):
        return 0
    if column.called(NAME):
        return 3 + len(column.distinct) / (len(column.cells) + 1)
    return 2 if column.called(RIVAL) else 1 if column.labels else 0.5 * bool(column.links)


def _has_no_header(table: Table) -> bool:
    if not table.rectangular or header_score(table.columns) >= 2:
        return False
    is_data = (clean_host(each) or role_in(each) is not None for each in table.columns)
    name, *others = map(brand_key, table.columns or [""])
    return not (others and table.sample) or any(is_data) or any(name in each for each in others)


def _with_first_row(table: Table) -> Table:
    names = {name: f"column {place}" for place, name in enumerate(table.columns, 1)}
    first = {new: name for name, new in names.items() if name != new}

    if not table.sample and not any(
        clean_host(c) or role_in(c) is not None for c in first.values()
    ):
        rows = [{"brand": name} for name in NameSplitter(())(", ".join(first.values()))]
        return replace(table, columns=["brand"], sample=rows, read=lambda _: enumerate(rows, 1))

    def renamed(row: Row) -> Row:
        return {names[name]: cell for name, cell in row.items()}

    return replace(
        table,
        columns=list(names.values()),
        sample=[first, *map(renamed, table.sample)],
        read=lambda progress: chain(
            [(1, first)],
            ((at, r if isinstance(r, RowError) else renamed(r)) for at, r in table.read(progress)),
        ),
    )


def _items(row: Row, columns: Iterable[Column]) -> list[str]:
    cells = [cell for column in columns if not is_blank(cell := row.get(column.name))]
    entries = (entry for cell in cells for entry in NameSplitter(()).entries(cell))
    return [each if isinstance(each, str) else values.text(each["brand"]) for each in entries]
