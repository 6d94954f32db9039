from dataclasses import replace
from datetime import UTC, datetime

import pytest

import howoften
from howoften.core.records import BrandLabel, Source
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.two_runs import compare_runs, runs_in_cell
from howoften.data.store.ingest import ingest
from tests.support.runs import run, runs, track

ORDERS = [["Norvik", "Zento"], ["Zento", "Norvik"], ["Zento", "Alda"], ["Norvik", "Zento"]]
SITES = ["ab", "ac", "c", "ab"]


def cite(*sites):
    return tuple(Source(f"https://{site}.example/") for site in sites)


@pytest.mark.parametrize("form", ["answer", "brands"])
@pytest.mark.parametrize(("step", "design"), [(0, "fixed"), (1, "rolling")])
def test_four_runs_through_import_and_the_command(cli, db_target, tmp_path, form, step, design):
    lines = [f"prompt,engine,market,collected_at,{form},citations"]
    for number, ((first, second), sites) in enumerate(zip(ORDERS, SITES, strict=True)):
        names = f"{first}|{second}" if form == "brands" else f'"1. {first}\n2. {second}"'
        links = "|".join(f"https://{site}.example/page" for site in sites)
        lines.append(f"Best tool?,chatgpt,US,2026-03-0{1 + number * step},{names},{links}")
    (tmp_path / "runs.csv").write_text("\n".join(lines))
    cli("import", tmp_path / "runs.csv")
    cli("brand", "add", "Zento", "--competitor")

    (cell,) = cli("volatility", "--brand", "Norvik")["cells"]
    assert (cell["design"], cell["pairs"], cell["runs"]) == (design, 3, 4)
    assert cell["flip_rate"] == cell["mention_instability"] == pytest.approx(2 / 3)
    assert cell["rank_churn"] == 1
    assert round(cell["domain_jaccard"], 3) == 0.278

    other = "rolling" if design == "fixed" else "fixed"
    (cell,) = cli("volatility", "--brand", "Norvik", "--design", other)["cells"]
    assert (cell["design"], cell["pairs"], cell["flip_rate"]) == (other, 0, None)
    assert cli("volatility", "--brand", "Norvik", "--pairs", "all")["cells"][0]["pairs"] == 6
    assert "67%" in cli.text("volatility", "--brand", "Norvik")


def test_runs_are_paired_by_time_and_failed_ones_are_passed_over(cli, db, project):
    track(db, project, "Norvik")
    answers = [
        ("Norvik.", 9, "ok"),
        ("Zento.", 12, "ok"),
        ("Norvik.", 11, "ok"),
        ("", 10, "failed"),
    ]
    ingest(
        db,
        project.id,
        [
            run(text, collected_at=datetime(2026, 3, 2, hour, tzinfo=UTC), status=status)
            for text, hour, status in answers
        ],
    )
    (cell,) = cli("volatility")["cells"]
    assert (cell["pairs"], cell["mention_instability"]) == (2, 0.5)


def test_markets_are_never_paired(cli, db, project):
    ingest(db, project.id, [run("Norvik.", market="US"), run("Zento.", market="DE")])
    found = cli("volatility", "--brand", "Norvik")
    assert {(cell["pairs"], cell["mention_instability"]) for cell in found["cells"]} == {(0, None)}
    assert "Nothing can be compared" in found["summary"]


def test_stored_labels_drive_flips_drift_and_abstention(cli, db, project):
    track(db, project, "Norvik")
    labels = [("positive", "positive"), ("qualified", "neutral"), ("negative", "neutral")]
    answers = [run(labels=(BrandLabel("Norvik", *each),)) for each in labels]
    ingest(db, project.id, [*answers, run("No comment.", abstained=True)])
    (cell,) = cli("volatility")["cells"]
    assert (cell["flip_rate"], cell["sentiment_drift"]) == (pytest.approx(1 / 3), 0.5)
    assert cell["abstention_variance"] == 3 / 16


def test_two_spellings_of_a_page_are_alike(cli, db, project):
    links = ["http://www.guide.com/a/?utm_source=openai", "https://guide.com/a"]
    ingest(db, project.id, [run(citations=(Source(link),)) for link in links])
    assert cli("volatility", "--brand", "Norvik")["cells"][0]["url_jaccard"] == 1


def test_branded_cells_are_listed_but_stay_out_of_the_overall_figures(cli, db, project):
    track(db, project, "Norvik")
    ingest(db, project.id, runs(1, 2) + runs(9, 9, prompt="Is Norvik good?"))
    found = cli("volatility", "--design", "fixed")
    overall = found["overall"][0]
    assert (overall["metric"], overall["value"], overall["pairs"]) == ("mention_instability", 1, 1)
    assert overall["low"] < 0.5
    assert [cell["branded"] for cell in found["cells"]] == [False, True]


@pytest.mark.parametrize(
    ("named", "sites", "words"),
    [
        ("11", "ab", "is always named, but the sources keep changing"),
        ("00", "aa", "is never named, and the sources mostly stay the same"),
        ("10", "aa", "comes and goes, but the sources mostly stay the same"),
    ],
)
def test_the_pattern_is_read_out(cli, db, project, named, sites, words):
    texts = {"1": "Norvik is good.", "0": "Zento is good."}
    answers = [
        run(texts[named[day % 2]], day=day, citations=cite(sites[day % 2])) for day in range(30)
    ]
    ingest(db, project.id, answers)
    summary = cli("volatility", "--brand", "Norvik")["summary"]
    assert summary.startswith(f"From one day to another, Norvik {words}.")


def test_exact_compares_every_pair_where_the_default_samples(cli, db, project):
    ingest(db, project.id, runs(60, 120))

    def text_pairs(*flags):
        found = cli("volatility", "--brand", "Norvik", "--pairs", "all", *flags)["overall"]
        row = next(row for row in found if row["metric"] == "text_similarity")
        return row["pairs"], row["sampled"]

    assert (text_pairs(), text_pairs("--exact")) == ((6000, True), (7140, False))


def test_no_runs_and_unknown_options(cli, project):
    assert cli("volatility", "--brand", "Norvik")["cells"] == []
    assert "sideways" in cli.refusal("volatility", "--pairs", "sideways")
    with pytest.raises(howoften.HowoftenError, match="adjacent, all, baseline"):
        howoften.volatility("Norvik", pairs="sideways")


def test_two_runs_show_what_only_one_of_them_has(db, project):
    track(db, project, "Norvik", "Zento")
    first = run("Try Norvik or Zento today", citations=cite("a", "b"))
    second = replace(first, key="2", answer="Try Zento today", citations=cite("b"))
    ingest(db, project.id, [first, second])
    scope = Scope(project.id)
    left, right = compare_runs(db, scope, *(each.id for each in runs_in_cell(db, scope, 1)))
    assert [first.answer[start:end] for start, end in left.differing] == ["Norvik or"]
    assert (left.brands, right.brands) == ([("Norvik", True), ("Zento", False)], [("Zento", False)])
    assert left.sites == [("a.example", True), ("b.example", False)]
