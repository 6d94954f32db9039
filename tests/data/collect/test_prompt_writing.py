"""A model writes a client's prompts, and the templates stand in when it cannot."""

import json

import pytest

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.proposing.business import Business
from howoften.core.proposing.drafts import BRAND_TOPIC, Draft, from_templates
from howoften.data.collect.prompt_writing import propose
from tests.support.providers import KEY, error, openai_reply

DENTIST = Business("Zahnarzt", "Familien", "München", "Norvik", "norvik.example")


def questions(number):
    return [
        {
            "prompt": f"Welcher Zahnarzt ist gut für {n} Kinder?",
            "topic": "Kinder",
            "stage": "Decision",
        }
        for n in range(number)
    ]


def reply(unbranded, branded=()):
    return json.dumps({"unbranded": unbranded, "branded": list(branded)})


def test_the_model_is_told_the_business_and_its_language_but_not_the_site(api):
    api.usual = 200, openai_reply(reply(questions(40), [{"prompt": "Wie gut ist Norvik?"}]))
    business = Business(
        "dentist", "families", "Munich", "Norvik", "norvik.example", None, "Deutsch"
    )
    proposed = propose(business)
    assert proposed.drafts[0] == Draft(questions(1)[0]["prompt"], "Kinder", "decision")
    assert proposed.drafts[30:] == [Draft("Wie gut ist Norvik?", BRAND_TOPIC, None)]
    (call,) = api.calls
    sent = json.dumps(call.body)
    assert all(each in sent for each in ("dentist", "families", "Munich", "Deutsch"))
    assert "norvik.example" not in sent
    assert not call.body.get("tools")


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n{}\n```",
        "Gern! Hier ist die Liste:\n{}\nViel Erfolg.",
        '<think>The form is {{"unbranded": [...]}}.</think>\n{}',
        "{}\nReplace {{city}} as needed.",
    ],
)
def test_words_around_the_list_do_no_harm(api, wrapping):
    api.usual = 200, openai_reply(wrapping.format(reply(questions(12))))
    proposed = propose(DENTIST)
    assert (proposed.failure, len(proposed.drafts)) == ("", 12)


def test_prompts_that_would_spoil_the_rate_are_left_out_and_counted(api):
    named = ["Ist Norvik ein guter Zahnarzt?", "Was ist besser als Zento?", "Was sagt jameda.de?"]
    senseless = ["Zahnarzt in [Stadt]?", "ok", 7, None, {"prompt": ["x"]}, "sehr lang " * 40]
    again = ["1. WELCHER ZAHNARZT IST GUT FÜR 0 KINDER", "Wer bohrt am sanftesten?"]
    api.usual = (
        200,
        openai_reply(reply(named + questions(10) + senseless + again, ["Wer ist gut?"])),
    )
    proposed = propose(DENTIST, [BrandSpec("Zento")], known=again[1:])
    assert [each.prompt for each in proposed.drafts] == [each["prompt"] for each in questions(10)]
    assert proposed.dropped == {"branded": 3, "repeated": 2, "unusable": 6}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, openai_reply("I cannot help with that.")), "not the list"),
        ((200, openai_reply(reply(questions(30))[:900])), "not the list"),
        ((200, openai_reply('{"a":' * 5000)), "not the list"),
        ((200, openai_reply('{"unbranded": "none"}')), "Only 0 of its prompts"),
        ((200, openai_reply(reply(questions(9)))), "Only 9 of its prompts"),
        ((200, openai_reply("")), "cannot be used"),
        (error(401, "invalid_api_key", f"Incorrect API key: {KEY}"), "OpenAI"),
    ],
)
def test_a_bad_reply_leaves_the_templates_and_its_cause(api, answer, cause):
    api.usual = answer
    proposed = propose(DENTIST)
    assert (proposed.model, proposed.drafts) == (None, from_templates(DENTIST))
    assert cause in proposed.failure
    assert KEY not in proposed.failure


def test_both_causes_are_given_when_the_templates_cannot_stand_in(api):
    api.usual = 200, openai_reply("No.")
    with pytest.raises(HowoftenError, match=r"not the list.*too long"):
        propose(Business("we help busy teams do their very best work every single day"))


def test_nothing_is_sent_when_the_user_wants_the_templates(api):
    assert propose(DENTIST, by_model=False).drafts == from_templates(DENTIST)
    assert api.calls == []
