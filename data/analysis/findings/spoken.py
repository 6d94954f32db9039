"""What the findings take from the answers' words: caveats, untrue claims, and themes that moved."""

import re
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from howoften.core.findings.complaints import Complaint, recurring
from howoften.core.findings.explaining import SMALLEST_SHIFT, Shift
from howoften.core.findings.moves import Move
from howoften.core.findings.results import Behind
from howoften.core.reading.themes import ThemeFinder
from howoften.core.stats.change import benjamini_hochberg
from howoften.core.stats.periods import Period
from howoften.core.stats.shares import clustered_share, gap_z
from howoften.data.analysis.said.backing import pages_behind
from howoften.data.analysis.said.claims import claims
from howoften.data.analysis.said.objections import objections
from howoften.data.analysis.said.sample import Quote, ReadAnswer, read_sample, run_ids
from howoften.data.analysis.scope import Reader, Scope
from howoften.data.store.database import Database
from howoften.data.store.notes import brand_notes, theme_list

SAMPLE = 200
_SAMPLE_A_PERIOD = 100
_MOST_CLAIMS = 3
_QUOTES_TRACED = 30
_JOINING = re.compile(r"(?i)^(?:but|although|though|however|yet)\b,? ")


def complaints(db: Database, reader: Reader) -> tuple[list[Complaint], list[Complaint]]:
    """The caveats that recur, and the claims marked wrong or outdated."""
    sample = read_sample(reader, SAMPLE, rivals=0)
    notes = brand_notes(reader.session, reader.project.id, reader.brand.name)

    def complaint(words: str, quotes: tuple[Quote, ...], fact: str | None = None) -> Complaint:
        ids = run_ids(quotes)
        hits = [answer.run_id in ids for answer in sample.answers]
        clusters = [answer.cluster for answer in sample.answers]
        share = clustered_share(hits, clusters, confidence=reader.confidence)
        assert share is not None
        return Complaint(words, share, ids, fact=fact)

    def traced(found: Complaint, quotes: tuple[Quote, ...]) -> Complaint:
        pages = pages_behind(db, reader.scope, quotes[:_QUOTES_TRACED]).pages
        return replace(found, page=pages[0].name if pages else None)

    groups = {_bare(one.caveat): one.quotes for one in objections(sample, notes)[:_MOST_CLAIMS]}
    caveats = recurring([complaint(words, quotes) for words, quotes in groups.items()])
    caveats[:1] = [traced(one, groups[one.words]) for one in caveats[:1]]
    marked = claims(sample, notes, reader.confidence) if notes.marks else []
    untrue = [
        traced(complaint(claim.fact.value, claim.quotes, claim.fact.kind), claim.quotes)
        for claim in marked[:_MOST_CLAIMS]
        if claim.untrue
    ]
    return caveats, untrue


def _bare(caveat: str) -> str:
    return _JOINING.sub("", caveat).rstrip(".")


def with_themes(reader: Reader, move: Move) -> Move:
    """Adds the themes that came or went, in the answers of the move's subject."""
    themes = theme_list(reader.session, reader.project.id).themes
    finder, confidence = ThemeFinder(themes), reader.confidence

    def read(period: Period) -> list[tuple[ReadAnswer, set[int]]]:
        scope: Scope = reader.scope.during(period.first, period.last)
        part = Reader(reader.session, reader.project, scope)
        part.cells = reader.cells[reader.cells["cell_id"].isin(move.cell_ids)]
        sample = read_sample(part, _SAMPLE_A_PERIOD, rivals=0)
        return [
            (one, {at for said in one.remarks.of(sample.own) for at in finder.find(said.words)})
            for one in sample.answers
        ]

    periods = move.periods.before, move.periods.after
    sides, shifts, p_values = [read(period) for period in periods], [], []
    for place, theme in enumerate(themes):
        fit = [
            [p for p in side if p[0].remarks.english or not theme.english_only] for side in sides
        ]
        old, new = (([place in has for _, has in s], [one.cluster for one, _ in s]) for s in fit)
        before, after = (clustered_share(*side, confidence=confidence) for side in (old, new))
        if before and after:
            fuller = int(after.value > before.value)
            ids = tuple(one.run_id for one, has in fit[fuller] if place in has)
            shifts.append(Shift(theme.name, before, after, Behind(periods[fuller], run_ids=ids)))
            p_values.append(2 * ndtr(-abs(gap_z(new, old))))
    stands = benjamini_hochberg(np.array(p_values), 1 - confidence)
    real = [one for one, passed in zip(shifts, stands, strict=True) if passed]
    real.sort(key=lambda one: -abs(one.difference))
    moved = tuple(one for one in real if abs(one.difference) >= SMALLEST_SHIFT)
    return replace(move, why=replace(move.why, themes=moved))
