"""Adding, changing and removing destinations. None of it brings a destination the past."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete
from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError
from howoften.data.collect.keys import forget_key, save_key
from howoften.data.monitor.delivery import outbox
from howoften.data.monitor.delivery.addresses import address_of, mailboxes, variable_of
from howoften.data.monitor.delivery.copies import is_copy, mark_of, note_sends, noted_sends
from howoften.data.monitor.delivery.owed import KINDS, owed
from howoften.data.store import tables
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.delivery_tables import Destination

LONGEST_NAME = 60
REPORT_FORMATS = (".pptx", ".html")
"""Not the workbook, which holds every answer and can outgrow any mailbox."""


class Choices(NamedTuple):
    """As the fields of `Destination`."""

    gets: Sequence[str] = KINDS
    client_id: int | None = None
    project_ids: Sequence[int] | None = None
    report_format: str = REPORT_FORMATS[0]
    name: str = ""


def list_destinations(db: Database) -> list[Destination]:
    with db.read() as session:
        return list(session.exec(select(Destination).order_by(col(Destination.id))))


def add_destinations(db: Database, service: str, typed: str, choices: Choices) -> list[Destination]:
    """One for each e-mail address, so that a bad one cannot make the others get a message twice."""
    addresses = _addresses(service, typed)
    made = [
        Destination(token=secrets.token_hex(6).upper(), service=service, home=mark_of(db))
        for _ in addresses
    ]
    for destination, address in zip(made, addresses, strict=True):
        _choose(destination, choices)
        _refuse_twin(db, destination, address)
    past = owed(db, made[0], tables.now())
    for destination, address in zip(made, addresses, strict=True):
        save_key(variable_of(destination), address)
    with db.write() as session:
        session.add_all(made)
        session.flush()
        for destination in made:
            outbox.add(session, destination, past, "skipped")
    return made


def change_destination(db: Database, destination_id: int, typed: str, choices: Choices) -> None:
    """With nothing `typed`, its address stays. A client's contact stays that client's."""
    with db.read() as session:
        destination = _found(session.get(Destination, destination_id))
    if is_copy(db, destination):  # Its address is the original's too.
        raise HowoftenError("This database is a copy. Resume sending from it first.")
    addresses = _addresses(destination.service, typed) if typed.strip() else []
    if len(addresses) > 1:
        raise HowoftenError("Give one address here, and add a destination for each other one.")
    outbox.queue(db, destination)
    choices = choices._replace(client_id=destination.client_id)
    _choose(destination, choices)
    _refuse_twin(db, destination, addresses[0] if addresses else address_of(destination))
    past = owed(db, destination, tables.now())
    if addresses:
        save_key(variable_of(destination), addresses[0])
    with db.write() as session:
        _choose(_locked(session, destination_id), choices)
        outbox.add(session, destination, past, "skipped")
    outbox.try_again(db, destination_id)


def remove_destination(db: Database, destination: Destination) -> None:
    """A copy leaves the address alone, since the original still sends to it."""
    original = destination.home == mark_of(db)
    with db.write() as session:
        session.exec(delete(Destination).filter_by(id=destination.id))
    if original:
        forget_key(variable_of(destination))


def remove_contacts(db: Database, project_id: int) -> None:
    """Before a project is deleted, which would leave their addresses behind."""
    for destination in list_destinations(db):
        if destination.client_id == project_id:
            remove_destination(db, destination)


def held_back(db: Database) -> list[Destination]:
    """Those to which this database does not send, because it is a copy."""
    return [each for each in list_destinations(db) if is_copy(db, each)]


def resume_sending(db: Database) -> None:
    """Make a copy the database that sends, from now on."""
    for each in held_back(db):
        past, home = owed(db, each, tables.now()), mark_of(db)
        with db.write() as session:
            destination = _locked(session, each.id)
            outbox.start_afresh(session, destination.id)
            outbox.add(session, destination, past, "skipped")
            destination.home = home
            destination.sends = max(destination.sends, noted_sends(destination)) + 1
        note_sends(destination)


def _addresses(service: str, typed: str) -> list[str]:
    if service == "email":
        return mailboxes(typed)
    from howoften.data.monitor.delivery.channels import checked_link  # slow to load

    return [checked_link(service, typed)]


def _choose(destination: Destination, choices: Choices) -> None:
    name = " ".join(storable(choices.name).split())
    if len(name) > LONGEST_NAME or "://" in name:
        raise HowoftenError(f"A name has up to {LONGEST_NAME} characters, and is not a link.")
    if not (gets := [kind for kind in KINDS if kind in choices.gets]):
        raise HowoftenError("Choose at least one thing to send.")
    chosen = None if choices.client_id else choices.project_ids
    if chosen is not None and not chosen:
        raise HowoftenError("Choose at least one client.")
    if choices.report_format not in REPORT_FORMATS:
        raise HowoftenError("A report is attached as a deck or a web page.")
    destination.name, destination.gets = name, gets
    destination.client_id, destination.report_format = choices.client_id, choices.report_format
    destination.project_ids = None if chosen is None else sorted(chosen)


def _refuse_twin(db: Database, new: Destination, address: str | None) -> None:
    """It would get things twice or, as a client's contact and as the team, another's name."""
    for other in list_destinations(db):
        if (
            other.id == new.id
            or not address
            or (address_of(other) or "").lower() != address.lower()
        ):
            continue
        who = address if new.service == "email" else "This address"
        if bool(other.client_id) != bool(new.client_id):
            role = "as a client's contact" if other.client_id else "for your team"
            raise HowoftenError(f"{who} is already set up {role}, and cannot be both.")
        if other.client_id == new.client_id:
            raise HowoftenError(f"{who} is already a destination. Change that one instead.")


def _locked(session: Session, destination_id: int) -> Destination:
    return _found(outbox.lock(session, destination_id))


def _found(destination: Destination | None) -> Destination:
    if destination is None:
        raise HowoftenError("This destination has been removed.")
    return destination
