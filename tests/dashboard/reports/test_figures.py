"""Every form of a report holds the figures that the commands print."""

from collections import Counter
from datetime import datetime

import pytest
from openpyxl import load_workbook
from pptx import Presentation

from howoften.core.stats.intervals import Interval
from howoften.dashboard.sentences.change import VERDICT_WORDS
from howoften.dashboard.sentences.words import group_label, place, point_number, rate_text
from tests.support.reports import WebPage, plotted, sheet_rows, slides, texts

pytestmark = pytest.mark.slow

RANGE = "rate", "low", "high"
MOVE = "difference", "low", "high"


@pytest.fixture
def demo(demo_db, cli):
    return lambda *args: cli(*args, "--project", "demo")


@pytest.fixture
def report(demo, tmp_path):
    def write(extension, *args):
        demo("report", "--out", tmp_path / f"report.{extension}", *args)
        return tmp_path / f"report.{extension}"

    return write


def pick(row, *keys, scale=1):
    return tuple(None if row[key] is None else row[key] * scale for key in keys)


def worded(row, prefix=""):
    return rate_text(Interval(*(row[prefix + key] for key in (*RANGE, "n"))))


def by_place(cells):
    return {
        f"{cell['prompt']} · {place(cell)}" + " · names the brand" * cell["branded"]: cell
        for cell in cells
    }


def charts(demo):
    """For each page with bars: the command's rows by label, and the keys that are plotted."""
    rates = demo("rates")
    groups = {
        group_label(grouping, name): rate
        for grouping in ("engine", "market", "topic")
        for name, rate in rates[f"by_{grouping}"].items()
    }
    return {
        "Verdict": (groups, RANGE),
        "Prompts": (by_place(rates["cells"]), RANGE),
        "Changes": (by_place(demo("change")["cells"]), MOVE),
        "Competitors": ({row["name"]: row for row in demo("competitors")["brands"]}, RANGE),
    }


def test_the_deck_plots_the_commands_figures_with_their_ranges(demo, report):
    path = report("pptx")
    deck, rates, change = slides(path), demo("rates"), demo("change")
    assert [name for name in deck if not name.startswith("Finding")] == [
        *("Cover", "Summary", "Trend", "Competitors", "What they say", "In their words"),
        *("Work done", "Next steps", "Appendix", "Verdict", "Changes", "Prompts", "Sources"),
        "Method",
    ]
    campaign = plotted(deck["Work done"])
    assert campaign["Freelancers, since"][1] > campaign["Freelancers, before"][2]
    assert deck["Work done"].shapes.title.text in "\n".join(texts(deck["Summary"]))
    for name, (expected, keys) in charts(demo).items():
        bars, words = plotted(deck[name]), "\n".join(texts(deck[name]))
        assert len(bars) >= 5
        for label, figures in bars.items():
            assert figures == pytest.approx(
                pick(expected[label], *keys, scale=100 if keys == MOVE else 1)
            )
            assert keys == MOVE or worded(expected[label]) in words
    opening = deck["Cover"].placeholders[1].text
    assert opening == deck["Summary"].shapes.title.text
    for side in ("before", "after"):
        assert f"{change['overall'][side]['rate']:.0%}" in opening
    assert change["summary"].startswith(deck["Verdict"].shapes.title.text.rstrip("."))
    tiles = "\n".join(texts(deck["Verdict"]))
    for rate in (rates["overall"], change["overall"]["before"], change["overall"]["after"]):
        assert worded(rate).replace(" (", "\n").rstrip(")") in tiles

    size = Presentation(path)
    assert size.slide_width / size.slide_height == pytest.approx(16 / 9)
    probable = Counter(cell["probable_class"] for cell in rates["cells"] if not cell["branded"])
    for name in ("stable", "contested", "absent"):
        number = rates["classes"][name] + probable[name]
        assert f"{name.capitalize()}\n{number} " in "\n".join(texts(deck["Prompts"]))
    for name, slide in deck.items():
        assert any(text.startswith("Simulated data") for text in texts(slide)), name
        assert any(change["after"][-10:-6] in text for text in texts(slide)), name


def test_a_point_of_the_trend_is_that_weeks_rate(demo, report):
    week = sheet_rows(report("xlsx", "--section", "trend"))["Trend"][-1]
    rate = demo("rates", "--from", week["From"].date(), "--to", week["To"].date())["overall"]
    *_, last = plotted(slides(report("pptx", "--section", "trend"))["Trend"]).values()
    assert last[0] == pytest.approx(rate["rate"])
    # How alike answers are is estimated from the days in view, which moves a range a little.
    assert last == pytest.approx(pick(rate, *RANGE), abs=0.001)
    assert pick(week, "Named", "Likely from", "Likely to") == pytest.approx(last)
    assert worded(rate) in WebPage(report("html", "--section", "trend")).cells["trend"][-1]


def test_the_web_page_shows_the_commands_figures(demo, report):
    page, expected = WebPage(report("html")), charts(demo)
    for name, (rows, keys) in expected.items():
        assert len(page.rows[name.lower()]) >= 5
        scales = []
        for row in page.rows[name.lower()]:
            label = " · ".join(row["text"][: 2 if name in ("Prompts", "Changes") else 1])
            value, low, high = pick(rows[label], *keys)
            if keys == RANGE:
                assert worded(rows[label]) in row["text"]
            else:
                assert f": {point_number(value, signed=True)} (" in " ".join(row["text"])
            scales.append((row["range"][1] - row["range"][0]) / (high - low))
        assert scales == pytest.approx([scales[0]] * len(scales), rel=0.03)

    cells, changes = expected["Prompts"][0], expected["Changes"][0]
    assert {
        f"{prompt} · {where}": rate for prompt, where, rate, _ in page.cells["prompts"][1:]
    } == {label: worded(cell) for label, cell in cells.items()}
    assert {f"{row[0]} · {row[1]}": row[2:4] for row in page.cells["changes"][1:]} == {
        label: [worded(cell, "before_"), worded(cell, "after_")] for label, cell in changes.items()
    }
    assert demo("change")["summary"].partition(". ")[0] in page.text
    assert worded(demo("rates")["overall"]).partition("(")[2].rstrip(")") in page.text


def test_the_workbook_holds_every_figure_as_a_number(demo, report):
    path = report("xlsx")
    book, rates, change = sheet_rows(path), demo("rates"), demo("change")

    def same(sheet, expected, headings, keys, scale=1):
        assert len(book[sheet]) == len(expected) > 0
        for row, figures in zip(book[sheet], expected, strict=True):
            assert pick(row, *headings) == pytest.approx(pick(figures, *keys, scale=scale))

    likely, moved = (
        ("Likely from", "Likely to", "Answers"),
        ("Change: likely from", "Change: likely to"),
    )
    same("Cells", rates["cells"], ("Prompt", "Named", *likely), ("prompt", *RANGE, "n"))
    same("Cells", rates["cells"], ("Answers naming the brand",), ("mentions",))
    same("Changes", change["cells"], ("Change (points)", *moved), MOVE, 100)
    same("Changes", change["cells"], ("Before", "After: answers"), ("before_rate", "after_n"))
    assert [row["Verdict"] for row in book["Changes"]] == [
        VERDICT_WORDS[cell["verdict"]] for cell in change["cells"]
    ]
    brands, sites = demo("competitors")["brands"], demo("sources")["sources"]
    same("Competitors", brands, ("Brand", "Named", *likely), ("name", *RANGE, "n"))
    same("Competitors", brands, ("Share of voice", "Mean rank"), ("share_of_voice", "mean_rank"))
    same("Sources", sites, ("Site", "Cited in", *likely), ("name", *RANGE, "n"))
    same("Sources", sites, ("Change (points)",), ("difference",), 100)
    same(
        "Volatility",
        demo("volatility")["cells"],
        ("Design", "Pairs", "Mention instability", "Recommendation flip rate", "Rank churn"),
        ("design", "pairs", "mention_instability", "flip_rate", "rank_churn"),
    )
    overall = book["Headline"][0]
    assert pick(
        overall, "Named", "Named: likely from", "Named: likely to", "Named: answers"
    ) == pytest.approx(pick(rates["overall"], *RANGE, "n"))
    assert pick(overall, "Change (points)", *moved) == pytest.approx(
        pick(change["overall"], *MOVE, scale=100)
    )
    named = [row["Named"] for row in book["Runs"]]
    assert named.count("Yes") == sum(cell["mentions"] for cell in rates["cells"])
    assert named.count(None) == rates["overall"]["excluded"]
    assert len(named) - named.count(None) == sum(cell["n"] for cell in rates["cells"])
    assert all(isinstance(row["Date"], datetime) for row in book["Runs"])


def test_sheets_are_formatted_frozen_and_marked_as_simulated(demo, report):
    last = demo("change")["after"][-10:]
    book = load_workbook(report("xlsx", "--from", last))
    for sheet in book:
        assert sheet.freeze_panes == "A4"
        assert sheet["A2"].value.startswith("Simulated data"), sheet.title
    named = next(each for each in book["Cells"][3] if each.value == "Named")
    assert named.offset(1).number_format == "0.0%"


def test_chosen_periods_and_filters_reach_the_figures(demo, report):
    usual = demo("change")
    before, after = usual["before"][:10], usual["after"]
    chosen = "--before", before, "--after", after, "--engine", "gemini"
    overall = sheet_rows(report("xlsx", "--section", "verdict", *chosen))["Headline"][0]
    rate = demo("rates", "--from", after[:10], "--to", after[-10:], "--engine", "gemini")["overall"]
    assert pick(overall, "Named", "Named: answers") == pytest.approx(pick(rate, "rate", "n"))
    assert overall["Change (points)"] == pytest.approx(
        100 * demo("change", *chosen)["overall"]["difference"]
    )


def test_the_printed_page_loads_nothing_and_stays_within_its_margins(report, page):
    path, requests = report("html"), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})
    assert requests == [path.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") == 680
    assert page.locator("section").count() == page.locator("section .simulated").count() > 8
    assert page.locator("details:visible").count() == 0
    tallest_unbreakable = page.evaluate(
        """Math.max(...[...document.querySelectorAll("main *")]
            .filter(each => getComputedStyle(each).breakInside === "avoid")
            .map(each => each.getBoundingClientRect().height))"""
    )
    assert 0 < tallest_unbreakable < 1000 / 3  # so no sheet is left half empty to keep one whole
