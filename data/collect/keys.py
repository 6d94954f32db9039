"""Finding and keeping API keys. They never go into the database."""

import json
import os
import re
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from howoften.core.errors import HowoftenError
from howoften.data.collect.providers.base import Provider

_SERVICE = "howoften"
IN_KEYRING = "the system keyring"
IN_FILE = "a file that only you can read"
WHERE_TO_PASTE = "under Keys on the Tracking page"
_ADDRESS = re.compile(
    r"(https?://)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./~%@:-]*)?", re.I | re.A
)


class ApiKey(NamedTuple):
    value: str
    place: str
    """Where it was found, in words."""
    variable: str = ""

    @property
    def pasted(self) -> bool:
        return self.place in (IN_FILE, IN_KEYRING)

    def __repr__(self) -> str:
        return f"<a key from {self.place}>"


def find_key(*variables: str) -> ApiKey | None:
    """The first that is set, in the environment, Streamlit's secrets or the saved keys."""
    return _first([_from_environment, _from_secrets, _from_saved], variables)


def _first(places: list[Callable[[str], ApiKey | None]], variables: Sequence[str]) -> ApiKey | None:
    for read in places:
        for variable in variables:
            if (key := read(variable)) and key.value.strip():
                return key._replace(value=key.value.strip(), variable=variable)
    return None


def key_for(provider: type[Provider]) -> ApiKey | None:
    """A pasted address gets only a pasted key, or anyone at the page could have another sent."""
    address = provider.address_variable and find_key(provider.address_variable)
    if address and address.pasted:
        return _first([_from_saved], provider.key_variables)
    return find_key(*provider.key_variables)


def is_set_up(provider: type[Provider]) -> bool:
    """Whether it has what it needs: a key or, for a custom server, an address."""
    needs = [provider.address_variable] if provider.address_variable else provider.key_variables
    return not needs or find_key(*needs) is not None


def key_of(provider: type[Provider]) -> str:
    """The provider's key, which is empty if it needs none."""
    if provider.address_variable:
        address_of(provider)
    if key := key_for(provider):
        return _checked(key.value, key.variable)
    if is_set_up(provider):
        return ""
    raise HowoftenError(
        f"There is no {provider.label} key. Set {provider.key_variables[0]}, "
        f"or paste it {WHERE_TO_PASTE}."
    )


def refused_key(provider: type[Provider]) -> str:
    """Says which key was refused, by where it has to be replaced."""
    key, label = key_for(provider), provider.label
    if key is None:
        return f"{label} asks for an API key. Paste one {WHERE_TO_PASTE}."
    if key.pasted:
        return f"{label} refused the API key that was pasted. Replace it {WHERE_TO_PASTE}."
    outranks = ", which is used instead of the pasted key" * (provider.key_variables[0] in _saved())
    return f"{label} refused the API key. Check {key.variable} in {key.place}{outranks}."


def address_of(provider: type[Provider]) -> str:
    variable = provider.address_variable or ""
    if found := find_key(variable):
        return base_url(found.value)
    raise HowoftenError(
        f"The {provider.label.lower()} has no address. Set {variable}, or type it {WHERE_TO_PASTE}."
    )


def base_url(typed: str) -> str:
    """An address as the OpenAI SDK takes it, from one as people copy it."""
    found = _ADDRESS.fullmatch(typed.strip())
    if not found or int((found[3] or ":0")[1:]) > 65535:  # Not quoted: it may hold a password.
        raise HowoftenError(
            "The server's address is not like http://localhost:11434/v1. "
            "It can have no spaces, query or password."
        )
    scheme, host, port, path = found.groups("")
    path = path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    local = port or host.lower() == "localhost"
    return f"{scheme.lower() or ('http://' if local else 'https://')}{host}{port}{path}"


def save_address(provider: type[Provider], typed: str) -> None:
    """A key that was pasted for another address is dropped, so that it never goes to this one."""
    address = base_url(typed)
    forget_key(provider.key_variables[0])
    _write_saved(_saved() | {provider.address_variable or "": address})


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
