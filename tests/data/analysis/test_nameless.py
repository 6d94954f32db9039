"""Prompts whose answers never name a brand."""

import pandas as pd

from howoften.data.analysis.nameless import FEWEST_ANSWERS, nameless_prompts
from howoften.data.analysis.scope import Scope
from howoften.data.collect.prompt_list import retire_prompts
from howoften.data.store.brands import set_dismissed
from howoften.data.store.database import open_database
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project
from tests.support.runs import run, track

ADVICE = """Here is how to choose:

1. **Set a budget.** Decide what you can spend each month.
2. **Check the reviews.** Look for recent ones from firms of your size.
3. **Try it first.** Most offer a free trial."""
RIVALS = "1. **Quillmere** – quick to set up.\n2. **Tarnwick** – good support."


def store(db, project, **answers):
    records = [
        run(text, prompt=prompt, day=day)
        if isinstance(text, str)
        else run(prompt=prompt, day=day, **text)
        for prompt, texts in answers.items()
        for day, text in enumerate(texts)
    ]
    ingest(db, project.id, records)
    return dict(nameless_prompts(db, Scope(project.id)))


def test_only_a_prompt_with_enough_answers_and_no_name_at_all_is_pointed_out(db, project):
    track(db, project, "Norvik")
    advice = [ADVICE] * FEWEST_ANSWERS
    assert store(
        db,
        project,
        advice=advice,
        empty_lists=[{"answer": None, "brands": ()}] * 7,
        too_few=advice[1:],
        too_few_usable=[*advice[1:], {"answer": None, "status": "failed"}],
        tracked_once=["Try Norvik.", *advice],
        untracked_once=[RIVALS, *advice],
        listed_once=[{"answer": ADVICE, "brands": ("Ovesta",)}, *advice],
    ) == {"advice": 6, "empty_lists": 7}


def test_a_dismissed_name_is_no_brand_and_a_retired_prompt_is_not_pointed_out(db, project):
    assert store(db, project, forums=[RIVALS] * 6) == {}
    set_dismissed(db, project.id, ["quillmere", "Tarnwick"])
    assert nameless_prompts(db, Scope(project.id)) == [("forums", 6)]
    retire_prompts(db, project.id, ["forums"])
    assert nameless_prompts(db, Scope(project.id)) == []


def test_no_published_prompt_that_gets_names_is_pointed_out_from_its_text(shared):
    db = open_database()
    project = ensure_project(db)
    texts = (
        pd.read_csv(shared / "data/pressfront/responses.csv")
        .groupby("question")["answer_text"]
        .agg(list)
    )
    assert len(texts) == 10
    assert store(db, project, **texts.to_dict()) == {}
