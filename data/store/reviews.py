"""People's corrections and notes. They are kept apart from scores, so re-scoring keeps them."""

from collections.abc import Sequence

from sqlmodel import Session, select

from howoften.core.errors import HowoftenError
from howoften.core.records import Correction
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.rescoring import rescore_runs
from howoften.data.store.tables import Brand, Mention, Review, Run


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
    """Follow a renamed brand. Where both names were reviewed, the two reviews become one."""
    for review in _reviews_of(session, project_id, old):
        if kept := session.get(Review, (review.run_id, new)):
            _absorb(kept, review)
            session.delete(review)
        else:
            review.brand = new


def lift_denials(session: Session, project_id: int, name: str, other: Brand) -> None:
    """Before a merge: that an answer does not name one brand must not hide that it names the other.

    Mentions must be up to date. The note stays.
    """
    for review in _reviews_of(session, project_id, name):
        mention = session.get(Mention, (review.run_id, other.id))
        if review.named is False and mention:
            review.named = review.recommendation = review.sentiment = None


def _reviews_of(session: Session, project_id: int, name: str) -> Sequence[Review]:
    of_brand = select(Review).join(Run).where(Run.project_id == project_id, Review.brand == name)
    return session.exec(of_brand).all()


def _absorb(kept: Review, other: Review) -> None:
    for field in ("named", "recommendation", "sentiment", "abstained"):
        if getattr(kept, field) is None:
            setattr(kept, field, getattr(other, field))
    kept.note = "\n".join(filter(None, [kept.note, other.note]))
