"""How delivery to each destination stands."""

from typing import NamedTuple

from howoften.data.monitor.delivery import outbox
from howoften.data.monitor.delivery.copies import is_copy, mark_of, noted_sends
from howoften.data.monitor.delivery.destinations import list_destinations
from howoften.data.monitor.delivery.sending import lacking
from howoften.data.store.database import Database
from howoften.data.store.delivery_tables import Destination, Message
from howoften.data.store.projects import list_projects
from howoften.data.store.tables import Project


class Standing(NamedTuple):
    destination: Destination
    client: Project | None
    copy: bool
    """This database is a copy, and sends nothing there."""
    lacking: str
    messages: list[Message]
    """Those still to go or given up, and then the latest that were sent."""

    @property
    def unsent(self) -> list[Message]:
        return [each for each in self.messages if each.state != "sent"]

    @property
    def failing(self) -> list[Message]:
        """The latest try first. One that was given up stops counting once another has gone."""
        sent = self.last_sent and self.last_sent.tried_at
        failed = [
            (each.tried_at, each)
            for each in self.unsent
            if each.tried_at and not (each.state == "failed" and sent and sent > each.tried_at)
        ]
        return [each for _, each in sorted(failed, key=lambda pair: pair[0], reverse=True)]

    @property
    def last_sent(self) -> Message | None:
        return next((each for each in self.messages if each.state == "sent"), None)

    @property
    def stuck(self) -> bool:
        """Something is owed there that has not gone."""
        return not self.copy and bool(self.failing or (self.lacking and self.unsent))


def standings(db: Database) -> list[Standing]:
    return _standings(db, list_destinations(db))


def held_up(db: Database) -> list[Standing]:
    """Those that are not getting their messages. Quick while there are none."""
    awaiting, home = outbox.awaiting(db), mark_of(db)
    doubtful = [
        each
        for each in list_destinations(db)
        if each.id in awaiting or each.home != home or each.sends < noted_sends(each)
    ]
    return [each for each in _standings(db, doubtful) if each.copy or each.stuck]


def _standings(db: Database, destinations: list[Destination]) -> list[Standing]:
    projects = {each.id: each for each in list_projects(db)}
    return [
        Standing(
            each,
            projects.get(each.client_id or 0),
            is_copy(db, each),
            lacking(each),
            outbox.latest(db, each.id),
        )
        for each in destinations
    ]
