"""Past imports, and undoing one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, delete, func, update
from sqlmodel import Session, col, select

from howoften.core.errors import HowoftenError
from howoften.data.store.bulk import insert_rows, storable
from howoften.data.store.database import Database
from howoften.data.store.tables import Cell, ImportedTopic, Overlap, Prompt, Run, Upload

RUNS_PER_DELETE = 2000


@dataclass(frozen=True)
class PastUpload:
    id: int
    name: str
    created_at: datetime
    runs: int
    """The runs that it added."""
    kept: int
    """Those of them that another import also held, which an undo leaves."""
    unfinished: str | None
    """As in `Upload`."""


def start_upload(db: Database, project_id: int, name: str) -> int:
    upload = Upload(project_id=project_id, name=storable(name), unfinished="import")
    with db.write() as session:
        session.add(upload)
    return upload.id


@contextmanager
def uploading(db: Database, project_id: int, name: str) -> Iterator[int]:
    """An upload's id. It stays marked as unfinished unless the block ends well."""
    upload_id = start_upload(db, project_id, name)
    try:
        yield upload_id
    except BaseException:
        with suppress(HowoftenError), db.edit(project_id) as session:
            _forget_if_empty(session, upload_id)
        raise
    finish_upload(db, project_id, upload_id)


def claim_runs(session: Session, upload_id: int, ids: list[int]) -> int:
    """Note that an upload also holds these stored runs. Gives how many it took from an undo."""
    _running(session, upload_id)
    if not ids:
        return 0
    held, undone = col(Run.id).in_(ids), select(Upload.id).where(Upload.unfinished == "undo")
    rescue = update(Run).where(held, col(Run.upload_id).in_(undone)).values(upload_id=upload_id)
    taken = session.connection().execute(rescue).rowcount
    noted = select(Overlap.run_id).where(Overlap.run_id == Run.id, Overlap.upload_id == upload_id)
    others = select(Run.id).where(held, Run.upload_id != upload_id, ~noted.exists())
    rows = [(run_id, upload_id) for run_id in session.exec(others)]
    insert_rows(session, "overlap", "run_id, upload_id", rows)
    return taken


def finish_upload(db: Database, project_id: int, upload_id: int) -> None:
    """Mark it whole. If it completes an import that was cut short, the two become one."""
    with db.edit(project_id) as session:
        upload = _running(session, upload_id)
        upload.unfinished = None
        also = select(Overlap.run_id).where(
            Overlap.run_id == Run.id, Overlap.upload_id == upload_id
        )
        cut_short = select(Upload).filter_by(
            project_id=project_id, name=upload.name, unfinished="import"
        )
        for earlier in session.exec(cut_short.where(Upload.id < upload_id)).all():
            missed = select(Run.id).where(Run.upload_id == earlier.id, ~also.exists())
            if session.exec(missed.limit(1)).first() is None:
                _join(session, upload_id, into=earlier.id)
                earlier.unfinished, upload_id = None, earlier.id
                break
        _forget_if_empty(session, upload_id)


def list_uploads(db: Database, project_id: int) -> list[PastUpload]:
    """Newest first."""
    runs = select(func.count()).select_from(Run).where(Run.upload_id == Upload.id)
    kept = runs.where(select(Overlap.run_id).where(Overlap.run_id == Run.id).exists())
    query = select(Upload, runs.scalar_subquery(), kept.scalar_subquery())
    query = query.where(Upload.project_id == project_id).order_by(col(Upload.id).desc())
    with db.read() as session:
        return [
            PastUpload(each.id, each.name, each.created_at, added, shared, each.unfinished)
            for each, added, shared in session.exec(query)
        ]


def undo_upload(db: Database, project_id: int, upload_id: int) -> int:
    """Delete the runs that no other upload also holds, and return how many went."""
    with db.edit(project_id) as session:
        upload = session.get(Upload, upload_id) if 0 < upload_id < 2**31 else None
        if upload is None or upload.project_id != project_id:
            raise HowoftenError(f"This project has no import number {upload_id}.")
        upload.unfinished = "undo"
        session.exec(delete(Overlap).where(col(Overlap.upload_id) == upload_id))
        heir = select(func.min(Overlap.upload_id)).where(Overlap.run_id == Run.id).scalar_subquery()
        session.exec(
            update(Run)
            .where(col(Run.upload_id) == upload_id, heir.is_not(None))
            .values(upload_id=heir)
        )
        _drop_own_overlaps(session)
    removed = delete_runs(db, project_id, col(Run.upload_id) == upload_id)
    with db.edit(project_id) as session:
        _take_topics_back(session, upload_id)
        _drop_unused_cells(session, project_id)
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
            # `which` again, since an import may have claimed some of them meanwhile.
            gone = delete(Run).where(col(Run.id).in_(ids), which)
            removed += session.connection().execute(gone).rowcount


def _running(session: Session, upload_id: int) -> Upload:
    upload = session.get(Upload, upload_id)
    if upload is None or upload.unfinished == "undo":
        raise HowoftenError("This import was undone while it was running, so it has stopped.")
    return upload


def _forget_if_empty(session: Session, upload_id: int) -> None:
    """An upload that added nothing would only shield its twin from an undo."""
    if session.exec(select(Run.id).where(Run.upload_id == upload_id).limit(1)).first() is None:
        session.exec(delete(Upload).where(col(Upload.id) == upload_id))


def _join(session: Session, upload_id: int, *, into: int) -> None:
    session.exec(update(Run).where(col(Run.upload_id) == upload_id).values(upload_id=into))
    for table, key in ((Overlap, Overlap.run_id), (ImportedTopic, ImportedTopic.prompt_id)):
        has = select(key).where(table.upload_id == into).correlate(None)
        new = update(table).where(col(table.upload_id) == upload_id, col(key).not_in(has))
        session.exec(new.values(upload_id=into))
    session.exec(delete(Upload).where(col(Upload.id) == upload_id))
    _drop_own_overlaps(session)


def _drop_own_overlaps(session: Session) -> None:
    owner = select(Run.upload_id).where(Run.id == Overlap.run_id).scalar_subquery()
    session.exec(delete(Overlap).where(col(Overlap.upload_id) == owner))


def _take_topics_back(session: Session, upload_id: int) -> None:
    """Each prompt that it gave a topic gets the first that another upload gave, or none."""
    given = select(ImportedTopic.prompt_id).where(ImportedTopic.upload_id == upload_id)
    other = select(ImportedTopic.topic).where(
        ImportedTopic.prompt_id == Prompt.id, ImportedTopic.upload_id != upload_id
    )
    first = other.order_by(col(ImportedTopic.upload_id)).limit(1).scalar_subquery()
    session.exec(update(Prompt).where(col(Prompt.id).in_(given)).values(topic=first))


def _drop_unused_cells(session: Session, project_id: int) -> None:
    runs, cells = select(Run.id).where(Run.cell_id == Cell.id), col(Cell.project_id) == project_id
    session.exec(delete(Cell).where(cells, ~runs.exists()))
    only_real = ~runs.where(col(Run.simulated)).exists()
    session.exec(update(Cell).where(cells, col(Cell.simulated), only_real).values(simulated=False))
    used = select(Cell.id).where(Cell.prompt_id == Prompt.id).exists()
    imported = col(Prompt.project_id) == project_id, ~col(Prompt.listed)
    session.exec(delete(Prompt).where(*imported, ~used))
