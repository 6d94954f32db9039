"""A study that gives its runs to the cells whose class is not settled."""

from collections import Counter

import pytest

import howoften
from howoften.dashboard.sentences.collection import design_sentence
from howoften.data.collect.progress import study_progress
from howoften.data.store.ingest import ingest
from tests.support.collecting import add, collect, standing, stored
from tests.support.runs import runs, track


@pytest.fixture
def tracked(db, project):
    """Of two prompts on two engines, "A?" is settled on ChatGPT, and "B?" on Gemini."""
    track(db, project, "Norvik")
    ingest(db, project.id, runs(20, 20, prompt="A?") + runs(2, 3, prompt="B?"))
    ingest(db, project.id, runs(0, 20, prompt="B?", engine="gemini"))


def test_only_undecided_and_new_cells_are_priced_and_asked(db, project, tracked, answerline):
    added = add(prompts=[" A? ", "B?"], engines=["chatgpt", "gemini"], runs=5, undecided=True)
    assert (added.total_runs, added.cost, added.warnings) == (10, 0.006, [])
    assert "the 2 undecided prompts of 4" in added.summary
    assert collect().spent == 0.006
    asked = Counter((run.prompt, run.engine) for run in stored()[43:])
    assert asked == {("B?", "chatgpt"): 5, ("A?", "gemini"): 5}
    assert standing()["state"] == "finished"
    assert "only 2 undecided rates" in design_sentence(study_progress(db, project.id)[0])


def test_the_command_takes_the_projects_prompts(tracked, cli):
    flags = "--engine", "chatgpt", "--market", "us", "--runs", 7, "--days", 7, "--cap", 1
    assert cli("study", "add", "Rest", "--undecided", *flags)["total_runs"] == 7
    assert "at least one prompt" in cli.refusal("study", "add", "All", *flags)


def test_another_market_is_all_undecided_and_says_so(tracked):
    added = add(prompts=["A?", "B?"], markets="DE", undecided=True)
    assert added.total_runs == 6
    assert "so all are asked" in added.warnings[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"prompts": "A?"}, "none is left to ask"), ({"every": 7}, "cannot repeat")],
)
def test_what_makes_no_sense_is_refused(tracked, options, cause):
    with pytest.raises(howoften.HowoftenError, match=cause):
        add(undecided=True, **options)
    assert howoften.studies().studies.empty


def test_invented_answers_settle_no_cell_of_a_real_engine(db, project, tracked):
    invented = {"prompt": "C?", "simulated": True}
    ingest(db, project.id, runs(20, 20, **invented) + runs(20, 20, engine="simulated", **invented))
    assert add(prompts="C?", engines=["chatgpt", "simulated"], undecided=True).cost == 0.0018
    assert standing()["total_runs"] == 3
