"""Who is named and what is cited in each answer, as the rules of the findings take it."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from sqlalchemy import select
from sqlmodel import col

from howoften.core.findings.evidence import Answers, Links
from howoften.core.findings.sites import Owners, SiteProfile, profile_sites
from howoften.core.matching.names import shortlist_key
from howoften.core.stats.counts import Bools, Ints
from howoften.core.urls import clean_host
from howoften.data.analysis.queries.cited import citations_of, own_ids
from howoften.data.analysis.queries.day_columns import literal_ids
from howoften.data.analysis.queries.run_contents import RunContents
from howoften.data.analysis.queries.run_table import SEARCH_FLAGS, RunTable
from howoften.data.analysis.scope import Reader
from howoften.data.store.scoring import spec_of
from howoften.data.store.tables import Answer
from howoften.data.store.work import site_choices

MOST_ANSWERS = 20_000
"""Past this, only evenly spread days are read one answer at a time."""
PROFILED = 200
_SKIMMED = 150
_LISTED_RIVALS = _PAGES_A_SITE = 10
_OPTION = re.compile(r"(?m)^[-*#|\d.) ]{0,8}\*\*\[?(?:\d+\. )?([^*\]\n(:–—]{2,40})")


class AnswerReader:
    """A reader's usable answers, on prompts that do not name the brand."""

    def __init__(self, reader: Reader, cells: Bools) -> None:
        """`cells` marks those of `reader.cells` to keep, which `Answers.cells` then numbers."""
        self.reader, self.table = reader, RunTable(reader, **SEARCH_FLAGS)
        self.kept = cells[self.table.cells]
        self._cells = (np.cumsum(cells) - 1)[self.table.cells[self.kept]]
        self._places = np.append(np.where(self.kept, np.cumsum(self.kept) - 1, -1), -1)

    @cached_property
    def answers(self) -> Answers:
        reader, kept, columns = self.reader, self.kept, self.table.columns
        ranks = {one.id: self.table.ranks(one)[kept] for one in reader.brands}
        ours = own_ids(reader)
        rivals = {one.name: ranks[one.id] > 0 for one in reader.brands if one.id not in ours}
        sites, pages, site_of_page = self._links()
        return Answers(
            ids=self.table.ids[kept],
            cells=self._cells,
            days=self.table.ordinals[kept],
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

    def _links(self) -> tuple[Links, Links, Ints]:
        run_ids, domains, pages = citations_of(self.reader)
        rows, size = self._place_of(run_ids), len(self._cells)
        known = (rows >= 0) & (domains != "")
        rows, domains, pages = rows[known], domains[known], pages[known]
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
