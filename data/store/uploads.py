"""Past imports, and undoing one."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, delete, func, update
from sqlmodel import col, select

from howoften.core.errors import HowoftenError
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.tables import Overlap, Run, Upload

RUNS_PER_DELETE = 2000


@dataclass(frozen=True)
class PastUpload:
    id: int
    name: str
    created_at: datetime
    runs: int
    """The runs that it added."""


def start_upload(db: Database, project_id: int, name: str) -> int:
    upload = Upload(project_id=project_id, name=storable(name))
    with db.write() as session:
        session.add(upload)
    return upload.id


def finish_upload(db: Database, project_id: int, upload_id: int) -> None:
    """Forget an upload that added nothing, or it would shield its twin from an undo."""
    with db.edit(project_id) as session:
        if session.exec(select(Run.id).where(Run.upload_id == upload_id).limit(1)).first() is None:
            session.exec(delete(Upload).where(col(Upload.id) == upload_id))


def list_uploads(db: Database, project_id: int) -> list[PastUpload]:
    """Newest first."""
    runs = select(func.count()).where(Run.upload_id == Upload.id).scalar_subquery()
    query = select(Upload.id, Upload.name, Upload.created_at, runs)
    with db.read() as session:
        rows = session.exec(
            query.where(Upload.project_id == project_id).order_by(col(Upload.id).desc())
        )
        return [PastUpload(*row) for row in rows]


def undo_upload(db: Database, project_id: int, upload_id: int) -> int:
    """Delete the runs that no other upload also held, and return how many went."""
    with db.edit(project_id) as session:
        upload = session.get(Upload, upload_id) if 0 < upload_id < 2**31 else None
        if upload is None or upload.project_id != project_id:
            raise HowoftenError(f"This project has no import number {upload_id}.")
        session.exec(delete(Overlap).where(col(Overlap.upload_id) == upload_id))
        heir = select(func.min(Overlap.upload_id)).where(Overlap.run_id == Run.id).scalar_subquery()
        session.exec(
            update(Run)
            .where(col(Run.upload_id) == upload_id, heir.is_not(None))
            .values(upload_id=heir)
        )
    removed = delete_runs(db, project_id, col(Run.upload_id) == upload_id)
    with db.edit(project_id) as session:
        session.exec(delete(Upload).where(col(Upload.id) == upload_id))
    return removed


def delete_runs(db: Database, project_id: int, which: ColumnElement[bool]) -> int:
    """Delete in short transactions, so that other writers get their turn."""
    removed = 0
    while True:
        with db.read() as session:
            ids = session.exec(select(Run.id).where(which).limit(RUNS_PER_DELETE)).all()
        if not ids:
            return removed
        with db.edit(project_id) as session:
            removed += (
                session.connection().execute(delete(Run).where(col(Run.id).in_(ids))).rowcount
            )
