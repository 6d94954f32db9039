import json
from datetime import timedelta

import pytest

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.dashboard.sentences.actions import (
    action_evidence,
    action_title,
    proof_detail,
    proof_text,
)
from howoften.dashboard.sentences.findings import finding_sentence
from howoften.data.analysis.findings.checks import checked_work
from howoften.data.analysis.findings.sites import engine_searches, ranked_sites
from howoften.data.analysis.said.summary import what_they_say
from howoften.data.analysis.scope import Scope
from howoften.data.store.brands import add_brand
from howoften.data.store.notes import dismiss_objection, mark_claim
from howoften.data.store.projects import find_project, today
from howoften.data.store.work import mark_done, set_site, unmark_done
from tests.support.runs import START, track
from tests.support.tracking import found_in, norvik_at, subjects, tracked

DONE = START + timedelta(28)


def rivals_backed(ask):
    if ask.maybe("Norvik", 0.5):
        return {"names": ["Norvik"], "cites": ["guide.com/a"]}
    pages = ["toplists.com/best-tools", "zento.io/pricing", "en.wikipedia.org/wiki/Invoice"]
    return {"names": ["Zento"], "cites": [*pages, "g2.com/products/zento/reviews"]}


def targets(found):
    return {each.target for each in found.actions if each.kind == "get_listed"}


def test_rivals_sites_and_closed_ones_are_never_actions(db, project):
    track(db, project, "Norvik", "Zento")
    tracked(db, project, rivals_backed, days=range(8))
    found = found_in(db, project)
    assert targets(found) == {"toplists.com/best-tools", "g2.com"}
    action = found.actions[0]
    assert action.rivals == ("Zento",)
    assert action.gain == pytest.approx(action.answers / (8 * 36))
    assert len(action.behind.run_ids) == action.answers
    assert 0 < len(action.prompts) <= 6


def test_the_sources_command_types_its_sites_and_lists_only_open_ones(client, cli):
    tracked(*client, rivals_backed, days=range(2))
    found = cli("sources")
    assert {each["site"] for each in found["actions"]} == {"toplists.com", "g2.com"}
    sites = {each["name"]: (each["type"], each["owner"]) for each in found["sites"]}
    assert (sites["zento.io"], sites["wikipedia.org"]) == (("brand", "Zento"), ("reference", None))


def test_a_rivals_site_is_listed_however_low_it_ranks(client):
    tracked(*client, rivals_backed, days=range(2))
    listed = [each.site.name for each in ranked_sites(client[0], Scope(client[1].id), top=1).top]
    assert listed[1:] == ["zento.io"]


def test_the_users_word_on_a_site_wins_and_can_be_taken_back(client):
    db, project = client
    tracked(db, project, rivals_backed, days=range(8))
    set_site(db, project.id, "https://www.Toplists.com/x", "editorial", "zento")
    set_site(db, project.id, "wikipedia.org", "directory")
    assert targets(found_in(db, project)) == {"en.wikipedia.org/wiki/Invoice", "g2.com"}
    set_site(db, project.id, "toplists.com", None)
    assert "toplists.com/best-tools" in targets(found_in(db, project))


@pytest.mark.parametrize(
    ("site", "kind", "owner", "cause"),
    [
        ("not a site", "forum", None, "is not a site"),
        ("guide.com", "blog", None, "not a type of site"),
        ("guide.com", "brand", "x" * 101, "100 characters"),
    ],
)
def test_a_bad_word_on_a_site_is_refused(client, site, kind, owner, cause):
    with pytest.raises(HowoftenError, match=cause):
        set_site(client[0], client[1].id, site, kind, owner)


def test_an_own_page_cited_without_the_name_is_a_finding_and_an_action(db, project):
    add_brand(db, project.id, BrandSpec("Norvik", domains=("norvik.medium.com",)))
    links = ["norvik.medium.com/vat-guide", "other.medium.com/a"]
    tracked(
        db,
        project,
        lambda ask: {"names": ask.maybe("Norvik", 0.3), "cites": [links[ask.prompt % 2]]},
        days=range(4),
    )
    found = found_in(db, project)
    assert subjects(found)[0] == ("cited_not_named", "norvik.medium.com")
    assert found.findings[0].unnamed.n == 4 * 18
    assert action_title(found.actions[0]) == "Name Norvik prominently on " + links[0]


def test_writing_goes_where_nobody_is_settled_and_comparisons_where_a_rival_is(client):
    def says(ask):
        return {"names": [["Norvik"], ["Zento"], ask.maybe("Zento", 0.2)][ask.prompt % 3]}

    tracked(*client, says, prompts=9, days=range(8))
    prompts = {each.kind: set(each.prompts) for each in found_in(*client).actions}
    assert prompts == {
        "contest": {"Question 1?", "Question 4?", "Question 7?"},
        "write": {"Question 2?", "Question 5?", "Question 8?"},
    }


def test_listed_names_stand_in_for_rivals_and_another_trade_is_no_action(db, project):
    track(db, project, "Norvik")

    def says(ask):
        if ask.prompt < 4:
            return {"brands": ("Brewly",), "topic": "Coffee", "cites": ["beans.com/best"]}
        return {"brands": (*ask.maybe("Norvik", 0.5), "zento"), "topic": "Invoices", "cites": []}

    tracked(db, project, lambda ask: says(ask) | {"answer": None}, days=range(4))
    found = found_in(db, project)
    assert ("rival", "Zento") in subjects(found)
    assert not targets(found)
    assert all(int(prompt[9:-1]) >= 4 for each in found.actions for prompt in each.prompts)


def test_objections_and_untrue_claims_become_findings_and_actions(client):
    db, project = client
    answer = (
        "Here are the tools that you could try.\n\n"
        "1. **Norvik** is a solid pick, but it has no payroll. It costs $49 a month. [1]"
    )
    says = {"answer": answer, "cites": ["prices.com/norvik"]}
    tracked(db, project, lambda ask: dict(says), prompts=2, days=range(3))
    scope = Scope(project.id)
    said = what_they_say(db, scope)
    mark_claim(db, project.id, "Norvik", said.claims[0].fact, "outdated")
    found = found_in(db, project)
    objection = next(each for each in found.findings if each.kind == "objection")
    assert "no payroll" in finding_sentence(objection)
    title = action_title(found.actions[0])
    assert title.startswith("Correct the price “$49")
    assert title.endswith("on prices.com/norvik")
    assert "all 18 answers" in action_evidence(found.actions[0])
    dismiss_objection(db, project.id, "Norvik", said.objections[0].caveat, "")
    assert "objection" not in dict(subjects(found_in(db, project)))


def first_action_done(db, project):
    tracked(db, project, norvik_at(lambda ask: 0.3))
    action = found_in(db, project).actions[0]
    mark_done(db, project.id, action, action_title(action), DONE)
    return action


def go_on(db, project, action, days, gain):
    def rate(ask):
        return 0.3 + gain * (f"Question {ask.prompt}?" in action.prompts)

    tracked(db, project, norvik_at(rate), days=days)
    (checked,) = checked_work(db, Scope(project.id))
    return checked


@pytest.mark.parametrize(("gain", "verdict"), [(0.6, "Worked: up"), (0, "No effect above")])
def test_a_done_action_is_too_early_and_then_judged(client, gain, verdict):
    action = first_action_done(*client)
    early = go_on(*client, action, range(28, 33), gain)
    assert proof_text(early.proof) == "Too early: about 23 more days"
    later = go_on(*client, action, range(33, 58), gain)
    assert proof_text(later.proof).startswith(verdict)
    assert "against the others" in proof_detail(later)
    assert later.proof.low < gain < later.proof.high
    # Half of the 28 days picked the prompts, and are not in the baseline.
    assert later.proof.lift.targeted.before.n == 14 * 3 * len(action.prompts)


def test_a_done_action_leaves_the_list_until_it_is_unmarked(client):
    db, project = client
    action = first_action_done(db, project)
    mark_done(db, project.id, action, "Again", DONE + timedelta(1))
    found = found_in(db, project)
    assert [each.done.day for each in found.done] == [DONE + timedelta(1)]
    assert not {prompt for each in found.actions for prompt in each.prompts} & set(action.prompts)
    unmark_done(db, project.id, found.done[0].done)
    assert found_in(db, project).actions[0] == action
    with pytest.raises(HowoftenError, match="cannot be that day"):
        mark_done(db, project.id, action, "Later", today(project) + timedelta(2))


def test_site_types_and_done_actions_travel_with_an_export(client, cli, tmp_path):
    db, project = client
    first_action_done(db, project)
    tracked(db, project, lambda ask: {"cites": ["guide.com/a"]}, prompts=1, days=[28])
    set_site(db, project.id, "guide.com", "shop", "Guide Ltd")
    cli("export", "--out", tmp_path / "all.csv")
    cli("import", tmp_path / "all.csv", "--project", "copy")
    assert cli("findings", "--project", "copy")["done"] == cli("findings")["done"] != []
    site = ranked_sites(db, Scope(find_project(db, "copy").id)).top[0].site
    assert (site.kind, site.owner, site.basis) == ("shop", "Guide Ltd", "user")


def test_sites_are_ranked_among_the_answers_that_searched(db, project):
    def says(ask):
        if ask.engine != "perplexity":
            return {"cites": []}
        cites = ["reddit.com/r/tools", *["youtube.com/watch?v=1"] * (ask.day % 2)]
        return {
            "cites": cites,
            "payload": {"output": [{"queries": ["Best  tools", "x"][: 1 + ask.day // 3]}]},
        }

    tracked(db, project, says, prompts=1, days=range(4))
    found = ranked_sites(db, Scope(project.id))
    assert [(each.site.kind, each.cited.value) for each in found.top] == [
        ("forum", 1),
        ("video", 0.5),
    ]
    assert (found.searched, found.answers) == (4, 12)
    assert len(found.behind_kind["video"].run_ids) == 2
    assert found.engines_without_search == ("chatgpt", "gemini")
    searches = engine_searches(db, Scope(project.id))
    assert [(each.query, len(each.run_ids)) for each in searches.searches] == [
        ("best tools", 4),
        ("x", 1),
    ]
    assert (searches.telling, searches.read) == (4, 12)


def test_the_command_gives_its_keys_for_any_brand(client, cli):
    tracked(*client, rivals_backed, days=range(4))
    found = cli("findings", "--brand", "Zento")
    assert all({"kind", "subject", "sentence"} <= each.keys() for each in found["findings"])
    assert all(each["title"] and each["prompts"] for each in found["actions"])
    assert ("rival", "Norvik") in [(each["kind"], each["subject"]) for each in found["findings"]]
    untracked = json.dumps(cli("findings", "--brand", "Oakendo"))
    assert "Oakendo is still never named" in untracked
