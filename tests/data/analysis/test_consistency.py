import csv

import pytest

from howoften.core.matching.matcher import BrandSpec
from howoften.data.analysis import consistency as analysis
from howoften.data.analysis.scope import Scope
from howoften.data.store.brands import add_brand
from howoften.data.store.ingest import ingest
from tests.support.runs import run, track


def listing(*lists, **fields):
    return [run(None, brands=tuple(names.split(",")), **fields) for names in lists]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["responses.csv", "brand_mentions.csv"])
def test_pressfront_gives_the_published_figures(cli, shared, name):
    folder = shared / "data" / "pressfront"
    cli("import", folder / name, "--set", "collected_at=2026-09-13", "--set", "market=US")
    found = cli("consistency")
    assert round(found["overall"], 3) == 0.695
    assert {engine: round(value, 3) for engine, value in found["by_engine"].items()} == {
        "chatgpt": 0.871,
        "gemini": 0.518,
    }
    assert (found["core"], found["tail"], found["slots"]) == (71, 34, 127)

    ids = {row["question"]: row["question_id"] for row in read_csv(folder / "responses.csv")}
    assert {
        (ids.get(cell["prompt"], cell["prompt"]), cell["engine"]): (
            int(cell["consistency"] * 100 + 0.5),
            cell["n"],
        )
        for cell in found["cells"]
    } == {
        (row["question_id"], row["engine"]): (
            int(row["consistency_pct"]),
            int(row["n_runs_scored"]),
        )
        for row in read_csv(folder / "consistency_by_question.csv")
    }
    interval = found["intervals"]["overall"]
    assert interval["low"] < found["overall"] < interval["high"]


def test_spellings_are_one_brand_in_any_script(cli, db, project):
    ingest(db, project.id, listing("Zento.io,星澜,Ключ", "zento io,星 澜,КЛЮЧ,月影"))
    (cell,) = cli("consistency")["cells"]
    assert (cell["consistency"], cell["tail"]) == (0.75, ["月影"])


def test_an_imported_list_wins_over_the_text(cli, db, project):
    track(db, project, "Norvik", "Zento")
    lists = [("Alda", "Brio"), ("Alda", "Corso")]
    ingest(db, project.id, [run("Norvik and Zento.", brands=names) for names in lists])
    assert cli("consistency")["overall"] == pytest.approx(1 / 3)


def test_without_a_list_tracked_brands_and_entities_count_in_order(cli, db, project):
    track(db, project, "Norvik", "Zento")
    answers = [
        run("Alda, then Norvik Pro, then Zento.", entities=("Alda", "Norvik Pro")),
        run("Alda beats Zento.", entities=("Alda",)),
    ]
    ingest(db, project.id, answers)
    found = cli("consistency")
    assert found["overall"] == pytest.approx(2 / 3)
    assert [place["stability"] for place in found["positions"]] == [1, 0]


def test_only_a_stated_alias_merges_names_on_a_list(cli, db, project):
    ingest(db, project.id, listing("Zento,Alda", "Zento Books,Alda"))
    track(db, project, "Zento")
    assert cli("consistency")["overall"] == pytest.approx(1 / 3)
    add_brand(db, project.id, BrandSpec("Zento", aliases=("Zento Books",)))
    assert cli("consistency")["overall"] == 1


def test_the_tally_leaves_out_a_brand_where_the_prompt_names_it(cli, db, project):
    ingest(db, project.id, listing("Zento,Ten", "Zento,Ten", prompt="Zento alternatives?"))
    ingest(db, project.id, listing("Zento,Ten", prompt="Best tennis shoes?"))
    tally = [(row["name"], row["runs"], row["n"]) for row in cli("consistency")["most_named"]]
    assert tally == [("Ten", 3, 3), ("Zento", 1, 1)]
    assert len(analysis.answers_listing(db, Scope(project.id), "Zento")) == 1


def test_openings_are_loose_places_where_we_are_missing(cli, db, project):
    track(db, project, "Norvik")
    ingest(
        db,
        project.id,
        [
            *listing("Alda,Brio", "Alda,Corso", "Alda,Norvik Pro", prompt="Open"),
            *listing("Alda,Brio", "Alda,Brio", "Brio,Alda", prompt="Closed"),
            *listing("Norvik,Brio", "Norvik,Corso", prompt="Won"),
            *listing("Alda,Brio", "Alda,Corso", prompt="Instead of Norvik"),
        ],
    )
    (opening,) = cli("consistency")["openings"]
    assert (opening["prompt"], opening["listed"], opening["n"]) == ("Open", 1, 3)
    assert (opening["loose"], opening["loose_places"]) == (["Brio", "Corso"], pytest.approx(2 / 3))


@pytest.mark.parametrize("answers", [[], [run()], [run(), run()]])
def test_too_little_is_not_measured(cli, db, project, answers):
    ingest(db, project.id, answers)
    found = cli("consistency")
    assert (found["overall"], found["by_engine"], found["slots"]) == (None, {}, 0)
    assert "cannot be compared yet" in cli.text("consistency")


def test_many_runs_are_sampled_evenly_over_the_days(db, project, monkeypatch):
    monkeypatch.setattr(analysis, "RUNS_READ", 10)
    for day in range(5):
        ingest(db, project.id, listing(*[f"Alda,Day {day}"] * 6, day=day))
    found = analysis.consistency(db, Scope(project.id))
    assert (found.read, found.runs) == (10, 30)
    assert found.cells["brands"][0] == {"Alda": 10} | {f"Day {day}": 2 for day in range(5)}
