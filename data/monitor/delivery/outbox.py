"""The outbox. Any number of processes may queue and send: a message is claimed before it goes."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import String, cast, delete, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from howoften.data.collect.presence import has_died
from howoften.data.monitor.delivery.copies import note_sends
from howoften.data.monitor.delivery.owed import KINDS, Owed, owed
from howoften.data.store import tables
from howoften.data.store.alerts import AlertRow
from howoften.data.store.database import Database
from howoften.data.store.delivery_tables import Destination, Message
from howoften.data.store.tables import Upload

LEASE = timedelta(minutes=10)
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=6)
GIVE_UP_AFTER = timedelta(days=3)
NEXT_FILE = timedelta(minutes=30)
_UNSENT = ("waiting", "sending")


def about(message: Message) -> Owed:
    return Owed(message.kind, message.key, message.project_id)


def queue(db: Database, destination: Destination) -> None:
    """Add what is owed and was never queued. While there is nothing, this only reads."""
    due = owed(db, destination, tables.now())
    with db.read() as session:
        if not _new(session, destination, due):
            return
    with suppress(IntegrityError), db.write() as session:  # A project was deleted meanwhile.
        if lock(session, destination.id):
            add(session, destination, due, "waiting")


def add(session: Session, destination: Destination, due: Sequence[Owed], state: str) -> None:
    now = tables.now()
    unsettled = _silent_since_an_import(session, now - NEXT_FILE)
    for each in _new(session, destination, due):
        due_at = now + NEXT_FILE * (each.kind == "alert" and each.key in unsettled)
        fields = {"state": state, "queued_at": now, "due_at": due_at, **each._asdict()}
        session.add(Message(destination_id=destination.id, **fields))


def lock(session: Session, destination_id: int) -> Destination | None:
    """Every write to a destination's messages starts here, so they take turns."""
    return session.get(Destination, destination_id, with_for_update=True)


def has_due(db: Database, destination_id: int) -> bool:
    with db.read() as session:
        return bool(_due(session, destination_id))


def claim(db: Database, destination_id: int, sender: str) -> list[Message]:
    """What goes into the next letter: a digest, a report, or all the alerts that are due."""
    with db.write() as session:
        due = _due(session, destination_id) if lock(session, destination_id) else []
        together = due and due[0].kind == "alert"
        claimed = [each for each in due if each.kind == "alert"] if together else due[:1]
        for message in claimed:
            message.state, message.owner = "sending", sender
            message.due_at = tables.now() + LEASE
        return claimed


def renew(db: Database, claimed: Sequence[Message]) -> bool:
    """Just before sending. False if another sender has taken over, or the messages are gone."""
    with db.write() as session:
        held = _held(session, claimed)
        whole = len(held) == len(claimed)
        for message in held:
            message.state = "sending" if whole else "waiting"
            message.due_at = tables.now() + LEASE * whole
        return whole


def mark_sent(db: Database, claimed: Sequence[Message]) -> None:
    with db.write() as session:
        if not (destination := lock(session, claimed[0].destination_id)):
            return
        destination.sends += 1
        # Even if another sender has taken over: it is not too late to stop that one.
        theirs = update(Message).where(col(Message.id).in_([each.id for each in claimed]))
        session.exec(theirs.values(state="sent", tried_at=tables.now(), error=None))
    note_sends(destination)


def mark_failed(db: Database, claimed: Sequence[Message], cause: str) -> None:
    now = tables.now()
    with db.write() as session:
        for message in _held(session, claimed):
            message.due_at = now + min(FIRST_WAIT * 2 ** min(message.tries, 20), LONGEST_WAIT)
            hopeless = message.tries and now - message.queued_at > GIVE_UP_AFTER
            message.state = "failed" if hopeless else "waiting"
            message.tries, message.tried_at, message.error = message.tries + 1, now, cause


def mark_skipped(db: Database, claimed: Sequence[Message]) -> None:
    with db.write() as session:
        for message in _held(session, claimed):
            message.state = "skipped"


def try_again(db: Database, destination_id: int) -> None:
    """Make what has failed due at once, even if it was given up."""
    now = tables.now()
    with db.write() as session:
        lock(session, destination_id)
        mine = update(Message).filter_by(destination_id=destination_id)
        session.exec(mine.filter_by(state="failed").values(state="waiting", queued_at=now))
        session.exec(mine.filter_by(state="waiting").values(due_at=now))


def start_afresh(session: Session, destination_id: int) -> None:
    """Drop what has not gone. A copy may also give a withdrawn alert's id to a new one."""
    withdrawn = col(Message.key).not_in(select(cast(AlertRow.id, String)))
    alerts = delete(Message).filter_by(destination_id=destination_id, kind="alert")
    session.exec(alerts.where(withdrawn))
    unsent = col(Message.state).in_([*_UNSENT, "failed"])
    mine = update(Message).filter_by(destination_id=destination_id)
    session.exec(mine.where(unsent).values(state="skipped"))


def awaiting(db: Database) -> set[int]:
    """The destinations with a message that is still to go, or was given up."""
    unsent = col(Message.state).in_([*_UNSENT, "failed"])
    with db.read() as session:
        return set(session.exec(select(Message.destination_id).where(unsent).distinct()))


def latest(db: Database, destination_id: int, most: int = 50) -> list[Message]:
    """Those still to go or given up, and then the latest that were sent."""
    mine = select(Message).filter_by(destination_id=destination_id)
    unsent = mine.where(col(Message.state).in_([*_UNSENT, "failed"]))
    sent = mine.filter_by(state="sent").order_by(col(Message.tried_at).desc())
    with db.read() as session:
        return [
            *session.exec(unsent.order_by(col(Message.id).desc())),
            *session.exec(sent.limit(most)),
        ]


def _new(session: Session, destination: Destination, due: Sequence[Owed]) -> list[Owed]:
    query = select(Message.kind, Message.key).filter_by(destination_id=destination.id)
    among = col(Message.key).in_([each.key for each in due])
    known = {(kind, key) for kind, key in session.exec(query.where(among))}
    return [each for each in due if (each.kind, each.key) not in known]


def _silent_since_an_import(session: Session, since: datetime) -> set[str]:
    """With a file for each engine, all the others look silent until their files follow."""
    imported = select(Upload.project_id).where(Upload.created_at > since)
    silent = select(AlertRow.id).filter_by(kind="silent")
    return set(map(str, session.exec(silent.where(col(AlertRow.project_id).in_(imported)))))


def _due(session: Session, destination_id: int) -> list[Message]:
    """New ones first, so that one which always fails holds up no other."""
    query = select(Message).filter_by(destination_id=destination_id)
    now = tables.now()
    due = [
        each
        for each in session.exec(query.where(col(Message.state).in_(_UNSENT)))
        if each.due_at <= now or (each.state == "sending" and has_died(each.owner or ""))
    ]
    return sorted(due, key=lambda each: (each.tries, KINDS.index(each.kind), each.id))


def _held(session: Session, claimed: Sequence[Message]) -> Sequence[Message]:
    if not claimed or not lock(session, claimed[0].destination_id):
        return []
    query = select(Message).filter_by(state="sending", owner=claimed[0].owner)
    return session.exec(query.where(col(Message.id).in_([each.id for each in claimed]))).all()
