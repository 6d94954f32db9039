"""Every provider's address points at loopback, whether or not a test means to call it."""

from datetime import UTC, datetime, timedelta

import certifi
import pytest

from howoften.data.collect import claims, collector, outcomes
from howoften.data.store import tables
from tests.support import spawning
from tests.support.fake_answerline import SECRET, FakeAnswerLine
from tests.support.providers import KEY, MODELS, ModelApi, chat_reply


@pytest.fixture(autouse=True)
def answerline(isolated, monkeypatch):
    server = FakeAnswerLine()
    monkeypatch.setenv("ANSWERLINE_BASE_URL", server.url)
    monkeypatch.setenv("ANSWERLINE_API_KEY", KEY)
    monkeypatch.setenv("ANSWERLINE_WEBHOOK_SECRET", SECRET)
    monkeypatch.delenv("ANSWERLINE_WEBHOOK_URL", raising=False)
    yield server
    server.stop()


@pytest.fixture(autouse=True)
def api(isolated, monkeypatch):
    server = ModelApi()
    for vendor in ("OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.setenv(f"{vendor}_BASE_URL", server.url + "/v1" * (vendor == "OPENAI"))
        monkeypatch.setenv(f"{vendor}_API_KEY", KEY)
    monkeypatch.setenv("OPENROUTER_BASE_URL", f"{server.url}/api/v1")
    yield server
    server.stop()


@pytest.fixture
def gateways(api, monkeypatch):
    """Sets up OpenRouter and a custom server without a key, which reply as Chat Completions."""
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_COMPATIBLE_BASE_URL", f"{api.url}/v1")
    api.usual = lambda call: (200, MODELS if call.method == "GET" else chat_reply())
    return api


@pytest.fixture(autouse=True)
def no_user_secrets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture(autouse=True)
def one_trusted_root(tmp_path_factory, monkeypatch):
    """Each client would load every root certificate, though loopback needs none."""
    path = tmp_path_factory.getbasetemp() / "root.pem"
    if not path.exists():
        path.write_text("".join(certifi.contents().partition("-----END CERTIFICATE-----")[:2]))
    monkeypatch.setenv("SSL_CERT_FILE", str(path))


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(outcomes, "LONGEST_BACKOFF", 0.01)
    monkeypatch.setattr(collector, "BUSY_TICK_SECONDS", 0.02)
    monkeypatch.setattr(claims, "SHORTEST_POLL", timedelta(seconds=0.02))


@pytest.fixture
def clock(monkeypatch):
    """Runs on from 09:00 on 2 March 2026. `clock(hours=3)` jumps ahead."""
    offset = datetime(2026, 3, 2, 9, tzinfo=UTC) - datetime.now(UTC)

    def jump(**amount):
        nonlocal offset
        offset += timedelta(**amount)

    monkeypatch.setattr(tables, "now", lambda: datetime.now(UTC) + offset)
    return jump


@pytest.fixture
def spawn(tmp_path):
    """`spawn("collect", "--due")` starts a real process, whose output is in `process.log`."""
    started = []

    def start(*arguments):
        started.append(spawning.start(tmp_path / f"process-{len(started)}.log", *arguments))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.join()
