"""Tell a name from an address that contains it: a link cites a brand without naming it."""

import re

_ADDRESS = re.compile(
    r"""(?<![\w.@+-])(?:
        (?i:https?://|www\.)[!#-'*-;=?-Z\\^-~]*+(?:\([\w%.,-]{0,80}\)[\w%./#?=&-]*+)?
        | [\w.+-]++@[\w-]++\.[\w.-]++
        | (?P<host>(?:[\w-]{1,63}+\.){1,8}(?:[a-z]{2,24}|COM|NET|ORG)\b
          | [\w-]{1,63}+\.(?:com|org|net)(?=[A-Z]))
          (?P<path>/[!#-'+-;=?-Z^-~]{0,2000}+)?
    )|(?<=\]\()[/#][^)]*+|(?i:https?://)[!#-'*-;=?-Z\\^-~]*+""",
    re.ASCII | re.VERBOSE,
)
_LINK_REST = re.compile(r"[^\]\n]{0,120}+\]\([^)\s]{0,2000}+\)(\)|, ?\[)?")
_AS_SUBJECT = re.compile(r"\*\*|__| (?:is|offers|provides)\b|(?:,| and| or) [A-Z]")
_POINTING = re.compile(r"(?i)\b(?:visit|see|at|go to|sources?:|website:?) [*_]{0,2}$")


class Addresses:
    """The addresses in one text, found only around the names asked about, from left to right."""

    __slots__ = ("_ahead", "_scanned", "_text")

    def __init__(self, text: str) -> None:
        self._text = text
        self._scanned = 0
        self._ahead: list[re.Match[str]] = []

    def hide(self, start: int, end: int) -> bool:
        """Whether the name at `text[start:end]` is only part of an address."""
        text = self._text
        if text.endswith(("://", "://www."), 0, start):
            return True
        link = _LINK_REST.match(text, end) if text[start - 1 : start] == "[" else None
        address = self._around(start)
        if address is None:
            return False
        host, path = address.group("host", "path")
        if not host or address.start() < start:
            # "Norvik.dev/Zento" lists two names.
            return not (host and path and host[0].isupper() and path[1:2].isupper())
        if path and (host.islower() or path[1:2].islower()):
            return True
        if end >= address.end("host"):  # The name is itself a domain.
            return bool(link and (link[1] or host.islower()))
        if text[end] != "." and host.islower():
            return True
        if link or _POINTING.search(text, max(0, start - 12), start):
            return True
        return host.islower() and not _AS_SUBJECT.match(text, address.end())

    def _around(self, position: int) -> re.Match[str] | None:
        text = self._text
        if position >= self._scanned:
            first = max(text.rfind(" ", self._scanned, position) + 1, self._scanned)
            last = text.find(" ", position)
            self._scanned = len(text) if last < 0 else last
            self._ahead = list(_ADDRESS.finditer(text, first, self._scanned))[::-1]
        while self._ahead and self._ahead[-1].end() <= position:
            self._ahead.pop()
        return self._ahead[-1] if self._ahead and self._ahead[-1].start() <= position else None
