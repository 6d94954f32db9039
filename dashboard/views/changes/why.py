"""Where a real move came from, and what went with it."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from howoften.core.engines import engine_label
from howoften.core.findings.explaining import Part, Shift
from howoften.core.findings.moves import Flips, Move
from howoften.dashboard.charts.bars import Bar, interval_bars
from howoften.dashboard.charts.small import Contribution, contribution_bars
from howoften.dashboard.context import Context
from howoften.dashboard.escaping import md
from howoften.dashboard.palette import BRAND, VERDICT_MARKS
from howoften.dashboard.sentences import findings as words
from howoften.dashboard.sentences.change import periods_text
from howoften.dashboard.sentences.words import (
    count,
    day_text,
    joined,
    listed,
    percent,
    points,
    some_of,
)
from howoften.dashboard.widgets import inputs
from howoften.dashboard.widgets.answers import open_answers
from howoften.dashboard.widgets.findings.cards import finding_card, open_behind
from howoften.dashboard.widgets.plots import plot
from howoften.dashboard.widgets.text import section
from howoften.data.analysis.answers import Which
from howoften.data.analysis.findings.summary import Findings

PARTS_SHOWN, SHIFTS_SHOWN = 6, 5


def show_why(context: Context, story: Findings) -> None:
    move = story.move
    assert move is not None
    finding_card(context, move, "move")
    if model := move.why.new_model:
        st.markdown(
            md(
                f"At about that time, on {day_text(model.day, year=False)}, "
                f"{engine_label(model.engine)} changed its model from {model.old} to {model.new}."
            )
        )
    if move.why.prompts:
        prompts = (
            f"- {md(words.quoted(part.name, 160))}: {_rates(part)}" for part in move.why.prompts
        )
        st.markdown(
            "\n".join([f"It {'fell' if move.tone == 'risk' else 'rose'} most on:", *prompts])
        )
    _parts(context, move)
    _alongside(context, move)
    moves = [each for each in story.findings if isinstance(each, Move | Flips)]
    if others := [each for each in moves if each is not move]:
        section("What else moved")
        for number, other in enumerate(others):
            finding_card(context, other, f"other_move_{number}")


def _parts(context: Context, move: Move) -> None:
    split = {grouping: parts for grouping, parts in move.why.parts.items() if len(parts) > 1}
    if not split:
        return
    whole = points(move.overall.difference or 0, signed=True)
    section(
        "Where it came from",
        f"The bars add up to the headline’s change, {whole}. A small one may be chance.",
    )
    titles = {grouping: f"By {grouping}" for grouping in split}
    usual = move.grouping if move.grouping in split else None
    grouping = inputs.pick_button("Split", "why_by", titles, usual)
    parts = _largest(grouping, split[grouping])

    def open_part(row: int) -> None:
        part, periods = parts[row], move.periods
        detail = f"From {_rates(part)}. {periods_text(periods)}, newest first."
        both = context.scope.during(periods.before.first, periods.after.last)
        open_answers(context, part.name, Which(cell_ids=part.cell_ids), detail=detail, scope=both)

    chart = contribution_bars(
        [Contribution(each.name, each.points, _rates(each)) for each in parts]
    )
    plot(chart, "parts", alt=f"What each {grouping} adds to the change", on_pick=open_part)


def _rates(part: Part) -> str:
    return f"{percent(part.before)} to {percent(part.after)}"


def _largest(grouping: str, parts: Sequence[Part]) -> list[Part]:
    """Named for people. Those that matter least, either way, become one, so the sum still holds."""
    named = [replace(part, name=words.part_label(grouping, part.name)) for part in parts]
    rest = sorted(named, key=lambda part: -abs(part.points))[PARTS_SHOWN:]
    if len(rest) < 2:
        return named
    cell_ids = tuple(cell for part in rest for cell in part.cell_ids)
    others = Part(
        count(len(rest), f"other {grouping}"),
        sum(part.points for part in rest),
        sum(part.before * len(part.cell_ids) for part in rest) / len(cell_ids),
        sum(part.after * len(part.cell_ids) for part in rest) / len(cell_ids),
        cell_ids,
    )
    return [*(part for part in named if part not in rest), others]


def _alongside(context: Context, move: Move) -> None:
    why, brand = move.why, move.brand
    shifted = bool(why.rivals or why.sites or why.themes)
    section("What went with it", f"In the same answers. {words.TOGETHER}" * shifted)
    rivals = some_of([shift.name for shift in why.rivals])
    place = f"took {brand}’s place" if move.tone == "risk" else "gave way"
    kinds = {
        "rivals": (why.rivals, f"{rivals} {place}."),
        "sites": (why.sites, _came_and_went("Cited", why.sites)),
        "themes": (why.themes, _came_and_went(f"Said of {brand}", why.themes)),
    }
    for kind, (shifts, sentence) in kinds.items():
        if shifts:
            st.markdown(f"**{md(sentence)}**")
            _shift_bars(context, kind, shifts[:SHIFTS_SHOWN])
    if unmoved := [kind for kind, (shifts, _) in kinds.items() if not shifts]:
        st.write(f"No clear change in {listed(unmoved, 'or')} was found.")


def _came_and_went(verb: str, shifts: Sequence[Shift]) -> str:
    sides = {
        "more": [shift.name for shift in shifts if shift.difference > 0],
        "less": [shift.name for shift in shifts if shift.difference < 0],
    }
    return joined(*(f"{verb} {way} often: {some_of(of)}." for way, of in sides.items() if of))


def _shift_bars(context: Context, kind: str, shifts: Sequence[Shift]) -> None:
    bars = [
        Bar(
            shift.name,
            shift.after,
            # Neither green nor red: a rival or a site that rises need not be good news.
            VERDICT_MARKS["up" if shift.difference > 0 else "down"]._replace(colour=BRAND.colour),
            note=points(shift.difference, signed=True),
            earlier=shift.before,
        )
        for shift in shifts
    ]

    def open_shift(row: int) -> None:
        shift = shifts[row]
        detail = f"From {words.figure(shift.before)} to {words.figure(shift.after)}."
        open_behind(context, f"Answers with {shift.name}", shift.behind, detail)

    alt = f"The {kind} that changed: before, in grey, and after"
    plot(interval_bars(bars), f"shifted_{kind}", alt=alt, on_pick=open_shift)
