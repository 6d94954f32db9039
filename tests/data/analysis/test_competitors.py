import pytest

from howoften.core.records import BrandLabel
from howoften.data.analysis.competitors import answers_naming
from howoften.data.analysis.scope import Scope
from howoften.data.store.ingest import ingest
from tests.support.runs import run, runs, track


def board(cli, *flags):
    return {row["name"]: row for row in cli("competitors", *flags)["brands"]}


def test_a_competitor_entered_twice_counts_once(cli, db, project):
    ingest(db, project.id, runs(5, 10))
    cli("brand", "add", "Norvik")
    cli("brand", "add", "Zento", "--competitor")
    cli("brand", "add", "zento", "--competitor")
    assert [row["share_of_voice"] for row in board(cli).values()] == pytest.approx([0.5, 0.5])


def test_sentiment_is_a_share_of_the_answers_that_name_the_brand(cli, db, project):
    track(db, project, "Norvik")
    named = [
        run(labels=(BrandLabel("Norvik", sentiment=sentiment),), prompt=prompt)
        for sentiment, prompt in zip(["positive"] * 3 + ["negative"], "AAAB", strict=True)
    ]
    ingest(db, project.id, named + runs(0, 16))
    row = board(cli)["Norvik"]
    assert (row["positive_share"], row["positive_share_n"]) == (0.75, 4)


def test_the_four_figures_and_the_call(cli, db, project):
    track(db, project, "Norvik", "Zento", "Alda")
    texts = ["Zento, then Norvik."] * 10 + ["Norvik."] * 10 + ["Zento, then Alda."] * 20
    texts += ["Zento."] * 10
    ingest(db, project.id, [run(text, day=number % 10) for number, text in enumerate(texts)])
    found = board(cli)
    ours = found["Norvik"]
    assert (ours["rate"], ours["first_place"]) == (0.4, 0.2)
    assert (ours["share_of_voice"], ours["mean_rank"]) == pytest.approx((20 / 80, 1.5))
    assert [row["standing"] for row in found.values()] == ["behind", None, "too_close"]
    assert found["Zento"]["lead"] == pytest.approx(-0.4)
    assert "Norvik is behind Zento; against Alda it is too close" in cli.text("competitors")
    scope = Scope(project.id)
    assert [len(answers_naming(db, scope, "Norvik", first)) for first in (False, True)] == [20, 10]


def test_one_days_repeats_are_judged_at_an_assumed_rho_unless_other_days_show_it(cli, db, project):
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, runs(70, 100))
    found = cli("competitors")
    assert (found["assumed_rho"], found["brands"][1]["standing"]) == (0.3, "too_close")
    assert "ρ = 0.3" in found["summary"]

    ingest(db, project.id, [each for day in range(1, 8) for each in runs(7, 10, day=-day)])
    found = cli("competitors", "--from", "2026-03-02")
    assert (found["assumed_rho"], found["brands"][1]["standing"]) == (None, "ahead")
    assert found["brands"][1]["lead_n"] == 100


def test_each_rate_is_that_brands_own_headline(cli, db, project):
    track(db, project, "Norvik", "Zento")
    for day, named in enumerate([2, 7, 4]):
        ingest(db, project.id, runs(named, 8, day=day) + runs(1, 3, day=day, prompt="Zento or?"))
    for name, row in board(cli).items():
        headline = cli("rates", "--brand", name)["overall"]
        assert all(row[key] == headline[key] for key in ("rate", "low", "high", "n"))


def test_a_prompt_that_names_either_brand_decides_nothing(cli, db, project):
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, runs(10, 20) + runs(0, 200, prompt="Is Zento any good?"))
    zento = board(cli)["Zento"]
    assert (zento["standing"], zento["lead"], zento["lead_n"]) == (
        "too_close",
        pytest.approx(0),
        20,
    )
    assert zento["share_of_voice"] == pytest.approx(0.5)


def test_an_untracked_brand_is_matched_on_the_spot(cli, db, project):
    track(db, project, "Zento")
    ingest(db, project.id, runs(28, 30))
    assert board(cli, "--brand", "Norvik")["Zento"]["standing"] == "ahead"


@pytest.mark.parametrize(
    ("brands", "answers", "words"),
    [
        (["Norvik", "Zento"], [], "no usable answers"),
        (["Norvik", "Zento"], [run()], "not enough data"),
        (["Norvik"], [run()], "No competitor is tracked"),
    ],
)
def test_little_data_says_so(cli, db, project, brands, answers, words):
    track(db, project, *brands)
    ingest(db, project.id, answers)
    assert words in cli.text("competitors")
