import logging
import os
import sys

import keyring
import pytest

import howoften
from howoften.data.collect.keys import IN_FILE, IN_KEYRING, find_key, forget_key, save_key
from tests.support.collecting import add, collect, standing
from tests.support.providers import KEY, error, openai_reply

NAME = "ANSWERLINE_API_KEY"


def files_holding(folder, secret):
    return [x for x in folder.rglob("*") if x.is_file() and secret.encode() in x.read_bytes()]


def test_the_environment_comes_first_then_secrets_then_a_pasted_key(tmp_path, monkeypatch):
    assert save_key(NAME, " pasted\n") == IN_FILE
    (tmp_path / ".streamlit").mkdir()
    (secrets := tmp_path / ".streamlit/secrets.toml").write_text(f'{NAME} = "secret"')
    assert find_key(NAME).value == KEY
    monkeypatch.delenv(NAME)
    assert find_key(NAME).value == "secret"
    secrets.unlink()
    assert find_key(NAME).value == "pasted"
    assert "pasted" not in repr(find_key(NAME))
    forget_key(NAME)
    assert find_key(NAME) is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_a_study_waits_for_a_key_and_a_pasted_one_is_its_owners_alone(tmp_path, monkeypatch, cli):
    monkeypatch.delenv(NAME)
    assert NAME in add().warnings[0]
    assert NAME in cli.refusal("collect", "--due")
    assert NAME in standing()["problems"][0]
    save_key(NAME, KEY)
    assert collect().collected == 3
    (file,) = files_holding(tmp_path, KEY)
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_keyring_is_used_where_there_is_one(tmp_path, monkeypatch):
    kept = {}
    monkeypatch.setattr(keyring, "set_password", lambda _, name, key: kept.update({name: key}))
    monkeypatch.setattr(keyring, "get_password", lambda _, name: kept.get(name))
    monkeypatch.setattr(keyring, "delete_password", lambda _, name: kept.pop(name))
    monkeypatch.delenv(NAME)
    assert save_key(NAME, KEY) == IN_KEYRING
    assert (find_key(NAME).value, files_holding(tmp_path, KEY)) == (KEY, [])
    forget_key(NAME)
    assert not kept


def test_a_malformed_key_is_refused_without_being_quoted(monkeypatch, cli):
    add()
    monkeypatch.setenv(NAME, f"{KEY}\nmore")
    message = cli.refusal("collect", "--due")
    assert "unusual characters" in message
    assert KEY not in message


@pytest.mark.parametrize(
    "engine", ["chatgpt", "openai-api", "anthropic-api", "perplexity-api", "gemini-api"]
)
def test_a_key_that_a_provider_echoes_reaches_no_file_log_or_error(
    tmp_path, api, answerline, caplog, engine
):
    caplog.set_level(logging.INFO)
    echo = f"You sent {KEY}"
    api.script = [
        (200, openai_reply(status="failed", error={"message": echo})),
        *(error(status, "", echo) for status in (500, 400, 401)),
    ]
    answerline.item_error = lambda item: (
        f"INVALID {echo}" if not answerline.tasks and item["idempotencyKey"].endswith("0") else None
    )
    answerline.response = lambda _: {"error": {"message": echo}}
    answerline.script = [error(500, "", echo), answerline.handle, error(401, "", echo)]
    add(engines=engine, runs=4)
    if engine == "chatgpt":
        collect()
        howoften.control_study("Pilot", "retry")
    with pytest.raises(howoften.HowoftenError, match="refused the API key") as refusal:
        collect()
    howoften.export(tmp_path / "runs.jsonl")
    assert "[key]" in (tmp_path / "runs.jsonl").read_text()
    assert KEY not in f"{refusal.value}{caplog.text}{standing()}"
    assert os.environ["HOWOFTEN_DB"].startswith(str(tmp_path))
    assert files_holding(tmp_path, KEY) == []
