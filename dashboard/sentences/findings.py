"""Findings in a client's words: a sentence that can be a title, and a line of figures under it."""

from collections.abc import Sequence
from functools import singledispatch

from howoften.core.engines import engine_label
from howoften.core.findings.complaints import Objection
from howoften.core.findings.evidence import label_of
from howoften.core.findings.explaining import Shift
from howoften.core.findings.gaps import Gap
from howoften.core.findings.moves import Flip, Flips, Move, Steady
from howoften.core.findings.results import Finding, Row
from howoften.core.findings.rivals import Rival
from howoften.core.findings.silence import Silent
from howoften.core.findings.sites import is_about
from howoften.core.findings.sources import CitedNotNamed, OwnSources, Place, RivalSource
from howoften.core.markets import UNKNOWN_MARKET, market_label
from howoften.core.stats.change import Change
from howoften.core.stats.intervals import Interval
from howoften.core.stats.periods import Periods
from howoften.core.stats.variance import FEWEST_UNITS
from howoften.dashboard.sentences.words import (
    count,
    day_text,
    joined,
    likely,
    listed,
    percent,
    period_text,
    point_range,
    points,
    shorten,
    some_of,
)
from howoften.data.analysis.findings.summary import Findings

TOGETHER = "These went together; that does not show that one caused another."
_WITH_ARTICLE = ("United ", "Netherlands", "Philippines")
_SURELY_NEVER = 10
"""With fewer answers than this, "always" and "never" say too much."""
_LOOKS_MOVED, _TOO_WIDE = 0.05, 0.25


def quoted(text: str, length: int = 70) -> str:
    return f"“{shorten(text, length)}”"


def figure(rate: Interval) -> str:
    """`58% (likely 48–67%, 100 answers)`"""
    return (
        f"{percent(rate.value)} (likely {likely(rate.low, rate.high)}, {count(rate.n, 'answer')})"
    )


def out_of(share: Interval) -> str:
    """`14 of the 20`, or `all 20`, for a plain share."""
    hits = round(share.value * share.n)
    return f"all {share.n:,}" if hits == share.n else f"{hits:,} of the {share.n:,}"


def in_markets(markets: Sequence[str]) -> str:
    """`in Germany and the United Kingdom`"""
    labels = map(market_label, markets)
    return "in " + some_of(["the " * name.startswith(_WITH_ARTICLE) + name for name in labels])


def nothing_found(found: Findings) -> str:
    if found.span is None:
        return f"There are no answers yet to prompts that do not name {found.brand}."
    return f"Nothing about {found.brand} stands out from chance yet."


@singledispatch
def finding_sentence(finding: Finding) -> str:
    raise NotImplementedError(finding.kind)


@singledispatch
def finding_detail(finding: Finding) -> str:
    """Its figures' ranges and counts, and what else helps to read it."""
    raise NotImplementedError(finding.kind)


def chart_caption(finding: Finding) -> str:
    """What the bars of `finding.rows` measure."""
    brand = finding.brand
    if isinstance(finding, Silent):
        return f"Days with an answer since {day_text(finding.last, year=False)}"
    captions: dict[type, str] = {
        Rival: f"Share of the answers that leave {brand} out",
        OwnSources: f"Share of the answers that name {brand} and give sources",
        RivalSource: f"Share of the answers with sources that cite {finding.subject}",
        CitedNotNamed: f"Share of the answers that cite {brand}’s own site",
        Objection: f"Share of the answers that name {brand}",
    }
    return captions.get(type(finding), f"Share of answers that name {brand}")


def row_text(finding: Finding, row: Row) -> str:
    """The figures beside one bar."""
    if isinstance(finding, Silent):
        return f"{row.hits:,} of {count(row.rate.n, 'day')}"
    return figure(row.rate)


# Gaps


@finding_sentence.register
def _gap(gap: Gap) -> str:
    assert gap.subject is not None
    brand, subject = gap.brand, label_of(gap.grouping, gap.subject)
    others = some_of([label_of(gap.grouping, name) for name in gap.others])
    rate, rest = percent(gap.rate.value), percent(gap.rest.value)
    never = _is(gap.rest, 0)
    if gap.grouping == "engine":
        if never:
            have = "has" if len(gap.others) == 1 else "have"
            text = f"{subject} {_names(brand, gap.rate)}. {others} never {have}."
        else:
            text = f"{subject} {_names(brand, gap.rate)}, against {rest} on {others}."
            if _is(gap.rate, 0):
                text = (
                    f"{subject} has never named {brand}. {others} {_names(brand, gap.rest, gap)}."
                )
    else:
        where, elsewhere = in_markets([gap.subject]), in_markets(gap.others)
        if gap.grouping == "topic":
            where = f"about {subject}"
            elsewhere = f"about {others}" if len(gap.others) == 1 else "on other topics"
        beside = f"and never {elsewhere}" if never else f"against {rest} {elsewhere}"
        named = f"is named in {rate} of answers" if gap.rate.value < 1 else "is in every answer"
        named = "is never named in answers" if _is(gap.rate, 0) else named
        text = f"{brand} {named} {where}, {beside}."
    if gap.grouping == "topic" or len(gap.prompts) >= FEWEST_UNITS:
        return text
    if len(gap.prompts) == 1:
        return f"Asked {quoted(gap.prompts[0])}, {text}"
    return f"On the {len(gap.prompts)} prompts compared, {text}"


def _is(rate: Interval, value: int) -> bool:
    return rate.value == value and rate.n >= _SURELY_NEVER


def _names(brand: str, rate: Interval, others_of: Gap | None = None) -> str:
    verb = "name" if others_of and len(others_of.others) > 1 else "names"
    if _is(rate, 1):
        return f"always {verb} {brand}"
    if _is(rate, 0):
        return f"has never named {brand}"
    return f"{verb} {brand} in {percent(rate.value)} of answers"


@finding_detail.register
def _gap_detail(gap: Gap) -> str:
    assert gap.subject is not None
    subject, prompts = label_of(gap.grouping, gap.subject), count(len(gap.prompts), "prompt")
    basis = f"on {prompts}" if gap.grouping == "topic" else f"on the same {prompts}"
    text = f"{subject}: {figure(gap.rate)}, {basis.replace('same 1 ', 'same ')}."
    text += f" The rest: {figure(gap.rest)}."
    text += " Other prompts may differ." * gap.these_prompts_only
    if gap.above and 2 * gap.first > gap.named:
        text += (
            f" {gap.brand} comes first in {gap.first:,} of the {gap.named:,} that name it there."
        )
    if mute := [engine_label(name) for name in gap.citing_nothing]:
        text += f" {some_of(mute)} {'cites' if len(mute) == 1 else 'cite'} no sources."
    return text


# Moves


@finding_sentence.register
def _move(move: Move) -> str:
    before, after = _rates(move.change)
    way = "rose" if after.value > before.value else "fell"
    subject = label_of(move.grouping or "", move.subject or "")
    where = {
        "engine": f"On {subject}, ",
        "market": f"I{in_markets([move.subject or ''])[1:]}, ",
        "topic": f"On questions about {subject}, ",
    }.get(move.grouping or "", "")
    when = f", starting around {day_text(move.why.began, year=False)}" if move.why.began else ""
    span = f"from {percent(before.value)} to {percent(after.value)} of answers"
    return f"{where}{move.brand} {way} {span}{when}."


@finding_detail.register
def _move_detail(move: Move) -> str:
    text = _compared(move.change, move.periods)
    if move.subject and move.overall.difference is not None:
        part = points(move.stake if move.tone == "win" else -move.stake, signed=True)
        whole = points(move.overall.difference, signed=True)
        text += f" It makes {part} of the headline’s change, which is {whole} in all."
    return text


def why_sentences(move: Move) -> list[str]:
    """What carried a move and what went with it. Show `TOGETHER` under them."""
    why, brand, fell = move.why, move.brand, move.tone == "risk"
    found = []
    for grouping in ("engine", "market", "topic"):
        if len(parts := why.parts[grouping]) > 1:
            shown = [
                f"{part_label(grouping, part.name)} {points(part.points, signed=True)}"
                for part in parts[:3]
            ]
            rest = sum(part.points for part in parts[3:])
            shown += [f"the rest {points(rest, signed=True)}"] * (len(parts) > 3)
            found.append(f"By {grouping}: {listed(shown)}.")
    if why.prompts:
        prompts = (
            f"{quoted(part.name)} ({percent(part.before)} to {percent(part.after)})"
            for part in why.prompts
        )
        found.append(f"It {'fell' if fell else 'rose'} most on {listed(prompts)}.")
    if model := why.new_model:
        found.append(
            f"{engine_label(model.engine)} changed its model on {day_text(model.day, year=False)}, "
            f"from {model.old} to {model.new}."
        )
    if why.rivals:
        what = f"took {brand}’s place" if fell else "gave way"
        found.append(f"{listed(map(_shift, why.rivals[:3]))} {what} in the same answers.")
    for shifts, verb in ((why.sites, "Cited"), (why.themes, f"Said of {brand}")):
        for sign, often in ((1, "more"), (-1, "less")):
            if moved := [each for each in shifts if sign * each.difference > 0][:3]:
                found.append(f"{verb} {often} often: {listed(map(_shift, moved))}.")
    return found


def part_label(grouping: str, name: str) -> str:
    return label_of(grouping, name) if name else f"No {grouping}"


def _shift(shift: Shift) -> str:
    return f"{shift.name} ({percent(shift.before.value)} to {percent(shift.after.value)})"


def _rates(change: Change) -> tuple[Interval, Interval]:
    assert change.before is not None
    assert change.after is not None
    return change.before, change.after


def _compared(change: Change, periods: Periods) -> str:
    before, after = _rates(change)
    size = points(change.difference or 0, signed=True)
    return (
        f"{period_text(periods.before)}: {figure(before)}. "
        f"{period_text(periods.after)}: {figure(after)}. "
        f"Change: {size} (likely {point_range(change.low or 0, change.high or 0)})."
    )


@finding_sentence.register
def _flips(found: Flips) -> str:
    first = found.flips[0]
    before, after = _rates(first.change)
    verb = "dropped" if after.value < before.value else "picked up"
    return (
        f"{engine_label(first.engine)} has {verb} {found.brand} for {quoted(first.prompt)}: "
        f"from {percent(before.value)} to {percent(after.value)} of answers."
    )


@finding_detail.register
def _flips_detail(found: Flips) -> str:
    first, *others = found.flips
    text = f"{_asked_on(first)}. {_compared(first.change, found.periods)}"
    also = [
        f"{quoted(flip.prompt)} on {_asked_on(flip)} "
        f"({' to '.join(percent(rate.value) for rate in _rates(flip.change))})"
        for flip in others
    ]
    return f"{text} Also changed: {some_of(also)}." if also else text


def _asked_on(flip: Flip) -> str:
    market = "" if flip.market == UNKNOWN_MARKET else f", {market_label(flip.market)}"
    return engine_label(flip.engine) + market


@finding_sentence.register
def _steady(steady: Steady) -> str:
    change, brand = steady.change, steady.brand
    before, after = _rates(change)
    if before.value == after.value == 0:
        return f"{brand} is still never named."
    if before.value == after.value == 1:
        return f"{brand} is still named in every answer."
    hiding, rate = change.hiding or 0, percent(after.value)
    start = f"On the prompts and engines asked throughout, {brand}" if steady.partial else brand
    if change.narrow or abs(change.difference or 0) >= _LOOKS_MOVED:
        return f"{start} went from {percent(before.value)} to {rate}, which could still be chance."
    if hiding > _TOO_WIDE:
        return f"{start} stands at {rate}. It is too early to say whether that is changing."
    return f"{start} is steady at {rate}. A move of under {points(hiding)} would not show yet."


@finding_detail.register
def _steady_detail(steady: Steady) -> str:
    unlike = "Prompts and engines that were not asked in both periods are left out."
    return joined(_compared(steady.change, steady.periods), unlike * steady.partial)


# Rivals and sources


@finding_sentence.register
def _rival(found: Rival) -> str:
    assert found.subject is not None
    names, share = [found.subject, *found.level_with], found.rows[0].rate
    named = f"{some_of(names)} {'is' if len(names) == 1 else 'are each'} named"
    often = "every time" if share.value == 1 else f"{percent(share.value)} of the time"
    if found.tone == "win":
        return f"{found.brand} leads every rival. Where it is left out, {named} {often}."
    if found.own_rate.value == 0:
        return f"{found.brand} is never named. Instead, {named} {often}."
    return f"Where {found.brand} is left out, {named} {often}."


@finding_detail.register
def _rival_detail(found: Rival) -> str:
    share = found.rows[0].rate
    return (
        f"{found.subject} is in {out_of(share)} answers without {found.brand} "
        f"(likely {likely(share.low, share.high)}), most often for {quoted(found.prompts[0])}. "
        f"In all answers, {found.brand} has {percent(found.own_rate.value)} "
        f"and {found.strongest} {percent(found.strongest_rate.value)}."
    )


def place_text(place: Place, brand: str) -> str:
    """`its page on yelp.com`, or the site."""
    if place.site.ours:
        return f"its own site, {place.site.name}"
    own_entry = place.page and place.site.kind == "directory" and is_about(place.page, brand)
    return f"its page on {place.site.name}" if own_entry else place.site.name


@finding_sentence.register
def _own_sources(found: OwnSources) -> str:
    places = listed((place_text(place, found.brand) for place in found.places), "or")
    places = places.replace(" or its page on ", " or ") if places.startswith("its page") else places
    covered, brand = found.covered, found.brand
    which = f"answers that name {brand}" + " and give sources" * (covered.n < found.named)
    if covered.value == 1:
        return f"All {covered.n:,} {which} cite {places}."
    return f"{percent(covered.value)} of the {which} cite {places}."


@finding_detail.register
def _own_sources_detail(found: OwnSources) -> str:
    covered, pages = found.covered, [place.page for place in found.places if place.page]
    return joined(
        f"{out_of(covered).capitalize()} answers (likely {likely(covered.low, covered.high)}).",
        f"Of the answers with sources that leave it out: {figure(found.elsewhere)}."
        if found.elsewhere
        else "",
        f"Mostly {listed(shorten(page, 90) for page in pages)}." if pages else "",
    )


@finding_sentence.register
def _rival_source(found: RivalSource) -> str:
    text = f"{found.subject} is cited in {percent(found.without.value)} of the answers"
    if found.with_brand is None:
        return f"{text} with sources, and none of them names {found.brand}."
    theirs = percent(found.with_brand.value)
    return f"{text} that leave {found.brand} out, and in {theirs} of those that name it."


@finding_detail.register
def _rival_source_detail(found: RivalSource) -> str:
    return joined(
        f"Of the answers with sources, without {found.brand}: {figure(found.without)}.",
        f"With it: {figure(found.with_brand)}." if found.with_brand else "",
        f"They name {some_of(list(found.rivals))} instead." if found.rivals else "",
        f"Mostly {shorten(found.place.page, 90)}." if found.place.page else "",
    )


@finding_sentence.register
def _cited_not_named(found: CitedNotNamed) -> str:
    share = found.unnamed
    return (
        f"{found.brand}’s own site is cited without naming {found.brand} in "
        f"{out_of(share)} answers that use it."
    )


@finding_detail.register
def _cited_not_named_detail(found: CitedNotNamed) -> str:
    return f"That is {figure(found.unnamed)}. Mostly {shorten(found.place.name, 90)}."


@finding_sentence.register
def _objection(found: Objection) -> str:
    words = quoted(found.complaint.words, 90)
    return f"One objection to {found.brand} keeps coming back: {words}."


@finding_detail.register
def _objection_detail(found: Objection) -> str:
    share, page = found.complaint.share, found.complaint.page
    return joined(
        f"In at least {out_of(share)} answers read that name {found.brand} "
        f"({percent(share.value)}, likely {likely(share.low, share.high)}).",
        f"The page most often given for it is {shorten(page, 90)}." if page else "",
    )


@finding_sentence.register
def _silent(found: Silent) -> str:
    engine = engine_label(found.subject or "")
    return f"{engine} has given no answers since {day_text(found.last, year=False)}."


@finding_detail.register
def _silent_detail(found: Silent) -> str:
    text = f"It has missed {found.missed:,} of its usual days."
    if found.rate:
        text += f" Until then it named {found.brand} in {figure(found.rate)}."
    if found.rate and found.rest and abs(found.rate.value - found.rest.value) >= _LOOKS_MOVED:
        text += f" Its absence alone will move the headline to {percent(found.rest.value)}."
    return text
