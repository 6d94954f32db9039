import random

import pytest

from howoften.core.reading.layout import Layout


def outline(text):
    """Each block as its kind, its words and the words of the block that holds it."""
    layout = Layout(text)
    words = [" ".join(layout.words(block).split()) for block in layout.blocks]
    return [
        (block.kind, own, words[block.parent] if block.parent >= 0 else None)
        for block, own in zip(layout.blocks, words, strict=True)
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_headings_hold_what_follows_until_one_as_high(newline):
    text = "# Vans\n## Norvik\nRoomy.\n- Cheap\n  - On Mondays\n## Zento\n---\nGood luck."
    assert outline(text.replace("\n", newline)) == [
        ("heading", "Vans", None),
        ("heading", "Norvik", "Vans"),
        ("paragraph", "Roomy.", "Norvik"),
        ("item", "Cheap", "Roomy."),
        ("item", "On Mondays", "Cheap"),
        ("heading", "Zento", "Vans"),
        ("paragraph", "Good luck.", None),
    ]


def test_bold_and_plain_lines_are_headings_of_lesser_depth():
    blocks = Layout("### 1. Vans\n**Norvik**\nQuick picks\n- One").blocks
    assert [(one.depth, one.numbered) for one in blocks[:3]] == [(3, True), (7, False), (8, False)]


def test_pros_and_cons_stay_with_their_option():
    text = "1. **Norvik**\n\nRoomy.\n\n**Cons**\n- Slow\n\n2. **Zento**\n- Quick\n\nGood luck."
    holders = {words: holder for _, words, holder in outline(text)}
    assert holders == {
        "**Norvik**": None,
        "Roomy.": "**Norvik**",
        "**Cons**": "**Norvik**",
        "Slow": "**Cons**",
        "**Zento**": None,
        "Quick": "**Zento**",
        "Good luck.": None,
    }


def test_a_sentence_broken_around_a_citation_is_one_block():
    text = "- Norvik hires \nvans by the hour\n, and \nby the day.\n \nIt is cheap.\n- Zento"
    assert [words for _, words, _ in outline(text)] == [
        "Norvik hires vans by the hour , and by the day. It is cheap.",
        "Zento",
    ]


def test_rows_stand_under_their_header_and_have_cells():
    layout = Layout("| Firm | Price |\n|:--|--:|\n| Norvik | $5 \\| $6 |\n| Zento | |")
    cells = [[layout.text[a:b] for a, b in layout.cells(row)] for row in layout.blocks]
    assert cells == [["Firm", "Price"], ["Norvik", "$5 \\| $6"], ["Zento", ""]]
    assert [(row.kind, row.parent) for row in layout.blocks] == [
        ("header", -1),
        ("row", 0),
        ("row", 0),
    ]


@pytest.mark.parametrize(
    ("line", "label", "lead"),
    [
        ("- **Cons:** slow", "Cons", "Cons"),
        ("- **The catch**: slow", "The catch", "The catch"),
        ("- Best for: families", "Best for", "Best for"),
        ("1. **Norvik** – roomy", "", "Norvik"),
        ("- Norvik Vans (Leeds) is roomy", "", "Norvik Vans"),
        ("## 2. Norvik", "2. Norvik", "Norvik"),
    ],
)
def test_labels_and_leads(line, label, lead):
    layout = Layout(line)
    (block,) = layout.blocks
    assert (layout.label(block), line[slice(*layout.lead(block))]) == (label, lead)


@pytest.mark.parametrize(
    "ending",
    ["**Sources:**\n1. Guide\n2. Forum", "Quellen\n- Guide\n- Forum", "[1] Guide\n[2]: Forum"],
)
def test_the_list_of_sources_is_told_from_the_answer(ending):
    layout = Layout(f"1. Norvik\n2. Zento\n\n{ending}\n\nAsk me for more.")
    assert [layout.words(one)[-5:] for one in layout.references()] == ["Guide", "Forum"]


def test_code_is_not_layout():
    assert outline("```\n# comment\n- flag\n```\nDone.") == [("paragraph", "Done.", None)]


def test_any_text_gives_ordered_blocks_under_earlier_ones():
    rng = random.Random(0)
    pieces = ["\n", "\n", " ", "- ", "1. ", "## ", "|", "**", "---", "Cons", ":", "a", "\r", "\t"]
    for _ in range(2000):
        layout = Layout("".join(rng.choices(pieces, k=25)))
        reached = 0
        for place, block in enumerate(layout.blocks):
            assert reached <= block.line <= block.start <= block.end
            assert block.parent < place
            reached = block.end
            layout.label(block), layout.lead(block), layout.cells(block)
