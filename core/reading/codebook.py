"""The English words and phrases that the labelling rules go by.

Phrases are written as in `Folded.words`: lower case, with a space for an apostrophe or a hyphen.
Where two overlap, the longer one wins.
"""

from enum import Enum, auto


class Cue(Enum):
    ACCLAIM = auto()
    PRAISE = auto()
    DRAWBACK = auto()
    FAULT = auto()
    ENDORSEMENT = auto()
    REJECTION = auto()
    """Counts only when aimed at the brand: "avoid Norvik", not "Norvik helps you avoid fees"."""
    DISMISSAL = auto()
    """A rejection of whatever the passage is about."""
    NEGATION = auto()
    CONTRAST = auto()
    CONDITION = auto()
    IDIOM = auto()
    """Holds a cue word without meaning it."""


_PHRASES = {
    Cue.ACCLAIM: """
        best, excellent, outstanding, superb, exceptional, fantastic, amazing, brilliant, ideal,
        perfect, wonderful, awesome, terrific, strongest, leader, leaders, leading, winner,
        wins, excels, shines, standout, stands out, gold standard, top rated, top notch,
        top tier, unbeatable, unmatched, hard to beat, can t go wrong, cannot go wrong,
        can t beat, love, loved, favorite, favourite, second to none, nothing beats, no brainer,
        first rate""",
    Cue.PRAISE: """
        good, great, solid, strong, better, reliable, dependable, trusted, trustworthy,
        reputable, popular, powerful, robust, capable, impressive, easy, easier, easiest,
        intuitive, simple, simplest, user friendly, beginner friendly, affordable, cheap,
        cheaper, cheapest, inexpensive, cost effective, fast, faster, fastest, smooth,
        smoothest, seamless, seamlessly, flexible, versatile, generous, polished, comprehensive,
        comfortable, durable, secure, safe, safest, accurate, helpful, useful, effective,
        efficient, responsive, praised, renowned, well regarded, highly rated, well rated,
        works well, high quality, superior, decent, nice, suits, suitable, suited, worth,
        worthwhile, competitive, outperforms, beats, leads, front runner, front runners,
        impress, impresses, contender, contenders""",
    Cue.DRAWBACK: """
        expensive, pricey, pricier, costly, costs more, limited, limiting, lacks, lacking, slow,
        slower, clunky, dated, outdated, complicated, confusing, difficult, harder, steep, weak,
        weaker, restrictive, drawback, drawbacks, downside, downsides, cons, overkill, mediocre,
        bloated, cumbersome, inconsistent, struggles, lags, falls short, falls behind,
        hidden fees, complaints, complain, fails, outages, problems, flimsy, uncomfortable,
        risky, less capable, less reliable, less polished, less suitable, less flexible,
        hard to use, underwhelming""",
    Cue.FAULT: """
        bad, poor, poorly, terrible, awful, horrible, dreadful, worst, worse, weakest, inferior,
        unreliable, unstable, unsafe, insecure, untrustworthy, unusable, useless, buggy, broken,
        crashes, overpriced, overrated, disappointing, disappoint, disappoints, frustrating,
        scam, rip off, waste of, criticised, criticized, discontinued, shut down, hate""",
    Cue.ENDORSEMENT: """
        recommend, recommends, recommended, recommending, recommendation, recommendations,
        suggest, choose, pick, picks, choice, choices, try, consider, go with, go for, opt for,
        start with, stick with, switch to, look at, check out, go to, worth a look,
        worth trying, worth considering, worth it, options include, options are,
        alternatives include, an option, another option, good option, great option,
        solid option, good fit, your best bet, way to go, shortlist""",
    Cue.REJECTION: """
        avoid, avoiding, skip, ditch, steer clear of, stay away from, keep away from, pass on,
        advise against, recommend against, caution against, instead of, rather than, don t use,
        do not use, don t buy, do not buy, never use, never buy, wouldn t use, would not use,
        wouldn t buy, would not buy, shouldn t use, should not use, don t bother with""",
    Cue.DISMISSAL: """
        be avoided, best avoided, one to avoid, one to skip, look elsewhere, hard to recommend,
        difficult to recommend""",
    Cue.NEGATION: """
        not, no, never, neither, nor, without, hardly, barely, fails to, cannot, far from,
        no longer, isn t, aren t, wasn t, weren t, don t, doesn t, didn t, won t, wouldn t,
        can t, couldn t, shouldn t, hasn t, haven t""",
    Cue.CONTRAST: "but, however, though, although, yet, whereas",
    Cue.CONDITION: "if, unless, provided that, provided you, as long as, only when, only for",
    Cue.IDIOM: """
        not only, not just, no doubt, no wonder, no matter, at best, best practices, best known,
        no single best, leading to, leads to, pros and cons, hesitate to, wouldn t hesitate to,
        don t hesitate to, a good deal of, a great deal of, limited time, limited edition,
        no code, no cost, even if""",
}

CUES: dict[str, Cue] = {
    " ".join(phrase.split()): cue for cue, text in _PHRASES.items() for phrase in text.split(",")
}
WEIGHTS = {Cue.ACCLAIM: 2, Cue.PRAISE: 1, Cue.DRAWBACK: -1, Cue.FAULT: -2}
