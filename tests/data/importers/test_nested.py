"""The same runs come out of JSON of any depth, and out of chat logs."""

import json
from datetime import date

import pytest

from howoften import import_files
from howoften.data.importers.formats import limits
from tests.support.files import counts, csv_text, notices, save, save_json, stored

Q, DAY = "Which till suits a bakery?", "2026-03-04"
A = {"chatgpt": "Norvik suits most small bakeries.", "gemini": "Zento is the usual choice today."}
FLAT = [{"prompt": Q, "engine": e, "date": DAY, "answer": a} for e, a in A.items()]


def chat(answer, **others):
    return [
        {"role": "system", "content": "Answer briefly, and name real products only."},
        {"role": "user", "content": Q},
        {"role": "assistant", "content": answer, **others},
    ]


def beside(key, make):
    return [{"prompt": Q, "engine": e, "date": DAY, key: make(a)} for e, a in A.items()]


def halves(answer):
    return [{"type": "text", "text": answer[:9]}, {"type": "text", "text": answer[9:]}]


SHAPES = {
    "lists in lists": {
        "audit": {
            "day": DAY,
            "brands": ["Norvik", "Zento"],
            "questions": [
                {
                    "text": Q,
                    "by": [{"name": e, "tries": [{"out": {"body": a}}]} for e, a in A.items()],
                }
            ],
        }
    },
    "bare lists in lists": [[FLAT[0]], [[FLAT[1]]]],
    "six wrappers": {"a": {"b": {"c": {"d": {"e": {"f": FLAT}}}}}},
    "by engine": {"date": DAY, "results": {e: [{"prompt": Q, "answer": a}] for e, a in A.items()}},
    "complete rows by engine": {row["engine"]: [row] for row in FLAT},
    "by date, prompt and engine": {DAY: {Q: A}},
    "by id": {f"r{number}": row for number, row in enumerate(FLAT)},
    "engines in a row": [{"prompt": Q, "date": DAY} | {e: {"text": a} for e, a in A.items()}],
    "answers by engine": [{"prompt": Q, "date": DAY, "responses": A}],
    "texts in a list": beside("responses", lambda a: [a]),
    "chat completions": beside(
        "raw", lambda a: {"choices": [{"message": {"role": "assistant", "content": a}}]}
    ),
    "blocks": beside("response", lambda a: {"role": "assistant", "content": halves(a)}),
    "parts": beside("reply", lambda a: {"candidates": [{"content": {"parts": halves(a)}}]}),
    "output items": beside(
        "output",
        lambda a: [{"type": "web_search_call"}, {"role": "assistant", "content": halves(a)}],
    ),
    "chats": [{"engine": e, "date": DAY, "messages": chat(a)} for e, a in A.items()],
    "chats by speaker": [
        {
            "engine": e,
            "date": DAY,
            "log": [{"from": "human", "value": Q}, {"from": "gpt", "value": a}],
        }
        for e, a in A.items()
    ],
    "request and reply": [
        {
            "engine": e,
            "date": DAY,
            "request": {"messages": chat(a)[:2]},
            "response": {"choices": [{"message": chat(a)[2]}]},
        }
        for e, a in A.items()
    ],
    "one list of messages": [m for e, a in A.items() for m in chat(a, engine=e, date=DAY)],
    "one question, two engines": {
        "date": DAY,
        "messages": [*chat(A["chatgpt"], engine="chatgpt"), chat(A["gemini"], engine="gemini")[2]],
    },
    "a tree of messages": [
        {
            "engine": e,
            "create_time": 1772625600.5,
            "mapping": {
                "a1": {"message": None},
                **{
                    f"b{n}": {
                        "message": {
                            "author": {"role": m["role"]},
                            "content": {"parts": [m["content"]]},
                        }
                    }
                    for n, m in enumerate(chat(a))
                },
            },
        }
        for e, a in A.items()
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_runs(tmp_path, shape):
    path = save_json(tmp_path, SHAPES[shape])
    assert counts(import_files(path)) == (2, 0, 0)
    assert {run.engine: run.answer for run in stored()} == A
    assert {(run.prompt, str(run.collected_at)[:10], run.brands) for run in stored()} == {
        (Q, DAY, None)
    }
    assert counts(import_files(path)) == (0, 2, 0)


def test_a_chat_log_as_csv_or_lines(tmp_path):
    messages = [{"engine": e, "date": DAY} | m for e, a in A.items() for m in chat(a)]
    as_csv = csv_text([list(messages[0]), *(m.values() for m in messages)])
    assert counts(import_files(save(tmp_path, as_csv))) == (2, 0, 0)
    as_lines = save(tmp_path, "\n".join(map(json.dumps, messages)), "a.jsonl")
    assert counts(import_files([as_lines, save_json(tmp_path, FLAT)])) == (0, 4, 0)


def test_one_conversation_gives_a_run_a_question_with_its_sources(tmp_path):
    cited = [{"type": "text", "text": A["gemini"], "citations": [{"url": "https://a.example/"}]}]
    later = [
        {"role": "user", "content": "And for a café?"},
        {"role": "assistant", "content": cited},
    ]
    log = {"engine": "claude", "date": DAY, "messages": [*chat(A["chatgpt"]), *later]}
    import_files(save_json(tmp_path, log))
    first, second = stored()
    assert (first.prompt, first.answer, second.prompt) == (Q, A["chatgpt"], "And for a café?")
    assert second.citations[0].url == "https://a.example/"


def test_a_chat_log_with_only_a_model_takes_it_for_the_engine(tmp_path):
    path = save_json(tmp_path, {"model": "gpt-4o", "date": DAY, "messages": chat(A["chatgpt"])})
    assert "each model stands for one" in notices(import_files(path))
    import_files(path, values={"engine": "openai-api"})
    assert [(r.engine, r.model) for r in stored()] == [("gpt-4o",) * 2, ("openai-api", "gpt-4o")]


def test_a_publisher_beside_a_redirect_link_is_kept(tmp_path):
    links = [{"link": "https://r.example/1", "source": site} for site in ("a.example", "The Guide")]
    import_files(save_json(tmp_path, [FLAT[0] | {"citations": links}]))
    assert [source.domain for source in stored()[0].citations] == ["a.example", None]


def test_an_engine_that_failed_is_a_failed_run_and_an_inner_date_wins(tmp_path):
    engines = [
        {"engine": "gemini", "runs": [{"answer": A["gemini"], "date": "2026-03-09"}]},
        {"engine": "claude", "error": "HTTP 503"},
    ]
    import_files(save_json(tmp_path, [{"prompt": Q, "date": DAY, "engines": engines}]))
    assert [(run.status, run.collected_at) for run in stored()] == [
        ("ok", date(2026, 3, 9)),
        ("failed", date(2026, 3, 4)),
    ]


def test_the_text_of_a_source_is_not_an_answer(tmp_path):
    pages = [{"url": f"https://a.example/{n}", "text": "Tills are compared here."} for n in (1, 2)]
    import_files(save_json(tmp_path, FLAT[0] | {"pages_read": pages}))
    [run] = stored()
    assert (run.answer, len(run.citations)) == (A["chatgpt"], 2)


def test_a_yes_or_no_at_depth(tmp_path):
    checks = {"chatgpt": {"mentioned": True}, "gemini": {"mentioned": False}}
    import_files(
        save_json(tmp_path, [{"brand": "Norvik", "prompt": Q, "date": DAY, "checks": checks}])
    )
    assert [(run.engine, run.brands) for run in stored()] == [
        ("chatgpt", ("Norvik",)),
        ("gemini", ()),
    ]


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_an_oversized_line_loses_only_itself(tmp_path, monkeypatch, place, name):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 600_000)
    rows = [*FLAT[:place], FLAT[0] | {"raw": "x" * 1_500_000}, *FLAT[place:]]
    result = import_files(save(tmp_path, "\n".join(map(json.dumps, rows)), name))
    assert counts(result) == (2, 0, 1)
    assert list(result.bad_rows["row"]) == [place + 1]
