"""The brands, sources and words of chosen runs, read only when asked for."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlmodel import col

from howoften.core.matching.legal_forms import without_legal_form
from howoften.core.matching.names import shortlist_key
from howoften.core.stats.counts import Ints
from howoften.core.stats.volatility.metrics import Cited
from howoften.core.stats.volatility.similarity import words
from howoften.data.analysis.queries.day_columns import literal_ids
from howoften.data.analysis.queries.run_table import RunTable
from howoften.data.analysis.scope import UNTRACKED
from howoften.data.store.bulk import chunks
from howoften.data.store.tables import Answer, Citation, Mention

RUNS_PER_READ = 5000
_FEW = 8
"""Up to one run in so many are looked up one by one, and more are taken from whole columns."""


class RunContents:
    """Each method takes positions in the table and answers in that order."""

    def __init__(self, table: RunTable) -> None:
        self.table, self.reader = table, table.reader
        self.names: dict[str, str] = {}
        """How to write each shortlist key: as the user does, or else as first seen."""
        self._keys: dict[str, str] = {}
        self._aliases = {
            shortlist_key(alias): shortlist_key(brand.name)
            for number, brand in enumerate(self.reader.brands)
            for alias in (*brand.aliases, without_legal_form(brand.name))
            if alias in brand.aliases or self.reader.scorer.matcher.named(alias) == number
        }
        for brand in self.reader.brands:
            self._key(brand.name)

    def shortlists(self, rows: Ints) -> list[list[str]]:
        """Keys in order: a run's imported list, or else its tracked brands and entities."""
        stored = {row[0]: row[1:] for row in self._read(Answer, rows, "brands", "entities")}
        ids, identify = self.table.ids[rows].tolist(), self.reader.scorer.matcher.identify
        tracked = self._tracked(rows[[stored[run_id][0] is None for run_id in ids]])
        lists = []
        for run_id in ids:
            names, entities = stored[run_id]
            if names is None:
                names = [name for name in entities or () if identify(name) is None]
                for rank, name in sorted(tracked[run_id]):
                    names.insert(rank - 1, name)
            lists.append(list(dict.fromkeys(filter(None, map(self._key, names)))))
        return lists

    def _tracked(self, rows: Ints) -> defaultdict[int, list[tuple[int, str]]]:
        """The rank and name of each tracked brand, by the id of the run that names it."""
        found, table, brands = defaultdict(list), self.table, self.reader.brands
        if UNTRACKED in self.reader.scorer.ids or len(rows) * _FEW > len(table):
            for brand in brands:
                named = rows[table.ranks(brand)[rows] > 0]
                for run_id, rank in np.array(
                    [table.ids[named], table.ranks(brand)[named]]
                ).T.tolist():
                    found[run_id].append((rank, brand.name))
            return found
        names = {brand.id: brand.name for brand in brands}
        for run_id, brand_id, rank in self._read(Mention, rows, "brand_id", "rank"):
            found[run_id].append((rank, names[brand_id]))
        return found

    def _key(self, name: str) -> str:
        if name not in self._keys:
            key = shortlist_key(name)
            key = self._keys[name] = self._aliases.get(key, key)
            self.names.setdefault(key, name.strip())
        return self._keys[name]

    def citations(self, rows: Ints) -> list[Cited]:
        ids = self.table.ids[rows].tolist()
        found = {run_id: Cited(set(), set()) for run_id in ids}
        for run_id, domain, page in self._read(Citation, rows, "domain", "page"):
            if domain:
                found[run_id].domains.add(domain)
            if page:
                found[run_id].pages.add(page)
        return [found[run_id] for run_id in ids]

    def words(self, rows: Ints) -> list[frozenset[str]]:
        found = {run_id: words(text or "") for run_id, text in self._read(Answer, rows, "text")}
        return [found[run_id] for run_id in self.table.ids[rows].tolist()]

    def _read(
        self, table: type[Answer | Citation | Mention], rows: Ints, *columns: str
    ) -> Iterator[Any]:
        query = select(col(table.run_id), *(getattr(table, name) for name in columns))
        for ids in chunks(np.sort(self.table.ids[rows]).tolist(), RUNS_PER_READ):
            some = query.where(col(table.run_id).in_(literal_ids(ids)))
            yield from self.reader.session.connection().execute(some).all()
