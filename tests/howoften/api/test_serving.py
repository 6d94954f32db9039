"""Where the dashboard listens, the names that it answers to, and what it refuses."""

import http.client
import signal
import socket
import sys
from types import SimpleNamespace

import pytest
import streamlit as st

from howoften.api import server
from howoften.dashboard import sign_in
from tests.support.secrets import auth_section, use_secrets
from tests.support.server import Dashboard

LOOPBACK = ["127.0.0.1", "localhost", "::1"]


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The settings that `serve` would have run with. Nothing listens, whatever the address."""
    config = {}
    app = SimpleNamespace(run=lambda **given: config.update(given["config"]))
    monkeypatch.setattr(st, "App", lambda *_, **__: app)
    monkeypatch.setattr(server, "load_config_options", lambda _: None)
    monkeypatch.setattr(sign_in, "waived", False)
    use_secrets(monkeypatch, tmp_path, None)
    return config


@pytest.fixture
def probed(monkeypatch, started):
    addresses = []
    monkeypatch.setattr(server, "_check_free", lambda *address: addresses.append(address))
    return addresses


def test_it_keeps_to_loopback_and_to_itself_by_default(cli, started, probed):
    cli.text("serve")
    assert probed == [("127.0.0.1", 8501)]
    assert (started["server.address"], started["server.allowedHosts"]) == ("127.0.0.1", LOOPBACK)
    assert started["browser.gatherUsageStats"] is False
    assert started["client.showErrorDetails"] == "none"


@pytest.mark.parametrize(
    "flag",
    [
        "--host=0.0.0.0",
        "--host=::",
        "--host=192.0.2.7",
        "--host=localhost.example",
        "--allow-host=howoften.example",
    ],
)
def test_beyond_loopback_is_refused_before_anything_listens(cli, started, probed, flag, tmp_path):
    assert "--no-sign-in" in cli.refusal("serve", flag)
    assert not started
    assert not probed
    assert not (tmp_path / "howoften.db").exists()


def test_a_waiver_allows_it_under_the_names_given(cli, started, probed):
    cli.text("serve", "--host", "0.0.0.0", "--allow-host", "Team.example", "--no-sign-in")
    assert started["server.address"] == "0.0.0.0"
    assert started["server.allowedHosts"] == [*LOOPBACK, "team.example"]


def test_sign_in_allows_it_once_someone_is_listed(cli, started, probed, monkeypatch, tmp_path):
    auth = auth_section(home="https://team.example")
    use_secrets(monkeypatch, tmp_path, auth)
    assert "Nobody may sign in" in cli.refusal("serve", "--host", "0.0.0.0")
    use_secrets(monkeypatch, tmp_path, auth + '[access]\ndomains = ["agency.example"]')
    cli.text("serve", "--host", "0.0.0.0")
    assert started["server.allowedHosts"] == [*LOOPBACK, "team.example"]


@pytest.mark.parametrize("flag", ["--host", "--allow-host"])
@pytest.mark.parametrize("host", ["", "*", "0", "a b", "http://localhost", "localhost:8501"])
def test_a_malformed_host_is_refused(cli, probed, flag, host):
    assert f"{flag} takes an IP address" in cli.refusal("serve", flag, host, "--no-sign-in")


def test_a_port_in_use_is_refused(cli, started):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in cli.refusal("serve", "--port", port)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_it_answers_only_to_its_names_and_stops_quietly(tmp_path):
    dashboard = Dashboard(log := tmp_path / "log", "--allow-host", "team.example", "--no-sign-in")

    def status(name, path="/", method="GET", **headers):
        connection = http.client.HTTPConnection(dashboard.url.removeprefix("http://"), timeout=120)
        connection.request(method, path, headers={"Host": name} | headers)
        with connection.getresponse() as response:
            connection.close()
            return response.status

    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    try:
        names = ["localhost:8501", "[::1]:8501", "Team.example", "other.example"]
        assert list(map(status, names)) == [200, 200, 200, 400]
        assert [status(name, "/_stcore/stream", **upgrade) for name in names[2:]] == [101, 403]
        assert status("other.example", "/_stcore/health") == 200
        assert status("other.example", "/webhooks/answerline", "POST") == 403
        dashboard.process.send_signal(signal.SIGINT)
        assert dashboard.process.wait(120) == 0
    finally:
        dashboard.stop()
    assert f"howoften is at {dashboard.url}" in log.read_text()
    assert "whoever can reach it" in log.read_text()
    assert "Traceback" not in log.read_text()
