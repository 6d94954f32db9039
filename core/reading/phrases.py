"""The phrases that set what is said of a brand apart from what is said of its rivals."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from howoften.core.matching.words import word_set
from howoften.core.reading.themes import Theme, tokens_of

FEWEST_ANSWERS = 50

FUNCTION_WORDS = word_set(
    """
    a about above across after again against all almost along already also although always am among
    an and another any anything are aren around as at away be because been before being below
    between both but by can cannot could d did do does doesn doing don down during e each eg either
    else especially etc even ever every everything for from further g had has have having he her
    here him his how however i if in inside instead into is isn it its itself just less like ll m
    many may me might more most much must my near need needs neither no nor not now of off often on
    once one only onto or other others our out over own per plus quite rather re really s same she
    should since so some something still such t than that the their them then there these they this
    those though through to too toward two under unless until up upon us usually ve very via vs was
    we well were what when where whether which while who whole whose why will with within without
    won would yes yet you your yours
    """
)
# These fit any brand in any trade, so they name no reason to choose one.
_EMPTY_WORDS = word_set(
    """
    add adds alternative alternatives answer available based best better bottom called choice
    choose cited clear com come comes common commonly compared comparison comparisons consider
    considered current currently default describe described excellent feature features fit fits
    frequently generally get gets give gives go good got great highlighted ideal include includes
    including keep known let lets line list live look looking lot main mainly make makes matter
    matters mentioned mo month mostly named new note notes offer offering offers option options
    overall particularly people pick picks plan plans popular prefer pro probably product products
    provide provides ranked ranks recommend recommendation recommended repeatedly report reported
    reports result results review reviewers reviews right run runs said say says see set several
    short solid source sources start starting starts stay strong stronger strongest suggest take
    thing things tool tools top try typically use used user users uses using want wants way widely
    work working works worth year years
    change changes founded person
    """
)
_WORD_OR_BREAK = re.compile(r"\w++(?:[-‑'’]\w++)*+|\S")
_LONGEST = 3
_SHORTEST_WORD = 6
_LONE_WORD = 0.6
_PRIOR_WEIGHT = 0.1
_LEAST_Z = 1.96
_LEAST_SHARE = 0.04
_LEAST_ANSWERS = 4
_SAME_PHRASE = 0.6

Phrase = tuple[str, ...]


def distinctive_phrases(
    own: Sequence[str], others: Sequence[str], *, taken: Collection[str] = (), most: int = 10
) -> list[Theme]:
    """Each text is all that one answer says of one brand, with its names as NUL.

    Phrases are ranked by log-odds with an informative prior, as in Monroe, Colaresi and Quinn
    (2008), Political Analysis 16, 372–403. A phrase counts once an answer. `taken` are keywords.
    """
    if len(own) < FEWEST_ANSWERS or not others:
        return []
    ours, theirs = Counter[Phrase](), Counter[Phrase]()
    for text in own:
        ours.update(set(_phrases(text)))
    for text in others:
        theirs.update(set(_phrases(text)))
    least = max(_LEAST_ANSWERS, _LEAST_SHARE * len(own))
    totals = ours.total(), theirs.total()
    scores = {
        phrase: log_odds_z(count, totals[0], theirs[phrase], totals[1])
        for phrase, count in ours.items()
        if count >= least and count / len(own) > theirs[phrase] / len(others)
    }
    ranked = sorted(
        (phrase for phrase, z in scores.items() if z >= _LEAST_Z),
        # A lone word seldom makes a point, so it needs more evidence.
        key=lambda phrase: (-scores[phrase] * (1 if phrase[1:] else _LONE_WORD), phrase),
    )
    covered = [stems for keyword in taken if (stems := _stems(tokens_of(keyword)))]
    words_used: set[str] = set()
    themes: list[Theme] = []
    for phrase in ranked:
        stems = _stems(phrase)
        if stems <= words_used or any(each <= stems for each in covered):
            continue
        longer = [other for other in ranked if len(other) > len(phrase) and stems < _stems(other)]
        name = next((one for one in longer if ours[one] >= _SAME_PHRASE * ours[phrase]), phrase)
        scattered = sum(ours[one] for one in longer) >= _SAME_PHRASE * ours[phrase]
        if (scattered and len(name) == 1) or any(each <= _stems(name) for each in covered):
            continue
        covered += [stems, *(_stems(pair) for pair in pairwise(name))]
        words_used |= _stems(name)
        themes.append(Theme(_as_written(name, own), (" ".join(name),)))
        if len(themes) == most:
            break
    return themes


def log_odds_z(ours: int, our_total: int, theirs: int, their_total: int) -> float:
    """The difference in log-odds over its standard error.

    >>> round(log_odds_z(30, 1000, 10, 1000), 2)
    2.85
    """
    prior, priors = _PRIOR_WEIGHT * (ours + theirs), _PRIOR_WEIGHT * (our_total + their_total)
    odds = [
        (count + prior) / max(total + priors - count - prior, prior)
        for count, total in ((ours, our_total), (theirs, their_total))
    ]
    return math.log(odds[0] / odds[1]) / math.sqrt(1 / (ours + prior) + 1 / (theirs + prior))


def _phrases(text: str) -> Iterator[Phrase]:
    """Runs of up to three telling words. A hyphenated word is one word, and always telling."""
    run: list[Phrase] = []
    for written in _WORD_OR_BREAK.findall(text):
        word = _telling(written)
        run = [*run[1 - _LONGEST :], word] if word else []
        phrase: Phrase = ()
        for earlier in reversed(run):
            phrase = earlier + phrase
            if phrase[1:] or len(phrase[0]) >= _SHORTEST_WORD:
                yield phrase


@lru_cache(maxsize=50_000)
def _telling(written: str) -> Phrase:
    parts = tuple(tokens_of(written))
    if not parts or not all(map(str.isalpha, parts)) or "'" in written or "’" in written:
        return ()
    empty = parts[0] in FUNCTION_WORDS or parts[0] in _EMPTY_WORDS or parts[0].endswith("ly")
    return () if empty and not parts[1:] and not (written[1:] and written.isupper()) else parts


def _stems(words: Iterable[str]) -> set[str]:
    return {word[:4] for word in words}


def _as_written(phrase: Phrase, texts: Sequence[str]) -> str:
    """With its usual capitals and hyphens."""
    pattern = re.compile(r"(?i)\b" + r"\W{1,2}".join(map(re.escape, phrase)) + r"\b")
    forms = Counter(found[0] for text in texts if (found := pattern.search(text)))
    usual = forms.most_common(1)[0][0].replace("‑", "-") if forms else " ".join(phrase)
    return usual if usual[1:2].isupper() else usual[0].upper() + usual[1:]
