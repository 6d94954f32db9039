"""The real SDKs of the model vendors, against a loopback server."""

import json

import pytest

from tests.support.collecting import add, collect, standing, stored
from tests.support.providers import DROP, error, message, openai_reply

ENGINES = ["openai-api", "anthropic-api", "perplexity-api", "gemini-api"]


@pytest.fixture
def ask(api):
    """The run that is stored when an engine gives these replies."""

    def run(engine, *bodies, **options):
        api.script = [body if isinstance(body, tuple | None) else (200, body) for body in bodies]
        add(engines=engine, runs=1, accept_grounding_terms=True, **options)
        collect()
        (only,) = stored()
        return only

    return run


@pytest.fixture
def recording(shared):
    return lambda name: json.loads((shared / "data/api-responses" / name).read_text())


def said(text):
    return {"type": "output_text", "text": text}


def claude(*content, stop="end_turn", **fields):
    blocks = [{"type": "text", "text": each} if isinstance(each, str) else each for each in content]
    usage = {"input_tokens": 1000, "output_tokens": 100, "server_tool_use": None}
    return {"content": blocks, "stop_reason": stop, "usage": usage} | fields


def claude_search(found):
    return (
        {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "q"}},
        {"type": "web_search_tool_result", "tool_use_id": "s1", "content": found},
    )


def gemini(text, **fields):
    step = {"type": "model_output", "content": [{"type": "text", "text": text}]}
    return {"status": "completed", "steps": [step]} | fields


def sonar(text, **fields):
    results = [{"id": n, "url": f"https://site{n}.example/", "title": "A site"} for n in (1, 2, 3)]
    return {
        "output": [{"type": "search_results", "results": results}, message(said(text))]
    } | fields


def test_the_openai_recording(ask, recording):
    body = recording("openai-web-search-tool.1.json")
    run = ask("openai-api", body)
    (part,) = body["output"][-1]["content"]
    assert (run.status, run.answer, run.searched) == ("ok", part["text"], True)
    assert {each.url for each in run.citations} == {each["url"] for each in part["annotations"]}
    assert len(run.retrieved) == len(body["output"][1]["action"]["sources"])
    assert (run.model, run.payload) == ("gpt-5-mini-2025-08-07", body)
    # Its three tool calls hold one search. Tokens cost $0.25 and $2 a million.
    assert run.cost == pytest.approx(0.01 + 19681 * 0.25e-6 + 3773 * 2e-6)


def test_the_anthropic_recording(ask, recording):
    run = ask("anthropic-api", recording("anthropic-web-search-tool.1.json"))
    assert run.answer.startswith("Based on the search results")
    assert (run.status, run.searched, run.model) == ("ok", True, "claude-sonnet-4-20250514")
    assert len(run.citations) == 2
    assert "https://developer.apple.com/news/" in {each.url for each in run.retrieved} - {
        each.url for each in run.citations
    }
    assert run.cost == pytest.approx(0.02 + 27118 * 3e-6 + 600 * 15e-6)


def test_the_gemini_recording(ask, recording, api, cli):
    run = ask("gemini-api-grounded", recording("gemini-interactions-google-search.json"))
    assert (run.status, run.searched, run.model) == ("ok", True, "gemini-2.5-flash")
    assert run.answer.startswith("Here's a look")
    assert run.citations[0].title == "marketingprofs.com"
    assert run.cost > 0
    assert api.calls[0].body["tools"] == [{"type": "google_search"}]
    sources = json.dumps(cli("sources", "--brand", "OpenAI"))
    assert "marketingprofs.com" in sources
    assert '"google.com"' not in sources


@pytest.mark.parametrize(
    ("engine", "path", "place"),
    [
        ("openai-api", "/v1/responses", {"type": "approximate"}),
        ("anthropic-api", "/v1/messages", {"type": "approximate"}),
        ("perplexity-api", "/v1/responses", {}),
    ],
)
def test_a_search_is_told_the_market(ask, api, engine, path, place):
    ask(engine, markets="US-OH")
    (call,) = api.calls
    assert call.path == path
    assert call.body["tools"][0]["user_location"] == place | {"country": "US", "region": "Ohio"}


@pytest.mark.parametrize(
    "engine", ["openai-api-no-search", "anthropic-api-no-search", "gemini-api"]
)
def test_an_engine_without_search_is_given_no_tool(ask, api, engine):
    run = ask(engine, {})
    assert "tools" not in api.calls[0].body
    assert (run.engine, run.searched, run.conditions["search"]) == (engine, False, False)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "body", [{}, {"output": [None, 3], "content": 1, "steps": {}, "usage": []}]
)
def test_a_reply_with_nothing_in_it_is_empty_and_its_cost_unknown(ask, engine, body):
    run = ask(engine, body)
    assert (run.status, run.cost) == ("empty", None)
    assert standing()["spent"] == standing()["possibly_billed"] > 0


@pytest.mark.parametrize(
    ("engine", "body", "status"),
    [
        ("openai-api", openai_reply(status="incomplete"), "truncated"),
        ("openai-api", openai_reply(status="failed", error={"message": "Broke"}), "failed"),
        ("anthropic-api", claude("Norvik is", stop="max_tokens"), "truncated"),
        ("anthropic-api", claude("Norvik is", stop="model_context_window_exceeded"), "truncated"),
        ("perplexity-api", sonar("Norvik is", status="incomplete"), "truncated"),
        ("perplexity-api", sonar("", status="cancelled"), "failed"),
        ("perplexity-api", {"error": {"message": "Broke", "code": 500}}, "failed"),
        (
            "gemini-api",
            gemini("Norvik is", status="incomplete", continuation_token="t"),
            "truncated",
        ),
        ("gemini-api", gemini("", status="failed"), "failed"),
    ],
)
def test_an_unusable_reply_is_excluded_and_not_asked_again(ask, api, engine, body, status):
    assert ask(engine, body).status == status
    assert len(api.calls) == 1


@pytest.mark.parametrize(
    ("engine", "body"),
    [
        ("openai-api", {"output": [message({"type": "refusal", "refusal": "No."})]}),
        ("anthropic-api", claude(stop="refusal")),
    ],
)
def test_a_refusal_is_a_miss_and_an_abstention(ask, cli, engine, body):
    assert ask(engine, body).abstained
    overall = cli("rates", "--brand", "Norvik")["overall"]
    assert (overall["rate"], overall["n"]) == (0, 1)


def test_openai_commentary_is_no_part_of_the_answer_and_its_own_count_sets_the_cost(ask):
    output = [
        message(said("Looking up Zento."), phase="commentary"),
        {"type": "web_search_call", "status": "failed"},
        message(said("Try Norvik."), phase="final_answer"),
    ]
    run = ask(
        "openai-api", openai_reply(output=output, tool_usage={"web_search": {"num_requests": 2}})
    )
    assert (run.answer, run.searched, run.citations) == ("Try Norvik.", False, ())
    assert run.cost == pytest.approx(0.032)


def test_anthropic_blocks_join_mid_sentence_and_a_failed_search_is_no_search(ask):
    failed = claude_search({"type": "web_search_tool_result_error", "error_code": "unavailable"})
    end = {"type": "text", "text": "vik.", "citations": None}
    run = ask("anthropic-api", claude("I will look up Zento.", *failed, "Try Nor", end))
    assert (run.answer, run.searched) == ("Try Norvik.", False)
    assert run.cost == pytest.approx(0.003)


def test_a_paused_answer_is_taken_up_again_and_counts_as_one_run(ask, api):
    paused = claude(*claude_search([{"url": "https://a.example/"}]), stop="pause_turn")
    run = ask("anthropic-api", paused, claude("Try Norvik."))
    assert api.calls[1].body["messages"][1] == {"role": "assistant", "content": paused["content"]}
    assert (run.status, run.answer, run.searched) == ("ok", "Try Norvik.", True)
    assert run.cost == pytest.approx(2 * 0.003 + 0.01)


def test_endless_pauses_end_as_a_truncated_run(ask, api):
    assert ask("anthropic-api", *[claude("Hm", stop="pause_turn")] * 9).status == "truncated"
    assert len(api.calls) == 4


@pytest.mark.parametrize(("then", "cost"), [(error(429), 0.003), (DROP, None)])
def test_a_turn_that_was_paid_for_counts_even_if_the_next_one_fails(ask, then, cost):
    run = ask("anthropic-api", claude("Hm", stop="pause_turn"), then)
    assert (run.status, run.cost) == ("truncated", cost)


def test_perplexity_cites_by_marker_and_states_its_own_cost(ask):
    run = ask(
        "perplexity-api", sonar("Norvik [3][web:1][9].", usage={"cost": {"total_cost": 0.004}})
    )
    assert [each.url for each in run.citations] == [
        "https://site3.example/",
        "https://site1.example/",
    ]
    assert (len(run.retrieved), run.searched, run.cost) == (3, True, 0.004)


def test_perplexity_citations_are_unknown_without_markers(ask):
    run = ask("perplexity-api", sonar("Norvik."))
    assert (run.citations, len(run.retrieved)) == (None, 3)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (gemini("Norvik is", status="requires_continuation", continuation_token="t"),
         "truncated", "requires_continuation"),
        (gemini("", status="failed", errors=[{"code": "a"}, {"message": "Blocked"}]),
         "failed", "a; Blocked"),
        (gemini("", errors=[{"message": "Blocked"}]), "failed", "Blocked"),
        ({"steps": [{"type": "model_output", "error": {"message": "Cut"}}]}, "failed", "Cut"),
        (gemini("Norvik.", errors=[{"message": "A tool was slow"}]), "ok", None),
    ],
)  # fmt: skip
def test_gemini_gives_its_causes_in_a_list(ask, api, body, status, cause):
    run = ask("gemini-api", body)
    assert (run.status, run.error, len(api.calls)) == (status, cause, 1)


def test_grounded_gemini_may_choose_not_to_search(ask):
    usage = {"total_input_tokens": 10, "total_output_tokens": 90, "total_thought_tokens": 900}
    run = ask("gemini-api-grounded", gemini("Norvik.", usage=usage))
    assert (run.searched, run.citations) == (False, ())
    assert run.cost > 900 * 3e-6


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("reply", [DROP, error(504), (200, b"<html>")])
def test_a_lost_reply_is_possibly_billed_and_never_sent_again(api, engine, reply):
    api.usual = reply
    add(engines=engine, runs=1)
    assert (collect().failed, collect().failed, len(api.calls)) == (1, 0, 1)
    assert standing()["spent"] == standing()["possibly_billed"] > 0


@pytest.mark.parametrize("engine", ENGINES)
def test_server_errors_are_tried_four_times_and_cost_nothing(api, engine):
    api.usual = error(500)
    add(engines=engine, runs=1)
    done = collect()
    assert (done.failed, done.spent, len(api.calls)) == (1, 0, 4)


def test_a_model_without_a_known_price_costs_what_the_user_says(ask):
    run = ask("openai-api", openai_reply(model="x1"), models={"openai-api": "x1"}, price=0.25)
    assert run.cost == standing()["spent"] == 0.25
