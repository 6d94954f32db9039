"""The one place where users' and engines' text is made safe to show."""

import html
import re
from collections.abc import Iterable

from markdown_it import MarkdownIt

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*_\[\]<>#$~|&!]|:(?=[^\W\d])|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
# Streamlit turns these into icons, arrows and links after escapes are gone, so they are split.
_REWRITTEN = re.compile(r":(?=[\w/+-]+:|//)|(?<=\bwww)(?=\.)|@|-(?=[->])|[<>](?==)|<(?=-)")
_WORD_JOINER = "\u2060"
_OPEN_OWN, _OPEN_OTHER, _CLOSE = _MARKERS = "\ue000\ue001\ue002"


def printable(text: str) -> str:
    """Without control characters, which files and pages cannot hold."""
    return _CONTROL.sub("\ufffd", text)


def md(text: object) -> str:
    """For anywhere that Streamlit reads Markdown: text, captions, alerts, labels and help."""
    line = _REWRITTEN.sub(rf"\g<0>{_WORD_JOINER}", " ".join(printable(str(text)).split()))
    return _MARKUP.sub(r"\\\g<0>", line)


def markup(text: object) -> str:
    """For HTML, and for Plotly's labels and hover text, which read some HTML and templates."""
    return html.escape(printable(str(text)), quote=False).replace("%{", "%&#123;")


class _AnswerMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))


_ANSWERS = _AnswerMarkdown("js-default", {"breaks": True}).disable(["image", "reference", "code"])


def answer_html(
    text: str, own: Iterable[tuple[int, int]] = (), others: Iterable[tuple[int, int]] = ()
) -> str:
    """An answer's own formatting with brands marked. Its HTML and images stay as typed."""
    pieces = list(re.sub(f"[{_MARKERS}]", "\ufffd", printable(text)))
    for opener, spans in ((_OPEN_OWN, own), (_OPEN_OTHER, others)):
        for start, end in spans:
            pieces[start] = opener + pieces[start]
            pieces[end - 1] += _CLOSE
    page: str = _ANSWERS.render("".join(pieces).replace("![", "!\\["))
    # A marker inside a tag, as in a link's title, must not become a tag itself.
    page = re.sub(r"<[^>]+>", lambda tag: re.sub(f"[{_MARKERS}]", "", tag[0]), page)
    return (
        page.replace("<a ", '<a target="_blank" rel="noopener noreferrer" ')
        .replace(_OPEN_OWN, "<mark>")
        .replace(_OPEN_OTHER, '<mark class="other">')
        .replace(_CLOSE, "</mark>")
    )
