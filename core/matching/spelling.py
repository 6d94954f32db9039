"""The ways in which one name can be written, and where a word ends in each script."""

import re
from functools import cached_property
from itertools import pairwise

from howoften.core.matching.folding import Folded
from howoften.core.matching.names import is_letter

_ALPHABETS = "0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0370-\u0587"
_ARABIC = "\u0621-\u064a\u066e-\u06d3"
_HEBREW = "\u05d0-\u05ea"
_INDIC = "\u0900-\u0963\u0970-\u0dff"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_HANGUL = "\uac00-\ud7a3"
_THAI = "\u0e01-\u0e4e"
_HAN_AND_OTHERS = "\u0e80-\u109f\u1780-\u17ff\u3005-\u3096\u3400-\u9fff\U00020000-\U0003134f"
# For a name that starts or ends with one of these letters: what may come before it, and after it.
_EDGES = [
    # Arabic and Hebrew attach "and", "with", "for" and "the" to the next word.
    (
        _ARABIC,
        f"(?:(?<![{_ARABIC}])|(?<=(?<![{_ARABIC}])[وفبلك])"
        f"|(?<=(?<![{_ARABIC}])(?:[وف][بلك]|ال|لل))|(?<=(?<![{_ARABIC}])[وفبك]ال))",
        f"(?![{_ARABIC}])",
    ),
    (
        _HEBREW,
        f"(?:(?<![{_HEBREW}])|(?<=(?<![{_HEBREW}])[ובלמהשכ])|(?<=(?<![{_HEBREW}])[וש][בלמה]))",
        f"(?![{_HEBREW}])",
    ),
    # The Dravidian scripts attach endings; the other Indic ones space their words.
    ("\u0b80-\u0d7f", f"(?<![{_INDIC}])", ""),
    (_INDIC, f"(?<![{_INDIC}])", f"(?![{_INDIC}])"),
    # One or two more kana make another word; three or more make a compound, such as a shop.
    (
        _KATAKANA,
        f"(?<![{_KATAKANA}])",
        f"(?![ァィゥェォッャュョンー]|[{_KATAKANA}]{{1,2}}+(?![{_KATAKANA}]))",
    ),
    # A particle may follow, or a second word of at least two syllables.
    (
        _HANGUL,
        f"(?<![{_HANGUL}])",
        f"(?![{_HANGUL}](?<![은는이가을를의에와과도로만나랑요다야란라인일사])(?![{_HANGUL}]))",
    ),
    # A vowel or tone mark beside the name would belong to one of its syllables.
    (_THAI, "(?<![\u0e40-\u0e44\u0e31])", "(?![\u0e30-\u0e3a\u0e45\u0e47-\u0e4e])"),
    (_HAN_AND_OTHERS, "", ""),
    (_ALPHABETS, f"(?<![{_ALPHABETS}])", f"(?![{_ALPHABETS}])"),
]
_CYRILLIC_STEM = re.compile("([а-яіїє]{3,}?)([аяь]?)", re.IGNORECASE)
_CYRILLIC_ENDING = "(?:ами|ові|ах|ам|ов|ом|ем|ой|ей|ою|[аяуюеыиіь])"
_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])"
    r"|(?<=[ -~])(?=[\u0590-\U0003134f])|(?<=[\u0590-\U0003134f])(?=[ -~])"
)
_SPACE = r"(?:-|・|[ \t]{0,3}+(?:\r?\n[ \t]{0,3}+)?)"
_MARKUP = r"[*_`\\®™]{0,4}+"
_PLAIN = re.compile(r"[A-Za-z][ -~’]+[A-Za-z]")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})


class Spelling:
    """One name, ready to be looked for in folded text, in any case and however it is spaced."""

    def __init__(self, name: str) -> None:
        self.name = Folded(name).text.strip()
        self._words, self._gaps = _split(self.name)
        if self._words and (parts := _CYRILLIC_STEM.fullmatch(self._words[-1])):
            self._words[-1] = parts[1]
            self._ending = _CYRILLIC_ENDING + ("" if parts[2] else "?")
            if len(parts[0]) < 4:
                self._ending = parts[2]
        else:
            self._ending = ""
        self._symbols_before = re.sub(r"[^+#]", "", self._gaps[0])
        self.may_be_joined = bool(_PLAIN.fullmatch(self.name))
        """Whether it can be told apart with other letters attached."""

    @property
    def anchors(self) -> list[str]:
        """Lower-case strings, one of which starts wherever the name's first word does.

        ASCII ones are for `Folded.words`, and may begin with the space before the word.
        """
        if not self._words:
            return []
        first, *rest = (word.lower().replace("ς", "σ") for word in self._words)
        if not first.isascii():
            return [first]
        if not rest or not rest[0].isascii():
            return [first if self.may_be_joined else f" {first} "]
        first = first if self.may_be_joined else f" {first}"
        anchors = [f"{first}{rest[0]}", f"{first} {rest[0]}", f"{first}  "]
        return [*anchors, f"{first} and "] if "&" in self._gaps[1] else anchors

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches the whole name at the start of its first word."""
        words, (_, *gaps, tail) = self._words, self._gaps
        before = _edges(words[0][0])[0]
        if self._symbols_before:
            before = f"(?<={re.escape(self._symbols_before)})"
        after = _edges(words[-1][-1])[1]
        if symbols := re.sub(r"[^+#]", "", tail):
            after = r" ?\\?" + r"\\?".join(map(re.escape, symbols)) + r"(?![+#])"
        elif "(" in "".join(gaps) and ")" in tail:
            after += r"\)?"
        elif len(self.name) == 1:
            after += "(?![+#])"
        return re.compile(f"{before}(?i:{self._body}{self._ending}){after}")

    @cached_property
    def letters(self) -> re.Pattern[str]:
        """Like `pattern`, whatever stands on either side."""
        return re.compile(self._body, re.IGNORECASE)

    @property
    def _body(self) -> str:
        first, *rest = map(re.escape, self._words)
        gaps = map(_gap_pattern, self._gaps[1:-1])
        return first + "".join(gap + word for gap, word in zip(gaps, rest, strict=True))


def spellings(name: str) -> list[Spelling]:
    """The spellings of a name: as typed, and with German umlauts written out.

    >>> [spelling.name for spelling in spellings("Grün")]
    ['Grun', 'Gruen']
    """
    return [Spelling(form) for form in dict.fromkeys((name, name.translate(_UMLAUTS)))]


def _split(name: str) -> tuple[list[str], list[str]]:
    """A name's words, and what lies before, between and after them."""
    name = _WORD_BREAK.sub(" ", re.sub(r"(?i)(?<=\w) and (?=\w)", "&", name))
    letters = "".join("w" if is_letter(character) else " " for character in name)
    spans = [(0, 0), *(word.span() for word in re.finditer("w+", letters)), (len(name), 0)]
    words = [name[start:end] for start, end in spans[1:-1]]
    return words, [name[left[1] : right[0]] for left, right in pairwise(spans)]


def _gap_pattern(gap: str) -> str:
    marks = gap.replace(" ", "").replace("-", "")
    if marks == "&":
        middle = r" ?(?:\\?&|\+|and) ?"
    elif marks in ("'", "’", "`", "´"):
        middle = "['’`´]?"
    elif marks.strip("+#") != marks:
        middle = f" ?{re.escape(marks)} ?"
    elif marks:
        middle = f"(?: ?{re.escape(marks)})?{_SPACE}"
    else:
        middle = _SPACE
    return _MARKUP + middle + _MARKUP


def _edges(letter: str) -> tuple[str, str]:
    if letter.isascii():
        return _EDGES[-1][1:]
    for letters, before, after in _EDGES:
        if re.match(f"[{letters}]", letter):
            return before, after
    return r"(?<![^\W_])", r"(?![^\W_])"
