"""Ten browser tabs, an import and two collectors on one database."""

import json
import re

import pytest

from howoften.data.store.ingest import RUNS_PER_COMMIT, ingest
from tests.support.browsing import settle
from tests.support.child import finish, on_their_marks
from tests.support.runs import START, runs, track

pytestmark = pytest.mark.slow

EARLIER, IMPORTED, COLLECTED = 20, 5 * RUNS_PER_COMMIT, 600
HEADLINE = re.compile(r"Norvik is named in (\d+)% of answers\.\s*Likely \S+, ([\d,]+) answers")
PATHS = [""] * 5 + ["prompts", "competitors", "sources", "tracking", "import"]


def load_at_once(tabs, url):
    """Gives the runs counted by each tab that shows the Overview."""
    for tab, path in zip(tabs, PATHS, strict=True):
        tab.goto(f"{url}/{path}", wait_until="commit")
    for tab in tabs:
        assert settle(tab).get_by_test_id("stAlertContentError").all_inner_texts() == []
    return [runs_shown(tab) for tab, path in zip(tabs, PATHS, strict=True) if not path]


def runs_shown(tab):
    """Half of every transaction's runs name the brand, so any other rate mixes two moments."""
    tab.get_by_text(re.compile("^Likely ")).first.wait_for()
    rate, shown = HEADLINE.search(tab.get_by_test_id("stMain").inner_text()).groups()
    assert rate == "50"
    return int(shown.replace(",", ""))


def test_tabs_an_import_and_two_collectors_give_no_lock_error_or_wrong_count(
    db, project, serve, browser, cli, tmp_path
):
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, runs(EARLIER // 2, EARLIER))
    (file := tmp_path / "runs.csv").write_text(
        "prompt,engine,market,date,answer\n"
        + "".join(
            f"Best invoicing tool?,chatgpt,US,{START},{('Norvik', 'Zento')[i % 2]} suits {i}.\n"
            for i in range(IMPORTED)
        )
    )
    url, window = serve(), browser.new_context(viewport={"width": 1366, "height": 900})
    window.set_default_timeout(180_000)
    tabs = [window.new_page() for _ in PATHS]
    assert load_at_once(tabs, url) == [EARLIER] * 5

    collector = ("collect", "--due", "--wait", "--json")
    with on_their_marks(("import", file, "--json"), collector, collector) as go:
        study = ["--engine", "simulated", "--market", "US", "--market", "DE", "--cap", 1]
        prompts = [f"--prompt=Best tool for {number} people?" for number in range(10)]
        cli("study", "add", "busy", *study, *prompts, "--runs", COLLECTED // 20)
        writers = go()
        while any(writer.poll() is None for writer in writers):
            assert {shown % RUNS_PER_COMMIT for shown in load_at_once(tabs, url)} == {EARLIER}
        ends = list(map(finish, writers))

    assert [(code, errors) for code, _, errors in ends] == [(0, "")] * 3
    imported, *collected = (json.loads(out) for _, out, _ in ends)
    assert (imported["imported"], imported["duplicates"]) == (IMPORTED, 0)
    # The dashboard collects too.
    assert 0 < sum(each["collected"] for each in collected) <= COLLECTED
    (study,) = cli("study", "list")["studies"]
    assert (study["collected"], study["failed"], study["pending"]) == (COLLECTED, 0, 0)
    cells = cli("rates", "--engine", "simulated")["cells"]
    assert [cell["n"] + cell["excluded"] for cell in cells] == [COLLECTED // 20] * 20
    assert load_at_once(tabs, url) == [EARLIER + IMPORTED] * 5
    assert not re.search("Traceback|locked|deadlock", (tmp_path / "server-0.log").read_text())
