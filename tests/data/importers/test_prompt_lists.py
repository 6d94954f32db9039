"""A list of prompts is read as a file of answers is."""

import pytest

import howoften
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.prompt_lists import read_prompt_list
from tests.support.files import counts, notices, save, stored, workbook


def read_prompts(file):
    return [each.text for each in read_prompt_list(file)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Best café, cheap?\r\n\r\nBest  CRM?\r\nBest CRM?".encode("utf-16")),
        ("a.csv", "Prompt\nBest café, cheap?\nBest CRM?\n".encode("utf-8-sig")),
        ("a.csv", 'prompt\n"Best café, cheap?"\nBest CRM?\n'.encode()),
        ("a.csv", "id;question\n1;Best café, cheap?\n2;Best CRM?\n".encode()),
        ("a.json", '[{"prompt": "Best café, cheap?"}, {"prompt": "Best CRM?"}]'.encode()),
    ],
)
def test_prompts_are_read_from_a_file(name, content):
    assert read_prompts(InputFile.holding(name, content)) == ["Best café, cheap?", "Best CRM?"]


def test_a_table_without_prompts_is_refused():
    with pytest.raises(howoften.HowoftenError, match='no column called "prompt"'):
        read_prompts(InputFile.holding("a.csv", b"id,brand\n1,Norvik\n"))


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    ("encoding", "prompts"),
    [
        ("cp1252", ["Qual o melhor software de gestão?", "Best headphones under £20?"]),
        ("cp1250", ["Który program księgowy będzie najlepszy dla małej firmy?"]),
        ("cp1251", ["Какая программа лучше для небольшого магазина?"]),
    ],
)
def test_a_code_page_keeps_its_accents(name, encoding, prompts):
    lines = ["prompt"] * name.endswith("csv") + prompts
    assert read_prompts(InputFile.holding(name, "\r\n".join(lines).encode(encoding))) == prompts


def test_a_quoted_line_break_is_one_prompt_and_a_lone_column_keeps_its_commas():
    content = (
        b'Prompt\n"We are a bakery.\nWhich till?"\nFast, cheap; or good?\n"Top" tills, please\n'
    )
    assert read_prompts(InputFile.holding("a.csv", content)) == [
        "We are a bakery. Which till?",
        "Fast, cheap; or good?",
        '"Top" tills, please',
    ]


def test_a_title_above_a_lone_column_is_skipped():
    content = b"Spring prompts, for review\n\nPrompt\nFast, or cheap?\n"
    assert read_prompts(InputFile.holding("a.csv", content)) == ["Fast, or cheap?"]


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_damaged_prompt_is_refused_by_its_row(name):
    content = "prompt\nCafé près de Célvia?\n".encode() + b"Best \xff?\n"
    with pytest.raises(howoften.HowoftenError, match="row 3"):
        read_prompts(InputFile.holding(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Nr;Spørgsmål\n1;Best café, cheap?\n2;Best CRM?"),
        ("a.csv", "Best café, cheap?\nBest CRM?"),
        ("a.json", '["Best café, cheap?", "Best CRM?"]'),
        ("a.json", '{"client": "Norvik", "prompts": ["Best café, cheap?", "Best CRM?"]}'),
    ],
)
def test_prompts_are_known_without_a_heading(name, content):
    file = InputFile.holding(name, content.encode())
    assert read_prompts(file) == ["Best café, cheap?", "Best CRM?"]


def answers(tmp_path, *codes, column="question_id", day="2026-03-04"):
    rows = [[code, "gemini", day, "Norvik.", "a.example"] for code in codes]
    return save(tmp_path, [[column, "engine", "date", "answer", "sources"], *rows])


@pytest.mark.parametrize("order", ["list first", "list last", "together"])
@pytest.mark.parametrize(
    ("listed", "codes"),
    [
        ("question_id,prompt,topic\nq1,Best till?,Tills", ("q1", "q2")),
        ("id;text;category;added\n1;Best till?;Tills;2026-01-05", ("1.0", "q2")),
    ],
)
def test_a_list_words_the_ids_whenever_it_arrives(db, tmp_path, order, listed, codes):
    files = [save(tmp_path, listed, "prompts.csv"), answers(tmp_path, *codes)]
    for each in {"list first": files, "list last": files[::-1], "together": [files]}[order]:
        howoften.import_files(each)
    assert [(run.prompt, run.topic) for run in stored()] == [("Best till?", "Tills"), ("q2", None)]
    assert counts(howoften.import_files(files[1])) == (0, 2, 0)
    howoften.import_files(answers(tmp_path, codes[0], day="2026-03-05"))
    assert stored()[-1].prompt == "Best till?"


def test_an_id_joins_the_prompt_that_is_already_stored_in_words(db, tmp_path):
    howoften.add_brand("Norvik")
    howoften.import_files(answers(tmp_path, "q1"))
    howoften.import_files(answers(tmp_path, "Best till?", column="prompt", day="2026-03-05"))
    result = howoften.import_files(save(tmp_path, "question_id,prompt\nq1,Best till?", "p.csv"))
    assert "1 stored id got its wording" in str(result)
    [cell] = howoften.rates().cells.to_dict("records")
    assert (cell["prompt"], cell["mentions"], cell["n"]) == ("Best till?", 2, 2)


def test_a_list_that_words_an_id_twice_is_refused(tmp_path):
    with pytest.raises(howoften.HowoftenError, match="row 3 gives “q1” a second wording"):
        howoften.import_files(save(tmp_path, "question_id,prompt\nq1,Best till?\nq1,Best CRM?"))


def test_a_list_in_another_sheet_words_the_ids(tmp_path):
    said = [["prompt_id", "engine", "date", "answer"], ["p1", "gemini", "2026-03-04", "Norvik."]]
    book = workbook(Prompts=[["id", "text"], ["p1", "Best till?"]], Answers=said)
    assert "Only" not in notices(howoften.import_files(save(tmp_path, book)))
    assert stored()[0].prompt == "Best till?"
