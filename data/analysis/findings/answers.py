"""Who is named and what is cited in each answer, as the rules of the findings take it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from sqlalchemy import func, select
from sqlmodel import col

from howoften.core.findings.evidence import Answers, Links, Names
from howoften.core.findings.sites import Owners, SiteProfile, profile_sites
from howoften.core.matching.names import shortlist_key
from howoften.core.stats.counts import Bools, Ints
from howoften.core.urls import clean_host
from howoften.data.analysis.queries.cited import own_ids
from howoften.data.analysis.queries.run_contents import RunContents
from howoften.data.analysis.queries.run_table import RunTable, flag, read_columns
from howoften.data.analysis.scope import UNTRACKED, Reader, literal_ids
from howoften.data.store.scoring import spec_of
from howoften.data.store.tables import Answer, Citation, Mention, Run
from howoften.data.store.work import site_choices

MOST_ANSWERS = 20_000
"""Past this, only evenly spread days are read one answer at a time."""
PROFILED = 200
_FEWEST_DAYS = 4
_SKIMMED = 150
_LISTED_RIVALS = _PAGES_A_SITE = 10
_OPTION = re.compile(r"(?m)^[-*#|\d.) ]{0,8}\*\*\[?(?:\d+\. )?([^*\]\n(:–—]{2,40})")


def spread_days(days: Ints, runs: int, most: int = MOST_ANSWERS) -> Ints:
    """As many of these days, which hold `runs` answers, as hold about `most`."""
    wanted = min(len(days), max(_FEWEST_DAYS, len(days) * most // max(runs, 1)))
    return np.sort(days[np.linspace(len(days) - 1, 0, wanted).round().astype(int)])


class AnswerReader:
    """The usable answers of some days, on prompts that do not name the brand."""

    def __init__(self, reader: Reader, days: Ints, cells: Bools) -> None:
        """`cells` marks those of `reader.cells` to keep, which `Answers.cells` then numbers."""
        self.reader, self._days = reader, literal_ids(days.tolist())
        self.table = RunTable(
            reader,
            col(Run.day).in_(self._days),
            recorded=flag(Run.has_citations),
            searched=flag(Run.searched),
            day=col(Run.day),
        )
        self.kept = cells[self.table.cells]
        self._cells = (np.cumsum(cells) - 1)[self.table.cells[self.kept]]
        self._places = np.append(np.where(self.kept, np.cumsum(self.kept) - 1, -1), -1)

    @cached_property
    def answers(self) -> Answers:
        reader, kept, columns = self.reader, self.kept, self.table.columns
        ranks, ours = self._ranks(), own_ids(reader)
        rivals = {one.name: ranks[one.id] > 0 for one in reader.brands if one.id not in ours}
        sites, pages, site_of_page = self._links()
        return Answers(
            ids=self.table.ids[kept],
            cells=self._cells,
            days=columns["day"][kept],
            ranks=ranks[reader.brand.id] if reader.brands else np.zeros_like(self._cells),
            rivals=rivals,
            recorded=(columns["recorded"][kept] == 1) | sites.any(),
            sites=sites,
            pages=pages,
            site_of_page=site_of_page,
        )

    def with_listed_rivals(self) -> Answers:
        """Where no rival is tracked, the names in imported lists stand in for them."""
        if self.answers.rivals or not self._skimmed[0]:
            return self.answers
        contents = RunContents(self.table)
        lists = contents.shortlists(np.flatnonzero(self.kept))
        ours = {shortlist_key(brand.name) for brand in self.reader.brands}
        beside = [keys for keys, named in zip(lists, self.answers.named, strict=True) if named]
        keys = (
            key
            for some in (lists, beside)
            for key, _ in Counter(chain.from_iterable(some)).most_common(_LISTED_RIVALS)
        )
        rivals = {
            name.title() if name.islower() else name: np.array([key in each for each in lists])
            for key in dict.fromkeys(keys)
            if key not in ours and (name := contents.names[key])
        }
        return replace(self.answers, rivals=rivals)

    @cached_property
    def searched(self) -> Bools:
        """An answer that cites something has searched, unless its provider says that it did not."""
        said = self.table.columns["searched"][self.kept]
        return np.asarray(self.answers.recorded & np.where(said < 0, self.answers.cites, said == 1))

    def profiles(self, most: int = PROFILED) -> dict[str, SiteProfile]:
        """Of the most cited sites, also where the brand is left out, and of tracked domains."""
        reader, answers = self.reader, self.answers
        everything = np.ones(len(answers.ids), bool)
        codes = [
            code
            for among in (everything, ~answers.named)
            for code in answers.sites.most_cited(among)[:most]
        ]
        codes += np.flatnonzero(pd.Index(answers.sites.names).isin(self._hosts)).tolist()
        pages: dict[str, dict[str, int]] = {answers.sites.names[code]: {} for code in codes}
        if not pages:
            return {}
        times = answers.pages.tally(everything)
        order = np.argsort(-times, kind="stable")
        for code in order[np.isin(answers.site_of_page[order], codes)].tolist():
            of_site = pages[answers.sites.names[answers.site_of_page[code]]]
            if len(of_site) < _PAGES_A_SITE:
                of_site[answers.pages.names[code]] = int(times[code])
        ours = own_ids(reader)
        listed, offered = self._skimmed
        owners = Owners(
            [spec_of(brand) for brand in reader.brands if brand.id in ours],
            [spec_of(brand) for brand in reader.brands if brand.id not in ours],
            [*offered, *listed],
        )
        return profile_sites(pages, owners, site_choices(reader.session, reader.project.id))

    @cached_property
    def _skimmed(self) -> tuple[list[str], list[str]]:
        """From some answers: the names in their lists, and those that head their items."""
        ids = np.random.default_rng(0).permutation(self.table.ids[self.kept])[:_SKIMMED]
        query = select(col(Answer.brands), col(Answer.entities), col(Answer.text))
        rows = self.reader.session.connection().execute(
            query.where(col(Answer.run_id).in_(literal_ids(ids.tolist())))
        )
        listed, offered = Counter[str](), Counter[str]()
        for brands, entities, text in rows:
            listed.update(brands or entities or ())
            offered.update({name.strip() for name in _OPTION.findall(text or "")})
        return sorted(listed), sorted(name for name, times in offered.items() if times > 1)

    @cached_property
    def _hosts(self) -> set[str]:
        return {clean_host(each) or "" for brand in self.reader.brands for each in brand.domains}

    def _place_of(self, run_ids: Ints) -> Ints:
        return self._places[self.table.rows_of(run_ids)]

    def _ranks(self) -> dict[int, Ints]:
        reader = self.reader
        if UNTRACKED in reader.scorer.ids:
            return {one.id: self.table.ranks(one)[self.kept] for one in reader.brands}
        run_ids, brand_ids, places = read_columns(
            reader,
            [Mention.run_id, Mention.brand_id, Mention.rank],
            col(Mention.brand_id).in_(reader.scorer.ids),
            col(Mention.day).in_(self._days),
        )
        rows, size = self._place_of(run_ids), len(self._cells)
        return {
            brand: np.bincount(rows[its], places[its], size).astype(np.int64)
            for brand in reader.scorer.ids
            for its in [(brand_ids == brand) & (rows >= 0)]
        }

    def _links(self) -> tuple[Links, Links, Ints]:
        run_ids, domains, pages = read_columns(
            self.reader,
            [Citation.run_id, func.coalesce(Citation.domain, ""), func.coalesce(Citation.page, "")],
            col(Citation.project_id) == self.reader.project.id,
            col(Citation.day).in_(self._days),
        )
        rows, size = self._place_of(run_ids), len(self._cells)
        known = (rows >= 0) & (domains != "")
        rows, domains, pages = rows[known], domains[known], pages[known]
        for host, on_host in self._subdomains(domains, pages):
            domains[on_host] = host
        site_codes, sites = pd.factorize(domains, sort=True)
        paged = pages != ""
        page_codes, names = pd.factorize(pages[paged], sort=True)
        site_of_page = np.zeros(len(names), np.int64)
        site_of_page[page_codes] = site_codes[paged]
        return (
            Links.of(np.asarray(sites), site_codes, rows, size),
            Links.of(np.asarray(names), page_codes, rows[paged], size),
            site_of_page,
        )

    def _subdomains(self, domains: Names, pages: Names) -> Iterator[tuple[str, Ints]]:
        """A brand that lives on a subdomain, like norvik.medium.com, is a site of its own."""
        cited = set(domains)
        for host in sorted(self._hosts - cited, key=len):
            parents = [domain for domain in cited if host.endswith(f".{domain}")]
            under = np.flatnonzero(pd.Index(domains).isin(parents))
            on_host = re.compile(rf"(?:[^/]*\.)?{re.escape(host)}(?:[/?:]|$)")
            yield host, under[[bool(on_host.match(page)) for page in pages[under]]]
