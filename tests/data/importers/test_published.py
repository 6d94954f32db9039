"""Published data sets import with few options and give their published figures."""

import pytest

from howoften.data.store.brands import list_brands
from howoften.data.store.database import open_database
from howoften.data.store.projects import require_project
from howoften.data.store.prompts import list_prompts
from tests.support.files import counts


@pytest.mark.parametrize("name", ["responses.csv", "brand_mentions.csv"])
def test_pressfront(cli, shared, name):
    path = shared / "data/pressfront" / name
    assert "--set collected_at=" in cli.refusal("import", path)
    assert counts(cli("import", path, "--set", "collected_at=2026-09-13")) == (60, 0, 0)
    found = cli("consistency")
    assert (found["core"], found["tail"], found["slots"]) == (71, 34, 127)


def test_unprompted(cli, shared):
    folder = shared / "data/unprompted"
    result = cli("import", folder / "ai-coding-assistants.json", folder / "prompts.csv")
    assert counts(result) == (225, 0, 0)
    for brand, answers in {
        "Zed": 8,
        "Continue": 36,
        "Cline": 29,
        "Aider": 54,
        "Cursor": 181,
    }.items():
        cells = cli("rates", "--brand", brand)["cells"]
        assert (len(cells), sum(cell["mentions"] for cell in cells)) == (45, answers)
    assert all(" " in cell["prompt"] for cell in cells)


def test_unprompted_with_its_prompts_and_brands(cli, shared):
    assert counts(cli("import", shared / "data/unprompted")) == (225, 0, 0)
    db = open_database()
    project_id = require_project(db).id
    assert [" " in each.text for each in list_prompts(db, project_id)] == [True] * 15
    aliases = {each.name: each.aliases for each in list_brands(db, project_id)}
    assert (len(aliases), sum(map(len, aliases.values()))) == (18, 33)


def test_spyglasses(cli, shared):
    path = shared / "data/spyglasses/prompt-consistency-chatgpt.csv"
    assert "--set engine=chatgpt" in cli.refusal("import", path)
    assert counts(cli("import", path, "--set", "engine=chatgpt")) == (1144, 0, 0)
    rates = {
        "Sony": 89.7,
        "Bose": 82,
        "Sennheiser": 80.2,
        "Anker": 68.3,
        "Apple": 44.8,
        "JBL": 16.7,
    }
    for brand, percent in rates.items():
        overall = cli("rates", "--brand", brand, "--topic", "headphones")["overall"]
        assert (round(overall["rate"] * 100, 1), overall["n"]) == (percent, 1001)


def test_spyglasses_panels_take_the_wording_that_there_is(cli, shared):
    files = sorted((shared / "data/spyglasses").glob("subintent-*.csv"))
    assert counts(cli("import", *files, "--set", "engine=chatgpt")) == (1230, 0, 0)
    prompts = [cell["prompt"] for cell in cli("rates", "--brand", "Sony")["cells"]]
    assert (len(prompts), sum(each.startswith("item_") for each in prompts)) == (278, 278 - 95)
