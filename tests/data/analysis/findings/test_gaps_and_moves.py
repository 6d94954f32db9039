from datetime import timedelta

import numpy as np
import pytest

from benchmarks.findings import Tracker, evidence_of
from howoften.core.findings.moves import Flips
from howoften.core.findings.ranking import gather
from howoften.dashboard.sentences.findings import finding_detail, finding_sentence, why_sentences
from howoften.data.analysis.answers import Which, find_answers
from howoften.data.analysis.change import changes
from howoften.data.analysis.findings import summary
from howoften.data.analysis.scope import Scope
from tests.support.runs import START, track
from tests.support.tracking import ENGINES, found_in, norvik_at, subjects, tracked


def test_when_all_is_alike_only_steadiness_is_reported(client):
    tracked(*client, norvik_at(lambda ask: 0.5))
    found = found_in(*client)
    assert subjects(found) == [("steady", None)]
    assert "would not show yet" in finding_sentence(found.findings[0])
    assert found.move is None


def test_a_brand_that_nobody_names_is_still_never_named(client):
    tracked(*client, lambda ask: {"names": ["Zento"]}, prompts=2, days=range(14))
    assert list(map(finding_sentence, found_in(*client).findings)) == [
        "Norvik is never named. Instead, Zento is named every time.",
        "Norvik is still never named.",
    ]


def test_one_low_engine_is_told_once_and_its_bars_open_their_answers(db, project):
    track(db, project, "Norvik")
    tracked(db, project, norvik_at(lambda ask: 0.3 if ask.engine == "gemini" else 0.7))
    found = found_in(db, project)
    assert subjects(found) == [("engine_gap", "gemini"), ("steady", None)]
    gap = found.findings[0]
    assert (gap.tone, gap.stake) == ("risk", pytest.approx(0.4 / 3, abs=0.03))
    for row in gap.rows:
        scope = Scope(project.id).during(row.behind.period.first, row.behind.period.last)
        assert len(find_answers(db, scope, Which(row.behind.cell_ids))) == row.rate.n


def test_of_two_markets_the_lower_is_the_subject(client):
    says = norvik_at(lambda ask: 0.3 if ask.market == "GB" else 0.6)
    tracked(*client, says, markets=("US", "GB"), days=range(7))
    gap = found_in(*client).findings[0]
    assert (gap.kind, gap.subject) == ("market_gap", "GB")
    assert "in the United Kingdom" in finding_sentence(gap)


def test_engines_are_compared_on_the_same_prompts(client):
    def says(ask):
        hard = ask.prompt >= 6
        if ask.engine == "gemini" or not hard:
            return {"names": ask.maybe("Norvik", 0.05 if hard else 0.8)}
        return None

    tracked(*client, says)
    assert subjects(found_in(*client)) == [("steady", None)]


def test_a_topic_asked_only_of_a_weak_engine_is_no_topic_gap(client):
    def says(ask):
        if ask.prompt >= 4 or ask.engine == "gemini":
            names = ask.maybe("Norvik", 0.1 if ask.engine == "gemini" else 0.8)
            return {"names": names, "topic": "Price" if ask.prompt < 4 else "Setup"}
        return None

    tracked(*client, says)
    assert subjects(found_in(*client)) == [("engine_gap", "gemini"), ("steady", None)]


def test_an_engine_that_left_before_a_general_rise_is_silent_and_not_low(client):
    def says(ask):
        if ask.engine != "gemini" or ask.day < 14:
            return {"names": ask.maybe("Norvik", 0.3 if ask.day < 14 else 0.8)}
        return None

    tracked(*client, says)
    assert subjects(found_in(*client)) == [("move", None), ("silent", "gemini")]


def test_one_prompt_is_tested_over_days_and_spoken_of_alone(client):
    def says(ask):
        if ask.engine != "perplexity":
            return {"cites": []} if ask.day % 4 else None
        page = "facebook.com/norvik" if ask.day % 2 else "bbb.org/us/profile/norvik-123"
        return {"names": ["Norvik"], "cites": [page]}

    engines = ("chatgpt", "claude", "gemini", "perplexity")
    tracked(*client, says, prompts=1, days=range(19), engines=engines)
    found = found_in(*client)
    assert list(map(finding_sentence, found.findings[:2])) == [
        "Asked “Question 0?”, Perplexity always names Norvik. "
        "ChatGPT, Claude and Gemini never have.",
        "All 19 answers that name Norvik cite its page on bbb.org or facebook.com.",
    ]
    assert "ChatGPT, Claude and Gemini cite no sources" in finding_detail(found.findings[0])
    assert [(each.kind, each.engines) for each in found.actions] == [
        ("reach", ("chatgpt", "claude", "gemini")),
        ("keep", ()),
    ]


def falling(ask):
    """From day 17, Gemini has a new model, and prefers Zento, a new site and talk of price."""
    new = ask.engine == "gemini" and ask.day >= 17
    remark = "Norvik has cheap pricing." if new else "Norvik is a solid pick."
    said = ask.maybe(remark, 0.25 if new else 0.75) + ask.maybe("Zento too.", 0.8 if new else 0.3)
    return {
        "answer": "\n\n".join(["Here are the tools that you could try for this.", *said]),
        "cites": ["guide.com/a", *ask.maybe("newlist.com/top", 0.8 if new else 0.05)],
        "model": "g-2" if new else "g-1",
    }


def test_a_fall_says_where_when_and_what_went_with_it(client):
    db, project = client
    tracked(db, project, falling)
    found = found_in(db, project)
    move, why = found.findings[0], found.move.why
    assert (move.kind, move.subject, move.tone) == ("move", "gemini", "risk")
    assert move is found.move
    assert ("engine_gap", "gemini") not in subjects(found)
    overall = changes(db, Scope(project.id), found.periods).overall
    for parts in why.parts.values():
        assert sum(part.points for part in parts) == pytest.approx(overall.difference)
    assert why.parts["engine"][0].name == "gemini"
    assert abs(why.began - (START + timedelta(17))) <= timedelta(1)
    assert (why.new_model.engine, why.new_model.new) == ("gemini", "g-2")
    assert [each.name for each in (*why.rivals, *why.sites)] == ["Zento", "newlist.com"]
    assert (why.themes[0].name, why.themes[0].before.value) == ("Price", 0)
    assert "because" not in " ".join(why_sentences(move))
    assert (found.actions[0].kind, found.actions[0].engines) == ("win_back", ("gemini",))


def test_moves_that_cancel_out_are_both_told(client):
    steps = {"chatgpt": 0.3, "gemini": -0.3, "perplexity": 0}
    tracked(*client, norvik_at(lambda ask: 0.5 + steps[ask.engine] * (ask.day >= 14)))
    assert sorted(subjects(found_in(*client))) == [("move", "chatgpt"), ("move", "gemini")]


def test_a_prompt_that_flips_on_one_engine_is_told_by_name(client):
    def rate(ask):
        return float(ask.day < 14) if (ask.prompt, ask.engine) == (3, "gemini") else ask.prompt % 2

    tracked(*client, norvik_at(rate))
    flips = found_in(*client).findings[0]
    assert isinstance(flips, Flips)
    assert finding_sentence(flips).startswith("Gemini has dropped Norvik for “Question 3?”")


@pytest.mark.parametrize(
    ("answers_on", "silent"),
    [(range(25), True), (range(26), False), (range(0, 22, 7), False), (range(2), False)],
)
def test_an_engine_is_silent_after_three_of_its_usual_days(client, answers_on, silent):
    def says(ask):
        failed = ask.engine == "gemini" and ask.day not in answers_on
        return {"status": "failed", "answer": None} if failed else {"names": ["Norvik"]}

    tracked(*client, says, prompts=2)
    for filters in ({}, {"engines": ("gemini",)}):
        assert (("silent", "gemini") in subjects(found_in(*client, **filters))) == silent
    assert ("silent", "gemini") not in subjects(found_in(*client, last=START + timedelta(20)))


def test_a_large_project_is_read_on_some_days_and_tested_on_all(client, monkeypatch):
    tracked(*client, falling)
    whole = found_in(*client)
    monkeypatch.setattr(summary, "MOST_ANSWERS", 500)
    sampled = found_in(*client)
    assert (whole.sampled, sampled.sampled) == (False, True)
    assert sampled.move.change == whole.move.change
    assert [each.name for each in sampled.move.why.rivals] == ["Zento"]


def test_the_calibration_feeds_the_rules_what_the_database_would(client):
    tracker, rng = Tracker(), np.random.default_rng(0)
    rates, labels = tracker.rates(rng), tracker.labels
    rates[labels["topic"] == "Price"] *= 0.3
    rates[labels["engine"] == "gemini", 14:] *= 0.4
    counts = tracker.draw(rng, rates)

    def says(ask):
        row = 3 * ask.prompt + ENGINES.index(ask.engine)
        return {"names": ["Norvik"] * counts.hits[row, ask.day], "topic": labels["topic"][row]}

    tracked(*client, says, prompts=30)
    simulated, stored = gather(evidence_of(counts, labels)), found_in(*client)
    assert subjects(stored) == subjects(simulated) == [("move", "gemini"), ("topic_gap", "Price")]
    for one, other in zip(stored.findings, simulated.findings, strict=True):
        assert one.stake == pytest.approx(other.stake)


def test_no_answers_and_only_branded_prompts_give_no_findings(client, cli):
    assert found_in(*client).findings == []
    tracked(*client, lambda ask: {"names": ["Norvik"], "prompt": "Is Norvik good?"}, prompts=1)
    assert "no answers yet" in cli("findings")["summary"]
