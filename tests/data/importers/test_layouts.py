"""Columns are found by name and content, and each kind of row becomes the right run."""

import json
from datetime import UTC, date, datetime

import pytest

from howoften import import_files
from howoften.core.errors import HowoftenError
from howoften.core.records import BrandLabel, Source
from tests.support.files import counts, csv_text, notices, save, stored, workbook

GIVEN = {"prompt": "Best till?", "engine": "gemini", "collected_at": "2026-03-04"}


def read(tmp_path, content, **options):
    """Import content that needs no prompt, engine or date of its own."""
    if isinstance(content, dict):
        content = json.dumps(content)
    result = import_files(save(tmp_path, content), **{"values": GIVEN} | options)
    return stored(), result


def test_profound(tmp_path):
    header = [
        "run_id",
        "date",
        "platformId",
        "platform",
        "topic",
        "tags",
        "region",
        "persona",
        "type",
        "prompt",
        "mentions",
        "normalized_mentions",
        "position",
        "response",
        "search_queries",
        "mentioned?",
    ] + [f"citation_{n}" for n in range(1, 37)]
    start = [
        "a1",
        "2026-03-04",
        "7f",
        "Google AI Mode",
        "Tills",
        "a, b",
        "United States",
        "",
        "Open",
    ]
    said = [
        "Best till?",
        "Zento POS, Norvik",
        "Zento, Norvik",
        "#2",
        "Zento,\nthen Norvik.",
        "tills",
    ]
    row = [*start, *said, "Yes", "https://a.example/", *[""] * 34, "https://z.example/"]
    import_files(save(tmp_path, csv_text([header, row]).encode("utf-8-sig")))
    [run] = stored()
    assert (run.engine, run.market, run.topic) == ("ai-mode", "US", "Tills")
    assert (run.answer, run.brands) == ("Zento,\nthen Norvik.", ("Zento", "Norvik"))
    assert [source.url for source in run.citations] == ["https://a.example/", "https://z.example/"]


@pytest.mark.parametrize(("cited", "expected"), [(2, 2), ("https://a.example/", 1)])
def test_peec(tmp_path, cited, expected):
    header = "id promptId model user assistant mentions sources content_in_chat citations position"
    sources = "https://a.example/, https://b.example/"
    row = [
        "ch_1",
        "pr_1",
        "perplexity-ui",
        "Best till?",
        "Norvik.",
        "Norvik",
        sources,
        "",
        cited,
        1,
    ]
    rows = [[*header.split(), "created"], [*row, datetime.fromisoformat("2026-03-04T09:30")]]
    import_files(save(tmp_path, workbook(Chats=rows), "chats.xlsx"))
    [run] = stored()
    assert (run.prompt, run.answer, run.engine, run.model) == (
        "Best till?",
        "Norvik.",
        "perplexity",
        None,
    )
    assert run.collected_at == datetime(2026, 3, 4, 9, 30, tzinfo=UTC)
    assert len(run.citations) == expected


def test_pressfront_json(tmp_path):
    link = {"url": "https://redirect.example/r/1", "title": "Guide", "domain": "guide.example"}
    asked = {"query": "q1", "question": "Best till?", "engine": "gemini", "model": "g-1", "ms": 5}
    good = {"run": 1, "ok": True, "error": None, "grounded": True, "searched": 3}
    rows = [
        asked | good | {"brands": ["Norvik"], "answer": "Norvik.", "cites": [link]},
        asked | {"run": 2, "ok": False, "error": "HTTP 503", "brands": [], "answer": ""},
    ]
    document = {"started": "2026-03-04T09:00:00Z", "finished": "2026-03-05T01:00:00Z", "rows": rows}
    (first, second), _ = read(tmp_path, document, values={})
    assert (first.prompt, first.model, first.searched) == ("Best till?", "g-1", True)
    assert (first.collected_at.date(), first.citations) == (date(2026, 3, 4), (Source(**link),))
    assert (second.status, second.error) == ("failed", "HTTP 503")


def test_top_level_values_are_defaults_wherever_they_stand(tmp_path):
    rows = [{"answer": "A"}, {"answer": "B", "engine": "claude"}]
    document = {"id": "x", "status": "failed", "runs": rows, "engine": "gemini", "prompt": "Q"}
    runs, _ = read(tmp_path, document | {"meta": {"date": "2026-03-04"}}, values={})
    assert [(run.engine, run.status) for run in runs] == [("gemini", "ok"), ("claude", "ok")]


def test_a_key_that_first_appears_late_is_still_read(tmp_path):
    runs, _ = read(tmp_path, {"rows": [*[{"answer": "A"}] * 400, {"answer": "A", "error": "cut"}]})
    assert runs[-1].status == "failed"


def test_one_object_is_one_run(tmp_path):
    [run], _ = read(tmp_path, {"answer": "A", "brands": [{"name": "Norvik", "position": 1}]})
    assert run.brands == ("Norvik",)


def test_labels_and_abstentions_are_kept(tmp_path):
    brands = [
        {"name": "Zento", "position": 2, "sentiment": "Negative", "recommended": False},
        {"name": "Norvik", "position": 1, "recommendation": "qualified", "sentiment": "odd"},
    ]
    rows = [{"answer": "A", "brands": brands, "refused": False}, {"answer": "", "refused": True}]
    (first, refusal), result = read(tmp_path, {"rows": rows})
    assert first.brands == ("Norvik", "Zento")
    assert set(first.labels) == {
        BrandLabel("Zento", "neutral", "negative"),
        BrandLabel("Norvik", "qualified"),
    }
    assert (refusal.status, refusal.abstained) == ("ok", True)
    assert "“odd”" in notices(result)


def test_a_label_column_needs_to_know_its_brand(tmp_path):
    rows = [["answer", "sentiment"], ["Norvik is slow.", "negative"]]
    _, result = read(tmp_path, rows)
    assert "--set brand=NAME" in list(result.notices["option"])
    import_files(save(tmp_path, rows), values=GIVEN | {"brand": "Norvik"}, project="other")
    assert stored("other")[0].labels == (BrandLabel("Norvik", None, "negative"),)


def test_statuses(tmp_path):
    spellings = ["Success", "", "ERROR", "429", "max_tokens", "no-overview", "refused", "odd"]
    runs, result = read(tmp_path, [["answer", "status"], *(["A", each] for each in spellings)])
    assert [run.status for run in runs] == [
        "ok",
        "ok",
        "failed",
        "failed",
        "truncated",
        "no_overview",
        "ok",
    ]
    assert runs[-1].abstained
    assert "“odd”" in result.bad_rows["cause"][0]


def test_details(tmp_path):
    header = ["answer", "Model version", "Category", "design", "web search", "cost", "device"]
    [run], _ = read(tmp_path, [header, ["A", "g-2", "Tills", "Rolling", "no", "$0,02", "mobile"]])
    assert (run.model, run.topic, run.design, run.searched) == ("g-2", "Tills", "rolling", False)
    assert (run.cost, run.conditions) == (0.02, {"device": "mobile"})


def test_blank_text_is_empty_but_a_blank_list_alone_names_nobody(tmp_path):
    rows = [["n", "answer", "brands"], [1, "Norvik.", ""], [2, " ", ""], [3, "", "Zento"]]
    runs, _ = read(tmp_path, rows)
    assert [run.status for run in runs] == ["ok", "empty", "ok"]
    for project, header in (("lists", ["n", "x", "brands"]), ("no text", rows[0])):
        import_files(save(tmp_path, [header, *rows[2:]]), values=GIVEN, project=project)
        assert [(r.status, r.brands) for r in stored(project)] == [("ok", ()), ("ok", ("Zento",))]


def test_counts_are_not_taken_for_lists(tmp_path):
    [run], _ = read(tmp_path, [["answer", "mentions", "citations"], ["A", 2, 5]])
    assert (run.brands, run.citations) == (None, None)


@pytest.mark.parametrize("columns", [{}, {"brands": "brand", "run_id": "run"}])
def test_long_form_is_gathered_in_any_order(tmp_path, columns):
    rows = [
        [1, 2, "Norvik", "negative"],
        [2, 1, "Norvik", ""],
        [3, "", "", ""],
        [1, 1, "Zento", ""],
    ]
    runs, result = read(tmp_path, [["run", "rank", "brand", "sentiment"], *rows], columns=columns)
    assert [run.brands for run in runs] == [("Zento", "Norvik"), ("Norvik",), ()]
    assert runs[0].labels == (BrandLabel("Norvik", None, "negative"),)
    assert "too high" in notices(result)


def test_long_form_without_ids_starts_a_run_where_the_ranks_do(tmp_path):
    runs, _ = read(tmp_path, "rank,brand\n1,Norvik\n1,Zento\n2,Norvik\n1,Norvik")
    assert [run.brands for run in runs] == [("Norvik",), ("Zento", "Norvik"), ("Norvik",)]


def test_long_form_that_repeats_the_answer_is_not_counted_once_a_brand(tmp_path):
    runs, _ = read(
        tmp_path, "answer,brand,source_url\nA,Norvik,a.example\nA,Zento,b.example\nB,Zento,"
    )
    assert [(run.brands, len(run.citations)) for run in runs] == [
        (("Norvik", "Zento"), 2),
        (("Zento",), 0),
    ]


def test_a_column_for_the_client_is_not_a_brand_list(tmp_path):
    runs, _ = read(tmp_path, "answer,brand\nZento.,Norvik\nZento.,Norvik\n,Norvik")
    assert [(run.brands, run.status) for run in runs] == [
        (None, "ok"),
        (None, "ok"),
        (None, "empty"),
    ]


def test_a_yes_or_no_for_one_brand(tmp_path):
    runs, _ = read(tmp_path, "n,mentioned?\n1,Yes\n2,No\n3,Yes", values=GIVEN | {"brand": "Norvik"})
    assert [run.brands for run in runs] == [("Norvik",), (), ("Norvik",)]


def test_a_list_of_prompts_words_the_ids(tmp_path):
    answers = save(
        tmp_path, "question_id,engine,date,answer\nq1,claude,2026-03-04,A\nq2,claude,2026-03-04,B"
    )
    prompts = save(tmp_path, "question_id,prompt\nq1,Best till?", "prompts.csv")
    assert "“q2”" in notices(import_files([prompts, answers]))
    assert [run.prompt for run in stored()] == ["Best till?", "q2"]
    assert counts(import_files(answers)) == (0, 2, 0)


@pytest.mark.parametrize(
    ("spellings", "codes"),
    [
        (["CA", "DE", "NA", "Georgia"], ["CA", "DE", "NA", "GE"]),
        (["CA", "DE", "Georgia", "TX"], ["US-CA", "US-DE", "US-GA", "US-TX"]),
        (["CA", "UK", "California", ""], ["CA", "GB", "US-CA", "unknown"]),
    ],
)
def test_a_column_settles_whether_its_markets_are_states(tmp_path, spellings, codes):
    runs, result = read(tmp_path, [["answer", "region"], *(["A", each] for each in spellings)])
    assert [run.market for run in runs] == codes
    assert ("read as Canada" in notices(result)) == ("California" in spellings)


def test_a_state_column_narrows_the_country(tmp_path):
    runs, _ = read(tmp_path, "answer,country,state\nA,US,CA\nA,US,\nA,Australia,WA")
    assert [run.market for run in runs] == ["US-CA", "US", "AU"]


def task(name, status="COMPLETED", **stated):
    result = {
        "text": "Norvik.",
        "sources": [{"url": "https://a.example/"}],
        "entities": [{"name": "Norvik"}],
    }
    return {"task": {"id": name, "status": status, **stated}, "response": {"result": result}}


def test_a_saved_task_takes_what_it_lacks_from_the_user(tmp_path):
    path = save(tmp_path, json.dumps(task("t1"), indent=2), "task.json")
    with pytest.raises(
        HowoftenError, match="--set prompt=TEXT --set engine=NAME --set collected_at"
    ):
        import_files(path)
    import_files(path, values=GIVEN)
    [run] = stored()
    assert (run.prompt, run.answer, run.entities) == ("Best till?", "Norvik.", ("Norvik",))
    assert (run.citations, run.payload) == ((Source("https://a.example/"),), task("t1"))


def test_tasks_are_known_by_their_ids(tmp_path):
    stated = {"taskType": "COPILOT", "createdAt": "2026-03-04T09:00:00Z"}
    stated["payload"] = {"prompt": "Best till?", "country": "US", "state": "TX"}
    tasks = [
        task("t1", **stated),
        task("t1", **stated),
        task("t2", "QUEUED"),
        task("t3", "FAILED", **stated),
    ]
    runs, result = read(tmp_path, {"tasks": tasks}, values={})
    assert counts(result) == (2, 1, 1)
    assert [(r.engine, r.market, r.status) for r in runs] == [
        ("copilot", "US-TX", "ok"),
        ("copilot", "US-TX", "failed"),
    ]


def test_choices_override_guesses_and_values_fill_blanks(tmp_path):
    rows = [
        ["answer", "Final Text", "market", "status"],
        ["draft", "A", "DE", "failed"],
        ["draft", "B", "", ""],
    ]
    columns = {"answer": "final text", "status": ""}
    runs, result = read(tmp_path, rows, columns=columns, values=GIVEN | {"country": "uk"})
    assert [(r.answer, r.market, r.status) for r in runs] == [("A", "DE", "ok"), ("B", "GB", "ok")]
    assert "only fills its blanks" in notices(result)


def test_a_column_for_each_engine(tmp_path):
    answers = ["Norvik suits most small shops.", "Zento suits most small shops."]
    rows = [
        ["Prompt", "Date", "ChatGPT", "Gemini answer", "Claude"],
        ["Q", "2026-03-04", *answers, "yes"],
    ]
    runs, _ = read(tmp_path, rows, values={})
    assert {run.engine: run.answer for run in runs} == {"chatgpt": answers[0], "gemini": answers[1]}


def test_other_lists_of_rows_are_named_and_can_be_chosen(tmp_path):
    document = {name: [{"answer": name, "market": "US"}] for name in ("march", "april")}
    assert "not “april”" in notices(read(tmp_path, document)[1])
    assert [run.answer for run in read(tmp_path, document, sheet="april")[0]] == ["march", "april"]


def test_of_two_columns_with_one_name_the_one_read_is_named(tmp_path):
    [run], result = read(tmp_path, "Answer (EN),Answer (DE)\nGood,Gut")
    assert run.answer == "Good"
    assert "not “Answer (DE)”" in notices(result)


def test_a_result_column_of_statuses_is_not_the_answer(tmp_path):
    [run], _ = read(tmp_path, "result,brands\nsuccess,Norvik")
    assert (run.answer, run.brands) == (None, ("Norvik",))


def test_long_form_ignores_an_id_for_each_brand_and_how_numbers_are_spelt(tmp_path):
    [run], _ = read(tmp_path, "id,run,brand\nm1,1,Norvik\nm2,1.0,Zento")
    assert run.brands == ("Norvik", "Zento")
