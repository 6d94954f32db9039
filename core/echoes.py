"""Find where an answer only repeats a name in order to say that it does not know it."""

import re
from bisect import bisect_right

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick

from howoften.core.folding import Folded

_NOT = r"(?:not|t|cannot|never|unable to)"
_FACTS = r"(?:info|information|details|data|knowledge|records?|results|references?|mentions?)"
_SOME = (
    r"(?:(?:any|enough|much|a|specific|reliable|detailed|verified|verifiable|current|public"
    r"|publicly|available|sufficient|credible|relevant|accurate|or|up to date) +){0,4}"
)
_THING = r"(?:brand|company|product|name|tool|service|business|one|something|anything)"
_I = r"i (?:(?:m|am|ve|have|was|wasn|do|don|did|didn|can|could|couldn|haven|really|still|currently) ){0,3}"
_OPENS = r"(?:(?<=  )|(?<=^ ))"
_THERE_IS = rf"(?:{_OPENS}|(?<= is )|(?<= s )|(?<= are )|(?<= be )|(?<= isn ))"
# Matched against `Folded.words`, where "don't" reads "don t".
_DISCLAIMER = re.compile(
    rf""" (?:{_I}(?:
        {_NOT} (?:been )?(?:able to |currently |really |seem to )?(?:
            (?:have|find|found|locate|see|provide|give you) (?:access to )?{_SOME}(?:{_FACTS}|anything)
            |(?:find|locate|identify)(?! (?:a |an |any )?(?:better|cheaper|fault|anything))
            |know(?! (?:your|which|how|of a better|a better|why|about you))
            |recogni[sz]e|verify|confirm (?:that|whether|if)|comment on|speak to
            |heard of|tell you (?:anything|much)|come across|encountered|sure (?:what|who)(?! your?)|aware of(?! (?:a|any) better)
        )
        |(?:no|lack|little|limited|found no|find no) {_SOME}{_FACTS}
        |(?:know|found) (?:nothing|little)|no idea (?:what|who)
    )
    |{_OPENS}not familiar with|i (?:m|am) (?:not (?:\w+ )?|un)familiar
    |{_OPENS}never heard|t ring a bell|not ring a bell
    |(?:not|t) (?:a |an )?{_THING} (?:that )?i (?:know|recogni[sz]e|have|m|am|ve|can)
    |(?:not|t) (?:appear |show up |come up )?in (?:my|any of my) (?:training|knowledge|data|sources|records|search)
    |(?:not|t) (?:appear|seem) to (?:exist|be a (?:real|known|recogni[sz]ed))
    |(?:unfamiliar|unknown|not familiar|t familiar|not known) to me
    |no {_SOME}{_FACTS} (?:(?:is|was|are|were) )?(?:available|found|exists?)
    |{_THERE_IS}(?:no|little|(?:not|t) (?:enough|much|any)) {_SOME}{_FACTS} (?:about|regarding|on|of|for|to)
    |nothing is known
    |no (?:known |such )?{_THING} (?:called|named)
    |keine (?:\w+ )?(?:informationen|angaben|kenntnis)|kenne ich (?:leider )?nicht|mir (?:leider )?nicht bekannt
    |(?:pas d|aucune) information|ne connais pas
    |no (?:tengo|dispongo de|encuentro|encontre) (?:\w+ )?(?:informacion|datos)|no conozco
    |nao (?:tenho|encontrei) (?:\w+ )?(?:informac|dados)\w*|nao conheco
    |non ho (?:\w+ )?informazioni|non conosco|geen informatie|ken ik niet
    )s? """.replace("\n    ", "")
    .replace("    ", "")
    .encode()
)
_FIRST_WORDS = BytesAhoCorasick(
    f" {word} ".encode()
    for word in (
        "i", "no", "not", "t", "never", "little", "nothing is", "unfamiliar", "unknown", "keine", "kenne",
        "mir", "pas d", "aucune", "ne connais", "nao", "non ho", "non conosco", "geen", "ken ik",
    )
)  # fmt: skip
_IN_OTHER_SCRIPTS = AhoCorasick(
    Folded(phrase).text
    for phrase in (
        "没有关于", "沒有關於", "没有找到", "没有相关信息", "我不了解", "没听说过", "我不熟悉",
        "情報はありません", "情報がありません", "情報を持っていません", "知りません", "存じません",
        "情報は見つかりません", "정보가 없", "정보는 없", "알지 못", "정보를 찾을 수 없",
        "нет информации", "нет данных о", "не располагаю", "ничего не известно", "не знаком с",
        "لا أملك معلومات", "ليس لدي معلومات", "لا توجد معلومات", "لا أعرف",
        "ไม่มีข้อมูล", "ไม่รู้จัก", "ไม่พบข้อมูล",
    )
)  # fmt: skip
_CLAUSE_END = re.compile(
    r"[.!?](?=[\s*\"”)]|$)|[\n;。！？—]| - |, (?:so|and I)\b|但|不过|ですが|ませんが|지만|แต่"
    r"|\b(?:but|however|though|although|whereas|other than|except|aber|mais|pero|mas|ma|maar"
    r"|но|однако|لكن|ولكن)\b",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"(?i)\W*(?:as for|regarding|about|on|concerning|\w+(?: \w+)?\W*$)")
_GUESSING = re.compile(
    r"(?i)\?|\b(?:if|may|might|could|possibl[ey]|perhaps|whether|mean|tell me|more about|check"
    r"|checking|visit|visiting|contact|contacting|website|you asked|you mentioned)\b"
)
_REACH = 200

Span = tuple[int, int, int]
"""A brand's position among the tracked brands, and the start and end of its name."""


def disclaimers(folded: Folded) -> list[int]:
    """The offsets at which an answer says that it does not know something."""
    words = folded.words
    found = [
        start
        for _, start, _ in _FIRST_WORDS.find_matches_as_indexes(words, overlapping=True)
        if _DISCLAIMER.match(words, start)
    ]
    if folded.other_scripts:
        hits = _IN_OTHER_SCRIPTS.find_matches_as_indexes(folded.lower())
        found += (start for _, start, _ in hits)
    return found


def without_echoes(folded: Folded, spans: list[Span]) -> list[Span]:
    """Drop names in a disclaimer, and later guesses about those same names."""
    positions = disclaimers(folded)
    if not positions:
        return spans
    text = folded.text
    clauses = sorted(_disclaimed(text, position) for position in positions)
    starts = [start for start, _ in clauses]

    def disclaimed(span: Span) -> bool:
        passed = bisect_right(starts, span[1])
        return passed > 0 and span[1] < clauses[passed - 1][1]

    def guessed(span: Span) -> bool:
        start, end = _clause(text, span[1])
        return bool(_GUESSING.search(text, start, end + 1))

    unknown = {span[0] for span in spans if disclaimed(span)}
    return [
        span for span in spans if not (span[0] in unknown and (disclaimed(span) or guessed(span)))
    ]


def _disclaimed(text: str, position: int) -> tuple[int, int]:
    start, end = _clause(text, position)
    if text[start - 1 : start] in ("?", "—") and len(text[start:end].split()) <= 6:
        earlier, _ = _clause(text, start - 1)  # "Norvik? Never heard of it."
        return earlier if len(text[earlier:start].split()) <= 3 else start, end
    comma = text.rfind(", ", start, position)
    if comma >= 0 and not _LEAD_IN.match(text[start:comma]):
        start = comma
    return start, end


def _clause(text: str, position: int) -> tuple[int, int]:
    start, end = max(0, position - _REACH), min(len(text), position + _REACH)
    for boundary in _CLAUSE_END.finditer(text, start, end):
        if boundary.start() >= position:
            return start, boundary.start()
        start = boundary.end()
    return start, end
