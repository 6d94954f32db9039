"""Every page, tab, dialog and download, as a client who was invited to one project."""

import os
import re
from types import SimpleNamespace

import pytest
import streamlit as st

from howoften.dashboard.menu import PAGES
from howoften.dashboard.widgets import plots, tabs
from howoften.data.store.alerts import dismiss_alerts, open_alerts
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from howoften.data.store.restricted import AccessEnded, NotForViewers, ViewerDatabase
from howoften.data.store.viewers import invite, list_viewers, remove_viewer
from tests.support.databases import every_row
from tests.support.pages import checked, labelled, open_page, sentences
from tests.support.runs import run, runs, track
from tests.support.secrets import auth_section, use_secrets
from tests.support.viewing import ACCESS, TEAM, VIEWER, secrets_in, two_clients, with_alerts

OPEN = [each.title for each in PAGES if not each.agency_only]
CLOSED = [
    title for each in PAGES if each.agency_only for title in (each.title, each.formerly) if title
]
SENDS_AWAY = re.compile(
    rf"\b(on|under|in|the) ({'|'.join(CLOSED)})\b|(^|\. )(Track|Import|Collect|Mark|Add|Plan) "
)


@pytest.fixture
def sign_in(monkeypatch, tmp_path):
    use_secrets(monkeypatch, tmp_path, auth_section() + ACCESS)

    def as_(email, verified=True):
        user = {"is_logged_in": True, "email": email, "email_verified": verified}
        monkeypatch.setattr(st, "user", user)

    return as_


@pytest.fixture
def clients():
    return two_clients(open_database())


@pytest.fixture
def spy(monkeypatch):
    """Notes the tabs, charts and downloads that a run draws, and clicks the chart in `pick`."""
    seen = SimpleNamespace(tabs={}, charts=[], files=[], pick=None)
    pick_tab, rows, download = tabs.pick_tab, plots._rows, st.download_button

    def noting_tabs(name, titles):
        seen.tabs[name] = titles
        return pick_tab(name, titles)

    def noting_rows(chart, name, alt, on_pick):
        rows(chart, name, alt, on_pick)
        if on_pick:
            seen.charts.append(name)
            if name == seen.pick:
                on_pick(0)

    def noting_download(label, data, *args, **options):
        seen.files.append(data)
        return download(label, data, *args, **options)

    unfolded = st.expander
    monkeypatch.setattr(st, "expander", lambda *a, **k: unfolded(*a, **k | {"expanded": True}))
    monkeypatch.setattr(tabs, "pick_tab", noting_tabs)
    monkeypatch.setattr(plots, "_rows", noting_rows)
    monkeypatch.setattr(st, "download_button", noting_download)
    return seen


def sent(app):
    parts = *app.main, *app.sidebar, *app._tree[2]  # The last holds dialogs and toasts.
    return b"".join(each.proto.SerializeToString() for each in parts if each.proto)


def offers_no_work(app):
    assert not app.get("form")
    assert not app.get("file_uploader")
    for each in *app.main.markdown, *app.main.caption, *app.info, *app.warning:
        assert not SENDS_AWAY.search(each.value), each.value


def walk(spy, titles, *, presses):
    """Each state that a visitor can reach on these pages with one click."""
    for title in titles:
        spy.tabs.clear()
        open_page(title, project="Norvik")
        further = [{name: tab} for name, some in spy.tabs.items() for tab in some[1:]]
        for query in {}, *further:
            query |= {"project": "Norvik", "words": "good"}
            spy.charts.clear()
            yield (app := open_page(title, **query))
            for chart in _one_of_each_kind(spy.charts):
                spy.pick = chart
                yield (dialog := open_page(title, **query))
                for kinds in dialog.segmented_control:
                    if kinds.label == "Show" and kinds.options[-1].startswith("Excluded"):
                        yield checked(kinds.set_value("Excluded").run())
            spy.pick = None
            live = {each.label: at for at, each in enumerate(app.main.button) if not each.disabled}
            for label in _one_of_each_kind(live) * presses:
                yield checked(open_page(title, **query).main.button[live[label]].click().run())


def _one_of_each_kind(names):
    return list({re.sub(r"[\d,]+", "", name): name for name in names}.values())


def downloads(spy):
    return [each() if callable(each) else each for each in spy.files]


def test_a_viewer_reaches_nothing_of_the_agencys_and_changes_nothing(clients, sign_in, spy):
    with_alerts(open_database(), clients[0])
    sign_in(TEAM)
    # The team goes first: the walk is seen to find secrets, and the caches are full of them.
    teams = [sent(app) for app in walk(spy, ["Overview", "What they say"], presses=False)]
    assert secrets_in(*teams) >= {
        "another project",
        "a review's note",
        "a mark's note",
        "a provider's error",
        "a threshold's owner",
        "a study's cap or trouble",
        "a destination",
    }
    assert "a mark's note" in secrets_in(*downloads(spy))

    spy.files.clear()
    before = every_row(os.environ["HOWOFTEN_DB"])
    sign_in(VIEWER.upper())
    for app in walk(spy, OPEN, presses=True):
        assert secrets_in(sent(app)) == set()
        offers_no_work(app)
    files = downloads(spy)
    assert sum(each.startswith(b"PK") for each in files) == 2  # The deck and the workbook.
    assert secrets_in(*files) == set()
    assert every_row(os.environ["HOWOFTEN_DB"]) == before


@pytest.mark.parametrize("title", OPEN)
def test_a_viewer_is_told_what_the_team_is_told(clients, sign_in, title):
    openings = []
    for email in TEAM, VIEWER:
        sign_in(email)
        app = open_page(title, project="Norvik")
        openings.append((sentences(app)[0], app.main.caption[0].value))
    assert openings[0] == openings[1]


def test_a_viewer_sees_a_drop_and_cannot_dismiss_it(clients, sign_in):
    db, own = open_database(), clients[0]
    with_alerts(db, own)
    sign_in(VIEWER)
    app = open_page("Overview")
    assert any("Norvik fell from" in each.value for each in app.main.markdown)
    assert "Dismiss" not in [each.label for each in app.button]
    viewer = ViewerDatabase(db, VIEWER, own.id)
    [drop] = open_alerts(viewer, own.id)
    with pytest.raises(NotForViewers):
        dismiss_alerts(viewer, own.id, [drop.id])
    assert {each.kind for each in open_alerts(db, own.id)} >= {"drop", "cap", "provider"}


def test_the_address_of_a_set_up_page_opens_their_overview(clients, sign_in):
    sign_in(VIEWER)
    overview = sentences(open_page("Overview"))
    assert overview[0].startswith("Norvik is named in")
    for title in CLOSED:
        assert sentences(open_page(title)) == overview


def test_another_project_cannot_be_told_from_one_that_is_not_there(clients, sign_in):
    own, other = clients
    sign_in(VIEWER)

    def said(name, **query):
        app = open_page("Overview", project=name, **query)
        assert app.sidebar.selectbox[0].options == ["Norvik"]
        parts = *app.main.markdown, *app.main.caption, *app.warning, *app.info
        return [each.value.replace(name, "…") for each in parts]

    assert said("Hushco Ltd") == said("Nobody Ltd")
    assert said("Some", project_id=other.id) == said("Some", project_id=999)
    assert said("Hushco Ltd", project_id=own.id) == said("Nobody Ltd", project_id=own.id)


@pytest.mark.parametrize(
    "answers",
    [[], [run()], [run(None, status="failed")], runs(0, 2) + runs(0, 2, day=1)],
    ids=["none", "one", "failed", "never named"],
)
@pytest.mark.parametrize("has_brand", [True, False])
def test_a_project_that_is_not_ready_offers_a_viewer_no_set_up(sign_in, answers, has_brand):
    db = open_database()
    project = ensure_project(db, "Norvik")
    ingest(db, project.id, answers)
    if has_brand:
        track(db, project, "Norvik")
    invite(db, project.id, [VIEWER])
    sign_in(VIEWER)
    for title in OPEN if answers and has_brand else OPEN[:1]:
        app = open_page(title)
        assert ("no results to show yet" in sentences(app)[0]) != bool(answers and has_brand)
        offers_no_work(app)


def test_removal_ends_the_page_and_its_downloads(clients, sign_in, spy):
    sign_in(VIEWER)
    app = open_page("Prompts")
    assert b"Best tool" in spy.files[0]()
    remove_viewer(open_database(), clients[0].id, VIEWER)
    with pytest.raises(AccessEnded):
        spy.files[0]()
    assert [each.value for each in app.run().subheader] == ["You do not have access"]
    assert b"Norvik" not in sent(app)


def test_an_invitation_needs_a_verified_address(clients, sign_in):
    sign_in(VIEWER, verified=False)
    assert "has not confirmed" in sentences(open_page("Overview"))[0]


def test_the_team_invites_and_removes_on_the_settings_page(clients, sign_in):
    other = clients[1]
    sign_in(TEAM)
    app = open_page("Settings", project=other.name)

    def invited():
        return [each.email for each in list_viewers(open_database(), other.id)]

    def send(typed):
        labelled(app.text_input, "E-mail addresses").set_value(typed)
        labelled(app.button, "Invite").click().run()
        return [each.value for each in app.error]

    assert "is not an e" in send("sam@hushco.example, pat")[0]
    assert "cannot narrow that" in send("sam@hushco.example, Bo@agency.example")[0]
    assert invited() == ["lee@hushco.example"]
    assert send("Sam <SAM@hushco.example>") == []
    assert invited() == ["lee@hushco.example", "sam@hushco.example"]
    assert app.code[0].value.endswith(f"/?project=Hushco+Ltd&project_id={other.id}")
    app.button(f"remove_viewer_{other.id}_lee@hushco.example").click().run()
    assert invited() == ["sam@hushco.example"]


def test_without_sign_in_the_page_says_that_an_invitation_means_nothing(clients):
    app = open_page("Settings")
    assert any("would mean nothing" in each.value for each in app.warning)
    assert "Invite" not in [each.label for each in app.button]
