"""The site and the page that a link stands for, worked out without the network."""

import ipaddress
import re
from base64 import urlsafe_b64decode
from collections.abc import Callable
from contextlib import suppress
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
_GOOGLE = r"google\.(?:com?\.)?[a-z]{2,3}"
# These three are matched from a link's host on. Engines also publish, so support.google.com
# and openai.com/blog are sources like any other.
_ENGINES = re.compile(
    rf"(?:(?:translate\.|gemini\.)?{_GOOGLE}|(?:\w+\.)?bing\.com|duckduckgo\.com|chatgpt\.com"
    r"|chat\.openai\.com|copilot\.microsoft\.com|perplexity\.ai|claude\.ai|grok\.com|meta\.ai"
    r"|you\.com|search\.brave\.com|chat\.deepseek\.com|chat\.mistral\.ai)(?:/|\Z)"
)
_REDIRECTS = re.compile(
    r"(?:vertexaisearch\.cloud\.google\.com|r\.search\.yahoo\.com|lm?\.facebook\.com|l\.meta\.ai"
    rf"|t\.co|googleadservices\.com|{_GOOGLE}/(?:url|goto|aclk|imgres|amp)"
    r"|(?:\w+\.)?bing\.com/(?:ck|aclick|aclk|alink|news/apiclick\.aspx)|duckduckgo\.com/(?:l|y\.js)"
    r"|baidu\.com/link|yandex\.\w+/clck)(?:/|\Z)"
)
_FURNITURE = re.compile(
    r"(?:(?:[\w-]++\.)*?(?:gstatic\.com|googleusercontent\.com|ggpht\.com|ytimg\.com|bing\.net"
    r"|oaiusercontent\.com|oaistatic\.com|twimg\.com|fbcdn\.net|claudeusercontent\.com)"
    r"|(?:images?|imgs?|th|thumbnails|icons|assets|external-content|[\w-]*cdn)\."
    r"(?:(?:bing|chatgpt|duckduckgo|grok|search\.brave|you)\.com|(?:perplexity|claude|meta|x)\.ai)"
    r"|images\.openai\.com|pplx-res\.cloudinary\.com|ppl-ai-[\w.-]+\.amazonaws\.com"
    rf"|(?:{_GOOGLE}|(?:\w+\.)?bing\.com|perplexity\.ai|search\.brave\.com|you\.com)"
    r"/(?:search|searchviewer|viewer|s2|th|images|maps/vt)"
    r"|chatgpt\.com/(?:c|backend-api))[/?]"
    # A front page with a question filled in, as ChatGPT links its shopping results.
    rf"|(?:{_GOOGLE}|chatgpt\.com|chat\.openai\.com|duckduckgo\.com|copilot\.microsoft\.com"
    r"|perplexity\.ai|grok\.com|claude\.ai/new)/?\?(?:.*&)?q="
)
_ENGINE_SITES = re.compile(rf"{_GOOGLE}|bing\.com|duckduckgo\.com|chatgpt\.com|perplexity\.ai")
_LINK_INSIDE = re.compile(r"(?:/RU=|/amp/s/)(.+?)(?:/RK=|\Z)")
_TYPED_HOST = re.compile(r"(?<![a-z\d-])(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![a-z\d-])", re.I)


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
    if location.domain and not source.domain:
        return location
    publisher = _publisher(source.domain or "")
    if not source.url:  # Nothing but the publisher was recorded.
        publisher = _locate_link(source.domain or "").domain
    if location.domain:
        return Location(publisher, None) if publisher and _hides(source, publisher) else location
    # A title such as "Node.js" looks like a domain, so its suffix must be a real one.
    if not publisher and (host := clean_host(source.title or "")) and _is_public(host):
        publisher = _publisher(host)
    return Location(publisher, None)


@lru_cache(maxsize=20_000)
def is_furniture(link: str) -> bool:
    """Whether a link is to an engine's own picture, icon or results page, which is no source.

    >>> is_furniture("https://th.bing.com/th/id/1"), is_furniture("https://support.google.com/a")
    (True, False)
    """
    parts = _URL.fullmatch(link.strip())
    if not parts or not (host := _host(parts["host"])):
        return False
    return bool(_FURNITURE.match(f"{host}{parts['path'] or '/'}?{parts['query'] or ''}"))


def hosts_in(text: str) -> list[str]:
    """The hosts that someone typed in a text, with or without a scheme."""
    typed = map(_host, _TYPED_HOST.findall(text))
    return [host for host in typed if host and _is_public(host)]


def site_name(host: str) -> str:
    """The name under which a host is registered.

    >>> site_name("help.norvik.co.uk")
    'norvik'
    """
    return _domain(host).partition(".")[0]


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
def _publisher(stated: str) -> str | None:
    """Some trackers give the redirect's own host as the publisher."""
    location = _locate_link(stated)
    return None if _ENGINE_SITES.fullmatch(clean_host(stated) or "") else location.domain


def _hides(source: Source, publisher: str) -> bool:
    """Whether a link leads through a host that is not its stated publisher's, as redirects do."""
    hosts = (clean_host(source.url), _locate_link(source.url).domain)
    return not any(f".{host}".endswith(f".{publisher}") for host in hosts) and _is_public(publisher)


def _target(path: str, fields: tuple[tuple[str, str], ...]) -> str:
    """The link inside a redirect: in its path, in a parameter, or in one as Bing encodes it."""
    if inside := _LINK_INSIDE.search(path):
        return unquote(inside[1])
    for name, value in sorted(fields, key=lambda field: field[0] != "imgrefurl"):
        if value.startswith(("http://", "https://")):
            return value
        if name == "u" and value.startswith("a1aHR0c"):
            with suppress(ValueError):
                return urlsafe_b64decode(value[2:] + "==").decode()
    return next((value for name, value in fields if name in ("q", "url", "uddg", "u")), "")


@lru_cache(maxsize=20_000)
def _locate_link(link: str, *, follow: bool = True) -> Location:
    parts = _URL.fullmatch(link.strip())
    if not parts or not (host := _host(parts["host"])):
        return _UNKNOWN
    scheme, _, port, path, query, fragment = parts.groups("")
    fields = _content_fields(query) if query else ()
    if _FURNITURE.match(f"{host}{path}?{query}"):
        return _UNKNOWN
    if (redirects := _REDIRECTS.match(host + path)) or _ENGINES.match(host):
        target = _target(path, fields)
        if redirects or "://" in target:
            return _locate_link(target, follow=False) if follow else _UNKNOWN
    if not (scheme or path or query):
        return Location(_domain(host), None)
    path = path.rstrip("/")
    if not _PLAIN_PATH.fullmatch(path):
        path = _normal_path(path)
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
