"""Verdicts, trends and campaigns in words."""

from datetime import date
from typing import Any

from howoften.core.engines import engine_label
from howoften.core.stats.campaign import Lift
from howoften.core.stats.change import FEWEST_RUNS, Change
from howoften.core.stats.likeness import ASSUMED_RHO
from howoften.core.stats.model_changes import ModelChange
from howoften.core.stats.periods import Periods
from howoften.dashboard.sentences.rates import class_with_chance
from howoften.dashboard.sentences.words import (
    capitalised,
    choice_text,
    count,
    counted_apart,
    coverage,
    day_text,
    joined,
    listed,
    percent,
    period_text,
    point_number,
    point_range,
    points,
    rate_text,
)
from howoften.data.analysis.change import Campaign, Changes
from howoften.data.analysis.timeline import ChangedTracking, Happening, Timeline
from howoften.data.store.tables import Event

VERDICT_WORDS = {
    "up": "Up",
    "down": "Down",
    "noise": "No clear change",
    "insufficient": "Not enough data",
}
NOTHING_TO_COMPARE = "Not enough data to compare: it takes the same prompts on at least two days."
ASSUMED = (
    "Answers from one day tend to be alike, and no other days show by how much, so a typical "
    f"figure is assumed (ρ = {ASSUMED_RHO}): a day of repeats then counts as at most "
    "about three answers to each prompt."
)
CLASS_MOVES = (
    "A class can move by chance, above all a probable one. "
    "Only “Up” or “Down” beside it means that the rate really changed."
)
LOOKS_MOVED = 0.05
"""Rates this far apart are not called steady, even if chance explains the gap."""
TOO_WIDE = 0.25
"""Nor is a rate behind which a larger move than this could hide."""


def verdict_word(change: Change) -> str:
    if still := _still(change):
        return still
    return "Worth watching" if change.watch else VERDICT_WORDS[change.verdict]


def still_text(before: float, after: float, verb: str = "named") -> str:
    """`Still never named` or `Still always named`. Empty for any other two rates."""
    if before != after or after not in (0, 1):
        return ""
    return f"Still {'always' if after else 'never'} {verb}"


def _still(change: Change, verb: str = "named") -> str:
    old, new = change.before, change.after
    enough = change.verdict == "noise"
    return still_text(old.value, new.value, verb) if enough and old and new else ""


def verdict_text(change: Change, verb: str = "named") -> str:
    """`Up: +12 (+4 to +20)`, short enough for a row of a chart. A source's verb is `cited`."""
    if still := _still(change, verb):
        return still
    if change.difference is None or change.low is None or change.high is None:
        return verdict_word(change)
    if change.verdict == "insufficient":
        missing = count(sum(change.more_runs), "more answer")
        return f"{verdict_word(change)}: {'wait for the rest' if change.withheld else missing}"
    size = point_number(change.difference, signed=True)
    return f"{verdict_word(change)}: {size} ({point_range(change.low, change.high)})"


def verdict_sentence(changes: Changes) -> str:
    """A title. The ranges and numbers of answers are in `comparison_sentence`."""
    brand, change = changes.brand, changes.overall
    if change.verdict == "insufficient":
        return f"Not enough data to say whether {brand} moved: {_what_is_missing(change)}."
    assert change.difference is not None
    assert change.before is not None
    assert change.after is not None
    if change.real:
        return (
            f"{brand} is {change.verdict} {points(change.difference)}, more than chance explains."
        )
    where = _what_was_compared(changes)
    if still := _still(change):
        return f"{brand} is {still.lower()}{where}."
    old, new, hiding = percent(change.before.value), percent(change.after.value), change.hiding or 0
    if change.narrow or change.watch or abs(change.difference) >= LOOKS_MOVED:
        return (
            f"No clear change: {brand} went from {old} to {new}{where}, which could be chance. "
            f"A real move of up to {points(hiding)} is not ruled out."
        )
    stands = "stands" if hiding > TOO_WIDE else "is steady"
    return f"{brand} {stands} at {new}{where}. A move of under {points(hiding)} would not show yet."


def _what_was_compared(changes: Changes) -> str:
    """Says why the rate compared may differ from the headline's, which counts everything."""
    unshared = changes.of_kind("unshared")
    shared = set(changes.cells.loc[changes.cells["measured_in"] == "both", "engine"])
    if absent := sorted(set(unshared["engine"]) - shared):
        return f" (leaving out {listed(map(engine_label, absent))}, measured in one period only)"
    return " on what both periods measured" * bool(len(unshared))


def _what_is_missing(change: Change) -> str:
    if change.withheld:
        return "the latest answers are not all in, so wait for the rest"
    if not change.cells:
        return (
            "it takes the same prompts, engines and markets in both periods, "
            f"with {FEWEST_RUNS} answers in each"
        )
    sides = zip(change.more_runs, ("earlier", "later"), strict=True)
    return "it takes " + listed(
        f"{count(n, 'more answer')} in the {side} period" for n, side in sides if n
    )


def class_move_text(cell: Any) -> str:
    """`Probably absent (94% sure) → Contested`"""
    return " → ".join(class_with_chance(cell, side) for side in ("_before", "_after"))


def periods_text(periods: Periods) -> str:
    return f"{period_text(periods.after)} against {period_text(periods.before)}"


def compared_sentence(periods: Periods | None) -> str:
    return f"Compared: {periods_text(periods)}." if periods else ""


def comparison_sentence(changes: Changes) -> str:
    """The two rates behind the verdict, and the likely range of their difference."""
    change, periods = changes.overall, changes.periods
    if not change.cells:
        return f"{periods_text(periods)}."
    return joined(
        f"From {rate_text(change.before)} in {period_text(periods.before)} to "
        f"{rate_text(change.after)} in {period_text(periods.after)}, "
        f"for the {coverage(changes.compared)} measured in both.",
        change_range_sentence(change),
    )


def change_range_sentence(change: Change) -> str:
    """`The change is likely +4 to +20 points.` Empty without a verdict."""
    if change.verdict == "insufficient" or change.low is None or change.high is None:
        return ""
    return f"The change is likely {point_range(change.low, change.high)} points."


def cells_sentence(changes: Changes) -> str:
    real, watch, noise, thin = (
        len(changes.of_kind(kind)) for kind in ("real", "watch", "noise", "insufficient")
    )
    if not real + watch + noise:
        return "No single prompt has enough answers in both periods for a verdict of its own."
    if not real + watch + thin:
        return "No single prompt clearly changed."
    moved = "differed, perhaps only for the day" if changes.snapshot else "really changed"
    parts = [f"{count(real, 'prompt')} {moved}" if real else "no prompt clearly changed"]
    parts += [f"{count(watch, 'is', 'are')} worth watching"] * bool(watch)
    parts += [f"{count(noise, 'shows', 'show')} no clear change"] * bool(noise and real)
    parts += [f"{count(thin, 'has', 'have')} too few answers"] * bool(thin)
    apart = counted_apart(changes.compared)
    return capitalised(f"{apart}, " * bool(apart) + f"{listed(parts)}.")


def caveats(changes: Changes) -> list[str]:
    """What a reader must know before quoting the verdict."""
    found = []
    if changes.overall.narrow:
        found.append("The rates differ, but on too few prompts or days to call it a general move.")
    if day := changes.incomplete:
        handling = (
            "It is left out." if changes.left_out else "No drop is called until the rest are in."
        )
        found.append(
            f"{day_text(day.day)} looks incomplete, with {day.runs:,} of the usual "
            f"{count(day.usual, 'answer')}. {handling}"
        )
    if changes.unfinished:
        found.append("The later period is unfinished, so its figures can still move.")
    if models := changes.new_models:
        named = listed(
            f"{engine_label(each.engine)} on {day_text(each.day)}" for each in models[:3]
        )
        more = f", and {count(len(models) - 3, 'other time')}" * (len(models) > 3)
        found.append(f"The model changed for {named}{more}. That alone can move the rate.")
    if len(unshared := changes.of_kind("unshared")):
        found.append(f"Not compared: {coverage(unshared)}, measured in only one period.")
    if changes.snapshot:
        found.append(
            "A period rests on a single day, so a prompt that looks up or down may only have had "
            "a good or a bad day. Repeat on more days before quoting it."
        )
    return found + [ASSUMED] * changes.assumed


def event_text(event: Event) -> str:
    return f"{day_text(date.fromordinal(event.day))}: {event.label}"


def happening_text(happening: Happening) -> str:
    day = day_text(happening.day, year=False)
    if isinstance(happening, ModelChange):
        return (
            f"{day}: {engine_label(happening.engine)} model {happening.old} became {happening.new}"
        )
    if isinstance(happening, ChangedTracking):
        both = (happening.added, "added"), (happening.retired, "retired")
        changes = (f"{choice_text(names)} {verb}" for names, verb in both if names)
        return f"{day}: {'; '.join(changes)}"
    return f"{day}: {happening.label}"


def trend_notes(timeline: Timeline, range_shown_as: str = "The band") -> str:
    notes = {
        f"{range_shown_as} is the likely range.": True,
        f"A hollow point is an unfinished {timeline.step}.": any(
            point.unfinished for point in timeline.points
        ),
        "Where answers are missing, the line follows the movement of the rest.": any(
            point.adjusted for point in timeline.points
        ),
        "The line breaks where the prompts changed completely: do not compare across it.": any(
            point.new_cells for point in timeline.points
        ),
    }
    return " ".join(note for note, applies in notes.items() if applies)


def campaign_sentence(campaign: Campaign) -> str:
    lift = campaign.lift
    assumed = lift.verdict != "insufficient" and (lift.targeted.assumed or lift.untouched.assumed)
    return joined(_lift_sentence(lift), ASSUMED * assumed)


def _lift_sentence(lift: Lift) -> str:
    if lift.verdict == "insufficient" or lift.lift is None or lift.low is None or lift.high is None:
        return (
            "Not enough data: it takes both targeted and untouched prompts, each with "
            f"{FEWEST_RUNS} answers before the start and {FEWEST_RUNS} after."
        )
    span = f"likely {point_range(lift.low, lift.high)}"
    if lift.verdict == "noise":
        size = points(lift.lift, signed=True)
        return f"No clear effect: {size} against the untouched prompts could be chance ({span})."
    way = "gained" if lift.verdict == "up" else "lost"
    return f"The targeted prompts {way} {points(lift.lift)} against the untouched ones ({span})."


DRIFT_WARNING = (
    "The two groups were already drifting apart before the start, "
    "so this may not be the campaign's doing."
)


def change_method(confidence: float) -> str:
    return (
        f"Differences are in percentage points, with {confidence:.0%} intervals. The headline "
        "compares only the prompts, engines and markets measured in both periods, with the wider "
        "of an interval over days and one over prompts. One prompt on one engine in one market "
        "gets a Newcombe interval on its effective number of answers, and counts as changed only "
        "after a Benjamini–Hochberg correction for how many are compared; engines, markets and "
        "topics are corrected together in the same way. “Worth watching” would pass as a single "
        "test, but among so many is often luck."
    )
