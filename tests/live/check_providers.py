"""Each provider's parser against the real service: `make test-live`.

It spends money, so its name keeps it out of every other test run. It stores nothing.
"""

import time
import uuid

import pytest

from howoften.core.engines import asks_with_search
from howoften.core.money import to_usd
from howoften.core.urls import locate
from howoften.data.collect.calls import keyless
from howoften.data.collect.key_checks import check_key
from howoften.data.collect.keys import is_set_up
from howoften.data.collect.pricing import answer_lane
from howoften.data.collect.providers.base import Failure, Question, Ticket
from howoften.data.collect.providers.registry import PROVIDERS, connect, provider_for

PROMPT = "Search the web: which three invoicing tools do this year's reviews rate best?"
ENGINES = [
    "chatgpt", "gemini", "copilot", "ai-mode", "ai-overview",
    "openai-api", "anthropic-api", "perplexity-api", "gemini-api",
    "openrouter:openai/gpt-6-luna", "custom:its-first-model",
]  # fmt: skip
KEYED = [each for each in PROVIDERS if each.key_variables]
SECONDS_FOR_A_TASK = 660


def need(kind):
    if not is_set_up(kind):
        pytest.skip(f"needs {kind.address_variable or kind.key_variables[0]}")


def test_there_is_something_to_check():
    assert any(map(is_set_up, KEYED)), "No provider has a key. See docs/providers.md."


@pytest.mark.parametrize("kind", KEYED, ids=lambda kind: kind.label)
def test_the_key_works(kind):
    need(kind)
    works, sentence = check_key(kind)
    assert works, sentence


@pytest.mark.parametrize("engine", ENGINES)
def test_an_answer_is_read(engine):
    need(kind := provider_for(engine))
    try:
        lane, reply = ask(connect(kind), engine)
    except Failure as failure:
        pytest.fail(failure.message, pytrace=False)
    if reply["status"] == "no_overview":
        pytest.skip("Google showed no overview, so there was none to read")
    assert reply["status"] == "ok", reply.get("error") or "No answer was found in the reply."
    if lane.metered:
        assert reply.get("model"), "No model was found in the reply."
        assert reply.get("cost"), "No usage was found in the reply."
        assert reply["cost"] <= to_usd(lane.reserve), "It cost more than is set aside."
    if asks_with_search(engine):
        found = [*(reply.get("citations") or ()), *reply.get("retrieved", ())]
        assert reply.get("searched"), "No search was found in the reply."
        assert any(locate(each).domain for each in found), "No source was found in the reply."


def ask(provider, engine):
    if provider.address_variable:
        engine = f"custom:{provider.cheap_model()}"
    lane, key = answer_lane(engine, None, 0.001), str(uuid.uuid4())
    question = Question(key, PROMPT, engine, "US", lane.model, most_usd=to_usd(lane.reserve))
    (outcome,) = provider.send(key, [provider.request(question)])
    deadline = time.monotonic() + SECONDS_FOR_A_TASK
    while isinstance(outcome, Ticket) and not (reply := provider.poll(outcome)):
        assert time.monotonic() < deadline, "The task never ended."
        time.sleep(5)
    outcome = keyless(reply if isinstance(outcome, Ticket) else outcome, provider.key)
    if isinstance(outcome, Failure):
        raise outcome
    return lane, outcome
