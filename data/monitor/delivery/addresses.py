"""Addresses as people paste them, and the mail server. Both are kept as keys are."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit

from howoften.core.errors import HowoftenError
from howoften.data.collect.keys import IN_FILE, IN_KEYRING, find_key, save_key
from howoften.data.store.delivery_tables import Destination

SERVICES = {
    "email": "E-mail",
    "slack": "Slack",
    "teams": "Teams",
    "webhook": "Webhook",
    "other": "Other",
}
MAIL_SERVER = "HOWOFTEN_MAIL_SERVER"
MOST_MAILBOXES, LONGEST_ADDRESS = 20, 2000
_MAILBOX = re.compile(r"[a-z0-9_%+'=-]+(\.[a-z0-9_%+'=-]+)*@([^\W_][\w-]*\.)+[^\W\d_][\w-]+", re.I)
_NAMED = re.compile(r'(?:^|(?<=[,;>\n]))(?:"[^"]*"|[^@<>"])*<([^<>]*)>')


class MailServer(NamedTuple):
    """The one account that all e-mail is sent from."""

    host: str
    port: int
    sender: str
    user: str = ""
    password: str = ""
    encrypted: bool = True

    def __repr__(self) -> str:
        return "<a mail server>"


def variable_of(destination: Destination) -> str:
    return f"HOWOFTEN_SEND_TO_{destination.token}"


def address_of(destination: Destination) -> str | None:
    """`None` on a machine that was never given it."""
    key = find_key(variable_of(destination))
    return key.value if key else None


def mailboxes(typed: str) -> list[str]:
    """The addresses in a list as it is typed, or pasted from a mail program with names."""
    if len(typed) > LONGEST_ADDRESS:
        raise HowoftenError(f"That is over {LONGEST_ADDRESS:,} characters. Give fewer addresses.")
    unnamed = _NAMED.sub(r" \1 ", typed).replace("mailto:", "")
    found: dict[str, str] = {}
    for each in re.findall(r"[^\s,;]+", unnamed):
        found.setdefault(each.casefold(), _mailbox(each))
    if not 0 < len(found) <= MOST_MAILBOXES:
        raise HowoftenError(f"Give between 1 and {MOST_MAILBOXES} e-mail addresses.")
    return list(found.values())


def _mailbox(typed: str) -> str:
    # Not quoted in the refusal: a secret link is easily pasted into the wrong field.
    refusal = HowoftenError("An e-mail address is not complete. Write each like kim@example.com.")
    if not _MAILBOX.fullmatch(typed):
        raise refusal
    name, _, domain = typed.partition("@")
    try:
        return f"{name}@{domain.lower().encode('idna').decode()}"
    except UnicodeError:
        raise refusal from None


def mail_server() -> MailServer | None:
    if not (key := find_key(MAIL_SERVER)):
        return None
    try:
        url = urlsplit(key.value)
        options, user = parse_qs(url.query), unquote(url.username or "")
        if url.scheme != "smtp" or not url.hostname:
            raise ValueError
        return MailServer(
            url.hostname,
            url.port or 587,
            options.get("from", [user])[0],
            user,
            unquote(url.password or ""),
            options.get("tls") != ["no"],
        )
    except ValueError:
        raise HowoftenError(
            f"{MAIL_SERVER} is malformed. Write smtp://user:password@host:587?from=address, "
            "with any @ in the user or password as %40."
        ) from None


def save_mail_server(server: MailServer, old: MailServer | None = None) -> None:
    """Without a password, the `old` one stays as long as the host does."""
    typed = re.fullmatch(
        r"(?:\w+://)?((?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63})(?::(\d{1,5}))?/?",
        server.host.strip().lower(),
    )
    if not typed:
        raise HowoftenError("Give the mail server's name, such as smtp.gmail.com.")
    port = int(typed[2] or server.port)
    if not 0 < port < 65536:
        raise HowoftenError("The port must be from 1 to 65535. It is usually 587.")
    senders = mailboxes(server.sender) if server.sender.strip() else []
    if len(senders) != 1:
        raise HowoftenError("Give the one e-mail address that messages come from.")
    user = server.user.strip() or senders[0]
    password = server.password.strip() or (old.password if old and old.host == typed[1] else "")
    account = f"{quote(user, safe='')}:{quote(password, safe='')}@" * bool(password)
    options = urlencode({"from": senders[0], "tls": "yes" if server.encrypted else "no"})
    save_key(MAIL_SERVER, f"smtp://{account}{typed[1]}:{port}?{options}")
    if (found := find_key(MAIL_SERVER)) and found.place not in (IN_FILE, IN_KEYRING):
        raise HowoftenError(f"{MAIL_SERVER} is set in {found.place}, which wins. Change it there.")
