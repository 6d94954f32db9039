"""A column is read for what it holds, whatever it is called."""

from datetime import date

import pytest

from howoften import add_brand, competitors, import_files
from howoften.core.errors import HowoftenError
from tests.support.files import counts, notices, objects, save, save_json, stored

ASKED = ["Which till suits a bakery?", "Where can I rent a card reader?"]
SAID = ["Norvik suits most small bakeries.", "Zento rents them by the month."]
PLACE = {"prompt": ASKED[0], "engine": "gemini", "date": "2026-03-04"}


def read(tmp_path, rows, **values):
    """Import rows that share a prompt, an engine and a date."""
    rows = [[*PLACE, *rows[0]], *([*PLACE.values(), *row] for row in rows[1:])]
    result = import_files(save(tmp_path, rows), values=values)
    return stored(), result


@pytest.mark.parametrize(
    "header",
    [
        ["a", "b", "c", "d", "e", "f"],
        ["Spørgsmål", "Hvem", "Hvornår", "Svar", "Henvisninger", "Sted"],
        ["askedText", "aiSurfaceName", "observed_at", "reply_in_full", "urls_found", "geo_country"],
        ["text", "who", "when", "long", "refs", "where"],
    ],
)
@pytest.mark.parametrize("turned", [False, True])
def test_columns_of_any_name_in_any_order(tmp_path, header, turned):
    rows = [
        header,
        [ASKED[0], "ChatGPT", "2026-03-04", SAID[0], "https://a.example/x | b.example", "Denmark"],
        [ASKED[1], "Perplexity", "2026-03-05", SAID[1], "", "Sweden"],
    ]
    import_files(save(tmp_path, [row[::-1] if turned else row for row in rows]))
    assert [(r.prompt, r.engine, r.market, r.collected_at, r.answer) for r in stored()] == [
        (ASKED[0], "chatgpt", "DK", date(2026, 3, 4), SAID[0]),
        (ASKED[1], "perplexity", "SE", date(2026, 3, 5), SAID[1]),
    ]
    assert [source.url for source in stored()[0].citations] == ["https://a.example/x", "b.example"]


@pytest.mark.parametrize("label", ["query_id", "query", "prompt", "keyword"])
@pytest.mark.parametrize("wording", [ASKED, ["tills for a small bakery", "card readers to rent"]])
def test_wording_is_preferred_to_a_label(tmp_path, label, wording):
    rows = [[label, "typed", "engine", "date", "answer"]]
    rows += [["tills", text, "gemini", "2026-03-04", SAID[0]] for text in wording]
    import_files(save(tmp_path, rows))
    assert [run.prompt for run in stored()] == wording


def test_a_question_is_preferred_to_its_title(tmp_path):
    rows = [["prompt", "wording", "engine", "date", "answer"]]
    rows += [["Shop tills", text, "gemini", "2026-03-04", SAID[0]] for text in ASKED]
    assert "“wording” or “prompt”" in notices(import_files(save(tmp_path, rows)))
    assert [run.prompt for run in stored()] == ASKED


def test_a_group_is_not_taken_for_the_wording_of_its_ids(tmp_path):
    rows = [["query_id", "bucket", "engine", "date", "answer"]]
    rows += [[code, "small shop tills", "gemini", "2026-03-04", SAID[0]] for code in ("q1", "q2")]
    import_files(save(tmp_path, rows))
    assert [run.prompt for run in stored()] == ["q1", "q2"]


def test_a_follow_up_question_does_not_displace_the_prompt_and_is_mentioned(tmp_path):
    [run], result = read(tmp_path, [["answer", "next"], [SAID[0], "Would you like prices?"]])
    assert run.prompt == ASKED[0]
    assert "“next” (questions)" in notices(result)


def test_the_whole_answer_is_preferred_to_its_start(tmp_path):
    whole = " ".join(SAID)
    [run], result = read(tmp_path, [["response", "response_full"], [f"{SAID[0]}…", whole]])
    assert run.answer == whole
    assert "“response_full” or “response”" in notices(result)


def test_an_excerpt_does_not_overrule_the_yes_or_no(tmp_path):
    runs, _ = read(
        tmp_path, [["answer_excerpt", "was_mentioned"], [SAID[1], "yes"]], brand="Norvik"
    )
    assert [(run.answer, run.brands) for run in runs] == [(None, ("Norvik",))]


def test_an_unclear_choice_is_said(tmp_path):
    rows = [["prompt", "engine", "answer", "first", "second"]]
    rows += [[ASKED[0], "gemini", SAID[0], "2026-03-04", "2026-03-09"]]
    result = import_files(save(tmp_path, rows))
    assert "The date could be in “first” or “second”" in notices(result)
    assert "--map collected_at=COLUMN" in list(result.notices["option"])


def test_a_duration_is_no_date(tmp_path):
    rows = [["prompt", "engine", "answer", "response_time"], ["Q", "gemini", SAID[0], 46085]]
    with pytest.raises(HowoftenError, match="no date"):
        import_files(save(tmp_path, rows))


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("site", "https://norvik.example/"),
        ("brand_url", "https://norvik.example/tills"),
        ("permalink", "https://answers.example/123"),
        ("where", "https://chat.example/share/ab12"),
    ],
)
def test_the_clients_own_address_is_not_a_citation_and_is_mentioned(tmp_path, name, cell):
    runs, result = read(tmp_path, [["answer", name], [SAID[0], cell], [SAID[1], cell]])
    assert [run.citations for run in runs] == [None, None]
    assert f"“{name}” (links)" in notices(result)


def test_links_spread_over_numbered_columns_of_any_name(tmp_path):
    rows = [
        ["answer", "Kilde 1", "Kilde 2"],
        [SAID[0], "https://a.example/x", "https://b.example/y"],
    ]
    [run], _ = read(tmp_path, rows)
    assert len(run.citations) == 2


def test_an_answer_that_is_repeated_for_each_link_is_one_run(tmp_path):
    links = [("r1", "a.example"), ("r1", "b.example"), ("r2", "a.example"), ("r3", "")]
    runs, _ = read(
        tmp_path, [["answer", "answer_id", "source_url"], *([SAID[0], *x] for x in links)]
    )
    assert [len(run.citations) for run in runs] == [2, 1, 0]


def test_a_yes_or_no_for_searching_under_another_name(tmp_path):
    runs, _ = read(tmp_path, [["answer", "did_search_web"], [SAID[0], "yes"], [SAID[1], "no"]])
    assert [run.searched for run in runs] == [True, False]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("norvik_present", ["Y", "N", "Y"]),
        ("Erwähnt", ["ja", "nein", "ja"]),
        ("visibility", ["mentioned", "not mentioned", "Mentioned"]),
        ("mention_count", [3, 0, 1]),
        ("position", [2, "", 1]),
    ],
)
def test_one_brands_yes_or_no_however_it_is_put(tmp_path, header, cells):
    rows = [["brand", header], *(["Norvik", cell] for cell in cells)]
    runs, _ = read(tmp_path, rows)
    assert [run.brands for run in runs] == [("Norvik",), (), ("Norvik",)]


def test_a_yes_or_no_asks_whose_it_is(tmp_path):
    for rivals in ("", "Zento"):
        with pytest.raises(HowoftenError, match="--set brand=NAME"):
            read(tmp_path, [["brand_mentioned", "competitors"], ["yes", rivals]])


@pytest.mark.parametrize(("column", "nothing"), [("brands", ""), ("brands", "[]"), ("answer", "")])
def test_a_column_that_is_always_empty_gives_way_to_the_yes_or_no(tmp_path, column, nothing):
    rows = [["mentioned", column], ["no", nothing], ["yes", nothing]]
    runs, _ = read(tmp_path, rows, brand="Norvik")
    assert [run.brands for run in runs] == [(), ("Norvik",)]


def test_a_list_of_rivals_gains_the_brand_at_its_position(tmp_path):
    rows = [["client_mentioned", "client_position", "rivals_named"]]
    rows += [["yes", 2, "Zento; Célvia"], ["no", "", "Zento"], ["yes", 1, ""]]
    runs, _ = read(tmp_path, rows, brand="Norvik")
    assert [run.brands for run in runs] == [("Zento", "Norvik", "Célvia"), ("Zento",), ("Norvik",)]


def test_a_list_of_rivals_beside_the_text_never_leaves_the_brand_out(tmp_path):
    rows = [["answer", "was_mentioned", "competitors_named"], [" ".join(SAID), "yes", "Zento"]]
    assert read(tmp_path, rows)[0][0].brands is None
    import_files(tmp_path / "answers.csv", values={"brand": "Norvik"}, project="told")
    assert stored("told")[0].brands == ("Zento", "Norvik")


@pytest.mark.parametrize("text", [False, True])
def test_the_files_own_rank_is_kept(tmp_path, text):
    rows = [["mentioned", "rank", "answer"], ["yes", "#5", SAID[0]], ["yes", 2, SAID[0]]]
    rows += [["no", 0, SAID[1]]]
    read(tmp_path, [row[: 2 + text] for row in rows], brand="Norvik")
    add_brand("Norvik")
    assert competitors().brands["mean_rank"][0] == 3.5


def test_text_that_was_kept_only_where_the_brand_is_named_is_pointed_out(tmp_path):
    _, result = read(tmp_path, [["answer", "mentioned"], [SAID[0], "yes"], ["", "no"]])
    assert "--map answer=" in list(result.notices["option"])


def test_a_yes_or_no_in_a_column_for_each_engine(tmp_path):
    rows = [["Prompt", "Date", "ChatGPT", "Gemini"], ["Q", "2026-03-04", "yes", "no"]]
    import_files(save(tmp_path, [*rows, ["Q", "2026-03-05", "", "✓"]]), values={"brand": "Norvik"})
    assert [(run.engine, len(run.brands)) for run in stored()] == [
        ("chatgpt", 1),
        ("gemini", 0),
        ("gemini", 1),
    ]


def test_brands_as_an_object_of_yes_or_no(tmp_path):
    import_files(save_json(tmp_path, [PLACE | {"mentions": {"Norvik": True, "Zento": False}}]))
    assert stored()[0].brands == ("Norvik",)


def test_values_beside_the_rows_are_also_read_for_what_they_hold(tmp_path):
    document = {
        "on": "2026-03-04",
        "via": "Gemini",
        "rows": objects([["q", "a"], [ASKED[0], SAID[0]]]),
    }
    assert counts(import_files(save_json(tmp_path, document))) == (1, 0, 0)


@pytest.mark.parametrize(
    ("cell", "kept", "damaged"),
    [
        ('["https://a.example/", "https://b.exa', ["https://a.example/"], True),
        ('[{"url": "https://a.example/"}, {"rank": 2}]', ["https://a.example/"], True),
        ('[{"url": "https://a.example/", }', ["https://a.example/"], True),
        ('[3, "https://a.example/"]', ["https://a.example/"], True),
        ('[{"url": ["https://a.example/"]}]', ["https://a.example/"], False),
        ('[["https://a.example/", "Tills compared"]]', ["https://a.example/"], False),
        ('[{"web": {"uri": "https://a.example/"}}]', ["https://a.example/"], False),
    ],
)
def test_a_damaged_citation_loses_only_itself(tmp_path, cell, kept, damaged):
    [run], result = read(tmp_path, [["answer", "citations"], [SAID[0], cell]])
    assert [source.url for source in run.citations] == kept
    assert ("Damaged citations" in notices(result)) == damaged


def test_a_list_of_brands_that_is_cut_short_does_not_lose_the_text(tmp_path):
    [run], result = read(tmp_path, [["answer", "brands"], [SAID[0], '["Norvik", "Ze']])
    assert (run.answer, run.brands) == (SAID[0], None)
    assert "Unreadable brands" in notices(result)
