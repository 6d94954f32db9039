from playwright.sync_api import expect

import howoften
from tests.support.browsing import go_to, press, settle, visit

FIRMS = "Norvik Zento Quorva Tallivo Oakendo Célvia Vellmar Pawsura Roamvik Tulvane Kittlewick"


def test_names_ticked_on_two_pages_are_tracked_with_their_sites(page, serve, tmp_path):
    answer = "\n".join(f"{n}. **{name}** – good" for n, name in enumerate(FIRMS.split(), 1))
    rows = [f'Best?,chatgpt,2026-03-0{day},"{answer}",https://zento.com/a' for day in (1, 2, 3)]
    file = tmp_path / "answers.csv"
    file.write_text("\n".join(["prompt,engine,date,answer,citations", *rows]), encoding="utf-8")
    howoften.import_files(file)
    howoften.add_brand("Norvik")

    go_to(visit(page, serve()), "Brands")
    expect(page.get_by_text("in 3 of 3 answers read · zento.com")).to_be_visible()
    page.get_by_text("Zento", exact=True).click()
    press(settle(page), "Page 2")
    page.get_by_text("Kittlewick", exact=True).click()
    press(settle(page), "Track the 2 ticked")
    expect(page.get_by_text("You track Norvik and 2 competitors.")).to_be_visible()
    expect(page.get_by_text("Sites: zento.com")).to_be_visible()
