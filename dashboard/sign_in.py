"""When sign-in is needed, and whom it lets in."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from howoften.core.errors import HowoftenError
from howoften.data.store.viewers import DOMAIN, lower_case

SECRETS = ".streamlit/secrets.toml"
_AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_COOKIE_SECRET = 32

waived = False
"""Set by `howoften serve --no-sign-in`, and by nothing else."""


@dataclass(frozen=True)
class SignIn:
    url: str
    """Where the provider sends people back to. A sign-in holds at this address only."""
    emails: frozenset[str]
    domains: frozenset[str]
    assume_verified: bool
    """For a provider that vouches for every address without saying so."""

    @property
    def home(self) -> str:
        """The address that people open."""
        return self.url.replace("{port}", str(st.get_option("server.port")))

    def is_verified(self, user: Mapping[str, Any]) -> bool:
        claim = user.get("email_verified")
        # Some providers send the claim as text.
        return self.assume_verified if claim is None else str(claim).lower() == "true"

    def lists(self, email: str) -> bool:
        name, _, domain = lower_case(email).partition("@")
        return bool(name) and (lower_case(email) in self.emails or domain in self.domains)


def required_sign_in() -> SignIn | None:
    """`None` if it is waived or not set up. One that is half set up is refused, not ignored."""
    secrets = _secrets()
    if waived or not {"auth", "access"} & secrets.keys():
        return None
    auth, access = (
        section if isinstance(section := secrets.get(name), Mapping) else {}
        for name in ("auth", "access")
    )
    if missing := [key for key in _AUTH_KEYS if not (auth.get(key) and isinstance(auth[key], str))]:
        raise HowoftenError(f"Sign-in needs {', '.join(missing)} under [auth] in {SECRETS}.")
    if len(auth["cookie_secret"]) < _SHORTEST_COOKIE_SECRET:
        raise HowoftenError(
            f"The cookie_secret in {SECRETS} must be at least {_SHORTEST_COOKIE_SECRET} random "
            "characters, since whoever guesses it can pass for anyone."
        )
    home = re.fullmatch(r"(https?://[^/@\s]+(/\S+)?)/oauth2callback", auth["redirect_uri"])
    if not home or not host_of(home[1]):
        raise HowoftenError(
            f"The redirect_uri in {SECRETS} must be the dashboard's address followed by "
            "/oauth2callback."
        )
    if unknown := access.keys() - {"emails", "domains", "assume_verified"}:
        raise HowoftenError(
            f"[access] in {SECRETS} takes emails, domains and assume_verified, not {min(unknown)}."
        )
    emails = _listed(access, "emails", rf"[^@\s*,;]+@{DOMAIN}", "ana@example.com")
    domains = _listed(access, "domains", DOMAIN, "example.com")
    if not emails and not domains:
        raise HowoftenError(
            f"Nobody may sign in. List emails or domains under [access] in {SECRETS}."
        )
    return SignIn(home[1], emails, domains, access.get("assume_verified") is True)


def beyond_loopback(hosts: Iterable[str]) -> list[str]:
    """Those that another machine may reach. A name is not looked up, since DNS can change."""
    return [host for host in hosts if not _is_loopback(host)]


def host_of(address: str) -> str:
    """The name in a URL or a Host header; empty if it has none."""
    try:
        return (urlsplit(address if "//" in address else f"//{address}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _secrets() -> Mapping[str, Any]:
    try:
        return st.secrets.to_dict()
    except (StreamlitSecretNotFoundError, OSError, ValueError) as error:
        if getattr(error, "error_id", None) == "no-secrets-found":
            return {}
        # The parser's own message may quote a secret.
        raise HowoftenError(
            f"{SECRETS} is unreadable or is not valid TOML, so it is not known who may sign in."
        ) from None


def _listed(access: Mapping[str, Any], key: str, pattern: str, example: str) -> frozenset[str]:
    given = access.get(key, [])
    entries = frozenset(
        lower_case(str(entry).strip().removeprefix("@"))
        for entry in (given if isinstance(given, list) else [given])
    )
    if not all(re.fullmatch(pattern, entry) for entry in entries):
        raise HowoftenError(f'Write {key} under [access] in {SECRETS} as in ["{example}"].')
    return entries
