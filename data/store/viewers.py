"""The people who may look at a project. They are backed up with it, but never exported."""

import re
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import delete
from sqlmodel import Field, SQLModel, col, select

from howoften.core.errors import HowoftenError
from howoften.data.store.database import Database
from howoften.data.store.tables import Project, UtcTime, now, owner_field

DOMAIN = r"[\w-]+(\.[\w-]+)+"
LONGEST_ADDRESS = 254
LONGEST_LIST = 10_000
_ADDRESS = re.compile(rf"[\w.!#$%&'+/=?^`{{|}}~-]+@{DOMAIN}")
_WITH_NAME = re.compile(r"""(?:^|(?<=[;,>\n]))(?:\s*"[^"]*")?[^<>@;\n"]*<([^<>]*)>""")


class Viewer(SQLModel, table=True):
    project_id: int = owner_field("project", primary_key=True)
    email: str = Field(primary_key=True)
    """As `lower_case` gives it."""
    invited_at: datetime = Field(default_factory=now, sa_type=UtcTime)


def lower_case(email: str) -> str:
    """ASCII only, since Unicode would turn the Kelvin sign into somebody else's k."""
    return re.sub("[A-Z]", lambda letter: letter[0].lower(), email)


def addresses_in(typed: str) -> list[str]:
    """From a list as people type or paste one, such as `Kim <kim@a.example>; lee@a.example`."""
    if len(typed) > LONGEST_LIST:
        raise HowoftenError(f"A list of addresses can have {LONGEST_LIST:,} characters at most.")
    words = re.findall(r"[^\s,;]+", _WITH_NAME.sub(r" \1 ", typed))
    emails = [lower_case(word).removeprefix("mailto:") for word in words]
    for word, email in zip(words, emails, strict=True):
        if len(email) > LONGEST_ADDRESS or not _ADDRESS.fullmatch(email):
            raise HowoftenError(
                f"“{word[:80]}” is not an e-mail address such as kim@client.example, so nobody "
                "was invited."
            )
    if not emails:
        raise HowoftenError("Type the e-mail address with which they sign in.")
    return list(dict.fromkeys(emails))


def list_viewers(db: Database, project_id: int) -> list[Viewer]:
    mine = select(Viewer).where(Viewer.project_id == project_id)
    with db.read() as session:
        return sorted(session.exec(mine), key=lambda each: each.email)


def invite(db: Database, project_id: int, emails: Iterable[str]) -> None:
    """Inviting someone again changes nothing."""
    with db.edit(project_id) as session:
        for email in map(lower_case, emails):
            if session.get(Viewer, (project_id, email)) is None:
                session.add(Viewer(project_id=project_id, email=email))


def remove_viewer(db: Database, project_id: int, email: str) -> None:
    with db.write() as session:
        session.exec(delete(Viewer).filter_by(project_id=project_id, email=lower_case(email)))


def projects_viewed_by(db: Database, email: str) -> list[Project]:
    invited = select(Project).join(Viewer).where(Viewer.email == lower_case(email))
    with db.read() as session:
        return list(session.exec(invited.order_by(col(Project.id))))
