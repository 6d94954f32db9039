"""Which sites and pages the answers cite, and which go with our brand being left out."""

from collections import Counter
from dataclasses import astuple, dataclass, fields
from datetime import date
from itertools import chain

import numpy as np
import pandas as pd

from howoften.core.stats.association import association_p_value
from howoften.core.stats.change import Change, benjamini_hochberg, judge, mean_change, split
from howoften.core.stats.counts import Bools, Ints
from howoften.core.stats.headline import headline
from howoften.core.stats.intervals import Interval, is_snapshot
from howoften.core.stats.periods import Periods
from howoften.data.analysis.findings.sites import site_profiles
from howoften.data.analysis.queries.cited import CitedBy, Level, Owner, own_ids
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.tables import Brand

TOP = 30
"""The most cited sources that get a rate and a change, beside the tracked brands' own."""
TOP_OWNED = 10
TOP_ACTIONS = 20


@dataclass(frozen=True)
class CitedSource:
    name: str
    """A site's domain, or a page's normalised URL."""
    owner: Owner
    brand: str | None
    """The tracked brand whose domain it is."""
    cited: Interval
    """The mean over cells of the share of runs that cite it."""
    runs: int
    """Runs that cite it."""
    searching: int
    """Those of them that are known to have searched the web."""
    change: Change | None
    """Between `Sources.periods`, corrected across the sources listed."""


@dataclass(frozen=True)
class Action:
    """A site that is cited in gaps: answers that name a competitor and not our brand."""

    site: str
    owner: Owner
    gaps: int
    """Gaps that cite it."""
    with_us: int
    """Answers that cite it and name our brand."""
    linked: bool
    """On the same prompt, engine and market, it is cited in gaps more than chance explains."""
    competitors: dict[str, int]
    """How many of those gaps name each competitor, most first."""
    prompts: int


@dataclass(frozen=True)
class Sources:
    brand: str | None
    level: Level
    top: list[CitedSource]
    """Most cited first."""
    distinct: int
    """All the sites, or pages, that were cited."""
    by_owner: dict[Owner, Interval]
    """Answers that cite any source of each kind. A kind without tracked domains is missing."""
    periods: Periods | None
    actions: list[Action]
    """Only sites that the brand could get listed on: linked ones, then by gaps. None for pages."""
    gaps: int | None
    """`None` without a tracked competitor."""
    named: int
    """Answers that name our brand, out of `runs`."""
    runs: int
    """The runs behind every figure: citations known, on prompts that do not name our brand."""
    searched: int
    """Those of `runs` that are known to have searched the web."""
    not_searched: int
    """Those known to have answered without a search, which lowers every source's rate."""
    from_text: int
    """Those with no record of citations, for which the links in the text stand in."""
    branded: int
    """Runs left out because their prompt names our brand."""
    unrecorded: int
    """Usable runs left out because their citations were not recorded."""
    unknown: int
    """Citations whose site, or page, is hidden behind a redirect."""
    snapshot: bool
    confidence: float
    simulated: bool

    @property
    def assumed(self) -> bool:
        """Whether a change rests on an assumed likeness of one day's answers."""
        return any(each.change and each.change.assumed for each in self.top)

    def table(self) -> pd.DataFrame:
        """A row for each of `top`."""
        columns = ["name", "owner", "brand", "citing", "rate", "low", "high", "n"]
        moves = ["verdict", "difference", "difference_low", "difference_high"]
        known = self.searched + self.not_searched > 0
        rows = []
        for each in self.top:
            change = each.change or Change("insufficient", None, None)
            moved = change.verdict, change.difference, change.low, change.high
            rows.append(
                (each.name, each.owner, each.brand, each.runs, *astuple(each.cited), *moved)
            )
        table = pd.DataFrame(rows, columns=columns + moves).astype(dict.fromkeys(moves[1:], float))
        return table.assign(
            citing_searched=[each.searching for each in self.top] if known else None,
            searched=self.searched if known else None,
        )

    def action_table(self) -> pd.DataFrame:
        columns = [field.name for field in fields(Action)]
        return pd.DataFrame(map(astuple, self.actions), columns=columns)


def sources(
    db: Database,
    scope: Scope,
    level: Level = "site",
    periods: Periods | None = None,
    top: int = TOP,
) -> Sources:
    """Changes are worked out only if `periods` are given. They may reach outside the scope."""
    with reading(db, scope) as reader:
        cited = CitedBy(reader.thinned, level)
        table, confidence = cited.table, reader.confidence

        def rate(hits: Bools | Ints) -> Interval | None:
            return headline(table.counts(hits).of_cells(cited.cells), confidence=confidence)

        codes = _most_cited(cited, top)
        searched = table.columns["searched"]
        searching = cited.runs_among(searched == 1)
        changes = _changes(cited, level, codes, periods) if periods else {}
        listed = [
            CitedSource(
                cited.names[code],
                cited.owners[code],
                brand.name if (brand := cited.brands[code]) else None,
                found,
                int(cited.runs[code]),
                int(searching[code]),
                changes.get(code),
            )
            for code in codes
            if (found := rate(cited.rows(code)))
        ]
        gaps = _gaps(cited)
        return Sources(
            brand=reader.brand.name if reader.brands else None,
            level=level,
            top=sorted(listed, key=lambda each: -each.cited.value),
            distinct=len(cited.names),
            by_owner={
                owner: found
                for owner in cited.possible_owners
                if (found := rate(cited.citing_owner(owner)))
            },
            periods=periods,
            actions=_actions(cited, gaps) if gaps is not None and level == "site" else [],
            gaps=None if gaps is None else int(gaps.sum()),
            named=int(np.count_nonzero(table.ranks()[cited.fair])) if reader.brands else 0,
            runs=int(cited.fair.sum()),
            searched=int(np.count_nonzero(searched[cited.fair] == 1)),
            not_searched=int(np.count_nonzero(searched[cited.fair] == 0)),
            from_text=int(np.count_nonzero(table.columns["recorded"][cited.fair] == 0)),
            branded=int((~cited.fair).sum()),
            unrecorded=len(cited.reader.usable[0]) - len(table),
            unknown=cited.unknown,
            snapshot=is_snapshot(table.counts(cited.fair)),
            confidence=confidence,
            simulated=reader.simulated,
        )


def answers_citing(
    db: Database, scope: Scope, level: Level, name: str, only_gaps: bool = False
) -> tuple[int, ...]:
    """The runs behind a source's count."""
    with reading(db, scope) as reader:
        cited = CitedBy(reader.thinned, level)
        kept = cited.citing(cited.names == name)
        if only_gaps and (gaps := _gaps(cited)) is not None:
            kept &= gaps
        return tuple(cited.table.ids[kept].tolist())


def answers_citing_owner(db: Database, scope: Scope, owner: Owner) -> tuple[int, ...]:
    with reading(db, scope) as reader:
        cited = CitedBy(reader.thinned, "site")
        return tuple(cited.table.ids[cited.citing_owner(owner)].tolist())


def _most_cited(cited: CitedBy, top: int) -> list[int]:
    order = np.argsort(-cited.summed_rates(), kind="stable").tolist()
    owned = (
        [code for code in order if cited.owners[code] == owner][:TOP_OWNED]
        for owner in ("own", "competitor")
    )
    return list(dict.fromkeys(chain(order[:top], *owned)))


def _changes(cited: CitedBy, level: Level, codes: list[int], periods: Periods) -> dict[int, Change]:
    reader, names = cited.reader, cited.names[codes]
    first, last = reader.scope.first or date.min, reader.scope.last or date.max
    if reader.only_days or periods.before.first < first or periods.after.last > last:
        wider = reader.scope.during(periods.before.first, periods.after.last)
        cited = CitedBy(Reader(reader.session, reader.project, wider), level)
    splits = [
        split(cited.table.counts(cited.rows(code)).of_cells(cited.cells), periods)
        for code in pd.Index(cited.names).get_indexer(pd.Index(names)).tolist()
    ]
    changes = [mean_change(both, both.shared, reader.confidence) for both in splits]
    return (
        dict(zip(codes, judge(changes, splits[0], reader.confidence), strict=True)) if codes else {}
    )


def _rivals(reader: Reader) -> list[Brand]:
    own = own_ids(reader)
    return [brand for brand in reader.brands if brand.id not in own]


def _gaps(cited: CitedBy) -> Bools | None:
    table, rivals = cited.table, _rivals(cited.reader)
    if not rivals:
        return None
    theirs = np.any([table.ranks(brand) for brand in rivals], axis=0)
    return np.asarray(cited.fair & theirs & (table.ranks() == 0))


def _actions(cited: CitedBy, gaps: Bools) -> list[Action]:
    table, ours = cited.table, cited.table.ranks() > 0
    in_gaps, with_us = cited.runs_among(gaps), cited.runs_among(ours)
    order = np.argsort(-in_gaps, kind="stable")[: np.count_nonzero(in_gaps)].tolist()
    profiles = site_profiles(cited.reader.about(cited.reader.scope)) if order else {}
    open_sites = {name for name, site in profiles.items() if site.open}
    codes = [code for code in order if cited.names[code] in open_sites][:TOP_ACTIONS]

    compared = gaps | (ours & cited.fair)
    against = gaps[compared], table.cells[compared], table.days[compared]
    citing = [np.bincount(cited.rows(code), minlength=len(table)) > 0 for code in codes]
    p_values = np.array([association_p_value(runs[compared], *against) for runs in citing])
    linked = benjamini_hochberg(p_values, 1 - cited.reader.confidence).tolist()

    actions = []
    for code, runs, stands in zip(codes, citing, linked, strict=True):
        rows = np.flatnonzero(runs & gaps)
        naming = Counter(
            {
                each.name: int(np.count_nonzero(table.ranks(each)[rows]))
                for each in _rivals(cited.reader)
            }
        )
        prompts = len(np.unique(table.prompts[table.cells[rows]]))
        name, owner, rivals = cited.names[code], cited.owners[code], dict((+naming).most_common())
        actions.append(Action(name, owner, len(rows), int(with_us[code]), stands, rivals, prompts))
    return sorted(actions, key=lambda each: not each.linked)
