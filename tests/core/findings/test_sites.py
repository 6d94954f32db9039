import json

import pytest

from howoften.core.findings.searches import searches_in
from howoften.core.findings.sites import Owners, profile_sites
from howoften.core.matching.matcher import BrandSpec

OWNERS = Owners(
    ours=[BrandSpec("Norvik", domains=("nvk.io",))],
    rivals=[BrandSpec("CodeHub Pilot"), BrandSpec("Zento"), BrandSpec("Marr & Tull")],
    offered=["Oakendo", "Yelp"],
)


@pytest.mark.parametrize(
    ("site", "page", "kind", "owner", "is_open"),
    [
        ("nvk.io", "nvk.io/blog/a", "brand", "Norvik", False),
        ("norvik.de", None, "brand", "Norvik", False),
        ("codehub.com", "codehub.com/blog/best-tools", "brand", "CodeHub Pilot", False),
        ("tryzento.com", None, "brand", "Zento", False),
        ("marrandtull.co.uk", None, "brand", "Marr & Tull", False),
        ("oakendo.com", "oakendo.com/blog/top-10", "brand", "Oakendo", False),
        ("yelp.co.uk", None, "directory", None, True),
        ("roofers.org", "roofers.org/listing/norvik", "directory", None, True),
        ("bikeforum.net", None, "forum", None, True),
        ("youtube.com", None, "video", None, True),
        ("amazon.de", None, "shop", None, True),
        ("ledger.com", "ledger.com/news/best-tools", "editorial", None, True),
        ("ledger.com", "ledger.com/pricing", "brand", None, False),
        ("tax.gov.uk", "tax.gov.uk/guides/vat", "reference", None, False),
        ("wikipedia.org", None, "reference", None, False),
    ],
)
def test_a_sites_type_and_owner_are_suggested(site, page, kind, owner, is_open):
    found = profile_sites({site: {page: 1} if page else {}}, OWNERS, {})[site]
    assert (found.kind, found.owner, found.open) == (kind, owner, is_open)


def test_a_cited_home_page_marks_a_firm_unless_all_links_are_cut_short():
    homes = {"a-roofs.com": {"a-roofs.com": 3}}
    deep = {site: {f"{site}/news/a": 1} for site in ("one.com", "two.com")}
    assert profile_sites(homes, OWNERS, {})["a-roofs.com"].open
    assert not profile_sites(homes | deep, OWNERS, {})["a-roofs.com"].open


@pytest.mark.parametrize("payload", [None, "text", 3, [], {"queries": None}, {"query": "Prompt?"}])
def test_a_reply_that_tells_no_search_gives_none(payload):
    assert searches_in(payload) == []


def test_searches_are_read_from_each_providers_recorded_reply(shared):
    for path in (shared / "data/api-responses").glob("*.json"):
        searches = searches_in(json.loads(path.read_text()))
        assert 1 <= len(searches) <= 10, path.name
