import pytest

from howoften.core.reading.links import links_in, places_cited, sources_of
from howoften.core.records import Source
from tests.support.runs import run

PICTURE = Source("https://encrypted-tbn2.gstatic.com/shopping?q=tbn:1")


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Good ([a](https://a.com/x), [b](https://b.com/y_(z))).", ["a.com/x", "b.com/y_(z)"]),
        ('Good [1].\n\n[1]: https://a.com/x "Title"', ["a.com/x"]),
        ("See https://a.com/x. (https://b.com) **https://c.com**", ["a.com/x", "b.com", "c.com"]),
        ('<https://a.com/x> <a href="https://b.com/y">b</a>', ["a.com/x", "b.com/y"]),
        ("[https://a.com/x](https://a.com/x) and https://a.com/x", ["a.com/x"]),
        ("见https://a.com/x，也见https://b.com/y。", ["a.com/x", "b.com/y"]),
        (r"https://a.com/x\_y", ["a.com/x_y"]),
        ('[![a](https://img.com/a.png)](https://a.com/x) <img src="https://b.com/a">', ["a.com/x"]),
        ("```\ncurl https://api.a.com\n```\nOpen http://localhost:80 or a.com", []),
    ],
)  # fmt: skip
def test_links_are_found_however_they_are_written(text, links):
    assert [each.url.removeprefix("https://") for each in links_in(text)] == links


def test_a_label_names_the_publisher_behind_a_redirect():
    text = "Good [guide.com](https://vertexaisearch.cloud.google.com/grounding-api-redirect/A1)"
    assert places_cited(run(text)) == [("guide.com", None)]


def test_links_in_the_text_count_only_where_none_were_recorded():
    text, recorded = "Good: https://a.com/x", Source("https://b.com/y")
    assert sources_of(run(text, citations=(recorded, PICTURE))) == (recorded,)
    for citations in (None, (), (PICTURE,)):
        assert sources_of(run(text, citations=citations)) == (Source("https://a.com/x"),)
    assert sources_of(run(text, citations=(), searched=False)) == ()


def test_no_links_and_no_record_is_not_measured():
    assert sources_of(run("Good: https://chatgpt.com/?hints=search&q=rota")) is None
    assert sources_of(run("Good.", citations=(PICTURE,))) == ()
