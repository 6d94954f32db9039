"""`import`, `imports` and `export` on the command line."""

import pytest

from tests.support.files import counts, save

TEXT = "Q,LLM,when,answer\nBest till?,ChatGPT,3/4/26,Norvik.\n,ChatGPT,3/4/26,Zento.\n"
OPTIONS = ("--map", "prompt=Q", "--map", "date=when", "--date-order", "day-first")


def test_json_has_counts_and_bad_rows(cli, tmp_path):
    result = cli("import", save(tmp_path, TEXT), *OPTIONS, "--set", "market=UK")
    assert counts(result) == (1, 0, 1)
    assert result["bad_rows"] == [{"file": "answers.csv", "row": 3, "cause": "It has no prompt."}]
    assert result["notices"] == []


def test_text_says_how_the_file_was_read(cli, tmp_path):
    text = cli.text("import", save(tmp_path, TEXT), *OPTIONS, "--dry-run")
    for line in (
        "Would import 1 answer.",
        "ChatGPT, 3 Apr 2026",
        "engine=LLM",
        "Row 3:",
        "--set market=",
    ):
        assert line in text
    assert cli("imports")["imports"] == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--set", "market"], "FIELD=VALUE"), (["--set", "topic=a", "--set", "topic=b"], "twice")],
)
def test_a_malformed_option_is_refused(cli, tmp_path, flags, cause):
    assert cause in cli.refusal("import", save(tmp_path, TEXT), *flags)


def test_an_import_is_listed_and_undone_in_its_own_project(cli, tmp_path):
    for project in ("default", "other"):
        cli("import", save(tmp_path, TEXT), *OPTIONS, "--project", project)
    [past] = cli("imports")["imports"]
    assert "answers.csv" in cli.text("imports")
    assert "no import" in cli.refusal("imports", "--undo", past["id"], "--project", "other")
    assert cli("imports", "--undo", past["id"])["removed"] == 1
    assert cli("imports")["imports"] == []


@pytest.mark.slow
def test_the_demo_gives_the_same_results_from_an_export(cli, tmp_path, monkeypatch):
    def results(*project):
        return [cli(command, *project) for command in ("rates", "volatility", "sources")]

    cli("demo")
    before = results("--project", "demo")
    cli("export", "--out", tmp_path / "all.csv", "--project", "demo")
    monkeypatch.setenv("HOWOFTEN_DB", str(tmp_path / "empty.db"))
    assert cli("import", tmp_path / "all.csv")["rejected"] == 0
    assert results() == before
