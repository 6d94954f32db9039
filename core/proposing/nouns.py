"""The English grammar that a typed name of a trade needs to stand in a sentence."""

import re
from dataclasses import dataclass

from howoften.core.matching.words import is_everyday, lemma_of, word_set

_TAIL = re.compile(r" (?:for|with|without|that|to|from) ")
_NOT_PLURAL = ("ss", "us", "is", "ics", "aaS", "aas")
_SINGULAR_IN_S = word_set("gas news lens pilates series sales tennis diabetes canvas cms lms pos")
_PAIRS = ("glasses", "pants", "shorts", "trousers", "leggings", "tights", "clothes", "goods")
_OF_A_PEOPLE = ("an", "ese", "ish", "ch", "Thai", "Greek", "Swiss", "Christmas")
_SAID_WITH_A_VOWEL = "aefhilmnorsx"
_NO_VOWEL_SOUND = re.compile(r"uni[^nm]|u[^aeioun][aeiou]|uk|eu|one\b|onc")


@dataclass(frozen=True)
class Noun:
    """A noun phrase, such as `running shoes` or `software for dentists`."""

    start: str
    head: str
    """The word that takes the plural."""
    tail: str = ""

    @classmethod
    def of(cls, text: str) -> "Noun":
        cut = found.start() if (found := _TAIL.search(text)) else len(text)
        start, space, head = text[:cut].rpartition(" ")
        return cls(start + space, head, text[cut:])

    def __str__(self) -> str:
        return self.start + self.head + self.tail

    @property
    def is_plural(self) -> bool:
        """
        >>> [Noun.of(x).is_plural for x in ("jeans", "CRMs", "CMS", "logistics", "dental practice")]
        [True, True, False, False, False]
        """
        head = self.head
        if head.endswith("s") and not head.endswith(_NOT_PLURAL):
            return head.lower() not in _SINGULAR_IN_S
        return head.endswith(("men", "ics", "is")) and lemma_of(head, "en") not in (head, None)

    @property
    def singular(self) -> "Noun":
        if not self.is_plural:
            return self
        lemma = lemma_of(self.head, "en")
        known = lemma if lemma and lemma != self.head else None
        return Noun(self.start, known or self.head.removesuffix("s"), self.tail)

    @property
    def plural(self) -> "Noun":
        """
        >>> [str(Noun.of(x).plural) for x in ("PR agency", "CRM", "coach for runners", "handyman")]
        ['PR agencies', 'CRMs', 'coaches for runners', 'handymen']
        """
        if self.is_plural:
            return self
        head = self.head
        if re.search("[^aeiou]y$", head):
            head = head[:-1] + "ies"
        elif head.endswith("man") and lemma_of(head[:-2] + "en", "en") == head:
            head = head[:-2] + "en"
        else:
            head += "es" if head.endswith(("s", "x", "ch", "sh")) else "s"
        return Noun(self.start, head, self.tail)

    @property
    def as_adjective(self) -> str:
        """As it stands before another noun: `running shoe` brands, but `jeans` brands."""
        keeps_s = lemma_of(self.head, "en") == self.head or self.head.endswith(_PAIRS)
        return self.start + (self.head if keeps_s else self.singular.head)

    def followed_by(self, head: str) -> "Noun":
        return Noun(f"{self.start}{self.singular.head} ", head, self.tail)


def with_article(text: str) -> str:
    """
    >>> [with_article(x) for x in ("hotel", "SEO agency", "UX studio", "university", "hr tool")]
    ['a hotel', 'an SEO agency', 'a UX studio', 'a university', 'an hr tool']
    """
    word = re.split("[ -]", text)[0]
    lower = word.lower()
    is_spelt = not re.search("[aeiouy]", lower[1:]) or (
        len(word) <= 3 and (word.isupper() or not is_everyday(word))
    )
    if lower.startswith(("8", "hour", "honest", "hvac")):
        vowel = True
    elif is_spelt:
        vowel = lower[:1] in _SAID_WITH_A_VOWEL
    else:
        vowel = lower[:1] in "aeiou" and not _NO_VOWEL_SOUND.match(lower)
    return f"{'an' if vowel else 'a'} {text}"


def in_a_sentence(text: str) -> str:
    """Without the capitals of a title. Acronyms and names keep theirs.

    >>> [in_a_sentence(x) for x in ("Running Shoes", "Thai Restaurant", "CRM Software", "DENTIST")]
    ['running shoes', 'Thai restaurant', 'CRM software', 'dentist']
    """
    words = re.findall(r"[^\W\d_]+", text)
    is_title = all(word[0].isupper() or len(word) <= 4 for word in words)

    def plain(found: re.Match[str]) -> str:
        word, lower = found[0], found[0].lower()
        is_common = is_everyday(word) or is_everyday(word.removesuffix("s"))
        if word.isupper() and not text.startswith(f"{word[0]}-", found.start()):
            return lower if is_common and len(word) > 4 else word
        if word.endswith(_OF_A_PEOPLE) and lemma_of(word, "en") == word:
            return word
        if found.start() and not is_title:
            return word
        return lower if word.istitle() and is_common else word

    return re.sub(r"[^\W\d_]+", plain, text)
