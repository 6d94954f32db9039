"""The names that each answer puts forward, going by its layout and by how all the answers write."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from howoften.core.discovery.answer import Answer
from howoften.core.discovery.options import Options
from howoften.core.discovery.phrases import Phrase
from howoften.core.discovery.publishers import is_publication, is_quoted
from howoften.core.discovery.rows import series_in
from howoften.core.discovery.titles import Titles
from howoften.core.discovery.usage import Reading, Usage


class Offers(NamedTuple):
    """What one answer does with names."""

    options: list[str]
    """Those that head an option."""
    in_prose: list[str]
    """Those in its sentences, if it lays out too few options."""
    labels: set[str]
    """Titles that were read as something else, such as a side of each option."""


def offers_in(answers: Sequence[Answer], usage: Usage) -> list[Offers]:
    laid_out = [series_in(answer.layout) for answer in answers]
    leads = Counter(
        name
        for series in laid_out
        for name in {name for each in series for row in each.rows for name in row.lead.names[:1]}
    )
    titles = {each: Titles(usage, leads, each) for each in {one.language for one in answers}}
    read = [
        Options(answer, series, titles[answer.language])
        for answer, series in zip(answers, laid_out, strict=True)
    ]
    # Where other lists have a sure name, one without any is a list of advice.
    any_sure = any(options.names for options in read)
    offers = []
    for answer, options in zip(answers, read, strict=True):
        names = options.names if any_sure else options.unvouched
        labels = set(options.labels).difference(names)
        is_laid_out = len(set(names)) > 1 or options.holders
        found = {} if is_laid_out else _in_prose(answer, titles[answer.language], labels)
        # An answer that sets names in bold, or lays one out, has said which of them matter.
        bold = [name for name, is_bold in found.items() if is_bold]
        offers.append(Offers(names, bold if bold or names else list(found), labels))
    return offers


def _in_prose(answer: Answer, titles: Titles, labels: set[str]) -> dict[str, bool]:
    """The names in its sentences, each with whether it is ever in bold."""
    found: dict[str, bool] = {}
    quoted: set[str] = set()
    for phrase in answer.phrases:
        for name in _names_of(phrase, titles):
            if is_publication(name) or is_quoted(answer.text, phrase.start, phrase.end):
                quoted.add(name)
            elif not _repeats_prompt(answer, phrase, name):
                found[name] = found.get(name, False) or phrase.bold
    return {name: bold for name, bold in found.items() if name not in quoted and name not in labels}


def _names_of(phrase: Phrase, titles: Titles) -> list[str]:
    usage, name = titles.usage, phrase.name
    first, _, rest = name.partition(" ")
    opens_sentence = not (phrase.inside or phrase.bold or usage.inside[name])
    if opens_sentence and not usage.is_coined(first, titles.language):
        name = rest if rest[:1].isupper() else ""  # "Try Norvik"
    return [
        each
        for each in titles.split(name)
        if each and titles.reading(each) is Reading.NAME
        if not usage.is_named_after_place(each, titles.language)
    ]


def _repeats_prompt(answer: Answer, phrase: Phrase, name: str) -> bool:
    """What a prompt names is its setting, unless the answer makes it the subject of a sentence."""
    if not answer.asks_about(name):
        return False
    following = answer.text[phrase.end : phrase.end + 40].replace("*", "").split()[:1]
    is_subject = not (phrase.inside or phrase.after) and following
    return not is_subject or answer.asks_about(f"{name} {following[0]}")
