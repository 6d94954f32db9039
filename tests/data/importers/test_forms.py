"""The same runs give the same result however they were saved."""

import json
from datetime import UTC, date, datetime

import pytest

from howoften import import_files
from howoften.core.errors import HowoftenError
from howoften.core.records import Source
from tests.support.files import counts, csv_text, notices, objects, save, stored, workbook

HEADER = ["prompt", "engine", "market", "collected_at", "answer", "brands", "citations"]
LINKS = "https://a.example/x,y|https://b.example/"
ANSWER = 'Try “Célvia”; or\n"Zento", €9.'
ROWS = [
    HEADER,
    ["Best café tills?", "chatgpt", "US", "2026-03-04", ANSWER, "Célvia|Zento", LINKS],
    ["Best café tills?", "ai-overview", "GB", "2026-03-14", "Norvik.", "Norvik", ""],
    ["Best café tills?", "ai-overview", "GB", "2026-03-14", "Norvik.", "Norvik", ""],
]


def respelt(column, *cells):
    index = HEADER.index(column)
    cells = (column, *cells, *cells[-1:])
    return [[*row[:index], cell, *row[index + 1 :]] for row, cell in zip(ROWS, cells, strict=True)]


def json_lines(rows):
    return "\n".join(map(json.dumps, objects(rows)))


TEXT = csv_text(ROWS)
FORMS = {
    "semicolons": csv_text(ROWS, delimiter=";"),
    "tabs": csv_text(ROWS, delimiter="\t"),
    "pipes": csv_text(ROWS, delimiter="|"),
    "sep line": "sep=;\r\n" + csv_text(ROWS, delimiter=";"),
    "space after commas": csv_text(ROWS, quoting=1).replace('","', '", "'),
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": csv_text(ROWS, delimiter="\t").encode("utf-16"),
    "UTF-16 without BOM": TEXT.encode("utf-16-be"),
    "Windows-1252": TEXT.encode("cp1252"),
    "LF": csv_text(ROWS, lineterminator="\n"),
    "CR": TEXT.replace("\r\n", "\r"),
    "CRLF inside cells": csv_text(ROWS, lineterminator="\n").replace("\n", "\r\n"),
    "title rows": [["Answers, March"], ["Date", "2026-04-01"], [], *ROWS],
    "blank rows": [ROWS[0], [], ROWS[1], [""] * 7, ["  "], *ROWS[2:], []],
    "header repeated": [*ROWS[:2], HEADER, *ROWS[2:]],
    "header spelling": [[f" {name.replace('_', ' ').upper()} " for name in HEADER], *ROWS[1:]],
    "other names": [
        ["Question", "Platform", "Country", "Date (UTC)", "AI response", "Mentions", "Sources"],
        *ROWS[1:],
    ],
    "columns reversed": [row[::-1] for row in ROWS],
    "row numbers": [["id", *HEADER], *([n, *row] for n, row in enumerate(ROWS[1:]))],
    "market names": respelt("market", "United States", "UK"),
    "market case": respelt("market", "us", "united kingdom"),
    "engine names": respelt("engine", "ChatGPT", "Google AI Overviews"),
    "engine ids": respelt("engine", "chatgpt-ui", "google-ai-overview"),
    "prompt spacing": respelt("prompt", " Best  café tills? ", "Best\xa0cafe\u0301 tills?"),
    "day first": respelt("collected_at", "04/03/2026", "14/03/2026"),
    "month first": respelt("collected_at", "3/4/26", "3/14/26"),
    "dotted dates": respelt("collected_at", "04.03.2026", "14.03.2026"),
    "month names": respelt("collected_at", "March 4th, 2026", "14-Mar-26"),
    "year first": respelt("collected_at", "2026/3/4", "20260314"),
    "date serials": respelt("collected_at", "46085", "46095.0"),
    "midnight": respelt("collected_at", "2026-03-04 00:00:00", "2026-03-14T00:00"),
    "commas": respelt("brands", "Célvia, Zento", "Norvik"),
    "newlines": respelt("brands", "- Célvia\n- Zento", "Norvik"),
    "JSON lists": respelt("brands", '["Célvia", "Zento"]', '["Norvik"]'),
    "Python lists": respelt("brands", "['Célvia', 'Zento']", "['Norvik']"),
    "NumPy lists": respelt("brands", "['Célvia' 'Zento']", "['Norvik']"),
    "links by commas": respelt("citations", LINKS.replace("|", ","), ""),
    "links by lines": respelt("citations", LINKS.replace("|", ";\n"), "N/A"),
    "links as JSON": respelt("citations", json.dumps(LINKS.split("|")), "[]"),
    "numbered links": [
        [*HEADER[:-1], "citation_10", "Citation 2"],
        [*ROWS[1][:-1], *LINKS.split("|")[::-1]],
        ROWS[2],
        ROWS[3][:-1],
    ],
    "workbook": workbook(Answers=ROWS),
    "workbook dates": workbook(A=respelt("collected_at", date(2026, 3, 4), date(2026, 3, 14))),
    "workbook with notes": workbook(
        Notes=[["Read me"]], Empty=[], A=[[], ["", "Title"], *(["", *row] for row in ROWS)]
    ),
    "remarks beside the table": workbook(A=[*ROWS[:3], [*ROWS[3], "", "checked"]]),
    "merged cells": workbook(merge="A2:A4", A=respelt("prompt", ROWS[1][0], "")),
    "JSON": json.dumps(objects(ROWS), indent=2),
    "JSON in UTF-16": json.dumps(objects(ROWS), ensure_ascii=False).encode("utf-16"),
    "JSON under keys": json.dumps({"ids": [{"id": 1}], "data": {"items": objects(ROWS)}}),
    "JSON Lines": json_lines(ROWS) + "\n\n",
    "JSON in sequence": "\n".join(json.dumps(row, indent=1) for row in objects(ROWS)),
    "JSON key case": json_lines(ROWS).replace('"answer"', '"Answer"', 1),
    "JSON with NaN": json.dumps([row | {"cost": float("nan")} for row in objects(ROWS)]),
    "nested JSON": json.dumps(
        [{"response": {"text": row.pop("answer")}, "meta": row} for row in objects(ROWS)]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_runs(tmp_path, form):
    path = save(tmp_path, FORMS[form], "answers.dat")
    assert counts(import_files(path)) == (3, 0, 0)
    first, second, third = stored()
    assert (first.prompt, first.engine, first.market) == ("Best café tills?", "chatgpt", "US")
    assert first.answer.replace("\r\n", "\n") == ANSWER
    assert (first.collected_at, first.brands) == (date(2026, 3, 4), ("Célvia", "Zento"))
    assert first.citations == tuple(map(Source, LINKS.split("|")))
    for run in (second, third):
        assert (run.prompt, run.engine, run.market) == (first.prompt, "ai-overview", "GB")
        assert (run.collected_at, run.brands, run.citations) == (date(2026, 3, 14), ("Norvik",), ())
    assert counts(import_files(save(tmp_path, ROWS))) == (0, 3, 0)


def dated(tmp_path, *dates):
    rows = [["Best till?", "chatgpt", day, f"Answer {n}"] for n, day in enumerate(dates)]
    return save(tmp_path, [["prompt", "engine", "date", "answer"], *rows])


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-14T18:30:00Z",
        "2026-03-15T00:00:00+05:30",
        "2026-03-14 19:30:00 +0100",
        "2026-03-14 18:30:00 UTC",
        "14/03/2026 18:30",
        "3/14/2026, 6:30:00\u202fPM",
        "Sat, 14 Mar 2026 13:30:00 EST",
        "Sat Mar 14 2026 19:30:00 GMT+0100 (Central European Standard Time)",
        "1773513000",
        "1773513000000",
        "46095.770833333",
    ],
)
def test_times_keep_their_instant(tmp_path, spelling):
    import_files(dated(tmp_path, spelling))
    assert stored()[0].collected_at == datetime(2026, 3, 14, 18, 30, tzinfo=UTC)


def test_a_time_column_joins_its_date(tmp_path):
    rows = [
        ["prompt", "engine", "time", "date", "answer"],
        ["Q", "gemini", "9:05", "2026-03-14", "A"],
    ]
    import_files(save(tmp_path, rows))
    assert stored()[0].collected_at == datetime(2026, 3, 14, 9, 5, tzinfo=UTC)


def test_an_ambiguous_date_is_asked_about(tmp_path):
    path = dated(tmp_path, "03/03/2026", "03/04/2026")
    with pytest.raises(HowoftenError, match=r"3 April 2026 or 4 March 2026.*--date-order"):
        import_files(path)
    import_files(path, date_order="month-first")
    assert stored()[1].collected_at == date(2026, 3, 4)


def test_the_last_row_can_settle_the_order_of_all(tmp_path):
    result = import_files(dated(tmp_path, *["03/04/2026"] * 500, "13/04/2026"))
    assert stored()[0].collected_at == date(2026, 4, 3)
    assert "day first" in notices(result)


def test_a_column_that_mixes_orders_is_refused(tmp_path):
    with pytest.raises(HowoftenError, match="mix day first"):
        import_files(dated(tmp_path, "03/04/2026", "13/04/2026", "04/14/2026"))


@pytest.mark.parametrize(
    "bad", ["March 2026", "14 March", "2026", "2026-02-30", "7", "soon", "2026-03-14 10:00 IST", ""]
)
def test_a_partial_or_impossible_date_is_a_bad_row(tmp_path, bad):
    assert counts(import_files(dated(tmp_path, "2026-03-14", bad))) == (1, 0, 1)


def test_dates_that_excel_half_converted_are_pointed_out(tmp_path):
    rows = respelt("collected_at", date(2026, 4, 3), "14/03/2026")
    assert "swapped" in notices(import_files(save(tmp_path, workbook(A=rows))))


@pytest.mark.parametrize(
    ("encoding", "answer"),
    [
        ("cp1251", "Лучший выбор для небольшого магазина сегодня — это Норвик, он удобнее других."),
        ("cp932", "小さなお店におすすめのレジは、使いやすくて安いノルヴィックです。"),
        ("cp1250", "Najlepszą kasą dla małego sklepu będzie Norvik, który działa też bez łącza."),
        ("cp1252", "Für Cafés ist Norvik größer – „très bien“, ½ Preis, 5 €."),
    ],
)
def test_other_code_pages_are_read_and_named(tmp_path, encoding, answer):
    result = import_files(
        save(tmp_path, csv_text([HEADER[:5], ["Q", *ROWS[1][1:4], answer]]).encode(encoding))
    )
    assert stored()[0].answer == answer
    assert encoding[2:] in notices(result)


def test_an_accent_far_into_the_file_decides_the_encoding(tmp_path):
    rows = [HEADER[:5], *[["Q", "gemini", "US", "2026-03-04", "x" * 900]] * 400, ROWS[1][:5]]
    import_files(save(tmp_path, csv_text(rows).encode("cp1252")))
    assert stored()[-1].answer == ANSWER


def test_a_stated_encoding_wins(tmp_path):
    rows = [HEADER[:5], ["Q", "gemini", "US", "2026-03-04", "Plzeň"]]
    import_files(save(tmp_path, csv_text(rows).encode("cp1250")), encoding="windows-1250")
    assert stored()[0].answer == "Plzeň"


def test_commas_belong_to_a_name_where_the_column_joins_with_pipes(tmp_path):
    lists = ["Norvik|Zento", "Marr, Tull & Co", "Zento, Norvik"]
    rows = [
        ["prompt", "engine", "date", "brands"],
        *(["Q", "gemini", "2026-03-04", c] for c in lists),
    ]
    import_files(save(tmp_path, rows))
    assert [run.brands for run in stored()[1:]] == [("Marr, Tull & Co",), ("Zento", "Norvik")]


def test_a_legal_form_stays_with_its_name(tmp_path):
    import_files(save(tmp_path, respelt("brands", "Norvik, Inc., Zento", "Zento")))
    assert stored()[0].brands == ("Norvik, Inc.", "Zento")


def test_other_sheets_of_answers_are_named_and_can_be_chosen(tmp_path):
    path = save(tmp_path, workbook(March=ROWS[:2], April=[HEADER, *ROWS[2:]]))
    assert "not “April”" in notices(import_files(path))
    assert counts(import_files(path, sheet="april")) == (2, 0, 0)


def test_a_carriage_return_outside_quotes_is_text_where_lines_end_otherwise(tmp_path):
    lines = [f"Q,gemini,2026-03-04,{answer}" for answer in ("one\rtwo", '"a\r\nb\rc"', "last")]
    path = save(tmp_path, "\n".join(["prompt,engine,date,answer", *lines]))
    assert counts(import_files(path)) == (3, 0, 0)
    assert [run.answer for run in stored()] == ["one\rtwo", "a\r\nb\rc", "last"]
