"""A message in plain text, and its form for each kind of service, in which text stays text."""

import html
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_JOINER = "\u2060"
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Mentions, tags, links, and the =?…?= with which a mail header can spell anything.
_LIVE = re.compile(r"@|<(?![\d\s])|:(?=//)|(?<=\bwww)(?=\.)|\](?=[(\[:])|=(?=\?)", re.I)
# Bare domains, emoji names, entities, escapes, card templates, and what opens a list or heading.
_LIVE_IN_CHAT = re.compile(
    r"\.(?=[^\W\d_]{2})|:(?=[\w+-]+:)|&(?=#?\w+;)|\\|[{|](?=[{|])|#(?=\w)|^(?=[-+#>=]|\d+[.)] )"
)
# No escape for emphasis works in every service, so its signs give way to ones that look the same.
_EMPHASIS = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])")
_LOOKALIKES = {"*": "∗", "~": "∼", "`": "ˋ", "_": "ˍ"}


class Attachment(NamedTuple):
    name: str
    content: bytes
    media_type: str


class Part(NamedTuple):
    heading: str
    lines: Sequence[str]


class Letter(NamedTuple):
    subject: str
    parts: Sequence[Part]
    """The most important first, since a chat message may have no room for the last."""
    footer: str = ""
    attachment: Attachment | None = None


def inert(text: str) -> str:
    """One line that reads the same, but mentions nobody and links to nothing."""
    return _LIVE.sub(rf"\g<0>{_JOINER}", " ".join(_UNSEEN.sub(" ", text).split()))


def chat_text(text: str) -> str:
    line = _LIVE_IN_CHAT.sub(rf"\g<0>{_JOINER}", inert(text))
    return _EMPHASIS.sub(lambda sign: _LOOKALIKES[sign[0]], line)


def as_text(letter: Letter) -> str:
    return "\n\n".join(_blocks(letter, inert, "{}", "\n"))


def as_chat(letter: Letter, room: int, *, markdown: bool = False) -> str:
    """As many whole parts as fit in `room` characters, and a word on the rest."""
    heading, gap = ("**{}**", "\n\n") if markdown else ("{}", "\n")
    parts = list(letter.parts)
    for kept in range(len(parts), 0, -1):
        rest = [Part("", [f"And {len(parts) - kept} more, on the dashboard."])]
        shown = letter._replace(parts=parts[:kept] + rest * (kept < len(parts)))
        body = "\n\n".join(_blocks(shown, chat_text, heading, gap))
        if len(body) <= room:
            break
    return body if len(body) <= room else body[: room - 1] + "…"


def as_html(letter: Letter) -> str:
    def tag(name: str, style: str, text: str) -> str:
        return f'<{name} style="{style}">{html.escape(inert(text))}</{name}>' * bool(text)

    parts = [
        tag("h3", "font-size:16px;margin:20px 0 4px", part.heading)
        + "".join(tag("p", "margin:0 0 6px", line) for line in part.lines)
        for part in letter.parts
    ]
    footer = tag("p", "margin:24px 0 0;font-size:13px;color:#667085", letter.footer)
    style = "font:15px/1.5 -apple-system,Segoe UI,Roboto,Arial,sans-serif;max-width:640px"
    return f'<div style="{style}">{"<br>".join(parts)}{footer}</div>'


def _blocks(letter: Letter, safe: Callable[[str], str], heading: str, gap: str) -> list[str]:
    blocks = [
        gap.join([heading.format(safe(title))] * bool(title) + [safe(line) for line in lines])
        for title, lines in letter.parts
    ]
    return [*blocks, safe(letter.footer)] if letter.footer else blocks
