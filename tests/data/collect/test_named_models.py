"""OpenRouter and custom servers, through the real OpenAI SDK against a loopback server."""

from random import Random

import pytest

import howoften
from howoften.core.engines import engine_in_keys
from howoften.core.errors import HowoftenError
from howoften.data.collect import keys
from howoften.data.collect.collector import collector
from howoften.data.collect.completions import complete
from howoften.data.collect.providers.chat_api import CustomServer
from howoften.data.store.database import open_database
from tests.support.collecting import add, collect, standing, stored
from tests.support.providers import DROP, KEY, chat_reply, error

pytestmark = pytest.mark.usefixtures("gateways")
ROUTED, LOCAL = "openrouter:openai/gpt-6.2-sol", "custom:Llama3:8b-q4_K_M"
UNLISTED = "openrouter:acme/new-1"


def link(page, start=0, end=0):
    cited = {"url": f"https://{page}.example/", "start_index": start, "end_index": end}
    return {"type": "url_citation", "url_citation": cited | {"title": page}}


@pytest.fixture
def ask(api):
    def run(body, engine=ROUTED, **options):
        api.script = [(200, body)]
        add(engines=engine, runs=1, **options)
        collect()
        (only,) = stored()
        return only

    return run


def test_openrouter_is_asked_to_search_from_the_market_and_its_reply_is_kept(ask, api):
    usage = {"cost": 0.031, "server_tool_use_details": {"web_search_requests": 2}}
    body = chat_reply(usage=usage, annotations=[link("a", 0, 6), link("b")])
    run = ask(body, markets="DE")
    (call,) = api.calls
    assert (call.path, call.body["model"]) == ("/api/v1/chat/completions", "openai/gpt-6.2-sol")
    assert call.headers["Authorization"] == f"Bearer {KEY}"
    assert call.headers["X-OpenRouter-Cache"] == "false"
    (tool,) = call.body["tools"]
    assert tool["type"] == "openrouter:web_search"
    assert tool["parameters"]["user_location"] == {"type": "approximate", "country": "DE"}
    assert (run.engine, run.searched, run.cost, run.payload) == (ROUTED, True, 0.031, body)
    assert ([each.title for each in run.citations], len(run.retrieved)) == (["a"], 2)


@pytest.mark.parametrize(
    ("text", "cited"),
    [("Norvik ([b](https://b.example/)).", ["b"]), ("Norvik [1].", ["a"]), ("Norvik.", None)],
)
def test_a_search_result_is_cited_only_if_the_answer_shows_it(ask, text, cited):
    run = ask(chat_reply(text, annotations=[link("a"), link("b")]))
    assert (run.citations and [each.title for each in run.citations]) == cited


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"cost": 0}, 0),
        ({"cost": 0.01, "cost_details": {"upstream_inference_cost": 0.01}}, 0.01),
        (
            {"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}},
            0.021,
        ),
        ({"cost": 0, "is_byok": True}, 0.012),
        ({"server_tool_use": {"web_search_requests": 2}}, 0.032),
    ],
)
def test_the_reported_cost_counts_or_else_the_tokens(ask, usage, cost):
    assert ask(chat_reply(usage=usage)).cost == standing()["spent"] == pytest.approx(cost)


@pytest.mark.parametrize(
    ("body", "status", "answer"),
    [
        (chat_reply("Nor", stop="length"), "truncated", "Nor"),
        (chat_reply(None, refusal="No."), "ok", "No."),
        (chat_reply("<think>Zento?</think>\nNorvik."), "ok", "Norvik."),
        (chat_reply("<think>Zento?"), "empty", ""),
        (chat_reply([{"type": "text", "text": "Norvik."}]), "ok", "Norvik."),
        ({"error": {"code": 502, "message": "Upstream broke"}}, "failed", ""),
        ({"choices": [3], "usage": [], "citations": [None]}, "empty", ""),
    ],
)
def test_how_a_reply_ends(ask, body, status, answer):
    run = ask(body)
    assert (run.status, run.answer or "") == (status, answer)


def test_search_can_be_off(ask, api):
    run = ask(chat_reply(), f"{ROUTED}-no-search")
    assert (api.calls[0].body["model"], "tools" in api.calls[0].body) == (ROUTED[11:], False)
    assert (run.searched, run.conditions["search"]) == (False, False)


@pytest.mark.parametrize("engine", [UNLISTED, f"{UNLISTED}-no-search", ROUTED])
def test_the_cap_holds_when_every_answer_costs_the_most_that_was_allowed(api, engine):
    rng = Random(1)

    def reply(call):
        most, searches = call.body["provider"]["max_price"], call.body.get("max_tool_calls", 0)
        tokens = (60_000 if searches else 30) * most["prompt"]
        tokens += call.body["max_tokens"] * most["completion"]
        share = rng.choice([0.01, 1]) if len(api.calls) > 1 else 0.01
        return 200, chat_reply(usage={"cost": (tokens / 1e6 + searches * 0.01) * share})

    api.usual = reply
    add(engines=engine, runs=200, cap=1, price=0.01)
    collect()
    assert (standing()["state"], 0.5 < standing()["spent"] <= 1) == ("capped", True)


def test_the_price_ceiling_admits_a_model_at_its_listed_price(ask, api):
    ask(chat_reply())
    ceiling = api.calls[0].body["provider"]["max_price"]
    assert 2 < ceiling["prompt"] < 6
    assert 10 < ceiling["completion"] < 30


def test_a_custom_server_that_costs_more_than_was_typed_is_held_to_the_cap(api):
    api.usual = (200, chat_reply(usage={"cost": 0.3}))
    add(engines=LOCAL, runs=20, cap=1, price=0)
    assert (collect().collected, standing()["spent"]) == (3, pytest.approx(0.9))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"engines": UNLISTED}, "price of an answer on new-1 .OpenRouter. is not known"),
        ({"engines": LOCAL}, "may cost 0"),
        ({"engines": "openrouter"}, "openrouter:MAKER/MODEL"),
        ({"engines": "openrouter:gpt-5"}, "with its maker"),
        ({"engines": "openrouter:perplexity/sonar-no-search"}, "always searches"),
        ({"engines": "openrouter:google/gemini-3.8-flash"}, "Google's terms"),
        ({"engines": "openrouter:z-ai/glm-5.3", "markets": "DE"}, "cannot be told where"),
        ({"engines": ROUTED, "models": {ROUTED: "x/y"}}, "another engine"),
    ],
)
def test_what_cannot_be_asked_is_refused_beforehand(api, options, cause):
    with pytest.raises(HowoftenError, match=cause):
        add(**options)
    assert not api.calls


def test_a_local_server_needs_no_key_and_gets_nothing_meant_for_openai(ask, api, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-SECRET")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Pass: SECRET\nauthorization: SECRET")
    run = ask(chat_reply() | {"citations": ["https://a.example/"]}, LOCAL, price=0, cap=0)
    (call,) = api.calls
    assert (call.path, call.body["model"]) == ("/v1/chat/completions", "Llama3:8b-q4_K_M")
    assert "SECRET" not in str(call.headers)
    assert (run.engine, run.cost, run.citations[0].url) == (LOCAL, 0, "https://a.example/")


def test_a_pasted_address_gets_only_a_key_that_was_pasted_for_it(api, monkeypatch):
    monkeypatch.delenv("OPENAI_COMPATIBLE_BASE_URL")
    monkeypatch.setenv("OPENAI_COMPATIBLE_API_KEY", KEY)
    keys.save_address(CustomServer, api.url)
    assert keys.key_of(CustomServer) == ""
    keys.save_key("OPENAI_COMPATIBLE_API_KEY", "pasted")
    assert keys.key_of(CustomServer) == "pasted"
    keys.save_address(CustomServer, f"{api.url}/other")
    assert keys.key_of(CustomServer) == ""


def test_a_corrected_address_is_used_at_once(api, monkeypatch):
    api.usual = lambda call: (200, chat_reply()) if "/v2/" in call.path else error(404)
    add(engines=LOCAL, price=0)
    with collector(open_database()) as working:
        working.run(wait=True)
        monkeypatch.setenv("OPENAI_COMPATIBLE_BASE_URL", f"{api.url}/v2")
        working.run(wait=True)
    assert working.tally.collected == 3


@pytest.mark.parametrize(
    "typed",
    [" localhost:11434", "HTTP://localhost:11434/v1/", "localhost:11434/v1/chat/completions"],
)
def test_an_address_is_read_as_people_copy_it(typed):
    assert keys.base_url(typed) == "http://localhost:11434/v1"


@pytest.mark.parametrize(
    "typed", ["my server", "ftp://a.example", "http://me:pw@a.example", "a:99999"]
)
def test_what_is_no_address_is_refused_unquoted(typed):
    with pytest.raises(HowoftenError, match="address is not like") as refusal:
        keys.base_url(typed)
    assert typed not in str(refusal.value)


@pytest.mark.parametrize("engine", [ROUTED, LOCAL])
def test_a_lost_reply_is_not_sent_again(api, engine):
    api.usual = DROP
    add(engines=engine, runs=1, price=0.01)
    assert (collect().failed, collect().failed, len(api.calls)) == (1, 0, 1)
    assert standing()["possibly_billed"] > 0


@pytest.mark.parametrize("file", ["runs.jsonl", "runs.csv"])
def test_each_model_stays_an_engine_of_its_own_through_export_and_import(tmp_path, cli, file):
    engines = [LOCAL, ROUTED, f"{ROUTED}-no-search", "openrouter:x-ai/grok-4.7"]
    flags = [word for engine in engines for word in ("--engine", engine)]
    cli("study", "add", "Pilot", "--prompt", "Best?", *flags, "--market", "US", "--runs", "2",
        "--cap", "9", "--price", "0")  # fmt: skip
    collect()
    howoften.export(tmp_path / file)
    assert not cli("import", str(tmp_path / file), "--project", "Copy").get("warnings")
    for engine, typed in [
        *zip(engines, engines, strict=True),
        (ROUTED, "gpt-6.2-sol (OpenRouter)"),
    ]:
        found = cli("rates", "--brand", "Norvik", "--engine", typed, "--project", "Copy")
        assert [(cell["engine"], cell["n"]) for cell in found["cells"]] == [(engine, 2)]


def test_a_model_has_the_spelling_of_earlier_releases_in_import_keys():
    assert engine_in_keys(LOCAL) == "custom:llama3:8b-q4-k-m"


def test_a_model_is_planned_at_its_own_price():
    plan = howoften.plan(margin=0.1, engines=ROUTED)
    assert plan.cost == pytest.approx(0.07 * plan.total_runs)


def test_a_model_can_label_answers(api):
    api.usual = (200, chat_reply('{"brands": []}'))
    add(engines="simulated", label_with=ROUTED, runs=1)
    assert collect().collected == 2
    assert ("tools" in api.calls[0].body, stored()[0].model_labels) == (False, ())


@pytest.mark.parametrize(
    ("unset", "model"), [("", "openai/gpt-6-luna"), ("OPENROUTER", "Llama3:8b-q4_K_M")]
)
def test_either_can_write_a_completion(api, monkeypatch, unset, model):
    for vendor in ("OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI", unset):
        monkeypatch.delenv(f"{vendor}_API_KEY", raising=False)
    assert complete("Say hello").text == "Norvik is a solid pick."
    assert (api.calls[-1].body["model"], "tools" in api.calls[-1].body) == (model, False)
