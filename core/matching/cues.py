"""Words that may open a disclaimer or head a list of sources, all found in one pass."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation, MatchKind

from howoften.core.matching.folding import Folded

FACT_KINDS = (
    "any|enough|much|a|specific|reliable|detailed|verified|verifiable|current|public|publicly"
    "|available|sufficient|credible|relevant|accurate|or|up to date|real time"
)
FACTS = (
    "info|information|details|data|knowledge|record|records|result|results|reference|references"
    "|mention|mentions"
)
THINGS = "brand|company|product|name|tool|service|business|app|one|something|anything"
# "No" and "not" are so common that they are looked for only with the next word.
_NEGATED = f"{FACT_KINDS}|{FACTS}|{THINGS}|an|ring|appear|show|come|in my|seem|familiar|known|such"
_FIRST_WORDS = (
    "i|we|my|never|little|nothing is|information|unfamiliar|unknown|keine|kenne|mir|ich kenne"
    "|sagt mir|pas d|aucune|ne connais|no tengo|no dispongo|no encuentro|no encontre|no conozco"
    "|nao|non ho|non conosco|geen|ken ik|jeg|jag|har|fandt|fant|finder|finner|hittar|hittade"
    "|der er|der findes|det|kender|kjenner|kanner|ei|en tunne|en valitettavasti|en loytanyt"
    "|en loyda|en ole|engar|ekki|thekki|nie|nemam|neznam|bilgim|bilgiye|tidak|khong co|nu am"
)
_OPENERS = [
    *_FIRST_WORDS.split("|"),
    *map(" ".join, product(("no", "not", "t"), _NEGATED.split("|"))),
]
_HEADINGS = [
    Folded(word).text
    for word in (
        "source", "sources", "reference", "references", "citation", "citations", "works cited",
        "bibliography", "footnotes", "further reading", "quelle",
        "quellen", "quellenangaben", "referenzen", "fuente", "fuentes", "referencias", "fonte",
        "fontes", "fonti", "riferimenti", "bron", "bronnen", "kilde", "kilder", "referencer",
        "referanser", "källa", "källor", "referenser", "lähde", "lähteet", "heimildir", "źródło",
        "źródła", "zdroj", "zdroje", "források", "surse", "kaynak", "kaynaklar", "sumber", "nguồn",
        "источник", "источники", "джерела", "πηγεσ", "来源", "來源", "参考资料", "參考資料",
        "参考来源", "资料来源", "参考文献", "参考", "出典", "情報源", "출처", "참고 자료",
        "المصدر", "المصادر", "المراجع", "מקורות", "स्रोत", "แหล่งที่มา", "แหล่งข้อมูล",
    )
]  # fmt: skip
_ASCII = [*_OPENERS, *filter(str.isascii, _HEADINGS)]
_NARROW = BytesAhoCorasick(
    [f" {words} ".encode() for words in _ASCII], implementation=Implementation.DFA
)
_WIDE = AhoCorasick([word for word in _HEADINGS if not word.isascii()], MatchKind.LeftmostLongest)


class Cues(NamedTuple):
    disclaimers: list[int]
    """Where one may start."""
    headings: list[tuple[int, int]]
    """The start and end of each word such as "Sources"."""


@lru_cache(maxsize=1)
def cues(folded: Folded) -> Cues:
    starts, headings = [], []
    for cue, start, end in _NARROW.find_matches_as_indexes(folded.words, True):
        if cue < len(_OPENERS):
            starts.append(start)
        else:
            headings.append((start, end - 2))
    if folded.other_scripts:
        headings += (hit[1:] for hit in _WIDE.find_matches_as_indexes(folded.lower()))
    return Cues(starts, headings)
