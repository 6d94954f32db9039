"""Invitations, and what a viewer's handle on the database gives."""

import pytest
from sqlalchemy import func, select, text
from sqlmodel import SQLModel

import howoften
from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.data.analysis.answers import read_answers
from howoften.data.analysis.findings.sites import engine_searches
from howoften.data.analysis.queries.outstanding import unfinished_days
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.store import notes
from howoften.data.store.brands import add_brand
from howoften.data.store.collection_tables import Study
from howoften.data.store.database import open_database
from howoften.data.store.events import add_event
from howoften.data.store.projects import delete_project, ensure_project, list_projects
from howoften.data.store.rescoring import finish_rescoring
from howoften.data.store.restricted import AccessEnded, NotForViewers, ViewerDatabase
from howoften.data.store.runs import all_runs
from howoften.data.store.tables import Event, Run
from howoften.data.store.viewers import (
    addresses_in,
    invite,
    list_viewers,
    projects_viewed_by,
    remove_viewer,
)
from tests.support import collecting
from tests.support.databases import every_row
from tests.support.runs import START
from tests.support.viewing import VIEWER, secrets_in, two_clients


@pytest.fixture
def clients(db):
    own, other = two_clients(db)
    for project in own, other:
        collecting.add(engines="simulated", project=project.name)
    return own, other


@pytest.fixture
def viewer(db, clients):
    return ViewerDatabase(db, VIEWER, clients[0].id)


def whole_tables(handle):
    """What a careless page would get: every column of every table, with no condition."""
    found = {}
    for table in SQLModel.metadata.sorted_tables:
        for column in table.columns:
            try:
                with handle.read() as session:
                    values = session.connection().scalars(select(column)).all()
            except NotForViewers:
                continue
            found[table.name, column.name] = sorted(map(repr, values))
    return found


def test_no_query_finds_another_project_or_what_is_the_agencys(db, clients, viewer):
    seen = whole_tables(viewer)
    assert len(secrets_in(str(whole_tables(db)))) == 10
    assert secrets_in(str(seen)) == {"a mark's note"}  # Inside a preference: see the next test.
    refused = {table.name for table in SQLModel.metadata.sorted_tables} - {t for t, _ in seen}
    assert {"viewer", "savedplan", "threshold", "upload", "batch"} <= refused
    assert {column for table, column in seen if table == "study"} == {"id", "project_id"}
    delete_project(db, clients[1].id)
    assert whole_tables(viewer) == seen


def test_results_are_the_teams_without_notes_errors_costs_or_raw_replies(db, clients, viewer):
    own, other = clients
    scope = Scope(own.id)
    assert rates(viewer, scope).cells.equals(rates(db, scope).cells)
    assert engine_searches(viewer, scope).searches[0].query == "invoicing tools"
    with viewer.read() as session, db.read() as teams:
        assert unfinished_days(session, own.id) == unfinished_days(teams, own.id) != set()
        marks = notes.brand_notes(session, own.id, "Norvik").marks.values()
        assert [(each.verdict, each.note) for each in marks] == [("wrong", "")]
        stored = list(all_runs(session, own.id))
        theirs = tuple(each.id for each in all_runs(teams, other.id))
    assert (len(stored), secrets_in(repr(stored))) == (420, set())
    assert read_answers(viewer, scope, theirs) == []


def test_another_project_is_like_one_that_is_not_there(clients, viewer):
    assert [each.name for each in list_projects(viewer)] == ["Norvik"]
    said = set()
    for project_id in clients[1].id, 999:
        with pytest.raises(HowoftenError) as refusal:
            rates(viewer, Scope(project_id))
        said.add(str(refusal.value))
    assert len(said) == 1


def test_nothing_can_be_written_or_read_by_another_way(db_target, clients, viewer):
    own, other = clients
    before = every_row(db_target)

    def within_a_read(act):
        with viewer.read() as session:
            act(session)

    for attempt in (
        lambda: add_event(viewer, own.id, START, "Mine"),
        lambda: ensure_project(viewer, "Mine"),
        lambda: delete_project(viewer, own.id),
        lambda: invite(viewer, own.id, ["friend@client.example"]),
        lambda: list_viewers(viewer, own.id),
        lambda: finish_rescoring(viewer, other.id),
        lambda: within_a_read(lambda s: s.add(Event(project_id=own.id, day=1, label="Mine"))),
        lambda: within_a_read(lambda s: s.connection().execute(text("SELECT * FROM project"))),
        lambda: within_a_read(lambda s: s.connection().exec_driver_sql("SELECT * FROM project")),
        lambda: within_a_read(lambda s: s.scalar(select(func.sum(Study.spent)))),
        viewer.bare_sqlite,
    ):
        with pytest.raises(NotForViewers):
            attempt()
    assert every_row(db_target) == before


def test_the_team_reads_everything_on_a_connection_that_a_viewer_used(db, viewer):
    count = select(func.count()).select_from(Run)
    for handle, expected in (viewer, 420), (db, 483), (viewer, 420):
        with handle.read() as session:
            assert session.scalar(count) == expected


def test_a_viewer_finishes_a_pending_rescore(db, clients, viewer):
    own = clients[0]
    add_brand(db, own.id, BrandSpec("Quorva"), competitor=True)
    assert projects_viewed_by(db, VIEWER)[0].rescore_after is not None
    assert rates(viewer, Scope(own.id, "Quorva")).cells["mentions"].sum() == 14 * 4 + 6 * 16


def test_removal_ends_a_handle_that_is_already_held(db, clients, viewer):
    own, other = clients
    invite(db, other.id, ["KIM@Client.Example", VIEWER])
    assert [each.id for each in projects_viewed_by(db, "Kim@client.example")] == [other.id, own.id]
    remove_viewer(db, own.id, VIEWER.upper())
    assert [each.id for each in projects_viewed_by(db, VIEWER)] == [other.id]
    for attempt in lambda: rates(viewer, Scope(own.id)), lambda: finish_rescoring(viewer, own.id):
        with pytest.raises(AccessEnded):
            attempt()


def test_a_failing_database_does_not_say_where_it_is():
    db = open_database()
    viewer = ViewerDatabase(db, VIEWER, two_clients(db)[0].id)
    with db.bare_sqlite() as connection:
        connection.execute("DROP TABLE mention")
    with pytest.raises(HowoftenError, match=r"^The results cannot be read just now\. [^/]*$"):
        rates(viewer, Scope(viewer.project_id))


def test_an_export_invites_nobody(tmp_path):
    db = open_database()
    two_clients(db)
    howoften.export(tmp_path / "norvik.jsonl", project="Norvik")
    assert "client.example" not in (tmp_path / "norvik.jsonl").read_text("utf-8")


@pytest.mark.parametrize(
    "typed",
    [
        "kim@a.example, o'lee+x@b.example",
        " KIM@A.example;O'Lee+x@b.example; kim@a.example ",
        "kim@a.example o'lee+x@b.example",
        "mailto:kim@a.example\no'lee+x@b.example,",
        "Kim Ode <kim@a.example>; O'Lee, Sam <o'lee+x@b.example>",
        '"Ode, Kim" <kim@a.example>, "sam@home" <o\'lee+x@b.example>',
        "kim@a.example, Sam <o'lee+x@b.example>",
    ],
)
def test_addresses_are_read_as_people_paste_them(typed):
    assert addresses_in(typed) == ["kim@a.example", "o'lee+x@b.example"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "Type the e-mail address"),
        ("kim@a.example, lee", "“lee” is not"),
        ("@a.example", "is not an e-mail"),
        ("*@a.example", "is not an e-mail"),
        ("kim@a", "is not an e-mail"),
        ("kim@a.example@b.example", "is not an e-mail"),
        ("ki\0m@a.example", "is not an e-mail"),
        ("k" * 250 + "@a.example", "is not an e-mail"),
        ("," * 10_001, "10,000 characters"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_what_is_no_address_is_refused_by_name(typed, cause):
    with pytest.raises(HowoftenError, match=cause):
        addresses_in(typed)
