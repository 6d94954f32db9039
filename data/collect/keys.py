"""Finding and keeping API keys. They never go into the database."""

import json
import os
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from howoften.core.errors import HowoftenError
from howoften.data.collect.providers.base import Provider

_SERVICE = "howoften"
IN_KEYRING = "the system keyring"
IN_FILE = "a file that only you can read"


class ApiKey(NamedTuple):
    value: str
    place: str
    """Where it was found, in words."""

    def __repr__(self) -> str:
        return f"<a key from {self.place}>"


def find_key(*variables: str) -> ApiKey | None:
    """The first that is set, in the environment, Streamlit's secrets or the saved keys."""
    for read in (_from_environment, _from_secrets, _from_saved):
        for variable in variables:
            if (key := read(variable)) and key.value.strip():
                return key._replace(value=key.value.strip())
    return None


def key_of(provider: type[Provider]) -> str:
    """The provider's key, which is empty if it needs none."""
    if not provider.key_variables:
        return ""
    if key := find_key(*provider.key_variables):
        return _checked(key.value, provider.key_variables[0])
    raise HowoftenError(
        f"There is no {provider.label} key. Set {provider.key_variables[0]}, "
        "or paste it under Keys on the Tracking page."
    )


def save_key(variable: str, value: str) -> str:
    """Keep a pasted key for this user of this machine, and say where it went."""
    import keyring

    value = _checked(value.strip(), variable)
    try:
        keyring.set_password(_SERVICE, variable, value)
    except Exception:  # Backends raise errors of their own, and a server has none.
        _write_saved(_saved() | {variable: value})
        return IN_FILE
    # The file notes that the keyring has it, so that nobody else is asked to unlock one.
    _write_saved(_saved() | {variable: None})
    return IN_KEYRING


def forget_key(variable: str) -> None:
    import keyring

    saved = _saved()
    if saved.pop(variable, "") is None:
        with suppress(Exception):
            keyring.delete_password(_SERVICE, variable)
    _write_saved(saved)


def _checked(value: str, variable: str) -> str:
    # An HTTP client would quote a malformed header in its error.
    if not value or not all("!" <= character <= "~" for character in value):
        raise HowoftenError(
            f"The key for {variable} is empty, or has spaces or unusual characters. Copy it again."
        )
    return value


def _from_environment(variable: str) -> ApiKey | None:
    return ApiKey(os.environ.get(variable, ""), "the environment")


def _from_secrets(variable: str) -> ApiKey | None:
    """Read without Streamlit, so that cron finds the same keys as the dashboard."""
    for folder in (".", "~"):
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(folder, ".streamlit", "secrets.toml").expanduser()
            if isinstance(value := tomllib.loads(path.read_text("utf-8")).get(variable), str):
                return ApiKey(value, "Streamlit's secrets")
    return None


def _from_saved(variable: str) -> ApiKey | None:
    value = _saved().get(variable, "")
    if value is not None:
        return ApiKey(str(value), IN_FILE)
    import keyring

    with suppress(Exception):
        return ApiKey(keyring.get_password(_SERVICE, variable) or "", IN_KEYRING)
    return None


def _path() -> Path:
    return user_config_path("howoften") / "keys.json"


def _saved() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_path().read_bytes()))
    return {}


def _write_saved(saved: dict[str, Any]) -> None:
    path = _path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A temporary file is its owner's alone from the moment it exists.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
            json.dump(saved, file)
        Path(file.name).replace(path)
    except OSError as error:
        raise HowoftenError(f"The key cannot be saved in {path}: {error.strerror}.") from error
