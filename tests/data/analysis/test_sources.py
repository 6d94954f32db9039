import numpy as np
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

from howoften.core.records import Source
from howoften.core.stats.association import association_p_value
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.sources import answers_citing
from howoften.data.store.ingest import ingest
from howoften.data.store.uploads import start_upload
from tests.support.runs import run, track

REDIRECT = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/Ab1"


def citing(*links, answer="Norvik is good.", times=1, **fields):
    sources = tuple(Source(link if "://" in link else f"https://{link}") for link in links)
    return [run(answer, citations=sources, **fields) for _ in range(times)]


def listed(cli, *flags):
    return {row["name"]: row for row in cli("sources", *flags)["sources"]}


def test_unrecorded_citations_stay_out_and_no_citations_count(cli, db, project):
    answers = citing("guide.com/a", "guide.com/b", times=3) + citing() + [run(), run()]
    ingest(db, project.id, answers)
    found = cli("sources")
    (site,) = found["sources"]
    assert (site["rate"], site["citing"], site["n"], found["unrecorded"]) == (0.75, 3, 4, 2)
    assert site["low"] == pytest.approx(0.3006, abs=1e-4)


def test_links_in_the_text_stand_in_and_answers_without_one_cite_nothing(cli, db, project):
    linked, plain = "Norvik is good. ([Guide](https://guide.com/a))", "Norvik is good."
    upload = start_upload(db, project.id, "answers.csv")
    ingest(db, project.id, [run(plain), run(linked, day=1), run(plain, day=2)], upload)
    ingest(db, project.id, [run(plain, day=2), run(linked, day=3)])
    # Nothing shows that these two would have kept a link.
    ingest(db, project.id, [run(plain, day=-9), run(plain, day=1, engine="gemini")])
    found = cli("sources")
    (site,) = found["sources"]
    assert (site["name"], site["citing"], site["n"]) == ("guide.com", 2, 5)
    assert (found["from_text"], found["unrecorded"]) == (5, 2)
    assert "the links in the text are counted" in found["summary"]


def test_a_rate_is_also_given_among_the_answers_that_searched(cli, db, project):
    searching = citing("guide.com/a", times=3, searched=True) + citing(searched=True)
    ingest(db, project.id, searching)
    assert "that searched" not in cli("sources")["summary"]
    ingest(db, project.id, citing(times=2, searched=False))
    found = cli("sources")
    (site,) = found["sources"]
    assert (site["rate"], site["citing_searched"], site["searched"]) == (0.5, 3, 4)
    assert (found["searched"], found["not_searched"]) == (4, 2)
    assert "3 of the 4 that searched" in found["summary"]
    ingest(db, project.id, citing("guide.com/a"))
    assert "3 of the 4 known to have searched" in cli("sources")["summary"]


def test_an_engines_picture_is_neither_a_site_nor_a_hidden_one(cli, db, project):
    ingest(db, project.id, citing("guide.com/a", "th.bing.com/th/id/1"))
    assert list(listed(cli)) == ["guide.com"]
    assert "not show" not in cli("sources")["summary"]


def test_pages_are_normalised_and_redirects_are_not_sites(cli, db, project):
    ingest(
        db,
        project.id,
        [
            *citing("http://www.guide.com/a/?utm_source=openai", "youtube.com/watch?v=one"),
            *citing("guide.com/a", "youtube.com/watch?v=two"),
            run(citations=(Source(REDIRECT, "guide.com"), Source(REDIRECT + "2"))),
        ],
    )
    assert {name: row["citing"] for name, row in listed(cli).items()} == {
        "guide.com": 3,
        "youtube.com": 2,
    }
    assert {name: row["citing"] for name, row in listed(cli, "--pages").items()} == {
        "guide.com/a": 2,
        "youtube.com/watch?v=one": 1,
        "youtube.com/watch?v=two": 1,
    }
    assert "1 citation does not show the site" in cli.text("sources")


def test_owners_go_by_host_and_a_subdomain_can_be_a_site(cli, db, project):
    cli("brand", "add", "Norvik", "--domain", "norvik.com")
    cli("brand", "add", "Zento", "--competitor", "--domain", "zento.host.com")
    links = [
        "blog.com/norvik.com",
        "help.norvik.com",
        "zento.host.com/a",
        "host.com/zento.host.com",
    ]
    ingest(db, project.id, [each for link in links for each in citing(link)])
    assert {name: row["owner"] for name, row in listed(cli).items()} == {
        "blog.com": "third_party",
        "norvik.com": "own",
        "zento.host.com": "competitor",
        "host.com": "third_party",
    }
    shares = {owner: rate["rate"] for owner, rate in cli("sources")["by_owner"].items()}
    assert shares == {"own": 0.25, "competitor": 0.25, "third_party": 0.5}
    assert "norvik.com" in listed(cli, "--top", "1")


def test_a_real_rise_is_called_and_a_steady_site_is_not(cli, db, project):
    for day in range(14):
        rising = 1 + day % 2 if day < 7 else 8 + day % 2
        ingest(db, project.id, citing("new.com", "old.com", times=rising, day=day))
        ingest(db, project.id, citing("old.com", times=10 - rising, day=day))
    periods = "--before", "2026-03-02..2026-03-08", "--after", "2026-03-09..2026-03-15"
    for found in (listed(cli), listed(cli, "--from", "2026-03-09", *periods)):
        assert (found["new.com"]["verdict"], found["old.com"]["verdict"]) == ("up", "noise")
        assert found["new.com"]["difference"] == pytest.approx((60 - 10) / 70)
    assert "both periods" in cli.refusal("sources", *periods[:2])


def test_the_action_list_counts_gaps_and_opens_them(cli, db, project):
    track(db, project, "Norvik", "Zento")
    ingest(
        db,
        project.id,
        [
            *citing("forum.com", "wiki.org", answer="Zento is good.", times=12),
            *citing("wiki.org", answer="Zento is good.", times=3),
            *citing("wiki.org", answer="Norvik or Zento.", times=14),
            *citing("wiki.org", "forum.com", answer="Norvik."),
            *citing("nobody.org", answer="It depends."),
            *citing("forum.com", answer="Zento.", prompt="Instead of Norvik?"),
        ],
    )
    found = cli("sources")
    assert (found["gaps"], found["named"]) == (15, 15)
    assert [(a["site"], a["gaps"], a["with_us"], a["linked"]) for a in found["actions"]] == [
        ("forum.com", 12, 1, True),
        ("wiki.org", 15, 15, False),
    ]
    assert found["actions"][0]["competitors"] == {"Zento": 12}
    assert "does not show that a site causes" in found["summary"]
    assert len(answers_citing(db, Scope(project.id), "site", "forum.com", only_gaps=True)) == 12


def test_the_association_matches_statsmodels():
    rng = np.random.default_rng(2)
    cells, first = np.repeat(range(4), 30), rng.random(120) < 0.5
    second = rng.random(120) < 0.3 + 0.25 * first
    table = StratifiedTable.from_data(0, 1, 2, np.column_stack([first, second, cells]))
    found = association_p_value(first, second, cells, np.zeros(120, dtype=int))
    assert 2 * found == pytest.approx(table.test_null_odds(correction=True).pvalue)


def test_days_on_which_both_are_common_by_chance_are_seldom_a_link():
    rng = np.random.default_rng(5)
    days, cells = np.repeat(range(14), 60), np.tile(range(10), 84)
    p_values = [
        association_p_value(*(rng.random((2, 840)) < rng.beta(3, 3, (2, 14))[:, days]), cells, days)
        for _ in range(400)
    ]
    assert np.mean(np.array(p_values) < 0.05) <= 0.08


@pytest.mark.parametrize(
    ("answers", "words"),
    [([], "no usable answers"), ([run()], "not recorded"), (citing(), "No source is cited")],
)
def test_no_sources_says_why(cli, db, project, answers, words):
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, answers)
    assert words in cli.text("sources")
