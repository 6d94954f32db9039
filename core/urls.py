"""The site and the page that a link stands for, worked out without the network."""

import ipaddress
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from howoften.core.records import Source

if TYPE_CHECKING:
    from tldextract import ExtractResult

_URL = re.compile(
    r"(?P<scheme>https?://|//)?(?:[^/\\?#@\s:]*+(?(scheme)(?::[^/\\?#@\s]*+)?)@)?"
    r"(?P<host>\[[\da-f:.]++\]|[^/\\?#:\s]++)(?::(?P<port>\d{0,5}))?"
    r"(?P<path>[/\\][^?#]*+)?(?:\?(?P<query>[^#]*+))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_HOST = re.compile(r"(?:[a-z\d_-]{1,63}\.)+[a-z][a-z\d-]{1,62}")
_MAX_HOST = 253
_PLAIN_PATH = re.compile(r"[\w/.~-]*", re.ASCII)
_UNSAFE = re.compile(r"""[\x00-\x20\x7f"<>\\`\ud800-\udfff]""")
_TRACKING = re.compile(
    r"utm_.*|mc_[ce]id|_hs.*|hsa_.*|_g[al]|gad_.*|[gw]braid|(?:g|d|fb|ms|tw|tt|y)cl[k]?id"
    r"|srsltid|igshid|mkt_tok|msockid|ref_src|ref|via",
    re.IGNORECASE,
)
_OPAQUE_REDIRECTS = frozenset({"vertexaisearch.cloud.google.com"})
_OPEN_REDIRECTS = {
    ("google.com", "/url"): ("url", "q"),
    ("duckduckgo.com", "/l"): ("uddg",),
    ("l.facebook.com", "/l.php"): ("u",),
}


class Location(NamedTuple):
    """Where a source lies."""

    domain: str | None
    """The registrable domain; `None` when the link hides or lacks its publisher."""
    page: str | None
    """The normalised URL, without a scheme; `None` when only the domain is known."""


_UNKNOWN = Location(None, None)


def locate(source: Source) -> Location:
    """The domain and page of a source. A malformed link gives neither, and never raises.

    >>> locate(Source("http://www.help.guide.co.uk/a/?utm_source=openai#top"))
    Location(domain='guide.co.uk', page='help.guide.co.uk/a')
    >>> locate(Source("https://vertexaisearch.cloud.google.com/r/Ab", title="guide.com"))
    Location(domain='guide.com', page=None)
    """
    if source.resolved_url and (resolved := _locate_link(source.resolved_url)).domain:
        return resolved
    location = _locate_link(source.url)
    if location.domain:
        return location
    publisher = _locate_link(source.domain or "").domain
    # A title such as "Node.js" looks like a domain, so its suffix must be a real one.
    if not publisher and (host := clean_host(source.title or "")) and _is_public(host):
        publisher = _locate_link(host).domain
    return Location(publisher, None)


def clean_host(text: str) -> str | None:
    """The host in a domain or link that someone typed, or `None` if there is none.

    >>> clean_host(" https://WWW.Norvik.com/pricing "), clean_host("not a domain")
    ('norvik.com', None)
    """
    parts = _URL.fullmatch(text.strip().removeprefix("*."))
    return _host(parts["host"]) if parts else None


def safe_link(source: Source) -> str | None:
    """An http(s) address that opens the source, or `None` if it has none.

    >>> safe_link(Source("guide.com/a b")), safe_link(Source("javascript:alert(1)"))
    ('https://guide.com/a%20b', None)
    """
    for link in (source.resolved_url, source.url):
        parts = _URL.fullmatch((link or "").strip())
        if parts and _host(parts["host"]):
            scheme = parts["scheme"] or ""
            rest = _UNSAFE.sub(lambda bad: quote(bad[0], errors="replace"), parts[0][len(scheme) :])
            return (scheme.lower() if len(scheme) > 2 else "https://") + rest
    return None


@lru_cache(maxsize=20_000)
def _locate_link(link: str, *, follow: bool = True) -> Location:
    parts = _URL.fullmatch(link.strip())
    if not parts or not (host := _host(parts["host"])) or host in _OPAQUE_REDIRECTS:
        return _UNKNOWN
    scheme, _, port, path, query, fragment = parts.groups("")
    if not (scheme or path or query):
        return Location(_domain(host), None)
    path = path.rstrip("/")
    if not _PLAIN_PATH.fullmatch(path):
        path = _normal_path(path)
    fields = _content_fields(query) if query else ()
    if follow and (names := _OPEN_REDIRECTS.get((host, path))):
        target = next((value for name, value in fields if name in names), "")
        return _locate_link(target, follow=False)
    if host == "youtu.be" and path:
        host, path, fields = "youtube.com", "/watch", (("v", path[1:]),)
    elif host in ("youtube.com", "m.youtube.com") and path == "/watch":
        host, fields = "youtube.com", tuple(field for field in fields if field[0] == "v")
    page = host + ("" if port in ("", "80", "443") else f":{port}") + path
    if fields:
        page += "?" + urlencode(fields, errors="replace")
    if fragment.startswith(("/", "!")) and fragment.strip("/!"):  # A route, not a place on a page.
        page += "#" + _normal_path(fragment)
    return Location(_domain(host), page)


def _normal_path(path: str) -> str:
    def normal(segment: str) -> str:
        decoded = unquote(segment, errors="surrogateescape")
        return quote(decoded, safe="!$&'()*+,;=:@", errors="surrogateescape")

    return "/".join(map(normal, path.encode(errors="replace").decode().split("/")))


@lru_cache(maxsize=2_000)
def _content_fields(query: str) -> tuple[tuple[str, str], ...]:
    fields = parse_qsl(query.replace("&amp;", "&"), keep_blank_values=True)
    return tuple(sorted(field for field in fields if not _TRACKING.fullmatch(field[0])))


@lru_cache(maxsize=20_000)
def _host(text: str) -> str | None:
    """A host in lower case and ASCII, without `www.`."""
    if len(text) > _MAX_HOST:
        return None
    try:
        host = text.rstrip(".").encode("idna").decode().lower()
        if not _HOST.fullmatch(host):
            ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None
    return host.removeprefix("www.") if host.count(".") > 1 else host


@lru_cache(maxsize=20_000)
def _domain(host: str) -> str:
    if not _HOST.fullmatch(host):  # An IP address.
        return host
    parts = _suffix_list()(host)
    if parts.suffix:
        return parts.top_domain_under_public_suffix or host
    return ".".join(host.split(".")[-2:])


def _is_public(host: str) -> bool:
    return bool(_suffix_list()(host).suffix) or host.endswith((".example", ".test"))


@cache
def _suffix_list() -> Callable[[str], "ExtractResult"]:
    from tldextract import TLDExtract

    # Private suffixes keep one.github.io and two.github.io apart, as they have different owners.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
