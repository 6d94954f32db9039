"""One plain reply from whichever provider has a key."""

import pytest

from howoften.core.errors import HowoftenError
from howoften.data.collect.completions import complete, writer_name
from tests.support.providers import DROP, error, openai_reply

CLAUDE = {"content": [{"type": "text", "text": "Hello"}], "stop_reason": "end_turn"}


def test_a_cheap_model_is_asked_without_search(api):
    done = complete("Say hello")
    (call,) = api.calls
    assert (call.body["model"], call.body["input"]) == ("gpt-6-luna", "Say hello")
    assert "tools" not in call.body
    assert (writer_name(), done.provider) == ("OpenAI", "OpenAI")
    assert "Norvik" in done.text
    assert done.cost > 0


def test_a_refused_key_passes_the_question_to_the_next_provider(api):
    api.script = [error(401), (200, CLAUDE)]
    assert complete("Say hello")[:2] == ("Hello", "Anthropic")


@pytest.mark.parametrize(
    ("reply", "cause"), [(DROP, "lost"), ((200, openai_reply(status="incomplete")), "incomplete")]
)
def test_a_reply_that_may_be_paid_for_is_not_bought_again(api, reply, cause):
    api.usual = reply
    with pytest.raises(HowoftenError, match=cause):
        complete("Say hello")
    assert len(api.calls) == 1


def test_without_a_key_nobody_writes(api, monkeypatch):
    for vendor in ("OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY")
    assert writer_name() is None
    with pytest.raises(HowoftenError, match="No model provider has a key"):
        complete("Say hello")
    assert not api.calls
