"""The sites and pages that the brand's mentions rest on, or its rivals', and its own."""

from dataclasses import dataclass

import numpy as np

from howoften.core.findings.evidence import Evidence
from howoften.core.findings.results import FEWEST_ANSWERS, Finding
from howoften.core.findings.sites import SiteProfile, is_about
from howoften.core.stats.change import newcombe
from howoften.core.stats.counts import Bools, divide
from howoften.core.stats.intervals import Interval, implied_runs, wilson

RESTS_ON = 0.4
"""The share of the brand's mentions with sources that one or two sites must cover."""
BACKS_RIVALS = 0.15
"""The share of the answers that leave the brand out, and have sources, that a site must be in."""
UNNAMED = 0.2
"""The share of the answers that cite the brand's site that must leave the brand out."""
_APART = 0.1
_SECOND_SITE_ADDS = 0.15
_ONE_PAGE = 0.6
_MOST_TRIED, _MOST_ROWS = 10, 4


@dataclass(frozen=True)
class Place:
    """A site and, if one page makes up most of its citations, that page."""

    site: SiteProfile
    page: str | None

    @property
    def name(self) -> str:
        return self.page or self.site.name


@dataclass(frozen=True, kw_only=True)
class OwnSources(Finding):
    """A `source` of the brand's mentions."""

    places: tuple[Place, ...]
    covered: Interval
    """Of the answers that name the brand and cite anything, those that cite one of `places`."""
    named: int
    """All that name the brand, with sources or not."""
    elsewhere: Interval | None
    """The same share of the answers that leave it out; `None` if none of them cites anything."""


@dataclass(frozen=True, kw_only=True)
class RivalSource(Finding):
    """A `source` that goes with the brand being left out."""

    place: Place
    without: Interval
    """Of the answers that leave the brand out and cite anything, those that cite the site."""
    with_brand: Interval | None
    rivals: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class CitedNotNamed(Finding):
    place: Place
    unnamed: Interval
    """Of the answers that cite the brand's own sites, those that do not name it."""


def source_findings(evidence: Evidence) -> list[Finding]:
    found = _own_sources(evidence), _rival_source(evidence), _cited_not_named(evidence)
    return [each for each in found if each]


def profiled(evidence: Evidence, among: Bools, fewest: int) -> list[tuple[int, SiteProfile]]:
    """The sites that these answers cite, most cited first."""
    sites = evidence.answers.sites
    codes = sites.most_cited(among, fewest)
    return [(code, site) for code in codes if (site := evidence.profiles.get(sites.names[code]))]


def place_of(evidence: Evidence, code: int, among: Bools) -> Place:
    answers = evidence.answers
    site = evidence.profiles[answers.sites.names[code]]
    pages = answers.pages.tally(among) * (answers.site_of_page == code)
    if pages.any() and pages.max() >= _ONE_PAGE * (answers.sites.citing(code) & among).sum():
        page = answers.pages.names[pages.argmax()]
        return Place(site, page if page != site.name else None)
    return Place(site, None)


def open_place(evidence: Evidence, code: int, among: Bools) -> Place:
    """As `place_of`, but never a rival's own entry, on which the brand has no place."""
    place = place_of(evidence, code, among)
    about = [name for name in evidence.answers.rivals if place.page and is_about(place.page, name)]
    return Place(place.site, None) if len(about) == 1 else place


def rivals_in(evidence: Evidence, among: Bools) -> tuple[str, ...]:
    """Those named in a third or more of these answers, most named first."""
    times = {name: int(named[among].sum()) for name, named in evidence.answers.rivals.items()}
    often = [name for name in times if times[name] and 3 * times[name] >= among.sum()]
    return tuple(sorted(often, key=lambda name: -times[name]))


def own_sites(evidence: Evidence) -> list[int]:
    return [code for code, site in profiled(evidence, evidence.in_play, 1) if site.ours]


def _own_sources(evidence: Evidence) -> OwnSources | None:
    answers = evidence.answers
    named, missing = (evidence.in_play & side for side in (answers.named, ~answers.named))
    ours, theirs = named & answers.cites, missing & answers.cites
    sites = profiled(evidence, ours, FEWEST_ANSWERS)[:_MOST_TRIED]
    citing = {code: answers.sites.citing(code) for code, _ in sites}
    # A site that is cited as much without the brand, or is a rival's, holds nothing up.
    codes = [
        code
        for code, site in sites
        if (site.ours or site.kind != "brand")
        and citing[code][ours].mean() - divide(citing[code][theirs].sum(), theirs.sum()) >= _APART
    ]
    if not codes:
        return None
    chosen, covering = codes[:1], citing[codes[0]]
    second = max(codes, key=lambda code: (citing[code] & ours & ~covering).sum())
    if (citing[second] & ours & ~covering).sum() >= _SECOND_SITE_ADDS * ours.sum():
        chosen, covering = [*chosen, second], covering | citing[second]
    elif covering[ours].all():
        chosen += [code for code in codes[1:2] if citing[code][ours].mean() >= RESTS_ON]
    covered = evidence.share(covering, ours)
    if covered.value < RESTS_ON:
        return None
    places = {code: place_of(evidence, code, ours) for code in (*chosen, *codes[:_MOST_ROWS])}
    against = missing & answers.recorded
    lead = _lead(evidence, covering, ours, theirs if theirs.any() else against, len(sites))
    if lead <= 0:
        return None
    return OwnSources(
        kind="source",
        brand=evidence.brand,
        subject=places[chosen[0]].site.name,
        tone="neutral",
        stake=evidence.points(ours) * lead,
        rows=tuple(
            evidence.share_row(place.site.name, citing[code], ours, marked=code in chosen)
            for code, place in places.items()
        )[:_MOST_ROWS],
        cell_ids=evidence.mostly_in(covering & ours),
        places=tuple(places[code] for code in chosen),
        covered=covered,
        named=int(named.sum()),
        elsewhere=evidence.share(covering, theirs) if theirs.any() else None,
    )


def _rival_source(evidence: Evidence) -> RivalSource | None:
    answers = evidence.answers
    sourced = evidence.in_play & answers.cites
    ours, theirs = sourced & answers.named, sourced & ~answers.named
    fewest = max(FEWEST_ANSWERS, int(np.ceil(BACKS_RIVALS * theirs.sum())))
    # That a rival's own site goes with the rival is no news.
    sites = [code for code, site in profiled(evidence, theirs, fewest) if site.kind != "brand"]
    leads = {
        code: _lead(evidence, answers.sites.citing(code), theirs, ours, len(sites))
        for code in sites[:_MOST_TRIED]
    }
    code = max(leads, key=leads.__getitem__, default=None)
    if code is None or leads[code] <= 0:
        return None
    citing, place = answers.sites.citing(code), open_place(evidence, code, theirs)
    rows = [evidence.share_row(f"Answers without {evidence.brand}", citing, theirs, marked=True)]
    if ours.any():
        rows.append(evidence.share_row(f"Answers with {evidence.brand}", citing, ours))
    return RivalSource(
        kind="source",
        brand=evidence.brand,
        subject=place.site.name,
        tone="risk",
        stake=evidence.points(theirs) * leads[code],
        rows=tuple(rows),
        cell_ids=evidence.mostly_in(citing & theirs),
        place=place,
        without=rows[0].rate,
        with_brand=rows[1].rate if ours.any() else None,
        rivals=rivals_in(evidence, citing & theirs),
    )


def _lead(evidence: Evidence, citing: Bools, these: Bools, those: Bools, tried: int) -> float:
    """The least by which these answers cite it more than those do, as the best of many sites."""
    confidence = 1 - (1 - evidence.confidence) / tried

    def cautious(among: Bools) -> Interval:
        worth = implied_runs(evidence.share(citing, among), evidence.confidence)
        hits, n = int(citing[among].sum()), int(among.sum())
        return wilson(hits, n, confidence=confidence, effective=worth)

    return newcombe(cautious(those), cautious(these))[0] if those.any() else cautious(these).low


def _cited_not_named(evidence: Evidence) -> CitedNotNamed | None:
    answers, codes = evidence.answers, own_sites(evidence)
    if not codes:
        return None
    citing = evidence.in_play & np.any([answers.sites.citing(code) for code in codes], axis=0)
    unnamed = citing & ~answers.named
    if unnamed.sum() < max(FEWEST_ANSWERS, UNNAMED * citing.sum()):
        return None
    tally = answers.sites.tally(unnamed)
    place = place_of(evidence, max(codes, key=lambda code: tally[code]), unnamed)
    rows = (
        evidence.share_row("Cited, not named", unnamed, citing, marked=True),
        evidence.share_row("Cited and named", answers.named, citing),
    )
    return CitedNotNamed(
        kind="cited_not_named",
        brand=evidence.brand,
        subject=place.site.name,
        tone="risk",
        stake=evidence.points(unnamed),
        rows=rows,
        cell_ids=evidence.mostly_in(unnamed),
        place=place,
        unnamed=rows[0].rate,
    )
