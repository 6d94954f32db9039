"""Destinations and their outbox in words. None of these holds an address."""

from collections.abc import Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from howoften.dashboard.sentences.words import (
    capitalised,
    count,
    day_text,
    joined,
    listed,
    moment_text,
    some_of,
)
from howoften.data.monitor.delivery.addresses import SERVICES
from howoften.data.monitor.delivery.outbox import about
from howoften.data.monitor.delivery.owed import month_of
from howoften.data.monitor.delivery.standing import Standing
from howoften.data.store.delivery_tables import Destination, Message
from howoften.data.store.tables import Project

GETS = {"alert": "alerts", "digest": "the weekly digest", "report": "the monthly report"}
GETS_WHEN = {
    "alert": "alerts as they arise",
    "digest": "a digest on Mondays",
    "report": "a report after each month ends",
}
COPY = (
    "This database is a copy, a restored backup or has been moved, so it sends no messages. "
    "If it is the one that you now work in, resume sending"
)
STATES = {"waiting": "Waiting", "sending": "Being sent", "sent": "Sent", "failed": "Given up"}


def clients_text(destination: Destination, projects: Sequence[Project]) -> str:
    """`projects` are those that it hears of."""
    if not destination.client_id and destination.project_ids is None:
        return "all clients"
    return some_of([each.name for each in projects]) or "no client, since its own were deleted"


def gets_sentence(destination: Destination, projects: Sequence[Project]) -> str:
    """`Alerts and the weekly digest, for all clients.`"""
    gets = listed(GETS[kind] for kind in destination.gets)
    return f"{capitalised(gets)}, for {clients_text(destination, projects)}."


def destination_name(standing: Standing) -> str:
    """`Slack (#clients)`, or `E-mail for Norvik's contact`."""
    destination, client = standing.destination, standing.client
    whose = f"{client.name}’s contact" if client else "your team"
    name = f" ({destination.name})" * bool(destination.name)
    return f"{SERVICES[destination.service]}{name} for {whose}"


def message_text(message: Message) -> str:
    if message.kind == "report":
        return f"Report for {month_of(about(message)).first:%B %Y}"
    if message.kind == "digest":
        return f"Digest of {day_text(date.fromisoformat(message.key))}"
    return "Alert"


def time_text(moment: datetime, zone: str) -> str:
    return moment_text(moment.astimezone(ZoneInfo(zone)), year=False)


def stuck_sentence(standing: Standing) -> str:
    """What has not gone, and why."""
    unsent = standing.failing or standing.unsent
    cause = standing.lacking or unsent[0].error or ""
    return joined(f"{count(len(unsent), 'message')} could not be sent.", cause)


def next_try_sentence(standing: Standing, zone: str) -> str:
    waiting = [each.due_at for each in standing.failing if each.state != "failed"]
    if standing.lacking:
        return ""
    return f"Next try: {time_text(min(waiting), zone)}." if waiting else "It is no longer tried."


def delivery_warnings(standings: Sequence[Standing]) -> list[str]:
    """For a terminal, a log, or a page other than Settings."""
    held = [f"{COPY} under Settings, Delivery."] * any(each.copy for each in standings)
    stuck = (f"{destination_name(x)}: {stuck_sentence(x)}" for x in standings if x.stuck)
    return [*held, *dict.fromkeys(stuck)]
