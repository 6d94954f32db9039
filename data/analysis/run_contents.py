"""The brands, sources and words of chosen runs, read only when asked for."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlmodel import col

from howoften.core.counts import Ints
from howoften.core.names import shortlist_key
from howoften.core.similarity import words
from howoften.core.volatility import Cited
from howoften.data.analysis.run_table import RunTable
from howoften.data.analysis.scope import literal_ids
from howoften.data.store.bulk import chunks
from howoften.data.store.tables import Answer, Citation

RUNS_PER_READ = 5000


class RunContents:
    """Each method takes positions in the table and answers in that order."""

    def __init__(self, table: RunTable) -> None:
        self.table, self.reader = table, table.reader
        self.names: dict[str, str] = {}
        """How to write each shortlist key: as the user does, or else as first seen."""
        self._keys: dict[str, str] = {}
        self._aliases = {
            shortlist_key(alias): shortlist_key(brand.name)
            for brand in self.reader.brands
            for alias in brand.aliases
        }
        self._brand_keys = [self._key(brand.name) for brand in self.reader.brands]

    def shortlists(self, rows: Ints) -> list[list[str]]:
        """Keys in order: a run's imported list, or else its tracked brands and entities."""
        stored = {row[0]: row[1:] for row in self._read(Answer, rows, "brands", "entities")}
        lists = []
        for row, run_id in zip(rows.tolist(), self.table.ids[rows].tolist(), strict=True):
            imported, entities = stored[run_id]
            keys = self._known(row, entities) if imported is None else map(self._key, imported)
            lists.append(list(dict.fromkeys(filter(None, keys))))
        return lists

    def _known(self, row: int, entities: list[str] | None) -> list[str]:
        identify = self.reader.scorer.matcher.identify
        keys = [self._key(name) for name in entities or () if identify(name) is None]
        ranks = self._ranks[row].tolist()
        for rank, key in sorted(
            pair for pair in zip(ranks, self._brand_keys, strict=True) if pair[0]
        ):
            keys.insert(rank - 1, key)
        return keys

    @cached_property
    def _ranks(self) -> Ints:
        ranks = [self.table.ranks(brand) for brand in self.reader.brands]
        return np.array(ranks, np.int64).reshape(len(ranks), len(self.table)).T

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

    def _read(self, table: type[Answer | Citation], rows: Ints, *columns: str) -> Iterator[Any]:
        query = select(col(table.run_id), *(getattr(table, name) for name in columns))
        for ids in chunks(np.sort(self.table.ids[rows]).tolist(), RUNS_PER_READ):
            some = query.where(col(table.run_id).in_(literal_ids(ids)))
            yield from self.reader.session.connection().execute(some).all()
