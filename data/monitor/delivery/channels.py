"""Handing a letter to Apprise. Importing this is slow, so only what sends or checks does it."""

import logging
import re
import sys
from urllib.parse import quote, urlsplit

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.attachment.memory import AttachMemory
from apprise.plugins.custom_json import NotifyJSON
from apprise.plugins.email import NotifyEmail
from apprise.plugins.slack import NotifySlack
from apprise.plugins.workflows import NotifyWorkflows

from howoften.core.errors import HowoftenError
from howoften.data.monitor.delivery import letters
from howoften.data.monitor.delivery.addresses import LONGEST_ADDRESS, mail_server
from howoften.data.monitor.delivery.causes import cause_of
from howoften.data.monitor.delivery.letters import Letter

SECONDS_TO_ANSWER = 30
_TEAMS_CHARACTERS = 12_000
"""Teams takes 28 KB, which is more than Apprise allows for."""
_ASSET = AppriseAsset(
    app_id="howoften",
    app_desc="howoften",
    image_url_mask="",
    image_url_logo="",
    async_mode=False,
    service_timeout=0,
    # A redirect to a sign-in page would pass for a delivery.
    http_redirects=False,
)
_WRONG = {
    "slack": "That is not a Slack webhook. It starts with https://hooks.slack.com/services/.",
    "teams": "That is not a link from Teams' Workflows. Copy all of it, with the sig= at its end. "
    "The older connectors, at webhook.office.com, are not supported.",
    "webhook": "A webhook's address starts with https:// or http://. Copy all of it.",
    "other": "Apprise does not know this address. Compare it with its page on the service.",
}
_PLUGINS: dict[str, type[NotifyBase]] = {"slack": NotifySlack, "teams": NotifyWorkflows}

# Apprise tells why a send failed only at this level, at which it also logs secrets.
_log = logging.getLogger("apprise")
_log.setLevel(logging.DEBUG)
_log.propagate = False
_log.addHandler(logging.NullHandler())


class Channel:
    """An address that has been understood. Making one sends nothing."""

    def __init__(self, service: str, address: str) -> None:
        self._plugin = _mail(address) if service == "email" else _linked(service, address)
        self._plugin.socket_connect_timeout = SECONDS_TO_ANSWER
        self._plugin.socket_read_timeout = SECONDS_TO_ANSWER

    @property
    def takes_files(self) -> bool:
        if isinstance(self._plugin, NotifySlack):
            return bool(self._plugin.access_token)
        return bool(self._plugin.attachment_support)

    def send(self, letter: Letter) -> None:
        """A failure is refused in words of our own, since the service's may hold the address."""
        plugin, file = self._plugin, letter.attachment
        subject = letters.chat_text(letter.subject)
        if isinstance(plugin, NotifyEmail):
            subject = letters.inert(letter.subject)
            body, form = letters.as_html(letter), NotifyFormat.HTML
        elif isinstance(plugin, NotifyWorkflows):
            body = letters.as_chat(letter, _TEAMS_CHARACTERS, markdown=True)
            form = NotifyFormat.MARKDOWN
        elif isinstance(plugin, NotifyJSON):
            subject = letters.inert(letter.subject)
            body, form = letters.as_text(letter), NotifyFormat.TEXT
        else:
            body, form = letters.as_chat(letter, plugin.body_maxlen), NotifyFormat.TEXT
        logged: list[tuple[str, BaseException | None]] = []
        sender = Apprise(asset=_ASSET)
        sender.add(plugin)
        outer = sys.exception()

        def hear(entry: object, _: object) -> None:
            # It logs from where it catches an error, so the error itself is at hand.
            error = sys.exception()
            logged.append((getattr(entry, "message", ""), None if error is outer else error))

        sent = sender.notify(
            body,
            subject,
            body_format=form,
            attach=file and AttachMemory(file.content, file.name, file.media_type),
            log_callback=hear,
            log_level=logging.DEBUG,
        )
        if not sent:
            mail = isinstance(plugin, NotifyEmail)
            raise HowoftenError(cause_of(logged, mail=mail))


def checked_link(service: str, pasted: str) -> str:
    """Without what copying adds, and refused unless it is this service's."""
    link = pasted.strip().strip("<>\"'")
    if len(link) > LONGEST_ADDRESS or re.search(r"\s", link):
        raise HowoftenError("The address is too long, or has spaces in it. Copy it again.")
    link = quote(link, safe="".join(map(chr, range(33, 127))))
    for other, plugin in _PLUGINS.items():
        if service not in (other, "other") and plugin.parse_native_url(link):
            raise HowoftenError(f"That is a {other.title()} address. Choose {other.title()}.")
    Channel(service, link)
    return link


def _mail(recipient: str) -> NotifyBase:
    if not (server := mail_server()):
        raise HowoftenError("No mail server is set up on this computer.")
    secure = "ssl" if server.port == 465 else "starttls"
    try:
        return NotifyEmail(
            smtp_host=server.host,
            port=server.port,
            secure_mode=secure if server.encrypted else "insecure",
            # Apprise unquotes these two.
            user=quote(server.user) or None,
            password=quote(server.password) or None,
            from_addr=server.sender,
            targets=[recipient],
            headers={"Auto-Submitted": "auto-generated"},
            asset=_ASSET,
        )
    except TypeError:
        raise HowoftenError("The address that mail comes from is not an e-mail address.") from None


def _linked(service: str, link: str) -> NotifyBase:
    try:
        plugin = _webhook(link) if service == "webhook" else Apprise.instantiate(link, _ASSET)
    except (TypeError, ValueError):
        plugin = None
    if plugin is None or not isinstance(plugin, _PLUGINS.get(service, NotifyBase)):
        raise HowoftenError(_WRONG[service])
    return plugin


def _webhook(link: str) -> NotifyBase | None:
    """Posted to exactly as given: Apprise would take a query for options of its own."""
    url = urlsplit(link)
    if url.scheme not in ("http", "https") or not url.hostname:
        return None
    return NotifyJSON(
        host=f"[{url.hostname}]" if ":" in url.hostname else url.hostname,
        port=url.port,
        secure=url.scheme == "https",
        user=url.username,
        password=url.password,
        fullpath=url.path + f"?{url.query}" * bool(url.query),
        asset=_ASSET,
    )
