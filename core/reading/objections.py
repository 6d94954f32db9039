"""What an English answer holds against a brand, found by caveat words and labels such as "Cons"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from howoften.core.reading.codebook import CUES, Cue
from howoften.core.reading.phrases import FUNCTION_WORDS
from howoften.core.reading.themes import Theme, ThemeFinder, spaced, tokens_of

_CONS = (
    r"cons?|catch|downsides?|drawbacks?|weakness(?:es)?|disadvantages?|limitations?|caveats?"
    r"|trade[- ‑]?offs?|watch[- ‑]?outs?(?: for)?|complaints?|criticisms?|negatives|weak spots?"
    r"|falls short|not (?:ideal|great|good|best) (?:for|if)|skip (?:it )?if|avoid if"
)
_CONS_LABEL = re.compile(rf"(?i)(?:[\w'’]+ ){{0,3}}(?:{_CONS})\W*")
_BOTH_SIDES = re.compile(r"(?i)\b(?:pros|strengths|advantages)\b")
_NOTHING = re.compile(r"(?i)\W*(?:[\w ]+: )?(?:none|n/a|nothing|no (?:major|real|notable))\b")
_CAVEAT = re.compile(
    rf"""\b(?:
        (?:the|main|biggest|one|only|its|common|big|real)[ ](?:{_CONS})
      | downsides?|drawbacks?|weakness(?:es)?|complain\w*|criticis\w+|criticiz\w+
      | (?:pric(?:ey|ier|iest)|expensive|overpriced|costl(?:y|ier))
      | costs?[ ](?:more|extra)|(?:adds?|add)[ ]up|(?:price|cost|bill|fee)s?[ ](?:can[ ]|may[ ])?
        (?:climb|rise|jump|creep|spike|balloon|escalate)\w*
      | (?:high(?:er|est)?|premium|steep(?:er)?|hidden|extra|unpredictable|surprise)[ ]
        (?:\w+[ ])?(?:price|pricing|cost|fee|bill|charge)s?
      | (?:add|for|with|based)[ ]overages?|price[ ](?:hikes?|increases?)
      | learning[ ]curve|clunky|buggy|bloated|cumbersome|confusing|overwhelming|overkill|flimsy
      | dated|outdated|unreliable|unstable|inconsistent|mediocre|underwhelming|disappointing
      | weak(?:er|est)?|worse|poor(?:ly|er)?|slower|sluggish|noisier|noisy|bulky
      | heavier|uncomfortable
      | (?:is|are|be|feels?|gets?|but|bit)[ ](?:\w+ly[ ]|too[ ]|very[ ]|more[ ]|quite[ ])?
        (?:slow|limited|constrained|restrictive|complicated|harder|difficult|basic|shallow|thin)
      | limited[ ](?:to|features?|\w+(?:tions?|ing|ity|ics|ort))|lacks?|lacking|lags?|trails
      | struggles?|falls?[ ](?:short|behind)|outgrow\w*|lock[- ‑]in|outages?
      | less[ ](?!expens|complic|restric|limit|crowd|stress|cost|invas|intimid|frequent)
        (?:\w+(?:ful|ble|ive|ed|ent|ant|ate|ure|ust|al|ly|ous)|so|depth|control)
      | fewer[ ](?:\w+[ ])?(?:features|options|integrations|locations|choices|templates|models)
      | (?:not|n['’]t)[ ](?:as[ ]\w+|(?:the[ ])?(?:best|cheap\w*|ideal|great|strongest|suit\w+
        |available|recommended|for[ ]everyone))
      | (?:does|do)(?:[ ]not|n['’]t)[ ](?:support|offer|include|cover|work|scale|integrate)
      | no[ ](?:\w+[ ])?free[ ](?:tier|plan|trial|version)
      | (?:may|can)[ ]require|requires?[ ](?:a[ ]paid|an[ ]upgrade)|an[ ]additional[ ]\S+[ ]fee
      | discontinued|deprecated|sunset|shut[ ]down|retired|lawsuits?|recalled
      | mixed[ ]reviews|long(?:er)?[ ]waits?|(?:can|could|may)[ ]be[ ](?:better|hit[ ]or[ ]miss)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTRAST = re.compile(r"(?i)\b(?:but|though|although|however|that said|note that|beware)\b")
_AFTER_CONTRAST = re.compile(
    r"(?i)\b(?:no|not|\w+n['’]t|cannot|only|requires?|needs?|must|limit\w*|caps?|capped|less|fewer"
    r"|smaller|behind|gaps?|extra|slow\w*|costs?|fees?|expect|hard|have to|you(?:['’]ll)? pay)\b"
)
_ONLY_THAT = re.compile(
    r"(?i)\b\w+[-‑]only\b.{0,30}\bno \w|(?:^|: )no (?!need|other|single)\w+.*, so "
)
# The caveat is denied, is the reader's own trouble, or is what the brand spares them.
_NOT_HELD = re.compile(
    r"(?i)(?:\b(?:no|not|\w+n['’]t|never|without|zero|less|least|little|minimal|low(?:est|er)?"
    r"|gentle\w*|small(?:est)?|short\w*|easy|easiest|few(?:er|est)?"
    r"|rarely|than|despite|sounds|of the|(?:in|of|to|from) (?:\w+ )?more)[ ‑-](?:[\w-]+ ){0,2}"
    r"|\b(?:if|when|unless|avoid\w*|reduc\w+|eliminat\w+|prevent\w*|fix\w*|replac\w+|catch\w+|finds?"
    r"|instead of|rather than|unlike|tired of|who|whose|for (?:\w+ ){1,2}with)\b[^,:;—.]{0,60})$"
)
_ABOUT_THE_SPEAKER = re.compile(
    r"(?i)\b(?:disclos\w+|made me|my (?:take|read|recommendation)"
    r"|I['’]m|I am|and me|conflict of interest)"
)
_PART_START = re.compile(r"(?i)(?:.*(?:[,;:—(]| - | – )|.*(?=\b(?:but|though|although)\b))")
_PRAISING = (Cue.ACCLAIM, Cue.PRAISE, Cue.ENDORSEMENT)
_PRAISE = ThemeFinder(
    [Theme("", (*(one for one in CUES if CUES[one] in _PRAISING), "free", "enough"))]
)
_DEAR = re.compile(
    r"(?i)\b(?:pric(?:ey|ier|iest)|expensive|overpriced|costl(?:y|ier)|costs more|not the cheapest"
    r"|higher (?:price|cost))\b"
)
_ALIKE = 0.5


def caveat_in(words: str, label: str = "") -> str | None:
    """The part of a clause that objects, if any does.

    >>> caveat_in("Norvik is roomy, but its vans are expensive.")
    'but its vans are expensive.'
    >>> caveat_in("No Sunday hire", "Cons"), caveat_in("Norvik has no hidden fees.")
    ('No Sunday hire', None)
    """
    if _ABOUT_THE_SPEAKER.search(words):
        return None
    if _is_cons(label):
        bare = words.removeprefix(label).lstrip(": ")
        return None if not bare or _NOTHING.match(words) else bare
    for found in _CAVEAT.finditer(words):
        if not _NOT_HELD.search(_since_contrast(words[max(0, found.start() - 80) : found.start()])):
            earlier = _PART_START.match(words, 0, found.start() + 4)
            return words[earlier.end() if earlier else 0 :].strip()
    for contrast in _CONTRAST.finditer(words):
        before, after = (
            words[: contrast.start()],
            re.split(r"[;—]| so ", words[contrast.end() :])[0],
        )
        if "not only" in before.lower() or _CAVEAT.search(before):
            break  # What follows a drawback and a "but" makes up for it.
        # After praise, a "but" that brings no more praise takes some of it back.
        takes_back = _praises(before) and not _praises(after) and before.endswith((", ", "— "))
        if takes_back or _AFTER_CONTRAST.search(after, 0, 60):
            return words[contrast.start() :]
    return words if _ONLY_THAT.search(words) else None


def group_alike(caveats: Sequence[str]) -> list[list[int]]:
    """Positions in groups, each led by the most repeated wording, which all the rest are like."""
    places: dict[frozenset[str], list[int]] = {}
    for place, caveat in enumerate(caveats):
        places.setdefault(gist(caveat), []).append(place)
    groups: dict[frozenset[str], list[int]] = {}
    for words in sorted(places, key=lambda words: (-len(places[words]), len(words))):
        leader = next((other for other in groups if are_alike(words, other)), words)
        groups.setdefault(leader, []).extend(places[words])
    return list(groups.values())


@lru_cache(maxsize=20_000)
def gist(caveat: str) -> frozenset[str]:
    """The stems of its telling words."""
    words = tokens_of(_DEAR.sub("dear", caveat))
    return frozenset([word[:5] for word in words if word not in FUNCTION_WORDS][:10] or words)


def are_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether half of their words are shared, by Dice's coefficient."""
    shared = len(one & other)
    return one == other or (shared > 1 and 2 * shared >= _ALIKE * (len(one) + len(other)))


@lru_cache(maxsize=2_000)
def _is_cons(label: str) -> bool:
    return bool(_CONS_LABEL.fullmatch(label)) and not _BOTH_SIDES.search(label)


def _praises(words: str) -> bool:
    return bool(_PRAISE.find(spaced(words)))


def _since_contrast(before: str) -> str:
    return _CONTRAST.split(before)[-1]
