"""The command of `make test-live`, with every provider's address on loopback."""

import fnmatch
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.providers import KEY, MODELS, chat_reply, openai_reply

ROOT = Path(__file__).parents[3]
ARGUMENTS = re.search(r"test-live:.*\n\t\S+ (.*)", (ROOT / "Makefile").read_text())[1].split()
TOKENS = {"input_tokens": 900, "output_tokens": 80}
LINK = {"type": "url_citation", "url": "https://guide.example/a"}


def vendor(call):
    if call.method == "GET":
        return 200, MODELS
    body = {"model": call.body["model"]}
    if "chat" in call.path:
        return 200, chat_reply(annotations=[{**LINK, "url_citation": LINK}]) | body
    if "messages" in call.path:
        found = {"type": "web_search_tool_result", "content": [LINK]}
        return 200, body | {"content": [found, {"type": "text", "text": "OK"}], "usage": TOKENS}
    if "interactions" in call.path:
        step = {"type": "model_output", "content": [{"type": "text", "text": "OK"}]}
        return 200, body | {"steps": [step], "usage": {f"total_{k}": n for k, n in TOKENS.items()}}
    reply = openai_reply(**body)
    reply["output"].append({"type": "search_results", "results": [LINK]})
    return 200, reply


@pytest.mark.slow
def test_it_passes_sound_replies_fails_a_changed_one_and_skips_a_missing_key(gateways, monkeypatch):
    def reply(call):
        status, body = vendor(call)
        return status, body | {"usage": None} if "interactions" in call.path else body

    gateways.usual = reply
    monkeypatch.delenv("PERPLEXITY_API_KEY")
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *ARGUMENTS]
    # From a folder of its own, so that no secrets file in the checkout gives it a real key.
    command[-1] = str(ROOT / command[-1])
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert "1 failed, 16 passed, 2 skipped" in done.stdout, done.stdout
    assert "No usage was found" in done.stdout
    assert KEY not in done.stdout + done.stderr


def test_no_other_run_collects_it(pytestconfig):
    name = Path(ARGUMENTS[-1]).name
    assert not any(fnmatch.fnmatch(name, each) for each in pytestconfig.getini("python_files"))
