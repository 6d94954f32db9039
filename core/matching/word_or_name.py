"""Whether an everyday word, such as "harbor" or "Continue", is being used as a name."""

import re
from enum import Enum
from functools import lru_cache

from howoften.core.matching.folding import Folded
from howoften.core.matching.titles import TOPICS, title_around
from howoften.core.matching.words import CHOOSING, MINOR_WORDS, is_everyday, language_of, word_set


class Use(Enum):
    NAME = "name"
    WORD = "word"
    UNCLEAR = "unclear"
    """A name only if the same text clearly uses it as one elsewhere."""


class Form(Enum):
    """What the letters alone say, before looking at the words around them."""

    NAME = "name"
    CAPITALISED = "everyday, with no capital that the start of a sentence would not explain"
    TITLED = "everyday words, each with a capital"
    LOWER = "everyday, in lower case"
    UNLISTED = "in lower case, and no English word"
    WORD = "word"


_DETERMINERS = word_set(
    "a an the this that these those my your our their its his her any each every some no all"
)
_AFTER_A_VERB = _DETERMINERS | word_set(
    "me you it us them yourself to with on in into of at by from up out off down over through "
    "until about around away back here there what how whether when after before as"
)
_AFTER_A_NAME = word_set(
    "is was has had does did can could will would may might should must isn doesn didn won wasn "
    "hasn cannot also still now often usually generally typically currently recently really just "
    "only never always vs versus plus comes costs fits gets gives goes lets makes offers provides "
    "suits works wins leads lacks stands supports includes remains shines starts excels seems "
    "looks feels tends uses sells runs keeps takes handles focuses helps beats came made took "
    "became sold built"
)
_AFTER_A_PLURAL = word_set(
    "are were have do don aren can could will may should vary differ apply include tend depend "
    "range rise fall matter help make add change need remain work win last cost get come look "
    "let faster better is of"
)
_PRESSING = word_set("click press tap hit")
_DATING = word_set("on in by until since every next last this each early late")
_CALENDAR = re.compile(
    r"(?i)(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary|march|april|may|ju(?:ne|ly)"
    r"|august|(?:septem|octo|novem|decem)ber"
)
_DATE = re.compile(
    r" (?:\d|(?:to|through|or|and) \w{3,6}day|morning|afternoon|evening|night|is [\w ]{0,20} day\b)"
)
_AFTER_A_COMMA = re.compile(r", (?:[^a-z]|(?:an?|which|however|though|on the other|by|like)\b)")
_ASKED_BEFORE = re.compile(r"(?i)(?:^(?:is|does)|\bvs\.?|\bversus|\balternatives? to) $")
_OPENING = " *_`\"'“‘«([#>"
_SENTENCE_ENDS = frozenset("\n\r.!?…:|-+•。")
_NEXT = re.compile(r"([*_`\"”\]]{0,4}) {0,3}(?:(\w{1,30})(?: (\w{1,30}))?|(.{1,2})|)")
_BOLD_ITEM = ("\n**", "- **", ". **", "* **", ": **", "| **", "is **", "or **", "nd **", ", **")
_NAME_GOES_ON = (" is ", " has ", " offers ")
_NAME_FOLLOWS = (", ", " or ", " and ", " like ", " with ")
_SUBJECT = re.compile(
    r"((?: [a-z][a-z-]{2,30}){1,3}?) (is|are|ha(?:s|ve)|tend|(?:offer|come|cost|last|sound|fit|work"
    r"|support|deliver|provide|include|feature|pair|run|start|remain|look|feel)s?)\b([^.!?\n]{0,60})"
)
_OF_PRODUCTS = word_set("offer cost last sound fit support deliver feature pair work")
_BUYERS_VERDICTS = word_set(
    "excellent reliable unreliable affordable expensive pricey pricier overpriced durable"
)
_VERDICTS = _BUYERS_VERDICTS | word_set(
    "good great best better solid fine decent popular worth cheap cheaper comfortable well "
    "ideal recommended top superb poor worse worst choice option pick quiet sturdy"
)
"""Not "easy", "fast" or "light", which are said of anything: "Shell scripts are easy"."""
_ARTICLE_BEFORE = re.compile(
    r"(?i)\b(?:d(?:er|ie|as|e[mns])|(?:k?ein|dies|welch|ihr)e?[mnrs]?) (?:(?-i:[a-z]+) )?$"
)
_WINDOW = 40


@lru_cache(maxsize=20_000)
def form_of(written: str, name: str) -> Form:
    """Classify `written`, which spells `name` apart from case and spacing."""
    words = re.findall(r"[^\W_]+", written)
    if written.lower() == written.upper() or re.search(r"[\d+#&]|\w\.\w", written):
        return Form.NAME
    if len(written) <= 3 and name.isupper() and (len(written) <= 2 or _is_word(written)):
        if written.isupper():
            return Form.NAME if len(written) > 1 else Form.CAPITALISED
        return Form.CAPITALISED if len(written) == 3 and written.istitle() else Form.WORD
    if len(written) > 2 and not all(len(word) == 1 or _is_word(word) for word in words):
        return Form.UNLISTED if written.islower() and len(words) == 1 else Form.NAME
    if written.isupper() or any(word[1:] != word[1:].lower() for word in words):
        return Form.NAME
    if written == name and not name.islower() and len(words) > 1 and words[-1].islower():
        return Form.CAPITALISED
    main = [word for word in words if word.lower() not in MINOR_WORDS] or words
    if all(word[0].isupper() for word in main):
        return Form.TITLED if any(word[0].isupper() for word in words[1:]) else Form.CAPITALISED
    return Form.LOWER if written.islower() else Form.WORD


def is_german_noun(folded: Folded, start: int, end: int) -> bool:
    """Whether this is "eine gute Software", where the capital proves nothing."""
    return (
        language_of(folded) == "de"
        and is_everyday(folded.text[start:end], "de")
        and bool(_ARTICLE_BEFORE.search(folded.text, max(0, start - _WINDOW), start))
    )


def use_of(folded: Folded, start: int, end: int, form: Form, prompt: str = "") -> Use:
    """How the words at `folded.text[start:end]` are used, going by their neighbours."""
    text = folded.text
    written = text[start:end]
    if form is Form.WORD:
        return Use.WORD
    if form is Form.UNLISTED:
        language = language_of(folded)
        return Use.WORD if language and is_everyday(written, language) else Use.NAME
    if form is not Form.LOWER and _is_plainly_a_name(text, start, end):
        return Use.NAME
    lead = text[max(0, start - _WINDOW) : start]
    before = lead.rstrip(_OPENING)
    opens = not before or before[-1] in _SENTENCE_ENDS or _is_item_mark(before)
    opens = opens or lead[-1].isalnum()  # A line break was lost.
    if opens and before.endswith((" vs.", "e.g.", "i.e.")):
        opens = False
    previous = "" if opens else before.rpartition(" ")[2]
    after = _NEXT.match(text, end)
    assert after  # Every part of the pattern is optional.
    closing, following, third, mark = after.groups("")
    set_apart = bool(closing) and lead.endswith(("*", "_", "`", '"', "“", "["))
    if form is Form.LOWER:
        if mark[:1] == "." and mark[1:].islower():  # A domain that was found to serve as a name.
            return Use.NAME
        if _ASKED_BEFORE.search(lead) or following in ("vs", "versus", "alternatives"):
            return Use.NAME  # Prompts are often typed without capitals.
        return _lower_case_use(previous.lower(), following, mark, set_apart=set_apart)
    if mark in ("'t", "’t") or previous.lower() in _PRESSING:
        return Use.WORD
    if set_apart:
        return Use.NAME
    if following.istitle() and following.lower() in _DETERMINERS:  # A Heading In Title Case.
        return Use.WORD
    if previous in ("To", "Your", "A") or (previous == "The" and form is Form.TITLED):
        return Use.NAME if following in _AFTER_A_NAME else Use.UNCLEAR
    if _CALENDAR.fullmatch(written) and (previous.lower() in _DATING or _DATE.match(text, end)):
        return Use.UNCLEAR
    if opens and mark == ", " and form is Form.CAPITALISED and not before.endswith(tuple("-:|•")):
        return Use.NAME if _AFTER_A_COMMA.match(text, end) else Use.UNCLEAR
    in_title = following.istitle() or previous.istitle()
    if in_title and form is Form.CAPITALISED and (title := title_around(folded, start, end)):
        if title == "section":
            return Use.WORD
        # "Wave Accounting" is an option where the prompt asks about accounting.
        offered = opens and following.istitle() and _is_asked_about(following, prompt)
        is_name = offered and not _is_also_a_word(folded, prompt, written.lower())
        return Use.NAME if is_name else Use.UNCLEAR
    if not opens or form is Form.TITLED:
        return Use.NAME
    use = _opening_use(following, third, mark, before[-1:])
    if use is not Use.NAME and not (written.isascii() and language_of(folded) == "en"):
        return Use.NAME  # The tests on the next word know only English.
    if use is Use.NAME and written.lower() in MINOR_WORDS and following not in _AFTER_A_NAME:
        return Use.UNCLEAR if following else Use.NAME
    return Use.NAME if use is Use.UNCLEAR and _makes_product(folded, start, end, prompt) else use


def _is_plainly_a_name(text: str, start: int, end: int) -> bool:
    """The commonest cases, settled early for speed."""
    if text.startswith("**", end):
        return text.endswith(_BOLD_ITEM, 0, start)
    if text.startswith(_NAME_GOES_ON, end):
        return not _CALENDAR.fullmatch(text, start, end)
    return text.endswith(_NAME_FOLLOWS, 0, start) and text.startswith((",", ".", ")"), end)


def _makes_product(folded: Folded, start: int, end: int, prompt: str) -> bool:
    """Whether a sentence opens like "Apple earbuds are good", and not "Harbor fees are high".

    The things must be what the prompt asked about, or be judged as products are.
    """
    written = folded.text[start:end].lower()
    subject = _SUBJECT.match(folded.text, end)
    if not subject or written in MINOR_WORDS:
        return False
    things, verb, said = subject[1].split(), subject[2], re.findall(r"\w+", subject[3])
    if _AFTER_A_VERB.intersection(things) or things[-1] in TOPICS or things[-1] in ("and", "or"):
        return False
    if _is_also_a_word(folded, prompt, written):
        return False
    if _is_asked_about(things[-1], prompt):
        return True
    if not things[-1].endswith("s"):  # "Apple pie is good" is about no product.
        return not _BUYERS_VERDICTS.isdisjoint(said)
    return verb in _OF_PRODUCTS or not _VERDICTS.isdisjoint(said)


def _is_asked_about(thing: str, prompt: str) -> bool:
    asked = rf"(?i)\b{re.escape(thing.removesuffix('s'))}s?\b"
    return thing.lower() not in MINOR_WORDS and bool(re.search(asked, prompt))


@lru_cache(maxsize=16)
def _is_also_a_word(folded: Folded, prompt: str, word: str) -> bool:
    outside_addresses = rf"(?<![\w./-]){re.escape(word)}s?\b(?![./-]\w)"
    return bool(re.search(outside_addresses, f"{folded.text} {prompt}"))


def _opening_use(following: str, third: str, mark: str, opener: str) -> Use:
    """At the start of a sentence a capital proves nothing, so the next words decide."""
    after_colon = opener in (":", "|")
    in_list = after_colon or opener in ("-", "•")
    if not following:
        return Use.UNCLEAR if mark[:1] == "-" and mark[1:].islower() else Use.NAME
    if following in _AFTER_A_NAME or not following.islower():
        return Use.NAME
    if following in ("and", "or", "for", "if"):
        names_another = not third.islower() or (following == "for" and third not in _DETERMINERS)
        return Use.NAME if names_another or in_list else Use.UNCLEAR
    if following in _DETERMINERS or following == "to":
        return Use.WORD
    if after_colon:  # A word would usually stay in lower case here.
        return Use.NAME
    if following in _AFTER_A_VERB:
        return Use.NAME if in_list and third not in _DETERMINERS else Use.WORD
    if _is_inflected_verb(following) and third and third not in _AFTER_A_PLURAL:
        return Use.NAME
    return Use.NAME if following.endswith("ly") and _is_inflected_verb(third) else Use.UNCLEAR


def _is_inflected_verb(word: str) -> bool:
    """Whether it ends like "shines" or "tested", and has a form in -ing."""
    stem = re.sub(r"(?:e?s|ed)$", "", re.sub(r"ie[sd]$", "ys", word))
    if stem == word or not stem or word.endswith("ss"):
        return False
    return is_everyday(f"{stem}ing") or is_everyday(f"{stem}{stem[-1]}ing")


def _lower_case_use(previous: str, following: str, mark: str, *, set_apart: bool) -> Use:
    """Word lists hold some brands, and some brands style themselves in lower case."""
    heads_clause = not previous or previous.endswith(",")
    if heads_clause and following in ("is", "has", "offers", "provides"):
        return Use.NAME
    in_series = previous.endswith(",") and (following in ("and", "or") or mark[:1] == ",")
    if in_series and previous[:-1].isalpha() and not is_everyday(previous[:-1]):
        return Use.NAME
    if not previous and not following and (set_apart or mark[:1] in ("", "|", "—", "–")):
        return Use.NAME
    chosen = previous in CHOOSING and (set_apart or following in ("", "or", "for", "if"))
    return Use.NAME if chosen and mark[:1] != "-" else Use.WORD


def _is_item_mark(before: str) -> bool:
    last = before[-1]
    return (last == ")" and before[-2:-1].isdigit()) or last > "\U0001f000"


def _is_word(word: str) -> bool:
    return is_everyday(word, "ru" if "\u0400" <= word[0] <= "\u04ff" else "en")
