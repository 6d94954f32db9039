"""A list of prompts is read as a file of answers is."""

import pytest

import howoften
from howoften.data.importers.formats.table import InputFile
from howoften.data.importers.prompt_lists import read_prompts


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
