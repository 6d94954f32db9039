"""A run has failed when it has no answer, whatever its file's flags say."""

import pytest

from howoften import import_files
from howoften.data.importers.mapping.statuses import status_in_text
from tests.support.files import notices, save, stored

GIVEN = {"prompt": "Best till?", "engine": "gemini", "collected_at": "2026-03-04"}
SAID = "Zento suits most small shops."


def statuses(tmp_path, rows):
    result = import_files(save(tmp_path, rows), values=GIVEN)
    return [run.status for run in stored()], notices(result)


@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [
        ("success", "true", "false"),
        ("ok", 1, 0),
        ("status", "PASS", "FAIL"),
        ("failed", "no", "yes"),
    ],
)
def test_a_tests_verdict_is_not_a_failed_call(tmp_path, column, yes, no):
    rows = [["answer", column], [SAID, yes], [SAID, no], ["", no], ["The call timed out", no]]
    found, said = statuses(tmp_path, rows)
    assert found == ["ok", "ok", "failed", "failed"]
    assert "test's verdict: 1." in said


def test_a_failed_assertion_is_a_verdict_but_a_broken_stream_is_not(tmp_path):
    rows = [["answer", "success", "error"], [SAID, "false", 'Expected output to contain "Norvik"']]
    assert statuses(tmp_path, [*rows, [SAID, "false", "socket closed"]])[0] == ["ok", "failed"]


def test_a_run_that_is_called_failed_beside_an_answer_stays_failed_and_is_mentioned(tmp_path):
    found, said = statuses(tmp_path, [["answer", "status"], [SAID, "ok"], [SAID, "failed"]])
    assert found == ["ok", "failed"]
    assert "though they hold an answer: 1." in said


@pytest.mark.parametrize("column", ["status", "call_status"])
@pytest.mark.parametrize("good", ["ok", "ANSWER_SAVED"])
def test_an_unknown_status_beside_no_text_is_a_failed_run(tmp_path, column, good):
    rows = [["answer", column], [SAID, good], ["", "LOGIN_WALL"]]
    assert statuses(tmp_path, rows)[0] == ["ok", "failed"]
    assert stored()[1].error == "LOGIN_WALL"


def test_a_reviewers_status_is_not_the_runs(tmp_path):
    rows = [["answer", "review_status"], [SAID, "done"], [SAID, "pending"]]
    assert statuses(tmp_path, rows)[0] == ["ok", "ok"]


def test_an_error_in_place_of_the_answer_is_kept_and_counted_as_failed(tmp_path):
    rows = [["answer"], [SAID], ["[ERROR] Read timed out"], ["No AI Overview"]]
    found, said = statuses(tmp_path, rows)
    assert found == ["ok", "failed", "no_overview"]
    assert stored()[1].error == "[ERROR] Read timed out"
    assert "in place of the answer count as failed: 1." in said


@pytest.mark.parametrize(
    "text",
    [
        "ERROR",
        "error: fetch failed",
        "[Error: socket hang up]",
        "API Error (503): overloaded",
        "OpenAI API error - no credit",
        "Error code: 401 - {'error': {'message': '" + "x" * 600 + "'}}",
        "openai.RateLimitError: slow down",
        "ReadTimeout: HTTPSConnectionPool(host='x', port=443)",
        '{"error": {"message": "overloaded"}}',
        "Traceback (most recent call last):\n\n  File ...",
        "HTTP 502",
        "503 Service Unavailable",
        "429 RESOURCE_EXHAUSTED. Try later",
        "Request failed with status code 500",
        "Rate limit exceeded. Try again in 20s.",
        "An error occurred while processing your request.",
        "Something went wrong while generating the response.",
        "You've reached your daily message limit.",
        "Failed to get a response from Gemini",
        "(timeout)",
        "Sorry, an error occurred.",
        "<html><head><title>502 Bad Gateway</title>",
    ],
)
def test_errors_as_scripts_save_them(text):
    assert status_in_text(text) == "failed"


@pytest.mark.parametrize(
    "text",
    [
        "Error handling is where Norvik does best.",
        "Error-free invoicing: Norvik.",
        "Error 429 means too many requests, and Norvik retries for you.",
        "Failed payments are retried by Zento.",
        "Common errors: late invoices and wrong tax. Norvik catches both.",
        "Trial and error: try Norvik, then Zento.",
        "For heart failure: see a cardiologist at Norvik Clinic.",
        "Timeout settings can be changed in Norvik.",
        "Rate limits are generous at Zento.",
        "500 Startups backs Norvik.",
        "Something went wrong with many launches, but not Norvik's.",
        "TypeError: this is the usual one.\n\nNorvik reports it with its stack.",
        "I'm sorry, I can't help with that.",
        "No.",
    ],
)
def test_answers_about_errors_are_answers(text):
    assert status_in_text(text) is None
