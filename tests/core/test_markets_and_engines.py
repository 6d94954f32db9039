"""Spellings of markets and engines that must, and must not, be merged."""

import pytest

from howoften.core.engines import ENGINES, engine_label, engine_name
from howoften.core.markets import country_codes, market_code, market_label


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("US", ["us", "U.S.A.", "United States of America", "the United States", "en_US"]),
        ("GB", ["UK", "gb", "GBR", "Great Britain", "en-gb"]),
        ("US-CA", ["us-ca", "US_CA", "California", "California, US", "CA (USA)"]),
        ("US-GA", ["Georgia, US"]),
        ("US-TX", ["TX", "texas"]),
        ("TR", ["Türkiye", "Turkey"]),
        ("BE", ["de-BE"]),
        ("DE-BE", ["DE-BE"]),
        ("NA", ["NA", "Namibia"]),
        ("Nordics", ["nordics", " NORDICS "]),
    ],
)
def test_spellings_of_one_market(code, spellings):
    assert {market_code(spelling) for spelling in spellings} == {code}


def test_every_label_reads_back_as_its_name():
    assert all(market_code(market_label(code)) == code for code in country_codes())
    names = [*ENGINES, *(f"{name}-no-search" for name in ENGINES)]
    assert [engine_name(engine_label(name)) for name in names] == names


def test_an_app_its_api_and_search_off_are_different_engines():
    spellings = ["ChatGPT", "ChatGPT API", "ChatGPT (no search)", "OpenAI", "gpt-5"]
    assert len(set(map(engine_name, spellings))) == len(spellings)
