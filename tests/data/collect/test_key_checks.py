"""Testing a key: one cheap request, and a plain result."""

import pytest

from howoften.data.collect.key_checks import check_key
from howoften.data.collect.providers.registry import PROVIDERS
from tests.support.providers import DROP, KEY, chat_reply, error, openai_reply

KEYED = {each.label: each for each in PROVIDERS if each.key_variables}
REPLIES = {
    "OpenAI": openai_reply("OK", model="gpt-6-luna", output=openai_reply()["output"][1:]),
    "Anthropic": {"content": [{"type": "text", "text": "OK"}]},
    "Gemini": {"steps": [{"type": "model_output", "content": [{"type": "text", "text": "OK"}]}]},
    "Perplexity": openai_reply("OK"),
    "OpenRouter": chat_reply("OK"),
}


@pytest.mark.parametrize("label", REPLIES)
def test_a_good_key_takes_one_request_without_search(gateways, label):
    gateways.usual = (200, REPLIES[label])
    works, sentence = check_key(KEYED[label])
    (call,) = gateways.calls
    assert (works, sentence[:14], "tools" in call.body) == (True, "The key works.", False)


def test_answerline_is_asked_for_its_credits_which_is_free(answerline):
    kind = KEYED["AnswerLine"]
    assert check_key(kind) == (True, "The key works. The account has 1,200 credits left.")
    answerline.credits = 0
    assert check_key(kind).works is False
    assert not answerline.posts


def test_a_custom_server_is_asked_for_its_models(gateways):
    said = "The server answers. Its models include Llama3:8b-q4_K_M."
    assert check_key(KEYED["Custom server"]) == (True, said)


@pytest.mark.parametrize("label", KEYED)
@pytest.mark.parametrize(
    ("reply", "works", "words"),
    [
        (error(401, "", f"Bad key {KEY}"), False, "API key"),
        (error(402), False, "out of credit"),
        (error(503), None, "Try again"),
        (DROP, None, "no readable reply"),
    ],
)
def test_a_failed_test_says_why(gateways, answerline, label, reply, works, words):
    gateways.usual, answerline.handle = reply, lambda _: reply
    found = check_key(KEYED[label])
    assert (found.works, words in found.sentence, KEY in found.sentence) == (works, True, False)
    assert len(gateways.calls + answerline.calls) == 1
