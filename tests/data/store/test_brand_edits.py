"""A brand edit scores few runs again, and is shown all at once."""

import random
import threading
from contextlib import suppress

import pytest

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.records import BrandLabel, Correction
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store import background_rescoring, brands, rescoring, scoring
from howoften.data.store.ingest import ingest
from howoften.data.store.reviews import save_review
from howoften.data.store.runs import all_runs
from howoften.data.store.tables import Run
from howoften.data.store.uploads import delete_runs
from tests.support.databases import every_row
from tests.support.runs import run, track

NAMES = ["Finch", "Blue Finch", "Grün", "Zento", "Zento GmbH", "Zento Ltd", "NVK", "星澜", "Harbor"]
SPELT = [*NAMES, "Gruen", "ZENTO", "blue-finch", "harbor", "Harbor Freight", "Quorva", "N&#86;K"]


def any_run(rng):
    named = rng.sample(SPELT, rng.randrange(4))
    text = "".join(f"- **{name}** is {rng.choice(['great', 'poor'])}.\n" for name in named)
    return rng.choice(
        [
            run(text or "I'm sorry, but I can't help with that."),
            run(f"I can't help with that. {text}"),
            run(None, brands=tuple(named)),
            run(text or "No idea.", entities=tuple(rng.sample(SPELT, 2))),
            run(text or "No idea.", labels=(BrandLabel(rng.choice(SPELT), "negative", rank=7),)),
            run(text or "No idea.", model_labels=(BrandLabel(rng.choice(SPELT), "neutral"),)),
        ]
    )


def any_change(db, project_id, rng):
    spec = BrandSpec(
        rng.choice(NAMES),
        tuple(rng.sample(NAMES, rng.randrange(2))),
        exclude=tuple(rng.sample(["Harbor Freight", "Blue Finch"], rng.randrange(2))),
    )
    with db.read() as session:
        stored = [each.id for each in all_runs(session, project_id)]
    changes = [
        lambda: brands.add_brand(db, project_id, spec),
        lambda: brands.add_brand(db, project_id, BrandSpec(spec.name)),
        lambda: ingest(db, project_id, [any_run(rng) for _ in range(3)]),
        lambda: save_review(db, project_id, rng.choice(stored), Correction(spec.name, True)),
        lambda: delete_runs(db, project_id, Run.id >= stored[-2]),
    ]
    if tracked := brands.list_brands(db, project_id):
        brand = rng.choice(tracked)
        changes += [
            lambda: brands.edit_brand(db, project_id, brand.id, spec, competitor=False),
            lambda: brands.remove_brand(db, project_id, brand.id),
            lambda: brands.merge_brand(db, project_id, spec.name, into=brand.name),
        ]
    with suppress(HowoftenError):  # Such as a name that another brand has.
        rng.choice(changes)()


def assert_scored_as_from_scratch(db, project_id):
    with db.read() as session:
        scorer = scoring.scorer_for(session, project_id)
        scores = {each.id: scorer.score(each.record) for each in all_runs(session, project_id)}
    rows = every_row(db.url.render_as_string(hide_password=False))
    assert {(row.run_id, row.brand_id, *row[4:]) for row in rows["mention"]} == {
        (run_id, scorer.ids[mention.brand], *mention[1:])
        for run_id, score in scores.items()
        for mention in score.mentions
    }
    assert {row.id: row.abstained for row in rows["run"]} == {
        run_id: score.abstained for run_id, score in scores.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_edits_amid_other_writes_leave_whole_scores_at_every_step(db, project, monkeypatch, seed):
    monkeypatch.setattr(rescoring, "RUNS_PER_RESCORE", 25)
    rng = random.Random(seed)
    ingest(db, project.id, [any_run(rng) for _ in range(70)])
    track(db, project, "Harbor")
    for _ in range(25):
        any_change(db, project.id, rng)
        for _ in range(rng.randrange(5)):
            rescoring._step(db, project.id, None)
        if not any(each.named for each in reviews_amid_a_rename(db, project.id)):
            assert_scored_as_from_scratch(db, project.id)
    rescoring.finish_rescoring(db, project.id)
    assert_scored_as_from_scratch(db, project.id)
    assert brands.list_scored_brands(db, project.id) == brands.list_brands(db, project.id)


def reviews_amid_a_rename(db, project_id):
    """Reviews take a brand's new name at once, so the old scores can no longer be derived."""
    old = {each.name for each in brands.list_scored_brands(db, project_id)}
    if old <= {each.name for each in brands.list_brands(db, project_id)}:
        return []
    with db.read() as session:
        return [c for each in all_runs(session, project_id) for c in each.record.corrections]


@pytest.fixture
def scored(monkeypatch):
    """The answers that are scored."""
    answers, score = [], scoring.score
    monkeypatch.setattr(
        scoring, "score", lambda m, run: answers.append(run.answer) or score(m, run)
    )
    return answers


def test_only_answers_with_a_changed_name_are_scored_again(db, project, scored):
    ingest(db, project.id, [run(f"{name} is good.") for name in ("Norvik", "Zento", "Quorva", "X")])
    track(db, project, "Norvik")
    scored.clear()
    track(db, project, "Norvik", "Zento", "Quorva")
    assert sorted(scored) == ["Quorva is good.", "Zento is good."]
    scored.clear()
    brands.add_brand(db, project.id, BrandSpec("Norvik", domains=("norvik.example",)))
    rescoring.finish_rescoring(db, project.id)
    assert scored == []


def named_by_brand(db, project):
    with reading(db, Scope(project.id)) as reader:
        return {each.name: len(reader.mentions("run_id", brand=each)) for each in reader.brands}


def test_pages_show_the_old_figures_until_the_new_are_whole(db, project, monkeypatch):
    ingest(db, project.id, [run(f"{name} is good.") for name in ("NVK", "Norvik", "Zento") * 4])
    track(db, project, "Norvik", "Zento")
    monkeypatch.setattr(rescoring, "RUNS_PER_RESCORE", 5)
    monkeypatch.setattr(background_rescoring, "_served", {db})
    monkeypatch.setattr(background_rescoring, "SECONDS_WORTH_WAITING", 0)
    halfway, go_on = threading.Event(), threading.Event()

    def held_up(db, project_id):
        rescoring.finish_rescoring(db, project_id, lambda _: (halfway.set(), go_on.wait(60)))

    monkeypatch.setattr(background_rescoring, "finish_rescoring", held_up)
    brands.add_brand(db, project.id, BrandSpec("Norvik", aliases=("NVK",)))
    brands.remove_brand(db, project.id, brands.list_brands(db, project.id)[1].id)
    assert named_by_brand(db, project) == {"Norvik": 4, "Zento": 4}
    assert halfway.wait(60)
    assert 0 < rescoring.share_rescored(db, project.id) < 1
    ingest(db, project.id, [run("NVK is good."), run("Zento is good.")])
    assert named_by_brand(db, project) == {"Norvik": 4, "Zento": 5}
    go_on.set()
    monkeypatch.setattr(background_rescoring, "SECONDS_WORTH_WAITING", 60)
    assert named_by_brand(db, project) == {"Norvik": 9}
