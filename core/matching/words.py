"""Which words are everyday ones, and which language a text is in."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from howoften.core.matching.folding import Folded, beyond_ascii

# Common words that mark a language, without accents. None of the others' is common in English.
_MARKERS = {
    language: frozenset(words.encode().split())
    for language, words in {
        "en": "the and with you your that this are it its from which have has if or but not best "
        "what there can they about would",
        "de": "der das und ist sind nicht mit fur ein eine auch sich ich oder sehr empfehle bietet",
        "es": "el los las es una para por con que muy mejor pero del y opcion recomiendo ofrece",
        "fr": "le les est une des du et pour avec que qui pas sont tres vous je meilleur mais dans",
        "it": "il gli una che di della sono molto migliore piu anche offre consiglio ottimo scelta",
        "nl": "het een van voor niet zijn ook maar ik je goed beste goede biedt zeer",
        "pt": "uma um para que nao mais muito melhor voce sao dos em opcao recomendo oferece",
        "da": "og er ikke til af det jeg har som eller pa kan hvis meget bedst bedste godt nogle",
        "nb": "og er ikke til av det jeg har som eller pa kan hvis mye gode bra godt noen",
        "sv": "och ar inte att av det jag har som eller pa kan ett mycket bast basta bra ocksa",
        "fi": "ja ei etta tai myos ovat hyva paras mutta jos kanssa sopii tarjoaa joka minulla ole",
        "is": "og er ekki ad sem fyrir eg med eda mjog eru gott godur einnig",
        "pl": "jest nie sie dla oraz lub ktory bardzo najlepszy polecam oferuje czy jesli ze",
        "cs": "jsou neni nebo ktery velmi nejlepsi doporucuji nabizi pokud ze je jako",
    }.items()
}
_ENGLISH = _MARKERS["en"]
_FOREIGN = frozenset[bytes]().union(*_MARKERS.values()) - _ENGLISH
_LOWER_CASE_WORD = re.compile(r"(?<![\w./'’])[a-z]{2,}\b(?!['’]|\.\w|:/)")
_GLANCE = 200
_SAMPLE = 400


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


MINOR_WORDS = word_set("a an and at by de for in of on or s the to with")
"""They stay in lower case in a title."""


@lru_cache(maxsize=50_000)
def is_everyday(word: str, language: str = "en") -> bool:
    """Whether the language's word list holds the word in lower case, or as a German noun.

    >>> is_everyday("Harbor"), is_everyday("Adidas"), is_everyday("Магнит", "ru")
    (True, False, True)
    """
    words = _word_list(language)
    return word.isalpha() and (word.lower() in words or (language == "de" and word in words))


@lru_cache(maxsize=5_000)
def lemma_of(word: str, language: str) -> str | None:
    """The dictionary form of a word, if the language's word list holds it."""
    words = _word_list(language)
    return words.get(word) or words.get(word.lower())


@lru_cache(maxsize=1)  # Several rules ask about the text in hand.
def language_of(folded: Folded) -> str | None:
    """The language of a text's opening, if it is one of `_MARKERS`, and otherwise `None`.

    Text with nothing but names and numbers passes as English.

    >>> [language_of(Folded(text)) for text in ("1. Norvik 2. Zento", "Norvik ist gut", "推荐")]
    ['en', 'de', None]
    """
    if not folded.other_scripts and len(_ENGLISH.intersection(folded.words[:_GLANCE].split())) >= 4:
        return "en"
    sample = folded.text[:_SAMPLE]
    words = set(folded.words[:_SAMPLE].split())
    english = len(words & _ENGLISH)
    other_letters = 0 if sample.isascii() else sum(map(str.isalpha, beyond_ascii(sample)))
    if other_letters > 8 * english:
        return None
    if len(words & _FOREIGN) > english:
        return max(_MARKERS, key=lambda language: len(words & _MARKERS[language]))
    if english >= 3:
        return "en"
    plain = _LOWER_CASE_WORD.findall(sample)
    unknown = sum(not is_everyday(word) for word in plain)
    return "en" if unknown <= max(english, len(plain) / 3) else None


@cache
def _word_list(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary(language)


CHOOSING = word_set("try use choose pick recommend suggest consider prefer")
