"""The list of clients in words."""

from collections.abc import Sequence

from howoften.core.engines import engine_label
from howoften.core.money import dollars
from howoften.dashboard.sentences.alerts import alert_label
from howoften.dashboard.sentences.change import VERDICT_WORDS, verdict_word
from howoften.dashboard.sentences.words import (
    day_text,
    dotted,
    joined,
    percent,
    point_range,
    points,
    some_of,
)
from howoften.data.analysis.position import RECENT_DAYS, Position
from howoften.data.monitor.clients import Client
from howoften.data.store.projects import today

NAMED_AT_MOST = 4
BASIS = f"Each rate covers the {RECENT_DAYS} days up to its client’s latest answer."
METHOD = (
    "A row holds the figures with which that client’s Overview opens, without filters. The move "
    "compares the latest period with the one before, on the prompts that both measured. The small "
    "trend covers ten weeks, with its likely range shaded and a scale of its own.",
    "A client needs attention when its collection is held up, when it has an open alert other "
    "than a rise or a new model, or when its rate is down. Among many steady clients one is often "
    "down by chance, so a fall counts here only if it stands once the number of clients is "
    "allowed for (Benjamini–Hochberg, 5%).",
    "Spending is that of the studies which have not ended, against their caps. "
    "Costs in imported files are not part of it.",
)


def clients_sentence(clients: Sequence[Client]) -> str:
    """Who needs attention. Simulated projects count only where there are no others."""
    among = _counted(clients)
    if not among:
        return "There are no clients yet."
    if names := [each.project.name for each in among if each.needs_attention]:
        return f"{some_of(names, NAMED_AT_MOST)} need{'s' * (len(names) == 1)} attention."
    if len(among) == 1:
        return f"{among[0].project.name} needs no attention."
    if len(among) == 2:
        return "Neither client needs attention."
    return f"None of your {len(among):,} clients needs attention."


def clients_detail(clients: Sequence[Client]) -> str:
    """Good news, and the clients about which silence means nothing."""
    among = [each for each in _counted(clients) if not each.needs_attention]
    risen = [each.project.name for each in among if any(x.kind == "rise" for x in each.alerts)]
    unmeasured = [each.project.name for each in among if not each.position.rate]
    stale = [each.project.name for each in among if each.position.rate and is_stale(each)]
    return joined(
        _those(risen, "risen"),
        _those(unmeasured, "not been measured yet"),
        f"The figures for {some_of(stale)} are over {RECENT_DAYS} days old." * bool(stale),
    )


def _counted(clients: Sequence[Client]) -> Sequence[Client]:
    return [each for each in clients if not each.position.simulated] or clients


def _those(names: list[str], what: str) -> str:
    return f"{some_of(names)} {'has' if len(names) == 1 else 'have'} {what}." * bool(names)


def attention_labels(client: Client) -> list[str]:
    """A few words on each open alert and on each engine that is held up, the most urgent first."""
    held_up = (f"{engine_label(each.engine)}: {each.headline}" for each in client.troubles)
    alerts = map(alert_label, client.alerts) if client.alerts_on else ["Alerts are off"]
    return list(dict.fromkeys([*held_up, *alerts]))


def attention_text(client: Client) -> str:
    """`Gemini silent since 9 Mar · Down 12 points`"""
    return dotted(*attention_labels(client), move_words(client)[0] * client.fell)


def client_name(client: Client) -> str:
    return client.project.name + " (simulated)" * client.position.simulated


def unmeasured_text(position: Position) -> str:
    """Why there is no rate."""
    if not position.last_day:
        return "No answers yet"
    if not position.brand:
        return "No brand of its own yet"
    recent = position.recent and position.last_day in position.recent
    return "Every prompt names the brand" if recent else "No usable answers lately"


def move_words(client: Client) -> tuple[str, str]:
    """`Down 12 points`, and what it rests on."""
    change, periods = client.position.change, client.position.periods
    if not client.position.rate:
        return "", ""
    if not change or not periods or change.verdict == "insufficient":
        return VERDICT_WORDS["insufficient"], ""
    assert change.difference is not None
    assert change.low is not None
    assert change.high is not None
    move, days = verdict_word(change), periods.before.days
    if move not in VERDICT_WORDS.values():
        return move, ""
    basis = f"likely {point_range(change.low, change.high)}"
    basis += f" on the {days} days before" if days > 1 else " on the day before"
    if change.verdict == "down" and not client.fell:
        basis += "; among so many clients this may be chance"
    return f"{move} {points(change.difference)}" if change.real else move, basis


def rival_words(position: Position) -> tuple[str, str]:
    """`Zento, 41%`, and who leads."""
    if not (rival := position.rival):
        return "", ""
    standing = {
        "ahead": f"{position.brand} leads",
        "behind": f"ahead of {position.brand}",
        "too_close": "too close to call",
    }
    return f"{rival.name}, {percent(rival.named.value)}", standing.get(rival.standing, "")


def last_answer_text(client: Client) -> str:
    if not (day := client.position.last_day):
        return ""
    now = today(client.project)
    return {0: "Today", 1: "Yesterday"}.get((now - day).days) or day_text(
        day, year=day.year != now.year
    )


def is_stale(client: Client) -> bool:
    day = client.position.last_day
    return bool(day and (today(client.project) - day).days > RECENT_DAYS)


def spending_words(client: Client) -> tuple[str, str]:
    """`$12.40 of $50.00`, and what kind of cap that is."""
    if client.cap is None or client.cap_spent is None:
        return (dollars(client.spent), "nothing running") if client.spent else ("", "")
    kinds = {"this month" if each.monthly else "in all" for each in client.budgets}
    notes = ["a month’s cap and a study’s, added"] if len(kinds) > 1 else list(kinds)
    if all(each.state == "paused" for each in client.budgets):
        notes.append("paused")
    elif any(each.reached for each in client.budgets):
        notes.append("cap reached")
    return f"{dollars(client.cap_spent)} of {dollars(client.cap)}", ", ".join(notes)
