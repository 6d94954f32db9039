import subprocess
import sys

import pytest

from tests.support.files import save


def test_a_long_table_is_cut_unless_all_its_rows_are_asked_for(demo_db, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    change = "change", "--project", "demo"
    figures = cli(*change)
    first, whole = (cli.text(*change, *flag).splitlines() for flag in ((), ("--all-rows",)))
    assert figures["summary"] in first[0]
    assert first[-1] == "The first 20 of 120 rows. Add --all-rows for all."
    assert len(whole) - len(first[:-1]) == len(figures["cells"]) - 20 == 100


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_listing_imports_loads_no_statistics(cli, tmp_path, flags):
    rows = "prompt,engine,date,answer\nQ,chatgpt,2026-03-01,Norvik\n"
    cli("import", save(tmp_path, rows, "a.csv"))
    command = [sys.executable, "-X", "importtime", "-m", "howoften", "imports", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "a.csv" in done.stdout
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert loaded & {"sqlmodel", "numpy", "pandas", "scipy"} == {"sqlmodel"}
