"""A refusal names the setting at fault, and each place says how to give it there."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import howoften
from howoften.core.errors import HowoftenError
from howoften.dashboard.sentences.remedies import refusal_text
from howoften.data.collect.pricing import answer_lane

ROOT = Path(__file__).parents[3]


def test_a_page_asks_for_the_price_below_and_the_terminal_for_its_flag(cli):
    with pytest.raises(HowoftenError) as refusal:
        answer_lane("copilot", None, None)
    assert refusal_text(refusal.value).endswith("kept without it. Type its price below.")
    study = "--prompt", "Q", "--engine", "copilot", "--market", "US", "--runs", 1, "--cap", 1
    said = cli.refusal("study", "add", "trial", *study)
    assert said.endswith("kept without it. Give it with --price, in US dollars.\n")


def test_nothing_that_a_page_can_show_names_a_flag():
    flagged = [
        (path.name, node.value)
        for folder in ("core", "data", "dashboard")
        for path in (ROOT / folder).rglob("*.py")
        for parent in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if not isinstance(parent, ast.Expr)
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Constant) and re.search(r"(^|\s)--[a-z]", str(node.value))
    ]
    assert flagged == []


def test_exported_functions_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(howoften.rates)) is howoften.rates
