"""The one list of prompts, and changing what a study asks while it runs."""

import os
from collections import Counter
from pathlib import Path

import pytest

import howoften
from howoften.dashboard.sentences.change import happening_text
from howoften.data.analysis.plan import history
from howoften.data.analysis.scope import Scope
from howoften.data.analysis.timeline import timeline
from howoften.data.collect.budgets import asked_engines
from howoften.data.store.database import open_database
from howoften.data.store.prompts import Wording, word_ids
from tests.support.collecting import PRICE, add, collect, standing, stored
from tests.support.databases import every_row

DAILY = {"prompts": ["A?", "B?"], "runs": 7, "days": 7, "every": 7}


def asked(field="prompt"):
    return Counter(getattr(run, field) for run in stored())


def listed():
    return {row.pop("prompt"): row for row in howoften.prompts().to_dict()["prompts"]}


def go_on(clock, days):
    """Collect at 23:59 of each day, by when all of its runs are due."""
    for _ in range(days):
        collect()
        clock(days=1)


@pytest.fixture
def evening(clock):
    clock(hours=14, minutes=58)
    return clock


def imported(tmp_path, *prompts):
    rows = "".join(f"{prompt},chatgpt,2026-03-01,Norvik\n" for prompt in prompts)
    (file := tmp_path / "runs.csv").write_text(f"prompt,engine,date,answer\n{rows}")
    howoften.import_files(file)


def test_a_prompt_joins_only_the_study_that_is_named(db, tmp_path):
    add(prompts="A?", runs=1)
    add("Other", prompts="A?", runs=1, markets="DE")
    imported(tmp_path, "Imported?")
    assert "No study asks it yet" in howoften.add_prompts("Idle?").summary
    added = howoften.add_prompts("B?", studies="pilot", topic="Price", stage="Decision")
    assert added.studies.to_dict("records")[0] | {"monthly_cost": None} == {
        "name": "Pilot",
        "cost_before": PRICE,
        "cost": 2 * PRICE,
        "monthly_cost": None,
        "planned": 1,
        "withdrawn": 0,
    }
    row = {"topic": "Price", "stage": "decision", "active": True, "studies": ["Pilot"]}
    assert listed()["B?"] == row
    collect()
    assert asked() == {"A?": 2, "B?": 1, "Imported?": 1}


def test_a_retired_prompt_keeps_its_answers_and_is_not_asked_until_it_returns(db, evening):
    add(**DAILY)
    go_on(evening, 2)
    retired = howoften.retire_prompts("b?")
    assert "A month costs about $0.02 instead of $0.04" in retired.summary
    assert (standing()["total_runs"], standing()["pending"]) == (9, 5)
    go_on(evening, 8)
    assert asked() == {"A?": 10, "B?": 2}
    assert "1 prompt is brought back" in howoften.add_prompts("B?").summary
    go_on(evening, 4)
    assert asked()["A?"] == 14
    assert asked()["B?"] == 2 + 4


def test_bringing_back_asks_only_what_was_missed(db, evening):
    add(prompts=["A?", "B?"], runs=4, days=4)
    go_on(evening, 1)
    for _ in range(2):
        howoften.retire_prompts("B?")
        howoften.add_prompts("B?")
    go_on(evening, 5)
    assert asked() == {"A?": 4, "B?": 4}
    assert standing()["spent"] == pytest.approx(8 * PRICE)


def test_what_is_under_way_is_stored_and_what_bounces_is_not_sent_again(answerline):
    add(prompts=["A?", "B?"], runs=2)

    def retire_in_mid_call(call):
        howoften.retire_prompts("B?")
        return answerline.handle(call)

    answerline.script = [retire_in_mid_call]
    answerline.item_error = lambda item: item["idempotencyKey"].endswith("p1:US:r1") and "INTERNAL"
    collect()
    assert asked() == {"A?": 2, "B?": 1}
    assert (len(answerline.posts), standing()["state"]) == (1, "finished")


def test_a_retry_leaves_out_what_is_retired(answerline):
    add(prompts=["A?", "B?"], runs=1)
    answerline.item_error = lambda item: "VALIDATION_ERROR"
    collect()
    howoften.retire_prompts("B?")
    assert howoften.control_study("Pilot", "retry").retried == 1


def test_engines_and_markets_come_and_go(db, evening, cli):
    add(**DAILY | {"prompts": "A?"})
    go_on(evening, 1)
    cli("study", "edit", "Pilot", "--add-engine", "copilot", "--price", 0.01, "--add-market", "de")
    go_on(evening, 2)
    cli("study", "edit", "Pilot", "--retire-engine", "Copilot", "--market", "DE")
    with db.read() as session:
        assert asked_engines(session, 1) == {"chatgpt"}
    before = Counter((run.engine, run.market) for run in stored())
    assert before == {("chatgpt", "US"): 3} | dict.fromkeys(
        [("chatgpt", "DE"), ("copilot", "US"), ("copilot", "DE")], 2
    )
    go_on(evening, 6)
    assert Counter((run.engine, run.market) for run in stored()) - before == {("chatgpt", "DE"): 6}
    back = cli("study", "edit", "Pilot", "--add-engine", "copilot")
    assert back["cost"] == pytest.approx(7 * (PRICE + 0.01))
    assert standing()["engines"] == ["chatgpt", "copilot"]


def test_a_dry_run_gives_the_same_figures_and_saves_nothing(db, db_target, clock):
    add(**DAILY)
    rows, edit = every_row(db_target), {"add_prompts": "C?", "add_engines": "gemini", "cap": 2}
    dry = howoften.edit_study("Pilot", dry_run=True, **edit)
    assert "would gain 1 prompt and Gemini" in dry.summary
    assert "would be retired" in howoften.retire_prompts("A?", dry_run=True).summary
    howoften.add_prompts("D?", studies="Pilot", dry_run=True)
    assert every_row(db_target) == rows
    real = howoften.edit_study("Pilot", **edit)
    assert {**real, "summary": ""} == {**dry, "summary": ""}
    assert (real.total_runs, real.planned) == (42, 28)
    assert standing()["pending"] == 42


def test_a_dry_run_makes_no_database():
    assert "would be added" in howoften.add_prompts("A?", dry_run=True).summary
    assert not Path(os.environ["HOWOFTEN_DB"]).exists()


def test_a_prompt_leaves_or_returns_to_one_study_alone(clock):
    add(**DAILY)
    add("Other", **DAILY)
    howoften.edit_study("Pilot", retire_prompts="A?")
    howoften.retire_prompts("B?")
    howoften.edit_study("Pilot", add_prompts="B?")
    assert {text: row["studies"] for text, row in listed().items()} == {
        "A?": ["Other"],
        "B?": ["Pilot"],
    }


def test_a_retired_prompt_is_neither_priced_nor_planned_for(db):
    howoften.add_brand("Norvik")
    add(prompts=["A?", "B?"])
    collect()
    howoften.retire_prompts("B?")
    assert history(db, Scope(1)).prompts == 1
    again = add("Again", prompts=["A?", "B?"], dry_run=True)
    assert (again.total_runs, "Retired prompts are left out" in again.warnings[0]) == (3, True)
    assert add("Undecided", prompts=None, undecided=True, dry_run=True).total_runs == 3
    with pytest.raises(howoften.HowoftenError, match="Retired"):
        add("Again", prompts="B?")
    assert len(howoften.rates().cells) == 2


def test_prompts_that_differ_only_in_case_bring_a_warning():
    def warned(result):
        return any("upper and lower case" in each for each in result.warnings)

    assert warned(add(prompts=["Best tool?", "best TOOL?", "Größe?"]))
    assert warned(howoften.add_prompts("GRÖSSE?"))
    assert warned(howoften.edit_study("Pilot", add_prompts="BEST TOOL?"))
    assert not warned(howoften.add_prompts(["Another?", " Best   tool? "]))
    with pytest.raises(howoften.HowoftenError, match="could be"):
        howoften.retire_prompts("best tool?")


def test_changes_are_marked_on_the_trend_unless_undone_that_day(evening):
    howoften.add_brand("Norvik")
    add(**DAILY, engines=["simulated"])
    howoften.edit_study("Pilot", engines=["simulated", "gemini"])
    howoften.edit_study("Pilot", engines="simulated")
    go_on(evening, 2)
    howoften.add_prompts("C?", studies="Pilot")
    howoften.edit_study("Pilot", add_prompts="D?", add_markets="DE")
    howoften.retire_prompts("A?")
    go_on(evening, 1)
    marks = timeline(open_database(), Scope(1)).happenings
    assert list(map(happening_text, marks)) == [
        "4 Mar: 2 prompts and Germany added; 1 prompt retired"
    ]


@pytest.mark.parametrize(("retired", "silent"), [(False, ["gemini"]), (True, [])])
def test_an_engine_that_was_retired_has_not_fallen_silent(tmp_path, clock, retired, silent):
    howoften.add_brand("Norvik")
    add(**DAILY, engines=["chatgpt", "gemini"])
    clock(days=8)
    if retired:
        howoften.edit_study("Pilot", retire_engines="gemini")
    days = [("chatgpt", 20), ("gemini", 10)]
    rows = [f"A?,{e},2026-03-{day + 1:02},Norvik\n" for e, last in days for day in range(last)]
    (file := tmp_path / "runs.csv").write_text("prompt,engine,date,answer\n" + "".join(rows))
    howoften.import_files(file)
    found = howoften.findings().to_dict()["findings"]
    assert [each["subject"] for each in found if each["kind"] == "silent"] == silent


def test_a_pilot_becomes_tracking_and_its_pace_changes_from_the_next_round(evening):
    add(prompts="A?", runs=2)
    go_on(evening, 1)
    howoften.edit_study("Pilot", every=3, runs=3, days=3, monthly=True)
    evening(minutes=1)
    go_on(evening, 2)
    assert asked() == {"A?": 2}
    go_on(evening, 3)
    assert asked() == {"A?": 5}


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"retire_prompts": "Z?"}, "has no prompt “Z\\?”"),
        ({"retire_engines": "gemini"}, "does not ask Gemini"),
        ({"retire_markets": "US"}, "at least one market"),
        ({"add_markets": "EMEA"}, 'market "EMEA"'),
        ({"add_markets": "FR"}, "cannot ask ChatGPT from France"),
        ({"add_engines": "copilot"}, "--price"),
        ({"add_engines": "gemini-api-grounded"}, "--accept-grounding-terms"),
        ({"add_prompts": "?" * 10_001}, "10,000 characters"),
        ({"runs": 9}, "does not repeat"),
        ({"every": 1, "runs": 300_000}, "200,000"),
        ({"every": 0}, "can repeat every"),
        ({"monthly": True}, "for a study that repeats"),
        ({"cap": -1}, "A cap is in US dollars"),
    ],
)
def test_a_bad_edit_is_refused_whole(edit, words):
    add()
    rows = every_row(os.environ["HOWOFTEN_DB"])
    with pytest.raises(howoften.HowoftenError, match=words):
        howoften.edit_study("Pilot", **{"add_prompts": "New?"} | edit)
    assert every_row(os.environ["HOWOFTEN_DB"]) == rows


def test_undoing_an_import_leaves_the_prompts_that_were_listed_or_selected(db, tmp_path):
    howoften.add_prompts("Mine?")
    imported(tmp_path, "Selected?", "Imported?")
    add(prompts="Selected?", runs=1)
    howoften.undo_import(1)
    assert list(listed()) == ["Mine?", "Selected?"]
    assert collect().collected == 1


def test_a_study_follows_a_prompt_whose_id_is_given_its_words(db):
    add(prompts=["q1", "A?", "q2"], runs=1)
    word_ids(db, 1, Wording({"q1": "A?", "q2": "B?"}, {}))
    collect()
    assert asked() == {"A?": 1, "B?": 1}


def test_a_file_brings_topics_and_stages(cli, tmp_path):
    (file := tmp_path / "list.csv").write_text(
        "Our prompts\n\nBuying Stage;Question;Category\nAwareness;A, or B?;Price\n;C?;\n"
    )
    rows = cli("prompt", "add", "--prompts-file", file, "--topic", "Other")["prompts"]
    assert [(row["prompt"], row["topic"], row["stage"]) for row in rows] == [
        ("A, or B?", "Price", "awareness"),
        ("C?", "Other", None),
    ]
    rows = cli("prompt", "retire", "--prompts-file", file)["prompts"]
    assert [row["active"] for row in rows] == [False, False]


EDITED = "Prompt;Topic;Active;Asked in\nA?;Price;yes;Pilot\nB?;;no;Pilot\n'=C?;;;\n"


def test_a_list_that_was_edited_in_a_spreadsheet_adds_retires_and_brings_back(tmp_path):
    add(prompts=["A?", "B?"])
    (file := tmp_path / "list.csv").write_text(EDITED)
    assert howoften.add_prompts(prompts_file=file).summary.startswith(
        "1 prompt is added, 1 prompt is retired and 1 prompt gets a new topic or stage."
    )
    assert {text: row["active"] for text, row in listed().items()} == {
        "A?": True,
        "B?": False,
        "=C?": True,
    }
    file.write_text(EDITED.replace("Price", "PRICE"))
    assert "already has them" in howoften.add_prompts(prompts_file=file).summary
    collect()
    assert asked() == {"A?": 3}
    file.write_text(EDITED.replace(";no;", ";Yes;"))
    howoften.add_prompts(prompts_file=file)
    collect()
    assert asked() == {"A?": 3, "B?": 3}


def test_rows_marked_as_retired_are_not_priced_and_only_they_are_retired(tmp_path):
    (file := tmp_path / "list.csv").write_text(EDITED)
    assert add(prompts=None, prompts_file=file).total_runs == 6
    howoften.add_prompts("B?")
    howoften.retire_prompts(prompts_file=file)
    assert [text for text, row in listed().items() if not row["active"]] == ["B?"]
