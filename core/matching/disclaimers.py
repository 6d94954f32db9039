"""Find where an answer only repeats a name in order to say that it does not know it."""

import re
from bisect import bisect_right

from ahocorasick_rs import AhoCorasick

from howoften.core.matching.cues import FACT_KINDS, FACTS, THINGS, cues
from howoften.core.matching.folding import Folded

# These patterns are matched against `Folded.words`, where "don't" reads "don t" and punctuation
# leaves a second space. Each is tried only where `cues` finds its first words.
_NOT = "(?:not|t|cannot|never|unable to) (?:been )?(?:able to |currently |really |seem to )?"
_I = "(?:i|we) (?:(?:m|am|ve|have|(?:was|do|did|could|have)n?|can|really|still|currently) )"
_FACTS = f"(?:(?:{FACT_KINDS}) +){{0,4}}(?:{FACTS})"
_THING = f"(?:{THINGS})"
_OPENS = "(?:(?<=  )|(?<=^ ))"
_THERE_IS = f"(?:{_OPENS}|(?<= is )|(?<= s )|(?<= are )|(?<= be )|(?<= isn ))"
_AFTER_I = (
    f"{_NOT}(?:have|find|found|see|provide|give you) (?:access to )?(?:{_FACTS}|anything)",
    f"{_NOT}(?:find|locate|identify)(?! (?:a |an |any )?(?:better|cheaper|fault|anything))",
    f"{_NOT}know(?! (?:your|which|how|of a better|a better|why|about you|if you|what you))",
    f"{_NOT}(?:recogni[sz]e|verify|confirm|comment on|speak to|heard of|come across|encountered)",
    f"{_NOT}(?:(?:tell you|say) (?:anything|much)|(?:sure|certain) (?:what|who)(?! your?))",
    f"{_NOT}aware of(?! (?:a|any) better)|(?:not (?:\\w+ )?|un)familiar|unaware of",
    f"(?:no|lack|little|limited|found no|find no|see no) {_FACTS}",
    "(?:know|found) (?:nothing|little)|no (?:idea (?:what|who)|familiarity)",
)
_IMPERSONAL = (
    f"{_OPENS}(?:never heard|not familiar with)|(?:not|t) ring (?:a|any) bells?|nothing is known",
    f"(?:not|t) (?:a |an )?{_THING} (?:that )?i (?:know|recogni[sz]e|have|m|am|ve|can find)",
    "(?:not|t) (?:appear |show up |come up )?in my (?:training|knowledge|data|sources|search)",
    "(?:not|t) (?:appear|seem) to (?:exist|be a (?:real|known|recogni[sz]ed))",
    "(?:unfamiliar|unknown|(?:not|t) (?:familiar|known)) to me",
    f"no {_FACTS} (?:(?:is|was|are|were|could be) )?(?:available|found|exists?)",
    f"{_THERE_IS}(?:no|little|not|t) {_FACTS} (?:about|regarding|on|of|for|to)",
    f"no (?:known |such )?{_THING} (?:called|named)",
    r"my (?:\w+ )?(?:data|knowledge|sources|search|searches) (?:\w+ ){1,2}(?:not|t|no|nothing)",
    r"information (?:about|on) (?:\w+ +){1,4}(?:is not |isn t |is un)available",
    r"keine (?:\w+ ){0,2}(?:informationen|angaben|infos)|kenne ich (?:leider )?nicht",
    r"mir (?:leider )?(?:nicht |un)bekannt|ich kenne (?:\w+ ){1,4}nicht|sagt mir (?:\w+ )?nichts",
    # Danish, Norwegian and Swedish.
    r"(?:(?:jeg|jag) (?:har|fandt|fant|finder|finner|hittar|hittade|kan|kunne|kunde)"
    r"|(?:har|fandt|fant|finder|finner|hittar|hittade) (?:jeg|jag)|(?:der|det) (?:er|findes|finnes"
    r"|finns)) (?:\w+ )?(?:ingen|inga|ikke|inte) (?:\w+ ){0,3}"
    r"(?:opp?lysninger|informa(?:tion|sjon)(?:er)?|uppgifter|kendskab|kjennskap|kannedom|viden)",
    r"(?:(?:jeg|jag) (?:kender|kjenner|kanner)|(?:kender|kjenner|kanner) (?:jeg|jag)) (?:\w+ )?"
    "(?:ikke|inte)(?! (?:til |till )?(?:dit|din|dine|ditt|dina|jeres) )",
    "(?:jeg|jag) (?:(?:er|ar) (?:ikke|inte) (?:bekendt|kjent|bekant)"
    "|har (?:aldrig?|ikke|inte) hort)",
    r"jag saknar (?:\w+ )?(?:information|uppgifter)|(?:jeg|jag) ve[dt] (?:ikke|inte) +h?vad?",
    r"ei (?:valitettavasti )?ole (?:\w+ )?tieto(?:a|ja)",
    "en (?:valitettavasti )?(?:tunne|loytanyt|loyda|ole kuullut)",
    "(?:engar|ekki) upplysingar|thekki ekki",
    r"nie (?:mam|posiadam|znalazl[ae]m) (?:\w+ ){0,2}(?:informacji|danych)|nie znam",
    r"nemam (?:\w+ ){0,2}informace|neznam|bilgi(?:m yok|m bulunmuyor|ye sahip degilim)",
    "tidak (?:memiliki|punya|menemukan) informasi|khong co thong tin|nu am informatii",
    "(?:pas d|aucune) informations?|ne connais pas",
    r"no (?:tengo|dispongo de|encuentro|encontre) (?:\w+ )?(?:informacion|datos)|no conozco",
    r"nao (?:tenho|encontrei) (?:\w+ )?(?:informac\w+|dados)|nao conheco",
    r"non ho (?:\w+ )?informazioni|non conosco|geen informatie|ken ik niet",
)
_DISCLAIMER = re.compile(
    f" (?:{_I}{{0,3}}(?:{'|'.join(_AFTER_I)})|{'|'.join(_IMPERSONAL)}) ".encode()
)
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
    r"|men(?= (?-i:[A-Z])| j[ae]g)|mutta|ale|ancak|ama|tetapi|nhung|но|однако|لكن|ولكن)\b",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"(?i)\W*(?:as for|regarding|about|on|concerning|\w+(?: \w+)?\W*$)")
_MOVES_ON = re.compile(
    r":|, (?!or |and )(?:[a-z]|[*_]{0,2}(?:[A-Z][\w.]{0,30}+[*_]{0,2} ){1,4}(?!or |and )[a-z])"
)
# Knowing of nothing cheaper than a brand, or of no problems with it, speaks well of the brand.
_VOUCHES = re.compile(
    r"\b(?:than|as (?!well|far)\w+ as) (?=[*_\"“\[]*[A-Z])"
    r"|\b(?:(?:problem|issue|complaint|downside|drawback|fault|flaw|outage)s?|breach(?:es)?"
    r"|wrong|bad) (?:with|about|against|to|of|in|at)\b"
)
_ASKED = re.compile(r"(?i)\byou(?: asked|['’]re asking| are asking| mentioned)\b")
_GUESSING = re.compile(
    r"(?i)\?|\b(?:if|may|might|could|possibl[ey]|perhaps|whether|mean|tell me|more about|check"
    r"|checking|visit|visiting|contact|contacting|website|you asked|you mentioned)\b"
)
_REACH = 200

BrandSpan = tuple[int, int, int]
"""A brand's position among the tracked brands, and the start and end of its name."""


def disclaimers(folded: Folded) -> list[tuple[int, int]]:
    """The start and end of each phrase in which an answer says that it does not know something."""
    words = folded.words
    found = [
        (start, phrase.end() - 2)
        for start in cues(folded).disclaimers
        if (phrase := _DISCLAIMER.match(words, start))
    ]
    if folded.other_scripts:
        hits = _IN_OTHER_SCRIPTS.find_matches_as_indexes(folded.lower())
        found += ((start, end) for _, start, end in hits)
    return found


def without_echoes(folded: Folded, spans: list[BrandSpan]) -> list[BrandSpan]:
    """Drop names in a disclaimer, and later guesses about those same names."""
    phrases = disclaimers(folded)
    if not phrases:
        return spans
    text = folded.text
    clauses = sorted(_disclaimed(text, *phrase) for phrase in phrases)
    starts = [start for start, _ in clauses]

    def disclaimed(span: BrandSpan) -> bool:
        passed = bisect_right(starts, span[1])
        return passed > 0 and span[1] < clauses[passed - 1][1]

    def guessed(span: BrandSpan) -> bool:
        start, end = _clause(text, span[1])
        return bool(_GUESSING.search(text, start, end + 1))

    unknown = {span[0] for span in spans if disclaimed(span)}
    return [
        span for span in spans if not (span[0] in unknown and (disclaimed(span) or guessed(span)))
    ]


def _disclaimed(text: str, position: int, phrase_end: int) -> tuple[int, int]:
    """The stretch of text whose names a disclaimer speaks of."""
    start, end = _clause(text, position)
    for pattern in (_MOVES_ON, _VOUCHES):
        if turn := pattern.search(text, phrase_end, end):
            end = turn.start()
    if asked := _ASKED.search(text, max(0, start - 80), position):
        return min(start, asked.start()), end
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
