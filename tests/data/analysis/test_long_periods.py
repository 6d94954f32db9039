"""Days are read once a revision, and a very long period is thinned and says so."""

import random
from datetime import date

import pytest
from sqlalchemy import event

from howoften.dashboard import filters
from howoften.dashboard.views import report
from howoften.data.analysis.competitors import competitors
from howoften.data.analysis.outline import thinning
from howoften.data.analysis.plan import history
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.pages import checked, labelled, open_page
from tests.support.runs import runs, track

DAYS = [day for day in range(40) if day % 7 != 3]


def fill(db, project):
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, [each for day in DAYS for each in runs(day % 5, 5, day=day)])


def test_overlapping_periods_in_any_order_count_each_run_once(db, project):
    fill(db, project)
    rng = random.Random(0)
    with reading(db, Scope(project.id)) as reader:
        origin = reader.span().first.toordinal()
    for _ in range(40):
        first, last = sorted(rng.choices(range(-3, 43), k=2))
        scope = Scope(project.id).during(*(date.fromordinal(origin + at) for at in (first, last)))
        with reading(db, scope) as reader:
            counts = reader.counts()
        inside = [day for day in DAYS if first <= day <= last]
        assert counts.runs.sum() == 5 * len(inside)
        assert counts.hits.sum() == sum(day % 5 for day in inside)


def test_days_are_not_read_again_until_the_project_changes(db, project):
    fill(db, project)
    statements = []

    def runs_and_scans():
        statements.clear()
        with reading(db, Scope(project.id)) as reader:
            event.listen(reader.session.connection(), "before_execute", note)
            return reader.run_count, sum("GROUP BY" in each for each in statements)

    def note(_connection, statement, *_):
        statements.append(str(statement))

    assert runs_and_scans() == (5 * len(DAYS), 2)
    assert runs_and_scans() == (5 * len(DAYS), 0)
    ingest(db, project.id, runs(1, 2, day=3))
    assert runs_and_scans() == (5 * len(DAYS) + 2, 2)


def test_a_thinned_leaderboard_keeps_the_headline_of_every_day(db, project):
    fill(db, project)
    whole, thinned = Scope(project.id), Scope(project.id, most_runs=145)
    assert thinning(db, whole) is None
    found = thinning(db, thinned)
    assert (found.days, found.read < found.days) == (len(DAYS), True)
    board = {each.name: each.named for each in competitors(db, thinned).entries}
    assert board["Norvik"].value == pytest.approx(rates(db, whole).overall.value)
    assert (board["Norvik"].n, board["Zento"].n) == (5 * len(DAYS), 5 * found.read)


@pytest.mark.parametrize("title", ["Overview", "Competitors", "Volatility"])
def test_a_page_says_when_it_reads_only_some_days(title, monkeypatch):
    db = open_database()
    fill(db, ensure_project(db))

    def says_so():
        captions = open_page(title, period="All time").caption
        return any("There are many answers" in each.value for each in captions)

    assert not says_so()
    monkeypatch.setattr(filters, "MOST_RUNS", 145)
    assert says_so()


@pytest.mark.parametrize(("most_runs", "days"), [(None, 34), (170, 34), (52, 11)])
def test_a_plan_can_be_held_to_the_latest_whole_days(db, project, most_runs, days):
    fill(db, project)
    cells = history(db, Scope(project.id), most_runs).cells
    assert cells["n"].sum() == 5 * days
    assert cells["hits"].sum() == sum(day % 5 for day in DAYS[-days:])


def test_a_large_report_is_previewed_on_request(monkeypatch):
    db = open_database()
    fill(db, ensure_project(db))
    assert open_page("Report").get("iframe")
    monkeypatch.setattr(report, "MOST_PREVIEWED_UNASKED", 50)
    page = open_page("Report")
    assert not page.get("iframe")
    assert checked(labelled(page.toggle, "Show the preview").set_value(True).run()).get("iframe")
