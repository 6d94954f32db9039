"""Cited sites as things to act on, and the searches that led the engines to them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import numpy as np
from sqlalchemy import select
from sqlmodel import col

from howoften.core.findings.results import Behind
from howoften.core.findings.searches import searches_in
from howoften.core.findings.sites import SITE_KINDS, SiteKind, SiteProfile
from howoften.core.stats.counts import Bools
from howoften.core.stats.intervals import Interval
from howoften.core.stats.periods import Period
from howoften.core.stats.shares import clustered_share
from howoften.data.analysis.findings.answers import MOST_ANSWERS, AnswerReader
from howoften.data.analysis.queries.day_columns import literal_ids
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.restricted import with_payloads
from howoften.data.store.tables import Answer, Run

TOP = 30
PAYLOADS_READ = 300


@dataclass(frozen=True)
class RankedSite:
    site: SiteProfile
    cited: Interval
    """Its share of the answers that searched."""
    answers: int
    named: int
    """Of those `answers`, how many name the brand."""
    behind: Behind


@dataclass(frozen=True)
class Sites:
    brand: str | None
    top: list[RankedSite]
    """The most cited, and then those of the brand and its rivals that rank lower."""
    by_kind: dict[SiteKind, Interval]
    """The share of the answers that searched that cite any of the most cited sites of a type."""
    behind_kind: dict[SiteKind, Behind]
    searched: int
    answers: int
    """All those whose citations were recorded."""
    engines_without_search: tuple[str, ...]
    sampled: bool
    simulated: bool


@dataclass(frozen=True)
class Search:
    query: str
    engines: tuple[str, ...]
    prompts: tuple[str, ...]
    run_ids: tuple[int, ...]


@dataclass(frozen=True)
class Searches:
    searches: list[Search]
    """The most run first."""
    telling: int
    """How many of the latest answers, of `read`, tell their searches."""
    read: int


def ranked_sites(db: Database, scope: Scope, top: int = TOP) -> Sites:
    """Answers given without a search cite nothing, and would only thin every site's rate."""
    with reading(db, scope) as reader:
        read, sampled = _read(reader)
        answers, searched, profiles = read.answers, read.searched, read.profiles(max(top, 200))
        clusters = (answers.cells * date.max.toordinal() + answers.days)[searched]
        whole = Period(scope.first or date.min, scope.last or date.max)

        def share(citing: Bools) -> Interval:
            found = clustered_share(citing[searched], clusters, confidence=reader.confidence)
            assert found is not None
            return found

        def behind(citing: Bools) -> Behind:
            return Behind(whole, run_ids=tuple(answers.ids[citing & searched].tolist()))

        ranked, kinds = [], defaultdict[SiteKind, list[int]](list)
        for place, code in enumerate(answers.sites.most_cited(searched)):
            if site := profiles.get(answers.sites.names[code]):
                kinds[site.kind].append(code)
            if site and (place < top or site.ours or site.owner in answers.rivals):
                citing = answers.sites.citing(code) & searched
                counted = int(citing.sum()), int(answers.named[citing].sum())
                ranked.append(RankedSite(site, share(citing), *counted, behind(citing)))
        of_kind = {
            kind: np.any([answers.sites.citing(code) for code in kinds[kind]], axis=0)
            for kind in SITE_KINDS
            if kind in kinds
        }
        engines = reader.cells["engine"].to_numpy(object)[read.table.cells[read.kept]]
        return Sites(
            brand=reader.brand.name if reader.brands else None,
            top=ranked,
            by_kind={kind: share(citing) for kind, citing in of_kind.items()},
            behind_kind={kind: behind(citing) for kind, citing in of_kind.items()},
            searched=int(searched.sum()),
            answers=int(answers.recorded.sum()),
            engines_without_search=tuple(
                sorted(set(engines[answers.recorded]) - set(engines[searched]))
            ),
            sampled=sampled,
            simulated=reader.simulated,
        )


def cited_site_profiles(db: Database, scope: Scope) -> dict[str, SiteProfile]:
    with reading(db, scope) as reader:
        return site_profiles(reader)


def site_profiles(reader: Reader) -> dict[str, SiteProfile]:
    return _read(reader)[0].profiles()


def _read(reader: Reader) -> tuple[AnswerReader, bool]:
    some = reader.spread(MOST_ANSWERS)
    fair = ~reader.branded() if reader.brands else np.ones(len(reader.cells), bool)
    return AnswerReader(some, fair if fair.any() else ~fair), some is not reader


def engine_searches(db: Database, scope: Scope) -> Searches:
    """From the stored replies of the latest answers."""
    with reading(db, scope) as reader, with_payloads(reader.session):
        usable = select(col(Run.id)).where(*reader.where(Run), col(Run.status) == "ok")
        ids = list(
            reader.session.scalars(usable.order_by(col(Run.day).desc()).limit(PAYLOADS_READ))
        )
        replies = select(col(Run.id), col(Run.cell_id), col(Answer.payload)).join(Answer)
        rows = reader.session.connection().execute(
            replies.where(col(Run.id).in_(literal_ids(ids))).order_by(col(Run.id))
        )
        cells = reader.cells.set_index("cell_id")
        ran: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for run_id, cell_id, payload in rows:
            for query in searches_in(payload):
                ran[query.lower()][run_id] = cell_id
        engine, prompt = cells["engine"].to_dict(), cells["prompt"].to_dict()
        found = [
            Search(
                query,
                tuple(sorted({engine[cell] for cell in runs.values()})),
                tuple(dict.fromkeys(prompt[cell] for cell in runs.values())),
                tuple(runs),
            )
            for query, runs in sorted(ran.items(), key=lambda item: -len(item[1]))
        ]
        return Searches(found, len({run for runs in ran.values() for run in runs}), len(ids))
