"""Who is named instead: the leaderboard, and how warmly each brand is spoken of."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from howoften.core.stats.counts import Counts
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval, is_snapshot
from howoften.core.stats.leaderboard import (
    Answers,
    HeadToHead,
    Standing,
    head_to_head,
    mean_rank,
    share_of_voice,
)
from howoften.core.stats.likeness import with_likeness
from howoften.data.analysis.figures import figure_columns
from howoften.data.analysis.queries.mention_tally import mention_tally
from howoften.data.analysis.queries.run_table import RunTable
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.brands import brand_called
from howoften.data.store.database import Database
from howoften.data.store.tables import Brand


@dataclass(frozen=True)
class BrandRow:
    """One brand. Prompts that name it stay out of its figures; `None` is not measured."""

    name: str
    named: Interval | None
    """Its own headline rate."""
    share_of_voice: Interval | None
    """Its part of all the tracked brands' mentions, on prompts that name none of them."""
    first_place: Interval | None
    mean_rank: Interval | None
    """Over the answers that name it."""
    against: HeadToHead | None
    """The scope's brand against this one; `None` in the scope's brand's own entry."""

    def row(self) -> dict[str, Any]:
        against = self.against
        return {
            "name": self.name,
            **figure_columns(self.named),
            **figure_columns(self.share_of_voice, "share_of_voice", "share_of_voice_"),
            **figure_columns(self.first_place, "first_place", "first_place_"),
            **figure_columns(self.mean_rank, "mean_rank", "mean_rank_"),
            "standing": against and against.standing,
            **figure_columns(against.lead if against else None, "lead", "lead_"),
        }


@dataclass(frozen=True)
class Leaderboard:
    brand: str
    entries: list[BrandRow]
    """Most often named first."""
    snapshot: bool
    """No cell has runs on more than one day."""
    confidence: float
    simulated: bool

    @property
    def assumed(self) -> bool:
        """Some standing rests on one day's repeats, and was judged at `ASSUMED_RHO`."""
        return any(entry.against and entry.against.assumed for entry in self.entries)

    def table(self, tones: "list[Tone] | None" = None) -> pd.DataFrame:
        """A row for each of `entries`. Without `tones`, sentiment is not measured."""
        positive = {tone.name: tone.positive for tone in tones or ()}
        return pd.DataFrame(
            entry.row()
            | figure_columns(positive.get(entry.name), "positive_share", "positive_share_")
            for entry in self.entries
        )

    def rivals(self, standing: Standing) -> list[BrandRow]:
        """The competitors that our brand is `ahead` of, `behind`, and so on."""
        return [each for each in self.entries if each.against and each.against.standing == standing]


@dataclass(frozen=True)
class Tone:
    """The sentiment of the answers that name one brand, on any prompt."""

    name: str
    positive: Interval | None
    """Out of those answers that have a label."""
    labels: dict[str, int]
    """Answers by sentiment."""
    unlabelled: int
    label_sources: dict[str, int]


@dataclass(frozen=True)
class Rival:
    name: str
    named: Interval
    standing: Standing
    """Where the scope's brand stands against it."""


class _Contest:
    """The brands' places in the same answers. A brand is given by its place in `Reader.brands`."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.table = reader, RunTable(reader)
        self.ranks = [self.table.ranks(brand) for brand in reader.brands]
        self.counts = [with_likeness(self.table.counts(places > 0)) for places in self.ranks]
        # As for its headline, whatever the filters.
        if reader.scope.markets or reader.scope.topics:
            everything = with_likeness(reader.unfiltered.counts())
            self.counts[reader.own] = everything.of_cells(reader.chosen)
        self.unbranded = [~reader.branded(brand) for brand in reader.brands]

    def named(self, number: int) -> Interval | None:
        counts = self.counts[number].of_cells(self.unbranded[number])
        return headline(counts, confidence=self.reader.confidence)

    def against(self, number: int) -> HeadToHead:
        own, table = self.reader.own, self.table
        return head_to_head(
            Answers(table.cells, table.days, (self.counts[own], self.counts[number])),
            self.ranks[own] > 0,
            self.ranks[number] > 0,
            (self.unbranded[number] & self.unbranded[own])[table.cells],
            competitors=len(self.ranks) - 1,
            confidence=self.reader.confidence,
        )


def competitors(db: Database, scope: Scope) -> Leaderboard:
    with reading(db, scope) as reader:
        own, confidence, contest = reader.own, reader.confidence, _Contest(reader.thinned)
        table, ranks, thinned = contest.table, contest.ranks, contest.reader is not reader
        voices = np.count_nonzero(ranks, axis=0)
        neutral = np.all(contest.unbranded, axis=0)[table.cells]

        def entry(number: int) -> BrandRow:
            places, cells = ranks[number], contest.unbranded[number]
            answers = Answers(table.cells, table.days, (contest.counts[number],))
            first = with_likeness(table.counts(places == 1)).of_cells(cells)
            share = None
            if len(ranks) > 1:
                share = share_of_voice(answers, places > 0, voices, neutral, confidence=confidence)
            return BrandRow(
                reader.brands[number].name,
                _headline(reader) if number == own and thinned else contest.named(number),
                share,
                headline(first, confidence=confidence),
                mean_rank(answers, places, cells[table.cells], confidence=confidence),
                None if number == own else contest.against(number),
            )

        entries = map(entry, range(len(ranks)))
        return Leaderboard(
            reader.brand.name,
            sorted(entries, key=lambda each: -each.named.value if each.named else 1),
            is_snapshot(contest.counts[own]),
            confidence,
            reader.simulated,
        )


def _headline(reader: Reader) -> Interval | None:
    """From every day, as the Overview gives it."""
    counts = with_likeness(reader.unfiltered.counts()).of_cells(reader.chosen)
    return headline(counts.of_cells(~reader.branded()), confidence=reader.confidence)


def leading_rival(reader: Reader) -> Rival | None:
    """The competitor at the top of the leaderboard, if any answer names one."""
    contest = _Contest(reader)
    rivals = {
        number: named
        for number, brand in enumerate(reader.brands)
        if brand.competitor and (named := contest.named(number)) and named.value
    }
    if not rivals:
        return None
    top = max(rivals, key=lambda number: rivals[number].value)
    return Rival(reader.brands[top].name, rivals[top], contest.against(top).standing)


def answers_naming(db: Database, scope: Scope, name: str, first: bool = False) -> tuple[int, ...]:
    """The runs behind a brand's rate, or behind its first-place rate."""
    with reading(db, scope) as reader:
        if not (brand := brand_called(reader.brands, name)):
            return ()
        table = RunTable(reader if brand is reader.brand and not first else reader.thinned)
        named = table.ranks(brand) == 1 if first else table.ranks(brand) > 0
        return tuple(table.ids[named & ~reader.branded(brand)[table.cells]].tolist())


def tones(db: Database, scope: Scope) -> list[Tone]:
    with reading(db, scope) as reader:
        mentions = mention_tally(reader.thinned, "brand_id", "day", "sentiment", "sentiment_source")
        columns = {name: values.to_numpy() for name, values in mentions.items()}
        columns["labelled"] = mentions["sentiment"].notna().to_numpy()
        return [_tone(brand, columns, reader.confidence) for brand in reader.brands]


def _tone(brand: Brand, mentions: dict[Hashable, NDArray[Any]], confidence: float) -> Tone:
    its = mentions["brand_id"] == brand.id
    labelled = {name: values[its & mentions["labelled"]] for name, values in mentions.items()}
    days, runs = (labelled[name].astype(np.int64) for name in ("day", "runs"))
    one_cell, rows = np.zeros(1, np.int64), np.zeros_like(days)
    counts = Counts.of_runs(rows, days, runs, engines=one_cell, prompts=one_cell)
    counts = counts.with_hits(rows, days, runs * (labelled["sentiment"] == "positive"))
    labels, sources = (
        {key: int(runs[values == key].sum()) for key in sorted(set(values[pd.notna(values)]))}
        for values in (labelled["sentiment"], labelled["sentiment_source"])
    )
    unlabelled = int(mentions["runs"][its].sum() - runs.sum())
    return Tone(brand.name, headline(counts, confidence=confidence), labels, unlabelled, sources)
