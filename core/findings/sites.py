"""What kind of site is this, whose is it, and can a brand get itself listed there?"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from howoften.core.matching.matcher import BrandSpec
from howoften.core.matching.names import brand_key, shortlist_key
from howoften.core.urls import clean_host, site_name

SiteKind = Literal["directory", "forum", "editorial", "video", "shop", "reference", "brand"]
SITE_KINDS: tuple[SiteKind, ...] = get_args(SiteKind)
Basis = Literal["user", "domain", "name", "known", "pages", "guess"]
"""Why: the user said so; it is a tracked domain; it bears the name of a brand; it is a well-known
site; its address or its pages show it; or nothing does."""

# Platforms whose addresses do not show what they are. A bare name stands for any ending.
_KNOWN: dict[SiteKind, str] = {
    "directory": "yelp bbb.org facebook instagram linkedin tripadvisor trustpilot g2.com capterra "
    "getapp softwareadvice trustradius gartner clutch.co producthunt alternativeto sourceforge "
    "angi.com thumbtack houzz homeadvisor nextdoor yellowpages yell.com checkatrade mapquest "
    "foursquare glassdoor zocdoc healthgrades avvo expertise.com crunchbase booking.com opentable "
    "provenexpert gelbeseiten pagesjaunes birdeye consumeraffairs goodfirms",
    "forum": "reddit quora stackoverflow stackexchange ycombinator.com x.com twitter discord "
    "mumsnet gutefrage zhihu dev.to",
    "editorial": "medium.com substack",
    "video": "youtube vimeo tiktok twitch bilibili dailymotion",
    "shop": "amazon ebay etsy walmart target.com bestbuy costco homedepot aliexpress zalando "
    "otto.de argos.co.uk idealo sephora chewy",
    "reference": "wikipedia wikidata wiktionary britannica arxiv doi.org researchgate nature.com "
    "sciencedirect springer ieee.org acm.org github gitlab pypi npmjs who.int europa.eu nhs.uk",
    "brand": "google microsoft apple.com openai chatgpt anthropic claude perplexity bing",
}
_KIND_OF = {name: kind for kind, names in _KNOWN.items() for name in names.split()}
_OFFICIAL = re.compile(r"(?:^|\.)(?:gov|gouv|edu|mil|ac)(?:\.[a-z]{2})?$")
_IN_NAME: dict[SiteKind, str] = {
    "forum": "forum|community",
    "directory": "directory|listings|reviews?$|ratings?$",
    "reference": "pedia$",
}
# A page counts for the first of these that it fits.
_IN_PAGES: dict[SiteKind, str] = {
    "forum": r"^(?:forums?|community|discuss)\.|/(?:forums?|threads?|discussions?|questions)/",
    "video": r"/(?:watch|videos?)\b",
    "directory": r"/(?:biz|profiles?|listings?|directory|compan(?:y|ies)|business(?:es)?)/",
    "editorial": r"\b(?:blog|news|articles?|best|top|vs|guides?|reviews?|compar\w+|20\d\d)\b",
    "shop": r"^(?:shop|store)\.|/(?:dp|shop|cart|collections)/",
    "reference": r"/wiki/",
    "brand": r"^(?:docs|help|support|developers?)\."
    r"|/(?:pricing|plans|features|docs|services?|about|contact|locations?)\b",
}
_AFFIXES = re.compile(r"^(?:get|try|use|go|my|the)|(?:app|hq|ai|io|inc|labs|code|online)$")
_SHORTEST_NAME = 3


class SiteChoice(NamedTuple):
    """What the user has said of a site."""

    kind: SiteKind
    owner: str | None = None


@dataclass(frozen=True)
class SiteProfile:
    name: str
    kind: SiteKind
    owner: str | None
    """A brand or company, tracked or not."""
    basis: Basis
    ours: bool = False
    rivals: bool = False
    """It belongs to a tracked rival, or to a name that the answers offer beside the brand."""

    @property
    def open(self) -> bool:
        """Whether the brand could get itself listed there."""
        return not (self.ours or self.rivals or self.kind in ("brand", "reference"))


@dataclass(frozen=True)
class Owners:
    """Who may own a site."""

    ours: Sequence[BrandSpec] = ()
    rivals: Sequence[BrandSpec] = ()
    offered: Collection[str] = ()
    """Untracked names that the answers put forward."""


def profile_sites(
    pages: Mapping[str, Mapping[str, int]], owners: Owners, chosen: Mapping[str, SiteChoice]
) -> dict[str, SiteProfile]:
    """`pages` has, for each site, how often each of its pages is cited.

    >>> owners = Owners([BrandSpec("Norvik")], [BrandSpec("Zento")])
    >>> found = profile_sites({"getzento.com": {}, "yelp.de": {}}, owners, {})
    >>> [(each.kind, each.owner, each.open) for each in found.values()]
    [('brand', 'Zento', False), ('directory', None, True)]
    """
    tracked = [*owners.ours, *owners.rivals]
    hosts = {
        host: one.name for one in tracked for each in one.domains if (host := clean_host(each))
    }
    spellings = [(name, one.name) for one in tracked for name in (one.name, *one.aliases)]
    by_name = _by_site_name(spellings)
    offered = _by_site_name([(name, name) for name in owners.offered])
    ours, rivals = (
        {shortlist_key(name) for one in side for name in (one.name, *one.aliases)}
        for side in (owners.ours, owners.rivals)
    )

    every_page = [page for of_site in pages.values() for page in of_site]
    # Some trackers cut every link down to its site, and then a home page tells nothing.
    whole_links = 2 * sum("/" in page for page in every_page) > len(every_page)

    def described(site: str) -> tuple[SiteKind, str | None, Basis]:
        if site in chosen:
            return *chosen[site], "user"
        if host := max((h for h in hosts if f".{site}".endswith(f".{h}")), key=len, default=None):
            return "brand", hosts[host], "domain"
        label = shortlist_key(site_name(site))
        keys = label, shortlist_key(site), _AFFIXES.sub("", label)
        if owner := next((by_name[key] for key in keys if key in by_name), None):
            return "brand", owner, "name"
        if kind := _KIND_OF.get(site) or _KIND_OF.get(site_name(site)):
            return kind, None, "known"
        if owner := next((offered[key] for key in keys if key in offered), None):
            return "brand", owner, "name"
        kind = _kind_shown(site, pages[site], whole_links)
        return kind or "editorial", None, "pages" if kind else "guess"

    profiles = {}
    for site in pages:
        kind, owner, basis = described(site)
        key = shortlist_key(owner or "")
        theirs = key not in ours and (key in rivals or bool(owner and kind == "brand"))
        profiles[site] = SiteProfile(site, kind, owner, basis, key in ours, theirs)
    return profiles


def is_about(page: str, name: str) -> bool:
    """Whether a page's address holds a name.

    >>> is_about("g2.com/products/marr-tull/reviews", "Marr Tull"), is_about("zed.dev/a", "Zed")
    (True, False)
    """
    words = re.findall(r"[^\W_]+", page.partition("/")[2].lower())
    runs = {"".join(words[at : at + size]) for at in range(len(words)) for size in range(1, 6)}
    return shortlist_key(name) in runs


def _by_site_name(spellings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Owners by a whole name and, as github.com is GitHub Copilot's, by a first word.

    A first word counts only where no other owner's name starts with it.
    """
    whole = {key(name): owner for name, owner in spellings for key in (shortlist_key, brand_key)}
    starts = {
        (shortlist_key(spelling.split()[0]), owner)
        for spelling, owner in spellings
        if len(spelling.split()) > 1
    }
    times = Counter(key for key, _ in starts)
    first = {key: owner for key, owner in starts if times[key] == 1}
    return {key: owner for key, owner in (first | whole).items() if len(key) >= _SHORTEST_NAME}


def _kind_shown(site: str, pages: Mapping[str, int], whole_links: bool) -> SiteKind | None:
    """An answer that cites a home page is pointing at the firm itself."""
    if _OFFICIAL.search(site):
        return "reference"
    for kind, pattern in _IN_NAME.items():
        if re.search(pattern, site_name(site)):
            return kind
    votes = Counter[SiteKind]()
    for page, times in pages.items():
        shown = (kind for kind, pattern in _IN_PAGES.items() if re.search(pattern, page.lower()))
        if whole_links and "/" not in page:
            votes["brand"] += times
        elif first := next(shown, None):
            votes[first] += times
    return votes.most_common(1)[0][0] if votes else None
