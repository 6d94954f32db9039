"""The alerts' rows of the calibration: a look on each of 90 days, as a check would take.

    python benchmarks/calibration.py --only Alerts: --seed 1

Each trial gives our figure, and beside it that of a plain weekly test looked at every day.
"""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from howoften.core.alerts.following import History, follow
from howoften.core.alerts.moves import Losses, Steps
from howoften.core.alerts.results import Breach, Step
from howoften.core.alerts.rivals import Overtaking
from howoften.core.alerts.thresholds import CONFIDENCE, Breaches
from howoften.core.simulated.counts import Noise, simulate
from howoften.core.stats.counts import Counts
from howoften.core.stats.periods import Period
from howoften.core.stats.volatility.metrics import SAMPLED, Runs, measure_volatility, pool

ENGINES = ("chatgpt", "gemini", "perplexity")
EARLIER, LOOKS, WAIT = 28, 90, 14
DROP = 0.1
SHAPES = {
    "5–95%": lambda rng, size: rng.choice((0.05, 0.2, 0.5, 0.8, 0.95), size),
    "near 0% or 100%": lambda rng, size: rng.beta(0.3, 0.45, size),
    "mostly near 0%": lambda rng, size: rng.beta(0.2, 1.2, size),
    "all near 97%": lambda rng, size: rng.uniform(0.95, 0.99, size),
}


@dataclass(frozen=True)
class Tracker:
    """Prompts asked of three engines once a day, with four weeks of answers before the looks."""

    shape: str = "5–95%"
    day_effect: float = 0.15
    drift: float = 0.03
    prompts: int = 30
    phi: float = 0
    """On the last engine."""
    every: int = 1
    upsets: bool = False
    """Days and answers go missing, the best prompts are retired, and the best engine stops."""

    def __str__(self):
        extras = [
            f"φ {self.phi}" * bool(self.phi),
            "weekly" * (self.every > 1),
            "upsets" * self.upsets,
        ]
        noise = f"shared days {self.day_effect}, drift {self.drift}"
        return ", ".join([f"{self.cells} cells", self.shape, noise, *filter(None, extras)])

    @property
    def cells(self):
        return self.prompts * len(ENGINES)

    def rates(self, rng):
        return SHAPES[self.shape](rng, self.cells).clip(1e-9, 1 - 1e-9)

    def runs(self, rng, rates, days):
        runs = np.ones((self.cells, days), np.int64) * (np.arange(days) % self.every == 0)
        if self.upsets:
            runs *= rng.random(runs.shape) < rng.choice([0, 0.4, 0.97], days, p=[0.1, 0.1, 0.8])
            by_prompt = rates.reshape(-1, len(ENGINES))
            best = np.argsort(-by_prompt.mean(axis=1))[: self.prompts // 3]
            runs[np.isin(np.arange(self.cells) // len(ENGINES), best), 55:] = 0
            runs[by_prompt.mean(axis=0).argmax() :: len(ENGINES), 80:] = 0
        return runs

    def draw(self, rng, daily, runs) -> Counts:
        engines = np.arange(self.cells) % len(ENGINES)
        noise = Noise(0, self.day_effect, self.drift, self.phi * (engines == len(ENGINES) - 1))
        drawn = simulate(rng, daily, runs, noise, cells_per_prompt=len(ENGINES)).counts
        asked = runs.any(axis=0)
        return Counts(
            runs[:, asked], drawn.hits[:, asked], drawn.days[asked], engines, drawn.prompts
        )


def history_of(counts):
    rows = np.arange(len(counts.runs))
    labels = {
        "prompt": counts.prompts.astype(str).astype(object),
        "engine": np.array(ENGINES, object)[counts.engines],
        "market": np.full(len(rows), "US", object),
    }
    return History("Norvik", counts, rows, labels)


def moves(counts, days):
    history = history_of(counts)
    return follow([Steps(history), Losses(history)], days.tolist())


def weekly_z(counts, days):
    """For each day, the pooled test of the week up to it against the week before."""
    found = []
    for day in days:
        weeks = counts.between(day - 13, day - 7), counts.between(day - 6, day)
        (old, old_n), (new, new_n) = ((week.hits.sum(), week.runs.sum()) for week in weeks)
        rate = (old + new) / max(old_n + new_n, 1)
        usable = old_n and new_n and 0 < rate < 1
        error = np.sqrt(rate * (1 - rate) * (1 / old_n + 1 / new_n)) if usable else 0
        found.append((new / new_n - old / old_n) / error if usable else 0)
    return np.array(found)


def _looks(counts):
    return counts.days[counts.days >= counts.days[0] + EARLIER]


def false_move(rng, tracker):
    rates = tracker.rates(rng)
    counts = tracker.draw(rng, rates[:, None], tracker.runs(rng, rates, EARLIER + LOOKS))
    days = _looks(counts)
    return bool(moves(counts, days)), (np.abs(weekly_z(counts, days)) > 1.96).any()


def days_to_alert(rng, tracker):
    """Every cell loses the same part of its rate. Its first day is day 1."""
    rates = tracker.rates(rng)
    lower = (rates * (1 - DROP / rates.mean())).clip(1e-9)
    daily = np.repeat(np.column_stack([rates, lower]), [EARLIER + WAIT, WAIT], axis=1)
    counts = tracker.draw(rng, daily, np.ones(daily.shape, np.int64))
    eve = counts.days[-WAIT] - 1
    ours = [
        alert.raised.toordinal() - eve
        for alert in moves(counts, _looks(counts))
        if alert.kind == "drop" and isinstance(alert.facts, Step) and alert.raised.toordinal() > eve
    ]
    plain = np.flatnonzero(weekly_z(counts, counts.days[-WAIT:]) < -1.96) + 1
    return min(ours, default=WAIT + 1), min(plain, default=WAIT + 1)


def drop_alerted(rng, tracker):
    return [days <= WAIT for days in days_to_alert(rng, tracker)]


def median_days(rng, tracker):
    return np.median([days_to_alert(rng, tracker) for _ in range(35)], axis=0)


def drop_told_twice(rng, tracker):
    """A drop that lasts for the rest of the quarter: is it ended, or raised again?"""
    rates = tracker.rates(rng)
    lower = (rates * (1 - DROP / rates.mean())).clip(1e-9)
    daily = np.repeat(np.column_stack([rates, lower]), [EARLIER, LOOKS], axis=1)
    counts = tracker.draw(rng, daily, np.ones(daily.shape, np.int64))
    ours = [alert for alert in moves(counts, _looks(counts)) if isinstance(alert.facts, Step)]
    plain = np.diff(weekly_z(counts, _looks(counts)) < -1.96, prepend=False).sum()
    return len(ours) > 1 or any(alert.ended for alert in ours), plain > 1


def _overtakings(rng, tracker, lead_before, lead_after, days):
    """Two brands that are named in different cells, with these leads in the headline."""
    own = tracker.rates(rng)
    theirs = rng.permutation(own)
    leads = np.repeat([lead_before, lead_after], [EARLIER, days]) / own.mean()
    runs = tracker.runs(rng, own, EARLIER + days)
    if tracker.upsets:  # So that they stay level on any part of the cells.
        theirs = own
    ours = tracker.draw(rng, own[:, None] * (1 + leads.clip(-0.999, 0)), runs)
    rival = tracker.draw(rng, theirs[:, None] * (1 - leads.clip(0, 0.999)), runs)
    rule = Overtaking(history_of(ours), "Zento", rival, np.ones(len(own), bool))
    weeks = np.convolve((ours.hits - rival.hits).sum(axis=0), np.ones(7), "valid")
    return follow([rule], _looks(ours).tolist()), ((weeks[:-1] >= 0) & (weeks[1:] < 0)).any()


def false_overtaking(rng, tracker):
    """The plain rule speaks whenever the rival's last seven days pass the brand's."""
    ours, plain = _overtakings(rng, replace(tracker, drift=0), 0, 0, LOOKS)
    return bool(ours), plain


def overtaking_alerted(rng, tracker):
    ours, plain = _overtakings(rng, tracker, 0.08, -0.08, WAIT)
    return bool(ours), plain


def false_breach(rng, tracker, window=14):
    """The limit is the very share of day pairs that differ. The plain rule is the page's own."""
    rates = tracker.rates(rng)
    steady = replace(tracker, day_effect=0, drift=0)
    counts = steady.draw(rng, rates[:, None], np.ones((len(rates), window + LOOKS), np.int64))
    limit = float((2 * rates * (1 - rates)).mean())
    tallies = {day: _instability(counts.between(day - window + 1, day)) for day in counts.days}

    def measure(day, confidence):
        everything = np.ones(len(rates), bool)
        metric = "mention_instability"
        figure = pool(metric, tallies[day], everything, counts.prompts, confidence=confidence)
        period = Period(date.fromordinal(day), date.fromordinal(day))
        return [Breach("Norvik", metric, "rolling", "above", limit, "", "", period, figure)]

    days = counts.days[window:].tolist()
    return [
        bool(follow([Breaches(lambda day, level=level: measure(day, level))], days))
        for level in (CONFIDENCE, 0.95)
    ]


def _instability(counts):
    cells, days = np.indices(counts.hits.shape).reshape(2, -1)
    unknown, no = np.full(len(cells), np.nan), np.zeros(len(cells), bool)
    runs = Runs(cells, days, counts.hits.ravel(), unknown, unknown, unknown, no, no, *[None] * 3)
    only = ("mention_instability",)
    found = measure_volatility(
        runs, len(counts.hits), design="rolling", rule="adjacent", limits=SAMPLED, only=only
    )
    return found[only[0]]


def of_any(trial):
    """One scenario in place of many: each trial draws one of them. These trials are slow."""
    return lambda rng, trackers: trial(rng, trackers[rng.integers(len(trackers))])


MILD, ROUGH = (
    [Tracker(shape, *noise) for shape in ("5–95%", "near 0% or 100%")]
    for noise in ((0.15, 0.03), (0.3, 0.05))
)
AWKWARD = [
    Tracker("near 0% or 100%", phi=0.5),
    Tracker("near 0% or 100%", upsets=True),
    Tracker("near 0% or 100%", every=7),
    Tracker("mostly near 0%"),
    Tracker("all near 97%"),
    *(Tracker(shape, prompts=prompts, phi=0.5) for shape in SHAPES for prompts in (1, 4)),
]
WANDERING = [Tracker(shape, 0.3, 0.15) for shape in ("5–95%", "near 0% or 100%")]

ROWS = [
    ("Alerts: quiet quarters with a drop or a rise", false_move, MILD + ROUGH, "≤", 0.1),
    ("Alerts: a 10-point drop is alerted within 14 days", drop_alerted, MILD, "≥", 0.9),
    ("Alerts: median days to that alert", median_days, MILD, "≤", 6, "{:.1f}"),
    ("Alerts: quiet quarters, awkward trackers", of_any(false_move), [AWKWARD], "≤", 0.1),
    ("Alerts: a level rival overtakes", of_any(false_overtaking), [MILD + AWKWARD], "≤", 0.05),
    ("Alerts: 8 points ahead to 8 behind", of_any(overtaking_alerted), [MILD], "≥", None),
    ("Alerts: the drop, on rough days", of_any(drop_alerted), [ROUGH], "≥", 0.9),
    ("Alerts: its median days, on rough days", median_days, ROUGH, "≤", 6, "{:.1f}"),
    ("Alerts: a lasting drop is ended or told twice", of_any(drop_told_twice), [MILD], "≤", None),
    ("Alerts: quarters with fast drift", of_any(false_move), [WANDERING], "≤", None),
    ("Alerts: a figure at its threshold breaches it", of_any(false_breach), [MILD], "≤", 0.05),
]
FEWER = {row[1]: 5 for row in ROWS} | {false_move: 3, drop_alerted: 3, median_days: 150}
"""A quarter of daily looks takes a good part of a second."""
