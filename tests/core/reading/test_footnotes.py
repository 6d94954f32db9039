import json

import pytest

from howoften.core.matching.matcher import BrandSpec, Matcher
from howoften.core.reading.footnotes import backing, footnotes
from howoften.core.reading.layout import Layout
from howoften.core.reading.remarks import Remarks
from howoften.core.records import Source
from howoften.data.collect.providers import model_replies
from tests.support.runs import run

MATCHER = Matcher(map(BrandSpec, ["Norvik", "Zento"]))
A, B, C = (f"https://{name}.example/x" for name in "abc")
CITED = tuple(map(Source, (A, B, C)))


def tied(text, **fields):
    """The links behind each clause on Norvik."""
    remarks = Remarks(MATCHER, text)
    notes = footnotes(remarks.layout, run(text, **fields))
    return [
        [source.url for source in backing(remarks.layout, notes, one.block, one.start, one.end)]
        for one, _, _ in remarks.of(0)
    ]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Norvik is roomy.[1][3] It is old [2]. Zento is new.[1]", [[A, C], [B]]),
        ("Norvik is roomy [1, 2]; it is old.", [[A, B], []]),
        ("Norvik is roomy; it is old.[2-3]", [[B, C], [B, C]]),
        ("Norvik is roomy. It is old.[2]", [[], [B]]),
        (f"- Norvik is roomy. It is old. ([b]({B}))\n- Zento ([a]({A}))", [[B], [B]]),
        (f'Norvik is roomy. ([Guide][1])\n\n[1]: {C} "Vans"', [[C]]),
        (f"Norvik is roomy.[1]\n\nSources:\n1. [Guide]({B})", [[B]]),
        ("| Firm | Price |\n|-|-|\n| Norvik | $5 [2] |", [[], [B]]),
    ],
)
def test_a_mark_backs_its_own_sentence_cell_or_item(text, links):
    assert tied(text, citations=CITED) == links


@pytest.mark.parametrize(
    "text", ["Norvik is roomy.", "Norvik is roomy.[1] Zento is new.[4]", f"Norvik ![van]({A})"]
)
def test_nothing_is_guessed(text):
    assert tied(text, citations=CITED) == [[]]


def test_a_link_to_buy_from_backs_nothing():
    text = f"1. [Norvik]({A}) is roomy. Book it at [Vanmart]({B})."
    assert tied(text) == [[], []]
    assert tied(f"Norvik is roomy, according to [Van Weekly]({B}).") == [[B]]


def test_marks_follow_the_providers_ids_and_not_the_order_of_citations():
    results = {"type": "search_results", "results": [{"id": 1, "url": C}, {"id": 2, "url": A}]}
    assert tied("Norvik is roomy.[web:1]", citations=CITED, payload={"output": [results]}) == [[C]]


TEXT = "Zento — für €5 — is new. Norvik is roomy. It is old."
START = TEXT.index("Norvik")
BYTE = len(TEXT[:START].encode())


@pytest.mark.parametrize(
    "payload",
    [
        [
            {"type": "text", "text": TEXT[:START]},
            {"type": "text", "text": "Norvik is roomy.", "citations": [{"url": A}]},
        ],
        {
            "type": "text",
            "text": TEXT,
            "annotations": [{"url": A, "start_index": BYTE, "end_index": BYTE + 16}],
        },
        {
            "type": "output_text",
            "text": TEXT,
            "annotations": [{"url": A, "start_index": START, "end_index": START + 16}],
        },
        {
            "groundingChunks": [{"web": {"uri": B}}, {"web": {"uri": A}}],
            "groundingSupports": [
                {"segment": {"text": "Norvik is roomy."}, "groundingChunkIndices": [1, 7, "x"]}
            ],
        },
    ],
)
def test_each_providers_offsets_are_read(payload):
    assert tied(TEXT, payload=payload) == [[A], []]


@pytest.mark.parametrize(
    ("name", "parse"),
    [
        ("openai-web-search-tool.1", model_replies.parse_openai),
        ("anthropic-web-search-tool.1", model_replies.parse_anthropic),
        ("gemini-interactions-google-search", model_replies.parse_gemini),
    ],
)
def test_every_citation_of_a_recorded_reply_gets_a_place(shared, name, parse):
    body = json.loads((shared / "data" / "api-responses" / f"{name}.json").read_text())
    reply = parse(body)[0]
    record = run(reply["answer"], citations=reply["citations"], payload=body)
    placed = {note.source.url for note in footnotes(Layout(reply["answer"]), record)}
    assert placed == {source.url for source in reply["citations"]}
