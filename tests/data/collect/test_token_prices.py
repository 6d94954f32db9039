"""Spending as the providers bill it. Expected costs are worked out from their prices a million."""

from datetime import UTC, datetime

import pytest
from sqlmodel import select

import howoften
from howoften.data.store import tables
from howoften.data.store.collection_tables import Lane
from howoften.data.store.database import open_database
from howoften.data.store.prices import set_price
from howoften.data.store.projects import ensure_project
from tests.support.collecting import add, collect, standing, stored
from tests.support.providers import openai_reply

TOKENS = {"input_tokens": 5000, "output_tokens": 200}
GEMINI = {
    "steps": [{"type": "model_output", "content": [{"type": "text", "text": "Norvik."}]}],
    "usage": {"total_input_tokens": 20_000, "total_output_tokens": 8000},
}


def writing(**details):
    return openai_reply(usage=TOKENS | {"input_tokens_details": details})


@pytest.fixture
def on(monkeypatch):
    def move(*day):
        offset = datetime(*day, 9, tzinfo=UTC) - datetime.now(UTC)
        monkeypatch.setattr(tables, "now", lambda: datetime.now(UTC) + offset)

    return move


@pytest.mark.parametrize(
    ("engine", "body", "millionths"),
    [
        ("openai-api", writing(cache_write_tokens=4000), 10_000 + 2000 + 4000 * 2.5 + 2000),
        (
            "openai-api",
            writing(cache_write_tokens=4000, cache_write_tokens_details={"ttl_12h_tokens": 4000}),
            10_000 + 2000 + 4000 * 4 + 2000,
        ),
        ("openai-api", writing(cache_write_tokens=9999), 10_000 + 5000 * 2.5 + 2000),
        ("openai-api", openai_reply(service_tier="priority"), 10_000 + 2 * 12_000),
        ("openai-api", openai_reply(service_tier="new"), 22_000),
        ("openai-api", openai_reply(model="gpt-chat-latest"), 10_000 + 5000 * 5 + 200 * 30),
        ("openai-api", openai_reply(model="gpt-5-chat-latest"), 10_000 + 5000 * 1.25 + 200 * 10),
        (
            "anthropic-api",
            {"usage": TOKENS | {"cache_creation_input_tokens": 4000}},
            12_000 + 4000 * 2.5,
        ),
    ],
)
def test_all_that_is_billed_is_counted(api, on, engine, body, millionths):
    on(2026, 12, 25)
    api.usual = (200, body)
    add(engines=engine, runs=1)
    assert collect().spent == pytest.approx(millionths / 1e6)


def test_the_dearest_answer_that_is_allowed_for_does_not_pass_the_cap(api):
    most = {"input_tokens": 60_000, "output_tokens": 8000}
    most["input_tokens_details"] = {"cache_write_tokens": 60_000}
    api.usual = (200, openai_reply(usage=most, tool_usage={"web_search": {"num_requests": 3}}))
    add(engines="openai-api", runs=9, cap=0.77)
    assert (collect().collected, standing()["spent"]) == (2, pytest.approx(0.52))


def test_default_prices_are_those_of_the_day_and_a_users_own_wins(on):
    def quoted():
        plan = howoften.plan(margin=0.1, engines="gemini-api")
        study = add(engines="gemini-api", runs=1, dry_run=True)
        assert plan.cost / plan.total_runs == pytest.approx(study.cost)
        return study.cost

    on(2026, 12, 31)
    assert quoted() == pytest.approx((50 * 0.75 + 1300 * 3.75) / 1e6)
    on(2027, 1, 1)
    assert quoted() == pytest.approx((50 * 1.5 + 1300 * 7.5) / 1e6)
    set_price(open_database(), ensure_project(open_database()).id, "gemini-api", 0.002)
    assert quoted() == 0.002


@pytest.mark.parametrize(("own", "price"), [(None, 0.009825), (0.004, 0.004)])
def test_a_study_that_runs_into_a_price_rise_keeps_its_cap(api, on, own, price):
    api.usual = (200, GEMINI)
    on(2026, 12, 31)
    add(engines="gemini-api", runs=1, every=1, cap=0.13, price=own)
    assert collect().spent == pytest.approx(0.045)
    on(2027, 1, 2)
    assert (collect().collected, standing()["state"]) == (0, "capped")
    howoften.control_study("Pilot", "resume", cap=0.135)
    collect()
    assert [run.cost for run in stored()] == pytest.approx([0.045, 0.09])
    with open_database().read() as session:
        assert session.exec(select(Lane.price)).one() == round(price * 1e9)
