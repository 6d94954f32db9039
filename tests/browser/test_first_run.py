"""A new user gets from the first screen to interval bars without writing a prompt."""

from random import Random

from playwright.sync_api import expect

from howoften.core.simulated.answers import invented_domain, write_answer
from howoften.data.collect.progress import study_progress
from howoften.data.store.brands import list_brands
from howoften.data.store.database import open_database
from howoften.data.store.first_run import first_run
from howoften.data.store.projects import ensure_project, require_project
from howoften.data.store.prompts import list_prompts
from tests.support.browsing import address, fill, go_to, press, settle, visit
from tests.support.provider_fixtures import *  # noqa: F403
from tests.support.providers import KEY, chat_reply

RATES = {"Norvik": 0.4, "Zento": 0.8, "Quillmere": 0.6}


def shortlist(task_id):
    rng = Random(task_id)
    named = [brand for brand, rate in RATES.items() if rng.random() < rate]
    sources = [{"url": f"https://{invented_domain(brand)}/"} for brand in named]
    return {"result": {"text": write_answer(rng, named), "sources": sources}}


def test_from_the_first_screen_to_interval_bars(serve, page, answerline, api, monkeypatch):
    for vendor in ("ANSWERLINE", "OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY")
    answerline.response, answerline.finished = shortlist, False
    main = visit(page, serve()).get_by_test_id("stMain")
    fill(page, "Brand", "Norvik")
    fill(page, "Its site", "https://www.norvik.example/pricing")
    fill(page, "What does it sell?", "invoicing software")
    fill(page, "To whom?", "freelancers")
    fill(page, "Where?", "UK")
    press(page, "Propose prompts")

    expect(main).to_contain_text("35 prompts ticked")
    page.reload()
    press(settle(page), "Next: engines and cost")
    expect(main).to_contain_text("About $1.28 a month")
    expect(main).to_contain_text("its rate is known to ±18 points")
    expect(main.get_by_role("button", name="Start tracking")).to_be_disabled()
    fill(page, "AnswerLine key", KEY, enter=True)
    assert not answerline.posts
    press(page, "Start tracking")

    expect(main).to_contain_text("0 of the first 70 answers are in")
    answerline.finished = True
    expect(main).to_contain_text("Which of these are your competitors?")
    press(settle(page), "Track the ticked ones")
    expect(main).to_contain_text("Among your rivals")
    chart = go_to(page, "Prompts").locator(".chart")
    expect(chart).to_contain_text("What's the best invoicing software for freelancers?")
    expect(chart.locator(".dot").first).to_be_visible()

    db = open_database()
    project_id = require_project(db, "Norvik").id
    (tracking,) = study_progress(db, project_id)
    assert (tracking.study.monthly, tracking.study.markets) == (True, ["GB"])
    assert 1.28 < tracking.cap < 2
    assert (len(answerline.tasks), api.calls) == (70, [])
    assert all(each.topic and each.stage for each in list_prompts(db, project_id))
    sites = {each.name: each.domains for each in list_brands(db, project_id)}
    assert sites == {brand: [invented_domain(brand)] for brand in RATES}
    assert KEY not in page.content()


def test_one_openrouter_key_is_pasted_tested_and_tracks_two_models(serve, page, api, monkeypatch):
    for vendor in ("ANSWERLINE", "OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY")
    api.usual = (200, chat_reply(usage={"cost": 0.002}))
    main = visit(page, serve()).get_by_test_id("stMain")
    fill(page, "Brand", "Norvik")
    fill(page, "What does it sell?", "invoicing software")
    press(page, "Propose prompts")
    press(page, "Next: engines and cost")

    main.get_by_role("button", name="Clear all").first.click()
    settle(page).get_by_role("combobox", name="Engines").fill("sonnet")
    page.get_by_role("option", name="claude-sonnet-5.5 (OpenRouter)").click()
    page.keyboard.press("Escape")
    fill(settle(page), "OpenRouter key", KEY, enter=True)
    press(page, "Test this key")
    expect(main).to_contain_text("The key works. The test cost less than a cent.")
    main.get_by_text("Add another model").click()
    settle(page).get_by_role("combobox", name="Model").fill("openai/gpt-6-luna")
    page.get_by_role("option", name="openai/gpt-6-luna", exact=True).click()
    press(settle(page), "Add this model")
    expect(main).to_contain_text("on gpt-6-luna (OpenRouter)")
    press(page, "Start tracking")

    expect(main).to_contain_text("Norvik is named in", timeout=90_000)
    asked = {call.body["model"] for call in api.calls[1:]}
    assert asked == {"anthropic/claude-sonnet-5.5", "openai/gpt-6-luna"}
    assert KEY not in page.content()


def test_the_next_client_starts_on_the_clients_page_in_its_own_language(serve, page, monkeypatch):
    for vendor in ("OPENAI", "ANTHROPIC", "PERPLEXITY", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY")
    db = open_database()
    for name in ("Acme", "Bolt"):
        ensure_project(db, name)
    main, dialog = visit(page, serve()).get_by_test_id("stMain"), page.get_by_role("dialog")
    press(page, "New client")
    fill(page, "Brand", "acme")
    fill(page, "What does it sell?", "Zahnarzt")
    fill(page, "Where?", "Wien, Österreich")
    press(page, "Propose prompts")
    expect(dialog).to_contain_text("There is already a project “Acme”")
    fill(page, "Brand", "Praxis Norvik")
    press(page, "Propose prompts")

    expect(main).to_contain_text("35 prompts ticked")
    expect(dialog).to_have_count(0)
    assert address(page)["project"] == ["Praxis Norvik"]
    first = first_run(db, require_project(db, "Praxis Norvik").id).rows[0]
    assert first.prompt == "Zahnarzt in Wien: Was kannst du empfehlen?"
    press(settle(page), "Next: engines and cost")
    expect(main).to_contain_text("Austria")
