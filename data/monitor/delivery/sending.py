"""Emptying the outbox."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache
from typing import Protocol

from howoften.core.errors import HowoftenError
from howoften.data.collect.presence import present
from howoften.data.monitor.delivery import outbox
from howoften.data.monitor.delivery.addresses import address_of, mail_server
from howoften.data.monitor.delivery.copies import is_copy
from howoften.data.monitor.delivery.letters import Letter
from howoften.data.monitor.delivery.owed import Owed, owed
from howoften.data.store import tables
from howoften.data.store.database import Database, DatabaseFault
from howoften.data.store.delivery_tables import Destination

_log = logging.getLogger("howoften")


class Writer(Protocol):
    def __call__(
        self, db: Database, destination: Destination, due: Sequence[Owed], *, files: bool
    ) -> Letter | None:
        """`files` says whether the service takes attachments. `None` if there is nothing to say."""


def lacking(destination: Destination) -> str:
    """What this machine would need in order to send there. Another may have it."""
    if not address_of(destination):
        return "This computer does not have its address."
    try:
        needs_server = destination.service == "email" and not mail_server()
    except HowoftenError as refusal:
        return str(refusal)
    return "This computer has no mail server set up." * needs_server


def send_due(
    db: Database,
    destinations: Sequence[Destination],
    write: Writer,
    stopped: Callable[[], bool] = bool,
) -> None:
    """Queue what is owed, and send it. After a failure, that destination waits for the next run."""
    working = [each for each in destinations if not is_copy(db, each)]
    for destination in working:
        outbox.queue(db, destination)
    with ExitStack() as held:
        sender = cache(lambda: held.enter_context(present()))
        while due := [each for each in working if outbox.has_due(db, each.id)]:
            for destination in due:
                if stopped():
                    return
                if lacking(destination) or not _deliver(db, destination.id, sender(), write):
                    working.remove(destination)


def send_now(db: Database, destination: Destination, due: Sequence[Owed], write: Writer) -> bool:
    """At a person's request, past the outbox. False if there was nothing to say."""
    send = _prepare(db, destination, due, write)
    if send:
        send()
    return bool(send)


def _deliver(db: Database, destination_id: int, sender: str, write: Writer) -> bool:
    """Send its next letter, unless another sender does. False if the service failed."""
    claimed = outbox.claim(db, destination_id, sender)
    with db.read() as session:
        destination = session.get(Destination, destination_id)
    if not claimed or destination is None:
        return True
    # Its choices may have been narrowed, or an alert dismissed, since these were queued.
    wanted = set(owed(db, destination, tables.now()))
    outbox.mark_skipped(db, [each for each in claimed if outbox.about(each) not in wanted])
    claimed = [each for each in claimed if outbox.about(each) in wanted]
    send = None
    try:
        if claimed:
            send = _prepare(db, destination, [outbox.about(each) for each in claimed], write)
        if send is None:
            outbox.mark_skipped(db, claimed)
        elif outbox.renew(db, claimed):
            send()
            outbox.mark_sent(db, claimed)
    except DatabaseFault:
        raise
    except HowoftenError as refusal:
        outbox.mark_failed(db, claimed, str(refusal))
        return send is None
    except Exception:
        _log.exception("A message could not be written.")
        outbox.mark_failed(db, claimed, "The message could not be written. The log says why.")
    return True


def _prepare(
    db: Database, destination: Destination, due: Sequence[Owed], write: Writer
) -> Callable[[], None] | None:
    from howoften.data.monitor.delivery.channels import Channel  # slow to load

    if missing := lacking(destination):
        raise HowoftenError(missing)
    channel = Channel(destination.service, address_of(destination) or "")
    letter = write(db, destination, due, files=channel.takes_files)
    return (lambda: channel.send(letter)) if letter else None
