import pytest

import howoften


@pytest.mark.slow
def test_the_demo_gives_themes_objections_facts_and_pages(demo_db, cli):
    found = cli("themes", "--project", "demo")
    themes = {each["name"]: each for each in found["themes"]}
    rates = [each["rate"] for each in found["themes"]]
    reminders = next(each for name, each in themes.items() if "payment reminders" in name)
    assert (found["simulated"], found["sampled"], found["read"]) == (True, True, 400)
    assert rates == sorted(rates, reverse=True)
    assert reminders["rate"] == pytest.approx(0.35, abs=0.08)  # As planted.
    assert (reminders["suggested"], reminders["standing"]) == (True, "above")
    assert reminders["quotes"] == ["It sends payment reminders for you."]
    assert "no payroll" in found["objections"][0]["quote"]
    assert {(each["kind"], each["value"]) for each in found["facts"]} == {
        ("price", "$12/month"),
        ("price", "$9/month"),
        ("year", "2016"),
        ("rating", "4.6/5"),
    }
    assert found["pages"][0]["answers"] > 10
    assert "sample of 400" in cli.text("themes", "--project", "demo")
    assert "sample must be" in cli.refusal("themes", "--project", "demo", "--sample", "0")


@pytest.mark.slow
def test_on_real_answers_cursor_stands_out_for_multi_file_work_and_copilot_for_value(shared):
    howoften.import_files(shared / "data" / "unprompted" / "ai-coding-assistants.json")
    howoften.add_brand("Cursor")
    howoften.add_brand("GitHub Copilot", aliases=["Copilot"], competitor=True)
    howoften.add_brand("Claude Code", competitor=True)

    def ahead(brand):
        themes = howoften.themes(brand).themes
        return list(themes.loc[themes["standing"] == "above", "name"])

    assert ahead("Cursor")[0] == "Multi-file"
    assert "Good value" in ahead("GitHub Copilot")
