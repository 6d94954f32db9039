"""Which runs cite each site or page, and whose it is."""

import re
from functools import cached_property
from typing import Literal, get_args

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, and_, func, or_, select
from sqlmodel import col

from howoften.core.findings.evidence import Names
from howoften.core.records import Source
from howoften.core.stats.counts import Bools, Floats, Ints
from howoften.core.urls import clean_host, locate
from howoften.data.analysis.queries.day_columns import literal_ids
from howoften.data.analysis.queries.run_table import SEARCH_FLAGS, RunTable
from howoften.data.analysis.scope import UNTRACKED, Reader
from howoften.data.store.citations import SOURCES_KNOWN
from howoften.data.store.tables import Brand, Citation, Run

Level = Literal["site", "page"]
Owner = Literal["own", "competitor", "third_party"]


def own_ids(reader: Reader) -> set[int]:
    """The scope's brand and, if it is one of the project's own, its sister brands."""
    if not reader.brands:
        return set()
    ours = {each.id for each in reader.brands if not each.competitor and each.id != UNTRACKED}
    return ours if reader.brand.id in ours else {reader.brand.id}


def citations_of(reader: Reader) -> tuple[Ints, Names, Names]:
    """Each citation's run, site and page, which are empty where they are hidden.

    A brand that lives on a subdomain, like norvik.medium.com, is a site of its own.
    """
    texts = (func.coalesce(each, "") for each in (Citation.domain, Citation.page))
    _, _, run_ids, domains, pages = reader.columns(Citation, Citation.run_id, *texts)
    hosts = {clean_host(each) or "" for brand in reader.brands for each in brand.domains}
    sites = domains.copy()
    for host in sorted(hosts, key=len):
        if (parent := locate(Source(host)).domain) != host:
            under = np.flatnonzero(domains == parent)
            on_host = re.compile(rf"(?:[^/]*\.)?{re.escape(host)}(?:[/?:]|$)")
            sites[under[[bool(on_host.match(page)) for page in pages[under]]]] = host
    return run_ids, sites, pages


def _linked_in_text(reader: Reader) -> list[ColumnElement[bool]]:
    """Runs with no record of citations, whose text was saved with its links.

    Counting only the texts that have a link would make every rate too high. So one without
    cites nothing if the same engine's texts have links in its import, or before and after it.
    """
    day, upload = col(Run.day), col(Run.upload_id)
    linked = select(col(Run.cell_id), upload, func.min(day), func.max(day)).where(
        *reader.where(Run), ~col(Run.has_citations), SOURCES_KNOWN
    )
    found = reader.frame(linked.group_by(col(Run.cell_id), upload))
    found.columns = pd.Index(["cell_id", "upload", "first", "last"])
    conditions = []
    for engine, runs in found.merge(reader.cells, on="cell_id").groupby("engine"):
        cells = reader.cells.loc[reader.cells["engine"] == engine, "cell_id"].tolist()
        uploads = sorted(set(map(int, runs["upload"].dropna())))
        between = day.between(int(runs["first"].min()), int(runs["last"].max()))
        conditions.append(
            and_(
                col(Run.has_text),
                (col(Run.cell_id) + 0).in_(literal_ids(cells)),
                between | upload.in_(literal_ids(uploads)),
            )
        )
    return conditions


class CitedBy:
    """The citations of the runs in `table`: those that would show a source if they had one."""

    def __init__(self, reader: Reader, level: Level) -> None:
        self.reader = reader
        self.table = table = RunTable(reader, **SEARCH_FLAGS)
        if not table.columns["recorded"].all():
            known = or_(col(Run.has_citations), *_linked_in_text(reader))
            self.table = table = RunTable(reader, known, **SEARCH_FLAGS)
        self.cells = table.fair_cells()
        self.fair: Bools = self.cells[table.cells]
        """Runs on prompts that name our brand are here too, but are not fair to count."""

        run_ids, domains, pages = citations_of(reader)
        names = domains if level == "site" else pages
        rows = table.rows_of(run_ids)
        kept = np.append(self.fair, False)[rows]
        self.unknown = int(np.count_nonzero(kept & (names == "")))
        """Citations that hide their site, or their page."""
        kept &= names != ""
        codes, self.names = pd.factorize(names[kept], sort=True)
        pairs = np.sort(pd.unique(codes * len(table) + rows[kept]))
        self._codes, self._rows = np.divmod(pairs, max(len(table), 1))
        self.runs: Ints = np.bincount(self._codes, minlength=len(self.names))
        """How many runs cite each of `names`."""

    def rows(self, code: int) -> Ints:
        """The runs that cite `names[code]`."""
        start, end = self._codes.searchsorted([code, code + 1])
        return self._rows[start:end]

    def citing(self, sources: Bools) -> Bools:
        """For each run, whether it cites any of these `names`."""
        return np.bincount(self._rows[sources[self._codes]], minlength=len(self.table)) > 0

    def citing_owner(self, owner: Owner) -> Bools:
        return self.citing(np.array(self.owners, str) == owner)

    def summed_rates(self) -> Floats:
        """For each of `names`, the sum of its cells' rates, which ranks as their mean does."""
        cells = self.table.cells
        weights = 1 / np.bincount(cells)[cells[self._rows]]
        return np.bincount(self._codes, weights, len(self.names)).astype(float)

    def runs_among(self, runs: Bools) -> Ints:
        """How many of these runs cite each of `names`."""
        return np.bincount(self._codes[runs[self._rows]], minlength=len(self.names))

    @cached_property
    def brands(self) -> list[Brand | None]:
        """The tracked brand on whose domain each of `names` lies."""
        hosts = [name.partition("/")[0].partition("?")[0].partition(":")[0] for name in self.names]
        found = {host: self._brand_at(host) for host in set(hosts)}
        return [found[host] for host in hosts]

    @cached_property
    def owners(self) -> list[Owner]:
        """Whose each of `names` is."""
        return [self._owner(brand) for brand in self.brands]

    @property
    def possible_owners(self) -> list[Owner]:
        """The kinds of owner that the tracked domains can tell apart."""
        known = {self._owner(brand) for brand in (*self._hosts.values(), None)}
        return [owner for owner in get_args(Owner) if owner in known]

    def _owner(self, brand: Brand | None) -> Owner:
        if brand is None:
            return "third_party"
        return "own" if brand.id in own_ids(self.reader) else "competitor"

    @cached_property
    def _hosts(self) -> dict[str, Brand]:
        """Tracked domains, longest first, so that a subdomain wins over its parent."""
        hosts = {
            host: brand
            for brand in reversed(self.reader.brands)
            for domain in brand.domains
            if (host := clean_host(domain))
        }
        return dict(sorted(hosts.items(), key=lambda item: -len(item[0])))

    def _brand_at(self, host: str) -> Brand | None:
        owned = (brand for own, brand in self._hosts.items() if f".{host}".endswith(f".{own}"))
        return next(owned, None)
