"""Who sees data: in Chromium against an identity provider on loopback, and rule by rule."""

import json
from importlib.resources import files
from types import SimpleNamespace

import pytest
import streamlit as st
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from howoften.dashboard import access, sign_in
from howoften.dashboard.menu import path_of
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.browsing import main_text, settle, visit
from tests.support.identity import identity_provider
from tests.support.pages import TITLES
from tests.support.runs import runs, track
from tests.support.secrets import auth_section, use_secrets, write_secrets

ACCESS = '[access]\nemails = ["Kim@Client.example"]\ndomains = ["agency.example"]\n'
PRIVATE = ("Norvik", "Zento", "Hush Client", "invoicing")


def test_only_a_listed_visitor_sees_data(serve, page, tmp_path):
    db = open_database()
    project = ensure_project(db, "Hush Client")
    track(db, project, "Norvik", "Zento")
    ingest(db, project.id, runs(7, 20))
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))

    def leaked():
        """What has reached the browser, whether or not it was drawn."""
        return [word for word in PRIVATE if any(word in repr(frame) for frame in received)]

    def every_page_says(sentence):
        for path in map(path_of, TITLES):
            assert sentence in main_text(visit(page, f"{url}/{path}"))
            assert page.get_by_test_id("stSidebarNav").count() == 0
        assert leaked() == []

    def sign_in_as(email):
        provider.next_user = email
        visit(page, url).get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        settle(page)

    def sign_out():
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()

    with identity_provider() as provider:
        write_secrets(tmp_path, auth_section(provider.server_port) + ACCESS)
        url = serve()
        every_page_says("for its team and")

        sign_in_as("eve@other.example")
        every_page_says("is not on the list")
        sign_out()

        sign_in_as("ana@agency.example")
        expect(page.get_by_text("Norvik is named in 35% of answers")).to_be_visible()
        assert {"Norvik", "Hush Client"} <= set(leaked())
        sign_out()
        received.clear()
        assert "for its team and" in main_text(visit(page, f"{url}/prompts"))
        assert leaked() == []


def use_server_options(monkeypatch, **given):
    """Only the settings: nothing listens."""
    options = {"address": "127.0.0.1", "port": 8501, "allowedHosts": [], "enableAgentApi": False}
    monkeypatch.setattr(
        st, "get_option", lambda key: (options | given)[key.removeprefix("server.")]
    )


@pytest.fixture
def door(tmp_path, monkeypatch):
    """Gives the words of a refusal, or `None` for a visitor who is let in."""
    said = []
    monkeypatch.setattr(access, "_screen", lambda _, sentence: said.append(sentence) or st)

    def knock(secrets=None, *, user=None, headers=None, ip=None, **server):
        use_secrets(monkeypatch, tmp_path, secrets)
        monkeypatch.setattr(st, "user", {"is_logged_in": True} | user if user else {})
        headers = {"Host": "127.0.0.1:8501"} | (headers or {})
        monkeypatch.setattr(st, "context", SimpleNamespace(headers=headers, ip_address=ip))
        use_server_options(monkeypatch, **server)
        return None if access.admitted() else said.pop()

    return knock


@pytest.mark.parametrize(
    ("email", "verified", "refusal"),
    [
        ("kim@client.example", True, None),
        ("ANA@Agency.Example", "true", None),
        ("lee@client.example", True, "not on the list"),
        ("ana@sub.agency.example", True, "not on the list"),
        ("ana@notagency.example", True, "not on the list"),
        ("ana@agency.example.other.example", True, "not on the list"),
        ("eve@other.example@agency.example", True, "not on the list"),
        ("agency.example", True, "not on the list"),
        ("\N{KELVIN SIGN}im@client.example", True, "not on the list"),
        ("ana@agency.example", False, "not confirmed"),
        ("ana@agency.example", "false", "not confirmed"),
        ("ana@agency.example", None, "not confirmed"),
        (None, True, "no e-mail address"),
    ],
)
def test_an_address_must_be_listed_and_verified(door, email, verified, refusal):
    said = door(auth_section() + ACCESS, user={"email": email, "email_verified": verified})
    assert refusal in said if refusal else said is None


@pytest.mark.parametrize(("claims", "let_in"), [({}, True), ({"email_verified": False}, False)])
def test_a_silent_provider_can_be_trusted_but_not_overruled(door, claims, let_in):
    secrets = f"{auth_section()}{ACCESS}assume_verified = true"
    assert (door(secrets, user={"email": "ana@agency.example"} | claims) is None) == let_in


@pytest.mark.parametrize(
    ("secrets", "cause"),
    [
        (auth_section(), "Nobody may sign in"),
        (auth_section() + "[access]\nemails = []", "Nobody may sign in"),
        (auth_section() + '[access]\nemails = [""]', "Write emails"),
        (auth_section() + '[access]\ndomains = ["*"]', "Write domains"),
        (auth_section() + '[access]\nemail = ["ana@agency.example"]', "not email"),
        (auth_section().replace("hunter2" * 5, "hunter2") + ACCESS, "at least 32"),
        (auth_section().replace("/oauth2callback", "") + ACCESS, "followed by"),
        (ACCESS, "client_id"),
        (auth_section() + ACCESS + "key = hunter2", "not valid TOML"),
    ],
    ids=lambda value: value[-24:],
)
def test_sign_in_that_is_half_set_up_lets_nobody_in(door, secrets, cause):
    said = door(secrets, user={"email": "ana@agency.example", "email_verified": True})
    assert cause in said
    assert "hunter2" not in said


@pytest.mark.parametrize(
    "exposure",
    [
        {"address": "0.0.0.0"},
        {"address": "192.0.2.7"},
        {"address": None, "ip": "192.0.2.8"},
        {"address": None, "enableAgentApi": True},
        {"allowedHosts": ["howoften.example"]},
        {"headers": {"Host": "howoften.example"}},
        {"headers": {"Origin": "https://howoften.example"}},
        {"headers": {"X-Forwarded-For": "127.0.0.1"}},
    ],
    ids=json.dumps,
)
def test_beyond_loopback_nothing_shows_without_sign_in_or_a_waiver(door, monkeypatch, exposure):
    assert "shows nothing without sign-in" in door(**exposure)
    monkeypatch.setattr(sign_in, "waived", True)
    assert door(**exposure) is None


@pytest.mark.parametrize("address", ["127.0.0.1", "localhost", "::1", None])
def test_a_visitor_on_this_machine_needs_no_sign_in(door, address):
    assert door('OPENAI_API_KEY = "key"', address=address) is None


def test_streamlit_run_on_another_address_does_not_open_the_database(tmp_path, monkeypatch):
    use_secrets(monkeypatch, tmp_path, None)
    use_server_options(monkeypatch, address="0.0.0.0")
    app = AppTest.from_file(str(files("howoften.dashboard") / "app.py")).run(timeout=120)
    assert [each.value for each in app.subheader] == ["Sign-in is not set up"]
    assert not (tmp_path / "howoften.db").exists()
