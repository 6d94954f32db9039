"""What each provider's refusals lead to, in the words that the providers use."""

from datetime import timedelta

import pytest
from sqlmodel import select

import howoften
from howoften.data.collect.keys import save_key
from howoften.data.store import tables
from howoften.data.store.collection_tables import Lane
from howoften.data.store.database import open_database
from tests.support.collecting import add, collect, standing, stored
from tests.support.providers import KEY, chat_reply, error

ROUTED = "openrouter:openai/gpt-6.2-sol"


def claude(status, said, kind="invalid_request_error"):
    return status, {"type": "error", "error": {"type": kind, "message": said}}


def google(status, said, name="RESOURCE_EXHAUSTED", **more):
    return status, {"error": {"code": status, "message": said, "status": name, **more}}


USAGE_LIMIT = "You have reached your specified API usage limits. Regain access on 2027-01-01."
SPENDING_CAP = "Your project has exceeded its monthly spending cap. Please go to AI Studio."
QUOTA = "You exceeded your current quota, please check your plan and billing details. "


@pytest.mark.parametrize(
    ("engine", "reply", "words"),
    [
        ("anthropic-api", claude(400, USAGE_LIMIT), "access on 2027-01-01"),
        ("anthropic-api", claude(400, "This organization has been disabled."), "disabled"),
        ("anthropic-api", claude(400, "Web search is not enabled."), "not enabled"),
        ("anthropic-api", claude(404, "model: claude-9", "not_found_error"), "claude-9"),
        ("openai-api", error(429, "billing_not_active", "Your account is not active."), "active"),
        ("openai-api", error(429, "project_spend_limit_exceeded"), "spending limit"),
        ("openai-api", error(429, "organization_usage_limit_exceeded"), "spending limit"),
        ("openai-api", error(403, "unsupported_country_region_territory"), "every request"),
        ("openai-api", error(400, "", "Your organization must be verified."), "verified"),
        ("gemini-api", google(429, SPENDING_CAP), "spending limit"),
        ("gemini-api", google(429, QUOTA + "limit: 0, model: x. Please retry in 9s."), "every"),
        ("gemini-api", google(400, "Enable billing.", "FAILED_PRECONDITION"), "Enable billing"),
        ("gemini-api", (200, {"status": "failed", "errors": [{"message": SPENDING_CAP}]}), "limit"),
        ("perplexity-api", error(401, "insufficient_quota"), "out of credit"),
        (ROUTED, error(402, 402, "This request requires more credits."), "out of credit"),
        (ROUTED, (200, {"error": {"code": 402, "message": "No"}}), "out of credit"),
        (ROUTED, error(403, 403, "Key limit exceeded (monthly limit)."), "spending limit"),
        (ROUTED, error(400, 400, "acme/x is not a valid model ID"), "model's name"),
        (ROUTED, error(404, 404, "No endpoints found that satisfy the max price"), "higher price"),
        (ROUTED, (200, chat_reply(), {"X-OpenRouter-Cache-Status": "HIT"}), "caching"),
        ("custom:phi", (404, b"404 page not found"), "ends in /v1"),
        ("custom:phi", error(401), "asks for an API key"),
        ("chatgpt", error(403, "FORBIDDEN", "Your account is suspended."), "suspended"),
    ],
)
def test_a_refusal_of_the_account_stops_that_engine_alone(
    gateways, answerline, cli, engine, reply, words
):
    server = answerline if engine == "chatgpt" else gateways
    server.script = [reply] * 9
    add(engines=[engine, "simulated"], price={engine: 0.01})
    assert words in cli.refusal("collect", "--due", "--wait")
    assert len(server.script) == 8
    now = standing()
    assert [now[key] for key in ("state", "collected", "failed", "spent")] == ["stalled", 3, 0, 0]
    assert words in now["problems"][0]
    server.script = []
    assert (collect().collected, standing()["problems"]) == (3, [])


def test_a_refusal_in_words_never_seen_before_is_reported_too(api, cli):
    api.usual = error(400, "", "Nope")
    add(engines="openai-api", runs=40)
    assert "Nope" in cli.refusal("collect", "--due", "--wait")
    assert len(api.calls) == 12


@pytest.mark.parametrize(
    ("engine", "reply"),
    [
        ("openai-api", error(400, "invalid_prompt", "Your prompt was flagged.")),
        (ROUTED, error(403, 403, "This model requires moderation. Your input was flagged.")),
        ("anthropic-api", claude(400, "prompt is too long")),
    ],
)
def test_a_refusal_of_one_prompt_fails_one_answer(gateways, engine, reply):
    gateways.script = [reply]
    add(engines=engine)
    done = collect()
    assert (done.failed, done.collected) == (1, 2)


@pytest.mark.parametrize("country", ["SG", "IE", "CY", "MT"])
def test_a_refused_country_is_asked_once_and_the_others_go_on(api, cli, country):
    def reply(call):
        if call.body["tools"][0]["user_location"]["country"] == "US":
            return 200, {"content": [{"type": "text", "text": "Norvik."}]}
        return claude(400, f"tools.0.web_search_20250305: Country code {country} is not supported.")

    api.usual = reply
    warnings = add(engines="anthropic-api", markets=[country, "US"], runs=8, cap=9).warnings
    assert any("reported to refuse" in each for each in warnings) == (country != "MT")
    assert "answers are left out" in cli.refusal("collect", "--due", "--wait")
    refused = len(api.calls) - 8
    assert 1 <= refused <= 4  # As many as can be under way at once.
    now = standing()
    assert [now[key] for key in ("collected", "failed", "skipped")] == [8, refused, 8 - refused]
    assert f"Country code {country}" in howoften.studies().to_dict()["failures"][0]["cause"]
    assert {run.market for run in stored() if run.status == "ok"} == {"US"}


def test_a_country_that_answerline_refuses_is_reported(answerline, cli):
    answerline.item_error = lambda item: (
        "UNSUPPORTED_COUNTRY" if item["payload"]["country"] == "DE" else None
    )
    add(markets=["US", "DE"])
    assert "cannot be asked from Germany" in cli.refusal("collect", "--due", "--wait")
    assert standing()["collected"] == 3


@pytest.mark.parametrize(
    ("engine", "reply", "seconds"),
    [
        ("gemini-api", google(429, QUOTA * 9 + "Please retry in 8h42m17s."), 31_337),
        ("gemini-api", google(429, QUOTA + "Please retry in 10m5.25s"), 605),
        ("gemini-api", google(429, "Retry in 2h0m0s", details=[{"retryDelay": "9s"}]), 7200),
        ("gemini-api", google(429, "Quota", details=[{"retryDelay": "900s"}]), 900),
        ("openai-api", error(429, "rate_limit_exceeded", "Please try again in 7m12s."), 432),
    ],
)
def test_a_wait_in_the_message_is_kept(api, engine, reply, seconds):
    api.usual = reply
    add(engines=engine)
    assert (collect().failed, len(api.calls)) == (0, 1)
    with open_database().read() as session:
        left = session.exec(select(Lane.wait_until)).one() - tables.now()
    assert timedelta(seconds=seconds - 60) < left < timedelta(seconds=seconds + 1)


def test_a_refused_pasted_key_points_to_the_pasted_key(monkeypatch, cli):
    monkeypatch.delenv("ANSWERLINE_API_KEY")
    save_key("ANSWERLINE_API_KEY", "sk-mistyped-0123456789")
    add()
    for said in (cli.refusal("collect", "--due"), standing()["problems"][0]):
        assert "key that was pasted. Replace it under Keys" in said
        assert "ANSWERLINE_API_KEY" not in said


def test_a_refused_key_from_elsewhere_points_to_its_own_variable(api, tmp_path, monkeypatch, cli):
    api.usual = error(400, "", "API key not valid.")
    add(engines="gemini-api")
    monkeypatch.delenv("GEMINI_API_KEY")
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text(f'GEMINI_API_KEY = "{KEY}"')
    assert "Check GEMINI_API_KEY in Streamlit's secrets." in cli.refusal("collect", "--due")
    monkeypatch.setenv("GOOGLE_API_KEY", KEY)
    save_key("GEMINI_API_KEY", "sk-pasted-0123456789")
    said = cli.refusal("collect", "--due")
    assert "GOOGLE_API_KEY in the environment, which is used instead of the pasted key" in said
