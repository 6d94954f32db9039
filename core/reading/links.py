"""What a run cites: the links recorded with it or, failing those, the links in its text."""

import re

from howoften.core.records import RunRecord, Source
from howoften.core.urls import Location, clean_host, is_furniture, locate

_URL = re.compile(
    r"https?://(?:[^\s<>\"`()\[\]{}|*\\\u2014\u2018-\u201d\u3000-\u303f\uff00-\uffef]++"
    r"|\([^\s()]*+\)|\\(?=[_&]))++"
)
_LABEL = re.compile(r"(!?)\[([^\[\]\n]*+)\]\(<?\Z")
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_REACH = 300


def links_in(text: str) -> tuple[Source, ...]:
    """Each web link once, with its label as the title. Pictures and code are left out.

    >>> links_in("Good ([Guide](https://guide.com/a)). ![Logo](https://norvik.com/logo.png)")
    (Source(url='https://guide.com/a', title='Guide', domain=None, resolved_url=None),)
    """
    if "```" in text:
        text = _CODE.sub(" ", text)
    found: dict[str, Source] = {}
    for link in _URL.finditer(text):
        start, url, title = link.start(), link[0].replace("\\", ""), None
        if text.endswith(("](", "](<"), 0, start):
            opening = text.rfind("[", max(0, start - _REACH), start)
            if label := _LABEL.search(text, max(0, opening - 1, start - _REACH), start):
                if label[1]:
                    continue
                title = label[2] or None
        elif text.endswith(('src="', "src='"), 0, start) or text.startswith("](", link.end()):
            continue
        else:
            url = url.rstrip(".,;:!?'_…")
        if url not in found and (locate(Source(url)).domain or clean_host(url)):
            found[url] = Source(url, title)
    return tuple(found.values())


def sources_of(run: RunRecord) -> tuple[Source, ...] | None:
    """The sources to show and count. `None` if none were recorded and the text has no links."""
    if run.citations and (recorded := _without_furniture(run.citations)):
        return recorded
    # An engine that did not search, and says that it cites nothing, wrote its links from memory.
    from_memory = run.searched is False and run.citations is not None
    linked = () if from_memory else _without_furniture(links_in(run.answer or ""))
    return linked or (None if run.citations is None else ())


def places_cited(run: RunRecord) -> list[Location]:
    """Where a run's sources lie. A page cited twice counts once."""
    places = dict.fromkeys(map(locate, run.citations or ()))
    if not places or Location(None, None) in places:
        places = dict.fromkeys(map(locate, sources_of(run) or ()))
    return list(places)


def _without_furniture(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    return tuple(each for each in sources if locate(each).domain or not is_furniture(each.url))
