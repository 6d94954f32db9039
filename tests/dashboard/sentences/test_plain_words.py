from itertools import permutations

import numpy as np
import pytest

import howoften
from howoften.core.stats.consistency import score_shortlists
from howoften.dashboard.sentences.rates import classes_sentence
from howoften.data.analysis.rates import rates
from howoften.data.analysis.scope import Scope
from howoften.data.store.ingest import ingest
from tests.support.runs import run, track


@pytest.fixture
def daily(db, project):
    track(db, project, "Norvik", "Zento", "Alda")

    def store(outcomes, **fields):
        texts = ["Norvik." if named else "Zento." for named in outcomes]
        ingest(db, project.id, [run(text, day=day, **fields) for day, text in enumerate(texts)])

    return store


def test_engines_that_always_or_never_name_the_brand_are_named_as_people_do(daily, db, project):
    daily([1] * 19, engine="perplexity")
    for engine in ("openai", "anthropic", "google"):
        daily([0] * 19, engine=engine)
    daily([1, 1], engine="grok")
    daily([0, 0], engine="copilot")
    assert classes_sentence(rates(db, Scope(project.id))) == (
        "Perplexity always names Norvik. ChatGPT, Claude and Gemini never have. "
        "It is too early to say for Copilot and Grok."
    )


def test_prompts_are_counted_once_for_each_engine_and_the_sentence_says_so(daily, db, project):
    for engine in ("chatgpt", "gemini"):
        daily([1] * 40, engine=engine, prompt="A?")
        daily([0] * 40, engine=engine, prompt="B?")
    assert classes_sentence(rates(db, Scope(project.id))) == (
        "Counting each engine separately, Norvik is usually named for 2 prompts and rarely for 2."
    )


@pytest.mark.parametrize(
    ("outcomes", "opening"),
    [
        ([0] * 28, "Norvik is still never named."),
        ([1] * 28, "Norvik is still always named."),
        ([1, 0] * 14, "Norvik stands at 50%. A move of under"),
        ([1, 0] * 7 + [1, 0, 0, 1, 0, 0, 0] * 2, "No clear change: Norvik went from 50% to 29%"),
    ],
)
def test_a_rate_that_looks_moved_or_is_barely_known_is_not_called_steady(daily, outcomes, opening):
    daily(outcomes)
    found = howoften.change(before="2026-03-02..2026-03-15", after="2026-03-16..2026-03-29")
    assert found.summary.startswith(opening)
    assert "14 answers" in found.summary
    assert "The change is likely" in found.summary


def test_the_names_that_come_back_are_those_of_one_list_found_in_another():
    rng = np.random.default_rng(0)
    lists = [list(rng.choice(list("abcdefg"), rng.integers(2, 6), replace=False)) for _ in range(9)]
    pairs = list(permutations(map(set, lists), 2))
    expected = sum(len(one & other) for one, other in pairs) / sum(len(one) for one, _ in pairs)
    assert score_shortlists(lists, [1] * 9).returning == pytest.approx(expected)


def test_the_shortlist_sentence_counts_returning_names_and_not_the_overlap(daily, db, project):
    for number in range(12):
        texts = "Norvik, then Zento.", "Norvik, then Alda."
        ingest(db, project.id, [run(text, prompt=f"Question {number}?") for text in texts])
    summary = howoften.consistency().summary
    assert summary.startswith("Ask twice and five names in ten come back. That is 50% (likely")
    assert "overlap by 33%" in summary
