"""Programs are written against these names. `public_surface.txt` may gain lines, never lose one."""

import inspect
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import howoften
from howoften.cli import build_app
from howoften.data.collect.webhook import PATH

ROOT = Path(__file__).parents[2]
PINNED = set((ROOT / "tests" / "public_surface.txt").read_text().splitlines())
DOCS = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
# Their keys are the user's own engines, markets, topics, columns or brands.
OPEN_ENDED = ("by_engine", "by_market", "by_topic", "columns", "competitors")


def commands(group=None, prefix=""):
    for name, command in (group or get_command(build_app())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def pinned(kind):
    return {line for line in PINNED if line.startswith(kind)}


def python_lines():
    for name in howoften.__all__:
        yield f"python {name}"
        if inspect.isfunction(function := getattr(howoften, name)):
            for place, each in enumerate(inspect.signature(function).parameters.values()):
                position = f" #{place}" * (each.kind is each.POSITIONAL_OR_KEYWORD)
                required = " required" * (each.default is each.empty)
                yield f"python {name} {each.name}{position}{required}"


def command_lines():
    yield f"command route {PATH}"
    for name, command in commands():
        for option in command.params:
            yield from (f"command {name} {flag}" for flag in option.opts + option.secondary_opts)


def keys(value, path):
    if isinstance(value, dict):
        for key, each in value.items():
            below = f"{path}.{'*' if path.endswith(OPEN_ENDED) else key}"
            yield below
            yield from keys(each, below)
    elif isinstance(value, list):
        for each in value:
            yield from keys(each, f"{path}[]")


def json_lines(cli, folder):
    file = folder / "runs.csv"
    file.write_text(
        "prompt,engine,date,answer,cost\nQ,chatgpt,2026-03-01,Norvik,lots\nQ,chatgpt,never,Zento,\n"
    )
    brands = folder / "brands.csv"
    brands.write_text("name,role\nZento,competitor\n")
    study = ("--prompt", "Q", "--engine", "simulated", "--market", "US", "--runs", 2, "--cap", 1)
    demo = ("--project", "demo")
    calls = [
        ("demo",),
        ("clients",),
        *(
            (name, *demo)
            for name in ("rates", "change", "competitors", "consistency", "sources", "volatility")
        ),
        *((name, *demo) for name in ("alerts", "findings", "themes", "settings")),
        ("search", "Tallivo", *demo),
        ("brand suggest", *demo),
        ("report", "--out", folder / "report.html", *demo),
        ("plan", "--margin", 0.1),
        ("import", file),
        ("imports",),
        ("brand add", "Norvik"),
        ("brand import", brands),
        ("export", "--out", folder / "runs.jsonl"),
        ("label", "--cap", 1, "--dry-run"),
        ("study add", "trial", *study),
        ("study edit", "trial", "--add-market", "DE"),
        ("prompt add", "R", "--study", "trial"),
        ("prompt retire", "R"),
        ("prompt list",),
        *((f"study {action}", "trial") for action in ("pause", "resume", "retry", "cancel")),
        ("study list",),
        ("collect", "--due"),
        ("imports", "--undo", 1),
        ("backup", "--out", folder / "backup.db"),
    ]
    for name, *arguments in calls:
        yield from keys(cli(*name.split(), *arguments), f"json {name} ")


def test_the_python_api_is_as_pinned():
    assert set(python_lines()) == pinned("python")


def test_commands_flags_and_routes_are_as_pinned():
    assert set(command_lines()) == pinned("command")


def test_json_keys_are_as_pinned(demo_db, cli, tmp_path):
    assert set(json_lines(cli, tmp_path)) == pinned("json")


def test_every_command_and_exported_name_is_in_the_reference():
    reference = DOCS[ROOT / "docs" / "cli.md"]
    assert [name for name, _ in commands() if f"`howoften {name}`" not in reference] == []
    assert [name for name in howoften.__all__ if not re.search(rf"[`.]{name}`", reference)] == []


def test_every_flag_is_documented():
    flags = {line.split()[-1] for line in command_lines() if " --" in line}
    assert flags - set(re.findall(r"--[a-z-]+", "".join(DOCS.values()))) == set()


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_in_the_docs_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", re.sub(r"`[^`\n]*`", "", DOCS[path]))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_python_example_runs(demo_db, capsys):
    exec(re.search(r"```python\n(.*?)```", DOCS[ROOT / "docs" / "cli.md"], re.DOTALL)[1], {})
    assert "Tallivo is named in" in capsys.readouterr().out


def test_names_that_the_output_cannot_spell_do_not_crash_it(demo_db):
    command = [sys.executable, "-m", "howoften", "rates", "--project", "demo", "--brand", "星澜"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_shared_options_may_come_before_the_command(demo_db, cli):
    assert json.loads(cli.text("--project", "demo", "--json", "rates"))["brand"] == "Tallivo"
