"""Actions, their proof, and the sites that they concern, in a client's words."""

from howoften.core.engines import engine_label
from howoften.core.findings.actions import Action
from howoften.core.findings.proof import Proof
from howoften.core.findings.sites import Basis, SiteKind, SiteProfile
from howoften.core.stats.campaign import Lift
from howoften.dashboard.sentences.findings import in_markets, quoted
from howoften.dashboard.sentences.words import (
    count,
    day_text,
    joined,
    listed,
    period_text,
    point_range,
    points,
    shorten,
    some_of,
)
from howoften.data.analysis.findings.checks import Checked

SITE_KIND_WORDS: dict[SiteKind, str] = {
    "directory": "Directory or reviews",
    "forum": "Forum",
    "editorial": "Editorial",
    "video": "Video",
    "shop": "Shop",
    "reference": "Reference",
    "brand": "A brand’s own",
}
BASIS_WORDS: dict[Basis, str] = {
    "user": "Set by you",
    "domain": "A tracked brand’s domain",
    "name": "Suggested: it bears a brand’s name",
    "known": "Suggested: a well-known site",
    "pages": "Suggested by its address and pages",
    "guess": "A guess",
}
_WAYS_IN: dict[SiteKind, str] = {
    "forum": "Get {brand} into the discussion on {place}",
    "editorial": "Get {brand} covered on {place}",
    "video": "Get {brand} reviewed on {place}",
}


def site_text(site: SiteProfile) -> str:
    """`Forum`, or `Owned by Zento`."""
    if site.owner and site.kind == "brand":
        return f"Owned by {site.owner}"
    return SITE_KIND_WORDS[site.kind] + (f", owned by {site.owner}" if site.owner else "")


def action_title(action: Action) -> str:
    """What to do, and to what. Without a full stop."""
    brand, place, prompts = action.brand, shorten(action.target or "", 80), _prompts(action)
    where = _where(action)
    match action.kind:
        case "get_listed":
            way = _WAYS_IN.get(action.places[0].site.kind, "Get {brand} listed on {place}")
            return way.format(brand=brand, place=place)
        case "name_brand":
            return f"Name {brand} prominently on {place}"
        case "keep":
            pages = listed(shorten(each.name, 60) for each in action.places)
            return f"Keep {pages} complete and up to date"
        case "correct":
            assert action.complaint is not None
            claim = f"the {action.complaint.fact} {quoted(action.complaint.words)}"
            if place:
                return f"Correct {claim} on {place}"
            return f"Publish the facts against {claim}, stated for {prompts}"
        case "answer":
            assert action.complaint is not None
            objection = quoted(action.complaint.words, 60)
            start = f"starting on {place}" if place else f"for {prompts}"
            return f"Answer the objection {objection}, {start}"
        case "win_back":
            return f"Win back {prompts}{where}"
        case "reach" if action.topic:
            return f"Write about {action.topic}, starting with {prompts}"
        case "reach":
            return f"Get {brand} known{where}, starting with {prompts}"
        case "write":
            return f"Write a page that answers {prompts}"
        case "contest":
            return f"Publish a comparison with {action.rivals[0]} for {prompts}"


def action_evidence(action: Action) -> str:
    brand, rivals = action.brand, some_of(list(action.rivals[:3]))
    some = f"{action.answers:,} of the {count(action.of, 'answer')}"
    if action.answers == action.of > 1:
        some = f"all {action.of:,} answers"
    instead = f" They name {rivals} instead." if rivals else ""
    these = "this prompt" if len(action.prompts) == 1 else "these prompts"
    match action.kind:
        case "get_listed":
            site = action.places[0].site.name
            return f"{brand} is missing from {some} that cite {site}.{instead}"
        case "name_brand":
            return f"{brand} is not named in {some} that cite its own site."
        case "keep":
            them = "it" if len(action.places) == 1 else "one of them"
            return f"{some[0].upper()}{some[1:]} that name {brand} cite {them}."
        case "correct":
            return f"It is marked as untrue, and stands in {some} read that name {brand}."
        case "answer":
            return f"It stands in at least {some} read that name {brand}."
        case "win_back":
            took = f" {rivals} took its place." if rivals else ""
            return f"Since the fall, {brand} is missing from {some} there.{took}"
        case "reach" if not action.topic:
            memory = (
                " No sources are cited there, so one page will not do: it takes wide coverage, "
                "in the press, reviews and directories."
            )
            return f"{brand} is missing from {some} there.{instead}{memory * action.from_memory}"
        case "write":
            return f"Nobody is settled on {these}, and {brand} is missing from {some}."
        case "contest":
            return f"{rivals} holds {these}, and {brand} is missing from {some}."
        case "reach":
            return f"{brand} is missing from {some} to {these}.{instead}"


def gain_text(action: Action) -> str:
    if action.gain:
        return f"Could add up to {points(action.gain)}"
    if action.kind == "keep":
        return f"Protects {points(action.protects)}"
    return "Improves what is said, not how often"


def _prompts(action: Action) -> str:
    first, *others = action.prompts
    return quoted(first, 60) + f" and {count(len(others), 'more prompt')}" * bool(others)


def _where(action: Action) -> str:
    if action.engines:
        return f" on {some_of([engine_label(name) for name in action.engines])}"
    return f" {in_markets(action.markets)}" if action.markets else ""


def proof_text(proof: Proof) -> str:
    """`Too early: about 9 more days`, `Worked: up 12 points` or `No effect above 6 points`."""
    if proof.state == "too_early":
        return f"Too early: about {count(proof.days_left, 'more day')}"
    if proof.effect is None or proof.high is None:
        return "Cannot be checked: its prompts have too few answers"
    if proof.state == "worked":
        return f"Worked: up {points(proof.effect)}"
    if proof.high < 0:
        return f"No gain: its prompts lost {points(proof.effect)}"
    return f"No effect above {points(max(proof.high, 0.01))}"


def proof_detail(checked: Checked) -> str:
    proof, done = checked.proof, checked.done
    text = f"Done on {day_text(done.day)}, and checked on {count(len(done.prompts), 'prompt')}."
    if proof.state == "too_early" or not (
        proof.periods and proof.lift and proof.effect is not None
    ):
        return text
    span = point_range(proof.low or 0, proof.high or 0)
    size = f"{points(proof.effect, signed=True)} (likely {span})"
    against = "against the others" if proof.controlled else "against the days before"
    return joined(
        text,
        f"In {period_text(proof.periods.after)}: {size} {against}.",
        "Nothing else was asked, so a general move cannot be ruled out." * (not proof.controlled),
        "They were already drifting apart beforehand." * proof.lift.drifting,
        rebound_note(proof.lift),
    )


def rebound_note(lift: Lift) -> str:
    if not lift.rebound:
        return ""
    return (
        "These prompts were among the worst beforehand, and such prompts rise by chance alone, "
        f"so {points(lift.rebound)} of their gain is not counted."
    )
