"""People's corrections and notes. They are kept apart from scores, so re-scoring keeps them."""

from sqlmodel import Session, select

from howoften.core.errors import HowoftenError
from howoften.core.records import Correction
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.scoring import rescore_runs
from howoften.data.store.tables import Review, Run


def save_review(db: Database, project_id: int, run_id: int, correction: Correction) -> None:
    """Replace the run's review of this brand. A blank correction withdraws it."""
    with db.edit(project_id) as session:
        run = session.get(Run, run_id)
        if run is None or run.project_id != project_id:
            raise HowoftenError("This answer has been removed.")
        fields = correction._replace(note=storable(correction.note))._asdict()
        review = session.merge(Review(run_id=run_id, **fields))
        if correction == Correction(correction.brand):
            session.flush()
            session.delete(review)
        rescore_runs(session, project_id, [run_id])


def rename_reviews(session: Session, project_id: int, old: str, new: str) -> None:
    """Follow a renamed or merged brand. Where both names were reviewed, the new one's stands."""
    of_brand = select(Review).join(Run).where(Run.project_id == project_id, Review.brand == old)
    for review in session.exec(of_brand).all():
        if kept := session.get(Review, (review.run_id, new)):
            kept.note = "\n".join(filter(None, [kept.note, review.note]))
            session.delete(review)
        else:
            review.brand = new
