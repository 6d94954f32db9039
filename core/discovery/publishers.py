"""Names that a sentence quotes rather than puts forward. An option's title is never asked."""

import re

_PUBLICATION = re.compile(
    r"(?i)(?:.* )?(?:times|journal|magazine|news|insider|reviews|reports|gazette|tribune|herald"
    r"|blog|weekly|guardian)|(?:forbes|reddit|wikipedia|youtube|quora|techradar|techcrunch|pcmag"
    r"|cnet|zdnet|wired|wirecutter|rtings|nerdwallet|g2|capterra|trustpilot|gartner|forrester"
    r"|reuters|bloomberg|bbc|cnn|cnbc|the verge|engadget|tom.s guide|washington post)\b.*"
)
_QUOTED_BEFORE = re.compile(
    r"(?i)(?:according to|(?:reviewed|tested|rated|ranked|reported) by|featured (?:in|on)"
    r"|(?:ratings?|reviews?) (?:on|from)|sources?:|\blaut|\bselon|\bsegún|\bifølge|\benligt"
    r"|\bvolgens|\bsecondo|\bsegundo|\bwedług) (?:the )?[*_]*$"
)
_QUOTED_AFTER = re.compile(
    r"[*_]*(?:['’]s)? (?:(?:rate[sd]|rank(?:s|ed)|reviewed|named|calls) (?:it\b|\**[A-Z])"
    r"|editors|reviewers)"
)


def is_publication(name: str) -> bool:
    """Whether a name is that of a well-known publisher or review site, or reads like one."""
    return bool(_PUBLICATION.fullmatch(name))


def is_quoted(text: str, start: int, end: int) -> bool:
    return bool(
        _QUOTED_BEFORE.search(text, max(0, start - 20), start) or _QUOTED_AFTER.match(text, end)
    )
