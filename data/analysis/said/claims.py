"""The figures that the answers state of a brand, held against its fact sheet and marks."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from howoften.core.reading.facts import Agreement, Fact, agreement, sheet_facts
from howoften.core.stats.intervals import Interval
from howoften.core.stats.shares import clustered_share
from howoften.data.analysis.said.sample import Quote, Sample, run_ids
from howoften.data.store.notes import BrandNotes, Mark, claim_key


@dataclass(frozen=True)
class Claim:
    fact: Fact
    quotes: tuple[Quote, ...]
    """Newest first."""
    sheet: Agreement
    """A difference is no error until a person marks it."""
    mark: Mark | None
    by_engine: dict[str, Interval]
    """For a claim marked wrong or outdated: its share of each engine's answers on the brand."""

    @property
    def answers(self) -> int:
        return len(run_ids(self.quotes))

    @property
    def engines(self) -> list[str]:
        return sorted({quote.engine for quote in self.quotes})

    @property
    def first(self) -> date:
        return self.quotes[-1].day

    @property
    def last(self) -> date:
        return self.quotes[0].day

    @property
    def untrue(self) -> bool:
        """Whether a person has marked it wrong or outdated."""
        return bool(self.mark and self.mark.verdict != "right")


def claims(sample: Sample, notes: BrandNotes, confidence: float) -> list[Claim]:
    """Those marked untrue, then those that differ from the sheet, then the most repeated."""
    stated: defaultdict[Fact, list[Quote]] = defaultdict(list)
    for answer in sorted(sample.answers, key=lambda each: (each.day, each.run_id), reverse=True):
        for clause, fact in answer.remarks.facts(sample.own):
            stated[fact].append(answer.quote(clause))
    sheet = [fact for line in notes.sheet for fact in sheet_facts(line)]
    found = []
    for fact, quotes in stated.items():
        mark = notes.marks.get(claim_key(fact))
        untrue = mark and mark.verdict != "right"
        by_engine = _by_engine(sample, set(run_ids(quotes)), confidence) if untrue else {}
        found.append(Claim(fact, tuple(quotes), agreement(fact, sheet), mark, by_engine))
    return sorted(
        found,
        key=lambda one: (not one.untrue, bool(one.mark) or one.sheet != "differs", -one.answers),
    )


def _by_engine(sample: Sample, stating: set[int], confidence: float) -> dict[str, Interval]:
    shares = {}
    for engine in sorted({answer.engine for answer in sample.answers}):
        answers = [answer for answer in sample.answers if answer.engine == engine]
        hits, clusters = [one.run_id in stating for one in answers], [a.cluster for a in answers]
        if share := clustered_share(hits, clusters, confidence=confidence):
            shares[engine] = share
    return shares
