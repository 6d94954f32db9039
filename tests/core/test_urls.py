import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from howoften.core.records import Source
from howoften.core.urls import Location, clean_host, is_furniture, locate, safe_link

REDIRECT = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/AbC"


def page(url):
    return locate(Source(url)).page


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("http://www.guide.com/a/?utm_source=openai", "https://guide.com/a"),
        ("HTTPS://Guide.COM.:443/a#:~:text=b", "guide.com/a"),
        ("https://guide.com/a?y=2&x=1&gclid=9", "https://guide.com/a?x=1&amp;y=2"),
        ("https://guide.com/caf%c3%a9%7E", "https://guide.com/café~"),
        ("https://bücher.de/a", "https://xn--bcher-kva.de/a"),
        ("https://youtu.be/one?si=x", "https://m.youtube.com/watch?v=one&t=30"),
        ("https://www.google.com/url?q=https%3A%2F%2Fguide.com%2Fa&sa=U", "https://guide.com/a"),
        ("https://guide.com", "https://guide.com/"),
    ],
)
def test_two_spellings_are_one_page(one, other):
    assert page(one) == page(other) is not None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("youtube.com/watch?v=one", "youtube.com/watch?v=two"),
        ("https://guide.com/a?id=1", "https://guide.com/a?id=2"),
        ("https://guide.com/Ab", "https://guide.com/ab"),
        ("https://guide.com/a%2Fb", "https://guide.com/a/b"),
        ("https://help.guide.com/a", "https://guide.com/a"),
        ("https://guide.com/#/one", "https://guide.com/#/two"),
    ],
)
def test_different_content_is_two_pages(one, other):
    assert len({page(one), page(other), None}) == 3


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        ("https://shop.guide.co.uk/a", "guide.co.uk"),
        ("https://one.github.io/a", "one.github.io"),
        ("https://a.example/x", "a.example"),
        ("https://www.help.b.test/x", "b.test"),
        ("https://norvik.com@guide.com/a", "guide.com"),
        ("https://192.0.2.7:8080/a", "192.0.2.7"),
        ("https://[2001:db8::1]/a", "[2001:db8::1]"),
    ],
)
def test_the_domain_is_the_registrable_one(url, domain):
    assert locate(Source(url)).domain == domain


def test_a_bare_domain_has_no_page():
    assert locate(Source("Reddit.com")) == Location("reddit.com", None)


@pytest.mark.parametrize(
    ("details", "location"),
    [
        ({"title": "guide.com"}, ("guide.com", None)),
        ({"title": "Ten tools", "domain": "www.guide.com"}, ("guide.com", None)),
        ({"title": "x.com", "resolved_url": "https://guide.com/a"}, ("guide.com", "guide.com/a")),
        ({"title": "Node.js"}, (None, None)),
        ({}, (None, None)),
    ],
)
def test_a_redirect_stands_for_its_publisher_or_is_unknown(details, location):
    assert locate(Source(REDIRECT, **details)) == location


@pytest.mark.parametrize(
    "url",
    [
        "https://www.google.com/goto?url=https%3A%2F%2Fguide.com%2Fa",
        "https://www.google.co.uk/url?sa=t&url=https://guide.com/a",
        "https://www.google.de/amp/s/guide.com/a",
        "https://www.google.com/imgres?imgurl=https://cdn.example/1.png&imgrefurl=https://guide.com/a",
        "https://translate.google.com/translate?u=https://guide.com/a&hl=da",
        "https://www.bing.com/ck/a?!&&p=1f&u=a1aHR0cHM6Ly9ndWlkZS5jb20vYQ&ntb=1",
        "https://r.search.yahoo.com/_ylt=A/RV=2/RU=https%3a%2f%2fguide.com%2fa/RK=2/RS=x",
        "https://l.meta.ai/?u=https%3A%2F%2Fguide.com%2Fa",
        "https://chatgpt.com/leaving?to=https%3A%2F%2Fguide.com%2Fa",
    ],
)
def test_an_engines_redirect_is_read_through(url):
    assert locate(Source(url)) == ("guide.com", "guide.com/a")


@pytest.mark.parametrize(
    "url",
    ["https://google.dk/goto?url=CAE1", "https://www.bing.com/aclick?ld=1", "https://t.co/A1"],
)
def test_a_sealed_redirect_is_never_the_engines_own_site(url):
    assert locate(Source(url, domain=clean_host(url))) == (None, None)
    assert locate(Source(url, domain="guide.com")) == ("guide.com", None)
    assert not is_furniture(url)


def test_a_stated_publisher_shows_up_a_redirect_that_is_not_known():
    assert locate(Source("https://go.engine.example/1", domain="guide.com")) == ("guide.com", None)
    assert locate(Source("https://a.github.io/x", domain="github.io")).page == "a.github.io/x"
    assert locate(Source("https://youtu.be/x", domain="youtu.be")).page == "youtube.com/watch?v=x"


@pytest.mark.parametrize(
    "url",
    [
        "https://images.openai.com/static-rsc-1/A1",
        "https://encrypted-tbn0.gstatic.com/images?q=tbn:A1",
        "https://lh3.googleusercontent.com/p/A1",
        "https://www.google.com/s2/favicons?domain=guide.com",
        "https://www.google.com/search?q=tavo",
        "https://tse2.mm.bing.net/th?id=1",
        "https://th.bing.com/th/id/1",
        "https://pplx-res.cloudinary.com/image/upload/1.jpg",
        "https://r2cdn.perplexity.ai/logo.png",
        "https://chatgpt.com/?hints=search&q=tavo",
    ],
)
def test_an_engines_pictures_and_results_pages_are_no_sources(url):
    assert is_furniture(url)
    assert locate(Source(url, domain=clean_host(url))) == (None, None)


@pytest.mark.parametrize(
    "url",
    [
        "https://support.google.com/a",
        "https://www.google.com/maps/place/Tavo",
        "https://openai.com/index/a",
        "https://www.perplexity.ai/hub/blog/a",
        "https://guide.com/search?q=https://tavo.io",
    ],
)
def test_what_an_engines_maker_publishes_is_a_source(url):
    assert clean_host(url).endswith(locate(Source(url)).domain)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "http://",
        "http://[bad",
        "a b.com",
        "javascript:alert(1)",
        "mailto:a@b.com",
        "ftp://a.com",
    ],
)
def test_what_is_no_web_link_has_no_place_and_is_not_linked(url):
    assert (*locate(Source(url)), clean_host(url), safe_link(Source(url))) == (None,) * 4


def test_a_link_prefers_the_resolved_address_and_cannot_break_out_of_markup():
    source = Source(REDIRECT, resolved_url='https://guide.com/"><b>')
    assert safe_link(source) == "https://guide.com/%22%3E%3Cb%3E"


PIECES = [*"/:@?#%[].&= \n\x00\ud800é", "https://", "guide.com", "%ff", "xn--", "google.com/url?q="]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.booleans())
def test_any_text_gives_a_storable_location(text, on_a_site):
    source = Source("https://guide.com/" * on_a_site + text, title=text)
    for part in (*locate(source), safe_link(source)):
        assert part is None or part.isprintable()


def test_the_suffix_list_needs_no_network_and_writes_nothing(tmp_path):
    script = (
        "import sys; from howoften.core.urls import Source, locate;"
        "sys.addaudithook(lambda event, _: event == 'socket.getaddrinfo' and sys.exit(event));"
        "print(locate(Source('a.b.co.uk')).domain)"
    )
    home = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TLDEXTRACT_CACHE"), str(tmp_path))
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | home)
    assert (output.strip(), list(tmp_path.iterdir())) == (b"b.co.uk", [])
