"""The answers that are read: all that name a brand or, where there are many, a fair sample."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sqlalchemy import select
from sqlmodel import col

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.clauses import Clause
from howoften.core.reading.remarks import LONGEST_ANSWER, Remarks
from howoften.core.stats.counts import Ints
from howoften.data.analysis.queries.day_columns import literal_ids
from howoften.data.analysis.queries.run_table import places_of
from howoften.data.analysis.scope import UNTRACKED, Reader
from howoften.data.store.bulk import chunks
from howoften.data.store.tables import Answer, Brand, Run

USUAL_SAMPLE = 400
MOST_RIVALS = 4
_RIVALS_PART = 4
_CHARACTERS_AN_ANSWER = 2_200
"""Reading takes time by the character, so fewer answers are read where they are longer."""
_MOST_SCANNED = 20_000
_FEWEST_DAYS = 28
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Quote(NamedTuple):
    """A clause of a stored answer."""

    text: str
    run_id: int
    day: date
    engine: str
    block: int
    start: int
    end: int


class ReadAnswer(NamedTuple):
    run_id: int
    day: date
    cell_id: int
    engine: str
    remarks: Remarks

    @property
    def cluster(self) -> tuple[int, date]:
        """Answers to one prompt on one engine and day tend to agree, so they count for less."""
        return self.cell_id, self.day

    def quote(self, clause: Clause) -> Quote:
        place = clause.block, clause.start, clause.end
        return Quote(clause.quote, self.run_id, self.day, self.engine, *place)


@dataclass(frozen=True)
class Sample:
    """Brands are places in `Reader.brands`."""

    own: int
    answers: list[ReadAnswer]
    """Of those that name the brand."""
    named: int
    """How many answers name it, read or not."""
    partial: bool
    """Whether some were left unread."""
    rivals: dict[int, list[ReadAnswer]]
    """The most named rivals, each with a sample of the answers that name it."""


def read_sample(reader: Reader, size: int, rivals: int = MOST_RIVALS) -> Sample:
    own, ids = reader.own, reader.scorer.ids
    named, naming = _runs_naming(reader, reader.brands if rivals else [reader.brand])
    texts = _Texts(reader)
    answers, partial = texts.first(naming[ids[own]], size)
    others = (place for place, each in enumerate(ids) if place != own and len(naming.get(each, ())))
    chosen = sorted(others, key=lambda place: -len(naming[ids[place]]))[:rivals]
    of_rivals = {}
    for done, place in enumerate(chosen if answers else ()):
        # The rivals share what is left of twice the size, and use what is read already.
        share = max(size // _RIVALS_PART, (2 * size - len(texts)) // (len(chosen) - done))
        of_rivals[place] = texts.first(naming[ids[place]], min(size, share))[0]
    partial = partial or named > len(naming[ids[own]])
    return Sample(own, answers, named, partial, {k: v for k, v in of_rivals.items() if v})


def run_ids(quotes: Iterable[Quote]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(quote.run_id for quote in quotes))


def _runs_naming(reader: Reader, brands: list[Brand]) -> tuple[int, dict[int, Ints]]:
    """How many runs name the brand, and the runs of each of these in one shuffled order.

    In a long history only evenly spread days are looked at, so the time does not grow with it.
    """
    days = reader.hits(reader.brand)[1]
    if (named := len(days)) > _MOST_SCANNED and UNTRACKED not in reader.scorer.ids:
        days = np.sort(pd.unique(days))
        wanted = max(_FEWEST_DAYS, len(days) * _MOST_SCANNED // named)
        spread = days[np.linspace(0, len(days) - 1, wanted).round().astype(int)]
        reader = reader.on_days(np.unique(spread))
    naming = {brand.id: places_of(reader, brand)[0] for brand in brands}
    return named, {brand: runs[np.argsort(_shuffled(runs))] for brand, runs in naming.items()}


def _shuffled(ids: Ints) -> Ints:
    """A fixed order with no tie to day or prompt, so that new answers hardly change a sample."""
    mixed = ids.astype(np.uint64) * _GOLDEN
    return np.asarray((mixed ^ (mixed >> np.uint64(32))) * _GOLDEN).astype(np.int64)


class _Texts:
    """Answers by run, each fetched and read once."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        cells = reader.cells[["cell_id", "engine", "prompt"]].itertuples(index=False)
        self._cells = {cell_id: (engine, prompt) for cell_id, engine, prompt in cells}
        self._read: dict[int, ReadAnswer] = {}

    def __len__(self) -> int:
        return len(self._read)

    def first(self, ids: Ints, size: int) -> tuple[list[ReadAnswer], bool]:
        """The first of these runs that have text, and whether any are left."""
        answers: list[ReadAnswer] = []
        room = size * _CHARACTERS_AN_ANSWER
        specs = self._reader.scorer.matcher.brands
        for run_id, day, cell_id, text in self._rows(ids, size):
            if run_id not in self._read:
                if len(answers) >= size or room <= 0:
                    return answers, True
                engine, prompt = self._cells[cell_id]
                remarks = _remarks(specs, text, prompt)
                self._read[run_id] = ReadAnswer(
                    run_id, date.fromordinal(day), cell_id, engine, remarks
                )
                room -= min(len(text), LONGEST_ANSWER)
            answers.append(self._read[run_id])
        return answers, False

    def _rows(self, ids: Ints, size: int) -> Iterator[Any]:
        session = self._reader.session
        rows = select(col(Run.id), col(Run.day), col(Run.cell_id), col(Answer.text)).join(Answer)
        for many in chunks(ids.tolist(), 10 * size):
            has_text = select(col(Run.id)).where(col(Run.has_text))
            kept = set(session.scalars(has_text.where(col(Run.id).in_(literal_ids(many)))))
            for some in chunks(filter(kept.__contains__, many), size + 1):
                found = session.connection().execute(rows.where(col(Run.id).in_(literal_ids(some))))
                by_id = {row[0]: row for row in found}
                yield from (by_id[run_id] for run_id in some)


@lru_cache(maxsize=2 * USUAL_SAMPLE)  # Each mark outdates the page, but not what was read.
def _remarks(specs: tuple[BrandSpec, ...], text: str, prompt: str) -> Remarks:
    return Remarks(_matcher(specs), text, prompt)


@lru_cache(maxsize=4)
def _matcher(specs: tuple[BrandSpec, ...]) -> Matcher:
    return Matcher(specs)
