"""Things to do, each with its object, its evidence, its prompts and the most that it could add.

Prompts that scored badly rise by chance alone. So sites and prompts are picked on some of the days
only, and the check of a finished action takes its baseline from the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import numpy as np

from howoften.core.findings.complaints import Complaint, Objection, touched
from howoften.core.findings.evidence import Evidence
from howoften.core.findings.gaps import Gap
from howoften.core.findings.moves import Move
from howoften.core.findings.results import FEWEST_ANSWERS, Behind, Finding
from howoften.core.findings.sources import (
    CitedNotNamed,
    OwnSources,
    Place,
    open_place,
    profiled,
    rivals_in,
)
from howoften.core.stats.counts import Bools, Floats, Ints, divide

ActionKind = Literal[
    "correct",
    "win_back",
    "get_listed",
    "name_brand",
    "reach",
    "write",
    "contest",
    "answer",
    "keep",
]
MOST_ACTIONS = 8
SMALLEST_GAIN = 0.005
_PROMPTS, _PROMPTS_OF_A_SITE = 3, 6
_MOST_SITES, _SITES_TRIED = 3, 15
_FEWEST_LOST = 3
_RARELY, _CLEARLY = 0.25, 0.1
_LONGEST_BLOCK = 7
_WEIGHTS: dict[ActionKind, float] = {"win_back": 3, "name_brand": 2, "get_listed": 1.5, "reach": 1}
"""What a point counts for where it is not a half: a named page is nearer than new writing."""


@dataclass(frozen=True, kw_only=True)
class Action:
    kind: ActionKind
    brand: str
    prompts: tuple[str, ...]
    """Those that it aims at, and on which it will be checked."""
    gain: float
    """The most that it could add to the headline: all its `answers` would have to be won."""
    answers: int
    """Those that it could win; for `keep`, `correct` and `answer`, those that it concerns."""
    of: int
    """Out of so many that cite its place, or on its prompts; or that name the brand."""
    behind: Behind
    picked_on: tuple[date, ...]
    """The days that must stay out of its baseline."""
    places: tuple[Place, ...] = ()
    engines: tuple[str, ...] = ()
    """Those that it aims at. Empty for all, like `markets`."""
    markets: tuple[str, ...] = ()
    topic: str | None = None
    rivals: tuple[str, ...] = ()
    """Who is named in its answers, most often first."""
    complaint: Complaint | None = None
    from_memory: bool = False
    """Its engines cite no sources."""
    protects: float = 0.0
    """The part of the headline that it looks after, where it adds none."""

    @property
    def target(self) -> str | None:
        """Its page or site; `None` if its object is its prompts."""
        if self.complaint:
            return self.complaint.page
        return self.places[0].name if self.places else None

    @property
    def key(self) -> str:
        """The same from day to day, while its evidence changes."""
        if self.complaint:
            return f"{self.kind} {self.complaint.words}"
        sites = [place.site.name for place in self.places[:1]]
        about = sites or [*self.engines, *self.markets, *filter(None, [self.topic])]
        return " ".join([self.kind, *sorted(about or self.prompts)])


def picking_days(days: Ints) -> Ints:
    """Every other block of days, from the latest back.

    Blocks are a quarter of the days and a week at most, as some engines repeat yesterday's answer.

    >>> picking_days(np.arange(8)).tolist(), picking_days(np.arange(3)).tolist()
    ([2, 3, 6, 7], [0, 2])
    """
    block = int(np.clip(len(days) // 4, 1, _LONGEST_BLOCK))
    return np.asarray(days[np.arange(len(days))[::-1] // block % 2 == 0])


def actions(
    evidence: Evidence,
    findings: Sequence[Finding],
    untrue: Sequence[Complaint] = (),
    done: Sequence[tuple[str, Sequence[str]]] = (),
) -> list[Action]:
    """The most promising first. `done` has the key and the prompts of each that is under way."""
    if not evidence.in_play.any():
        return []
    picker = _Picker(evidence, {prompt for _, prompts in done for prompt in prompts})
    found = [picker.about("correct", claim) for claim in untrue]
    for finding in findings:
        found += picker.for_finding(finding)
    keys = {key for key, _ in done}
    listings = [each for each in picker.listings() if each.key not in keys]
    found += [*listings[:_MOST_SITES], *picker.writing()]
    worth = [
        each
        for each in found
        if each.key not in keys and each.prompts and (each.protects or each.gain >= SMALLEST_GAIN)
    ]
    return sorted(worth, key=_promise, reverse=True)[:MOST_ACTIONS]


def _promise(action: Action) -> tuple[bool, float]:
    """What a person has marked as untrue comes before all else."""
    points = action.gain + action.protects
    return action.kind == "correct", points * _WEIGHTS.get(action.kind, 0.5)


class _Picker:
    def __init__(self, evidence: Evidence, worked_on: set[str]) -> None:
        self.evidence, self.answers = evidence, evidence.answers
        self.days = picking_days(np.unique(self.answers.days[evidence.in_play]))
        self.picking = evidence.in_play & np.isin(self.answers.days, self.days)
        self.missing = evidence.in_play & ~self.answers.named
        self.texts, prompts = np.unique(evidence.labels["prompt"], return_inverse=True)
        self.prompts = prompts[self.answers.cells]
        """Each answer's place in `texts`."""
        self.taken = np.isin(self.texts, list(worked_on))
        """Prompts that some writing is already aimed at."""

    def for_finding(self, finding: Finding) -> Iterator[Action]:
        if isinstance(finding, Gap):
            yield from self._reach(finding)
        elif isinstance(finding, Move) and finding.tone == "risk":
            yield self._win_back(finding)
        elif isinstance(finding, Objection):
            yield self.about("answer", finding.complaint)
        elif isinstance(finding, CitedNotNamed):
            citing = self._citing(finding.place)
            yield self._at("name_brand", finding.place, citing, citing & self.missing)
        elif isinstance(finding, OwnSources):
            yield from self._keep(finding)

    def listings(self) -> list[Action]:
        """Sites on which the brand is evidently missing: where they are cited, it does worse."""
        evidence, named, found = self.evidence, self.answers.named, []
        sourced = self.picking & self.answers.cites
        usual = named[sourced].mean() if sourced.any() else 0
        sites = profiled(evidence, self.picking & self.missing, 2)
        for code in [code for code, site in sites if site.open][:_SITES_TRIED]:
            citing = evidence.in_play & self.answers.sites.citing(code)
            lost, rate = citing & self.missing, named[citing & self.picking].mean()
            if lost.sum() >= _FEWEST_LOST and (rate < _RARELY or rate < usual - _CLEARLY):
                found.append(self._at("get_listed", open_place(evidence, code, lost), citing, lost))
        return sorted(found, key=_promise, reverse=True)

    def writing(self) -> Iterator[Action]:
        """Prompts on which nobody is settled; then those that one rival holds."""
        settled = self.evidence.limits.stable_from
        own = self._rates(self.answers.named)
        names = list(self.answers.rivals)
        theirs = np.array([np.zeros_like(own), *map(self._rates, self.answers.rivals.values())])
        room = self._lost(self.picking) * (own < settled)
        held, unsettled = theirs.max(axis=0) >= settled, theirs.max(axis=0) < settled - _CLEARLY
        yield self._for_prompts("write", room * unsettled, self.evidence.in_play)
        if names:
            holder = theirs[1:].argmax(axis=0)
            main = np.bincount(holder, room * held * ~self.taken).argmax()
            room = room * held * (holder == main)
            yield self._for_prompts("contest", room, self.evidence.in_play, rivals=(names[main],))

    def about(self, kind: ActionKind, complaint: Complaint) -> Action:
        saying = np.isin(self.answers.ids, complaint.run_ids)
        return self._action(
            kind,
            self._top(self._sum(saying), _PROMPTS),
            gain=0.0,
            answers=len(complaint.run_ids),
            of=complaint.share.n,
            behind=Behind(self.evidence.span, run_ids=complaint.run_ids),
            complaint=complaint,
            protects=touched(self.evidence, complaint),
        )

    def _reach(self, gap: Gap) -> Iterator[Action]:
        """The lower side of a gap. Below one strong topic lies all the rest, which is no object."""
        if gap.above and (gap.grouping == "topic" or gap.tone == "win"):
            return
        low = np.isin(self.evidence.cell_ids, list(gap.low_cell_ids))
        among = self.evidence.in_play & low[self.answers.cells]
        names = self.evidence.names(gap.grouping, low)
        if gap.grouping == "topic":
            yield self._for_prompts(
                "reach", self._lost(among & self.picking), among, topic=names[0]
            )
            return
        # An engine or market is furthest behind where the others name the brand.
        elsewhere = self._rates(self.answers.named, ~among)
        room = self._lost(among & self.picking) * elsewhere
        lost = among & self.missing
        yield self._action(
            "reach",
            self._top(room, _PROMPTS_OF_A_SITE),
            gain=gap.room,
            answers=int(lost.sum()),
            of=int(among.sum()),
            behind=self.evidence.behind_answers(lost),
            rivals=rivals_in(self.evidence, lost),
            from_memory=set(names) == set(gap.citing_nothing),
            **{f"{gap.grouping}s": names},
        )

    def _win_back(self, move: Move) -> Action:
        """Its baseline is the days since the fall, less those that picked its prompts."""
        evidence, answers = self.evidence, self.answers
        cells = np.isin(evidence.cell_ids, list(move.cell_ids))[answers.cells]
        since = (move.why.began or move.periods.after.first).toordinal()
        earlier, later = cells & (answers.days < since), cells & (answers.days >= since)
        days = picking_days(np.unique(answers.days[later]))
        picking = later & np.isin(answers.days, days)
        fell = divide(self._sum(earlier & answers.named), self._sum(earlier)) * self._sum(picking)
        lost, named = later & ~answers.named, {"engine": "engines", "market": "markets"}
        aimed = {named[move.grouping]: (move.subject,)} if move.grouping in named else {}
        unfit = np.union1d(days, evidence.counts.days[evidence.counts.days < since])
        return self._action(
            "win_back",
            self._top(fell - self._sum(picking & answers.named), _PROMPTS_OF_A_SITE),
            gain=move.stake,
            answers=int(lost.sum()),
            of=int(later.sum()),
            behind=evidence.behind_answers(lost, move.periods.after),
            picked_on=tuple(map(date.fromordinal, unfit.tolist())),
            topic=move.subject if move.grouping == "topic" else None,
            rivals=tuple(each.name for each in move.why.rivals),
            **aimed,
        )

    def _keep(self, finding: OwnSources) -> Iterator[Action]:
        """Only where the brand has an entry or a page of its own that it can look after."""
        places = [
            one
            for one in finding.places
            if one.site.kind == "directory" or (one.site.ours and one.page)
        ]
        if places:
            named = self.evidence.in_play & self.answers.named
            resting = named & np.any([self._citing(place) for place in places], axis=0)
            yield self._action(
                "keep",
                self._top(self._sum(resting), _PROMPTS_OF_A_SITE),
                gain=0.0,
                answers=int(resting.sum()),
                of=int(named.sum()),
                behind=self.evidence.behind_answers(resting),
                places=tuple(places),
                protects=self.evidence.points(resting),
            )

    def _at(self, kind: ActionKind, place: Place, citing: Bools, lost: Bools) -> Action:
        # At most half of the prompts, so that the others can show what would have happened anyway.
        most = int(np.clip(len(self.texts) // 2, 1, _PROMPTS_OF_A_SITE))
        return self._action(
            kind,
            self._top(self._sum(lost & self.picking), most),
            gain=self.evidence.points(lost),
            answers=int(lost.sum()),
            of=int(citing.sum()),
            behind=self.evidence.behind_answers(lost),
            places=(place,),
            rivals=rivals_in(self.evidence, lost),
        )

    def _for_prompts(self, kind: ActionKind, room: Floats, among: Bools, **more: Any) -> Action:
        chosen = self._top(room * ~self.taken, _PROMPTS)
        asked = among & np.isin(self.prompts, chosen)
        lost = asked & self.missing
        if lost.sum() < FEWEST_ANSWERS:
            chosen = chosen[:0]
        return self._action(
            kind,
            chosen,
            gain=self.evidence.points(lost),
            answers=int(lost.sum()),
            of=int(asked.sum()),
            behind=self.evidence.behind_answers(lost),
            **{"rivals": rivals_in(self.evidence, lost)} | more,
        )

    def _action(self, kind: ActionKind, prompts: Ints, **facts: Any) -> Action:
        facts.setdefault("picked_on", tuple(map(date.fromordinal, self.days.tolist())))
        texts = tuple(self.texts[prompts])
        if "places" not in facts and "complaint" not in facts:
            self.taken[prompts] = True
        return Action(kind=kind, brand=self.evidence.brand, prompts=texts, **facts)

    def _citing(self, place: Place) -> Bools:
        sites = self.answers.sites
        return self.evidence.in_play & sites.citing(int(np.argmax(sites.names == place.site.name)))

    def _sum(self, answers: Bools) -> Floats:
        return np.bincount(self.prompts, answers, len(self.texts)).astype(float)

    def _rates(self, named: Bools, among: Bools | bool = True) -> Floats:
        return divide(self._sum(named & among & self.picking), self._sum(among & self.picking))

    def _lost(self, among: Bools) -> Floats:
        """The share of each prompt's answers, among these, that leave the brand out."""
        return divide(self._sum(among & self.missing), self._sum(among))

    def _top(self, scores: Floats, most: int) -> Ints:
        return np.argsort(-scores, kind="stable")[: min(most, np.count_nonzero(scores > 0))]
