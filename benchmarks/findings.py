"""The findings' rows of the calibration: false findings, planted ones, and false proof.

    python -m benchmarks.calibration --only "Findings:"

Each trial gives our figure, and beside it that of a plain rule on the same answers.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import product

import numpy as np

from howoften.core.findings.actions import actions
from howoften.core.findings.evidence import Answers, Evidence, Links
from howoften.core.findings.proof import LOOKS, prove
from howoften.core.findings.ranking import gather
from howoften.core.simulated.counts import FIRST_DAY, Noise, simulate
from howoften.core.stats.campaign import campaign_lift
from howoften.core.stats.periods import Period, around, default_periods

ENGINES = ("chatgpt", "gemini", "perplexity")
TOPICS = ("Price", "Support", "Setup", "Reports", "Teams")
PROMPTS, DAYS, PLANTED = 30, 28, 0.3
SHAPES = {
    "35–95%": lambda rng, size: rng.uniform(0.35, 0.95, size),
    "all near 40%": lambda rng, size: rng.uniform(0.37, 0.43, size),
    "near 0% or 100%": lambda rng, size: rng.beta(0.3, 0.45, size),
    "mostly near 0%": lambda rng, size: rng.beta(0.2, 1.2, size),
}
DONE = FIRST_DAY + timedelta(DAYS)


@dataclass(frozen=True)
class Tracker:
    """30 prompts in five topics, asked of three engines once a day."""

    shape: str = "35–95%"
    markets: tuple[str, ...] = ("US",)
    cells_differ: bool = False
    """Each engine and market has its own rate for a prompt, though none is better overall."""
    day_effect: float = 0
    phi: float = 0
    """On Perplexity alone."""

    def __str__(self):
        extras = [
            "two markets" * (len(self.markets) > 1),
            "cells differ" * self.cells_differ,
            "shared days" * bool(self.day_effect),
            f"φ {self.phi}" * bool(self.phi),
        ]
        return ", ".join([self.shape, *filter(None, extras)])

    @property
    def labels(self):
        cells = list(product(range(PROMPTS), ENGINES, self.markets))
        rows = [(f"Prompt {n}?", *place, TOPICS[n % len(TOPICS)]) for n, *place in cells]
        return dict(
            zip(("prompt", "engine", "market", "topic"), np.array(rows, object).T, strict=True)
        )

    def rates(self, rng, days=DAYS):
        each, draw = len(ENGINES) * len(self.markets), SHAPES[self.shape]
        rates = draw(rng, PROMPTS * each) if self.cells_differ else draw(rng, PROMPTS).repeat(each)
        return np.tile(rates[:, None], days)

    def draw(self, rng, rates):
        engines = np.unique(self.labels["engine"], return_inverse=True)[1]
        noise = Noise(day_effect=self.day_effect, phi=self.phi * (engines == 2))
        runs, each = np.ones(rates.shape, np.int64), len(rates) // PROMPTS
        drawn = simulate(rng, rates.clip(1e-6, 1 - 1e-6), runs, noise, cells_per_prompt=each)
        return replace(drawn.counts, engines=engines)


def evidence_of(counts, labels):
    """What the analysis would read of these answers, which name no rival and cite nothing."""
    cells, columns = np.nonzero(counts.runs)
    none = np.zeros(0, np.int64)
    links = Links(np.zeros(0, object), none, none, len(cells))
    ids, recorded = np.arange(len(cells)), np.zeros(len(cells), bool)
    ranks = counts.hits[cells, columns]
    answers = Answers(ids, cells, counts.days[columns], ranks, {}, recorded, links, links, none)
    days = list(map(date.fromordinal, counts.days.tolist()))
    span, periods = Period(days[0], days[-1]), default_periods(days)
    return Evidence("Norvik", counts, np.arange(len(counts.runs)), labels, span, periods, answers)


def found_in(rng, tracker, rates):
    counts = tracker.draw(rng, rates)
    return gather(evidence_of(counts, tracker.labels)).findings, counts


def plain_z(one, other):
    pooled = np.r_[one.ravel(), other.ravel()].mean()
    error = np.sqrt(pooled * (1 - pooled) * (1 / one.size + 1 / other.size))
    return (one.mean() - other.mean()) / max(error, 1e-9)


def false_finding(rng, tracker):
    found, counts = found_in(rng, tracker, tracker.rates(rng))
    hits, labels, half = counts.hits, tracker.labels, DAYS // 2
    groups = [labels[key] == name for key in ("engine", "topic") for name in set(labels[key])]
    plain = [plain_z(hits[rows], hits[~rows]) for rows in groups]
    plain += [plain_z(hits[rows, :half], hits[rows, half:]) for rows in groups]
    return any(each.kind != "steady" for each in found), np.abs(plain).max() > 1.96


def _gap_found(rng, tracker, grouping, subject):
    rates = tracker.rates(rng) - PLANTED * (tracker.labels[grouping] == subject)[:, None]
    first = found_in(rng, tracker, rates)[0][:3]
    return any((each.kind, each.subject) == (f"{grouping}_gap", subject) for each in first), np.nan


def engine_gap_found(rng, tracker):
    return _gap_found(rng, tracker, "engine", rng.choice(ENGINES))


def topic_gap_found(rng, tracker):
    return _gap_found(rng, tracker, "topic", rng.choice(TOPICS))


def fall_found(rng, tracker):
    rates, engine = tracker.rates(rng), rng.choice(ENGINES)
    rates[tracker.labels["engine"] == engine, DAYS // 2 :] -= PLANTED
    found = found_in(rng, tracker, rates)[0]
    return any((each.kind, each.subject) == ("move", engine) for each in found), np.nan


def _acted(rng, tracker, effect):
    """Do the first action after 28 days. Is it said to have worked, at any of the looks?"""
    labels, rates = tracker.labels, tracker.rates(rng, DAYS + LOOKS[-1])
    counts = tracker.draw(rng, rates)
    evidence = evidence_of(counts.between(0, DONE.toordinal() - 1), labels)
    action = actions(evidence, [])[0]
    aimed = np.isin(labels["prompt"], action.prompts)
    won = aimed[:, None] & (counts.days >= DONE.toordinal()) & (rng.random(rates.shape) < effect)
    counts = replace(counts, hits=counts.hits | won)
    looks = (DONE + timedelta(days - 1) for days in LOOKS)
    proofs = (
        prove(counts.between(0, day.toordinal()), aimed, DONE, action.picked_on, day)
        for day in looks
    )
    return any(proof.state == "worked" for proof in proofs), counts


def _worst_prompts(counts, days):
    before = around(DONE, days).before.of(counts)
    means = np.bincount(counts.prompts, before.hits.mean(axis=1))
    return np.isin(counts.prompts, np.argsort(means, kind="stable")[:6])


def false_proof(rng, tracker):
    worked, counts = _acted(rng, tracker, 0)
    plain = campaign_lift(counts, around(DONE), _worst_prompts(counts, DAYS), picked_apart=True)
    return worked, plain.verdict == "up"


def true_proof(rng, tracker):
    return _acted(rng, tracker, PLANTED)[0], np.nan


def false_lift_of_the_worst(rng, tracker):
    counts = tracker.draw(rng, tracker.rates(rng, 2 * DAYS))
    aimed = _worst_prompts(counts, DAYS)
    ours, plain = (
        campaign_lift(counts, around(DONE), aimed, picked_apart=apart) for apart in (False, True)
    )
    return ours.verdict == "up", plain.verdict == "up"


USUAL = [Tracker(), Tracker(day_effect=0.3, phi=0.5)]
ALIKE = [
    *USUAL,
    Tracker("all near 40%"),
    Tracker(markets=("US", "GB"), cells_differ=True),
    Tracker("near 0% or 100%", cells_differ=True, phi=0.5),
    Tracker("near 0% or 100%"),
    Tracker("mostly near 0%"),
]
PICKED = [*USUAL, Tracker("all near 40%"), Tracker("all near 40%", day_effect=0.3, phi=0.5)]

ROWS = [
    ("Findings: all is alike, but a gap or a move is reported", false_finding, ALIKE, "≤", 0.10),
    (
        "Findings: an engine 30 points lower is in the first three",
        engine_gap_found,
        USUAL,
        "≥",
        0.9,
    ),
    ("Findings: the same for one topic of five", topic_gap_found, USUAL, "≥", 0.65),
    ("Findings: an engine falls 30 points, and is named", fall_found, USUAL, "≥", 0.85),
    ("Findings: an action did nothing, but “worked”", false_proof, PICKED, "≤", 0.07),
    ("Findings: an action won 3 lost answers in 10, and “worked”", true_proof, USUAL, "≥", None),
    (
        "Findings: false campaign lift of the worst prompts",
        false_lift_of_the_worst,
        PICKED,
        "≤",
        0.07,
    ),
]
"""The arguments of a `Promise` each."""
