"""Each study's selection from its project's list of prompts."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session, col, select

from howoften.data.store.collection_tables import Study, StudyPrompt
from howoften.data.store.prompts import ListedPrompt, put_in_list
from howoften.data.store.tables import Prompt


def asked_prompts(
    session: Session, study_id: int, numbers: Iterable[int] | None = None
) -> dict[int, Prompt]:
    """The prompts that the study asks now, by their number in it: all, or those of `numbers`."""
    query = select(StudyPrompt.number, Prompt).join(Prompt).where(StudyPrompt.study_id == study_id)
    query = query.where(col(StudyPrompt.selected), col(Prompt.active))
    if numbers is not None:
        query = query.where(col(StudyPrompt.number).in_(set(numbers)))
    return dict(session.exec(query.order_by(col(StudyPrompt.number))).all())


def prompt_text(session: Session, study_id: int, number: int) -> str:
    """Even of a retired prompt, since its answer may have been under way."""
    place = session.get_one(StudyPrompt, (study_id, number))
    return session.get_one(Prompt, place.prompt_id).text


def selection(session: Session, study_id: int) -> list[tuple[StudyPrompt, Prompt]]:
    """Every prompt that the study has ever held."""
    query = select(StudyPrompt, Prompt).join(Prompt).where(StudyPrompt.study_id == study_id)
    return list(session.exec(query.order_by(col(StudyPrompt.number))))


def select_prompts(session: Session, study: Study, texts: Sequence[str]) -> None:
    """Add these to the study, and to the list if it lacks them. New ones get the next numbers."""
    held = [place for place, _ in selection(session, study.id)]
    places = {place.prompt_id: place for place in sorted(held, key=lambda each: each.selected)}
    for prompt in put_in_list(session, study.project_id, [ListedPrompt(text) for text in texts]):
        if prompt.id not in places:
            held.append(StudyPrompt(study_id=study.id, number=len(held), prompt_id=prompt.id))
            places[prompt.id] = held[-1]
            session.add(held[-1])
        places[prompt.id].selected = True
    session.flush()
