"""The project's list of prompts, their topics and their cells."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from howoften.data.store.bulk import chunks, storable
from howoften.data.store.collection_tables import StudyPrompt
from howoften.data.store.database import Database
from howoften.data.store.rescoring import outdate_every_score
from howoften.data.store.tables import (
    Cell,
    Citation,
    ImportedTopic,
    Mention,
    Preference,
    Prompt,
    Run,
)

CellKey = tuple[str, str, str]
"""A prompt's text, a market and an engine."""
_WORDING = "prompt_wording"


class ListedPrompt(NamedTuple):
    text: str
    topic: str | None = None
    stage: str | None = None
    active: bool = True
    """False where a file marks it as retired."""


def tidy(text: str) -> str:
    """Spacing alone does not make a new prompt."""
    return " ".join(unicodedata.normalize("NFC", storable(text)).split())


@lru_cache(maxsize=4096)
def prompt_key(text: str) -> str:
    return hashlib.blake2b(tidy(text).encode(), digest_size=16).hexdigest()


def ensure_prompts(
    session: Session, project_id: int, topics: Mapping[str, str | None], upload_id: int | None
) -> dict[str, int]:
    """The ids of these prompts. A topic fills a gap but never replaces the user's own."""
    stored = _stored(session, project_id, list(topics))
    given = {
        prompt_key(text): tidy(topic or "") for text, topic in [*topics.items()][::-1] if topic
    }
    offers = [(stored[key], topic) for key, topic in given.items() if topic]
    if upload_id is not None and offers:
        _note_topics(session, upload_id, offers)
    for prompt, topic in offers:
        prompt.topic = prompt.topic or topic
    return {text: stored[prompt_key(text)].id for text in topics}


def put_in_list(session: Session, project_id: int, given: Sequence[ListedPrompt]) -> list[Prompt]:
    """The user's own prompts. A topic or stage that is given replaces the stored one."""
    stored = _stored(session, project_id, [each.text for each in given])
    prompts = [stored[prompt_key(each.text)] for each in given]
    for prompt, (_, topic, stage, _) in zip(prompts, given, strict=True):
        prompt.listed = True
        prompt.stage = _stage(stage) or prompt.stage
        if tidy(topic or ""):
            _set_topic(session, prompt, topic)
    return prompts


def _stored(session: Session, project_id: int, texts: Sequence[str]) -> dict[str, Prompt]:
    """By key. Those that the project lacks are added."""
    stored: dict[str, Prompt] = {}
    for keys in chunks({prompt_key(text) for text in texts}, 2000):
        known = select(Prompt).where(Prompt.project_id == project_id, col(Prompt.key).in_(keys))
        stored |= {prompt.key: prompt for prompt in session.exec(known)}
    for text in texts:
        if (key := prompt_key(text)) not in stored:
            stored[key] = Prompt(project_id=project_id, key=key, text=tidy(text))
            session.add(stored[key])
    session.flush()
    return stored


def _note_topics(session: Session, upload_id: int, offers: list[tuple[Prompt, str]]) -> None:
    """A topic that no import gave is not one for an undo to take back."""
    noted = select(ImportedTopic.prompt_id, ImportedTopic.upload_id)
    known = set(
        session.exec(noted.where(col(ImportedTopic.prompt_id).in_(each.id for each, _ in offers)))
    )
    imported = {prompt_id for prompt_id, _ in known}
    session.add_all(
        ImportedTopic(prompt_id=prompt.id, upload_id=upload_id, topic=topic)
        for prompt, topic in offers
        if (not prompt.topic or prompt.id in imported) and (prompt.id, upload_id) not in known
    )


def ensure_cells(
    session: Session, project_id: int, prompt_ids: Mapping[str, int], cells: Iterable[CellKey]
) -> dict[CellKey, int]:
    columns = select(Cell.prompt_id, Cell.market, Cell.engine, Cell.id)
    stored = {
        (prompt_id, market, engine): cell_id
        for ids in chunks(set(prompt_ids.values()), 2000)
        for prompt_id, market, engine, cell_id in session.exec(
            columns.where(col(Cell.prompt_id).in_(ids))
        )
    }
    places = {
        cell: (prompt_ids[cell[0]], storable(cell[1]), storable(cell[2]))
        for cell in dict.fromkeys(cells)
    }
    new = {
        place: Cell(project_id=project_id, prompt_id=place[0], market=place[1], engine=place[2])
        for place in places.values()
        if place not in stored
    }
    session.add_all(new.values())
    session.flush()
    stored |= {place: cell.id for place, cell in new.items()}
    return {cell: stored[place] for cell, place in places.items()}


def list_prompts(db: Database, project_id: int) -> list[Prompt]:
    with db.read() as session:
        return project_prompts(session, project_id)


def active_prompts(db: Database, project_id: int) -> list[Prompt]:
    """Those that are offered and priced."""
    return [prompt for prompt in list_prompts(db, project_id) if prompt.active]


def project_prompts(session: Session, project_id: int) -> list[Prompt]:
    mine = select(Prompt).where(Prompt.project_id == project_id)
    return list(session.exec(mine.order_by(col(Prompt.id))))


def set_topics(db: Database, project_id: int, topics: Mapping[int, str | None]) -> None:
    """Give prompts, by id, a new topic or none."""
    with db.edit(project_id) as session:
        for prompt in project_prompts(session, project_id):
            if prompt.id in topics:
                _set_topic(session, prompt, topics[prompt.id])


def describe_prompts(
    db: Database, project_id: int, described: Mapping[int, tuple[str | None, str | None]]
) -> None:
    """Give prompts, by id, a new topic and stage, or none."""
    with db.edit(project_id) as session:
        for prompt in project_prompts(session, project_id):
            if prompt.id in described:
                topic, stage = described[prompt.id]
                _set_topic(session, prompt, topic)
                prompt.stage = _stage(stage)


def _set_topic(session: Session, prompt: Prompt, topic: str | None) -> None:
    """It is then the user's own, which no undo takes back."""
    session.exec(delete(ImportedTopic).where(col(ImportedTopic.prompt_id) == prompt.id))
    prompt.topic = tidy(topic or "") or None


def _stage(stage: str | None) -> str | None:
    return tidy(stage or "").lower() or None


class Wording(NamedTuple):
    """What lists of prompts say of each id."""

    prompts: Mapping[str, str]
    topics: Mapping[str, str]

    def updated(self, later: "Wording") -> "Wording":
        return Wording({**self.prompts, **later.prompts}, {**self.topics, **later.topics})


def stored_wording(db: Database, project_id: int | None) -> Wording:
    with db.read() as session:
        return _wording(session, project_id)


def word_ids(db: Database, project_id: int, wording: Wording) -> int:
    """Word the prompts that are stored under these ids, and keep the list for later imports.

    Gives how many were worded.
    """
    with db.edit(project_id) as session:
        known = _wording(session, project_id).updated(wording)._asdict()
        session.merge(Preference(project_id=project_id, name=_WORDING, value=known))
        stored, worded = {prompt.key: prompt for prompt in project_prompts(session, project_id)}, 0
        for code, text in wording.prompts.items():
            key = prompt_key(text)
            ids = {prompt_key(code), prompt_key(f"{code}.0")} - {
                key
            }  # Data frames turn 7 into 7.0.
            for prompt in [stored.pop(each) for each in ids & stored.keys()]:
                if key in stored:
                    _merge(session, prompt, into=stored[key])
                else:
                    prompt.key, prompt.text, stored[key] = key, tidy(text), prompt
                session.flush()
                worded += 1
            if key in stored:
                stored[key].topic = stored[key].topic or wording.topics.get(code)
        if worded:  # A prompt's words help to tell a brand from a common word.
            outdate_every_score(session, project_id)
    return worded


def _wording(session: Session, project_id: int | None) -> Wording:
    kept = project_id and session.get(Preference, (project_id, _WORDING))
    return Wording(**kept.value) if kept else Wording({}, {})


def _merge(session: Session, prompt: Prompt, *, into: Prompt) -> None:
    cells = session.exec(select(Cell).where(col(Cell.prompt_id).in_([prompt.id, into.id]))).all()
    kept = {(cell.market, cell.engine): cell for cell in cells if cell.prompt_id == into.id}
    for cell in cells:
        if (twin := kept.get((cell.market, cell.engine), cell)) is cell:
            cell.prompt_id = into.id
            continue
        twin.simulated |= cell.simulated
        runs = select(Run.id).where(Run.cell_id == cell.id)
        for table in (Mention, Citation):
            session.exec(update(table).where(col(table.run_id).in_(runs)).values(cell_id=twin.id))
        session.exec(update(Run).where(col(Run.cell_id) == cell.id).values(cell_id=twin.id))
    into.topic, into.stage = into.topic or prompt.topic, into.stage or prompt.stage
    into.listed |= prompt.listed
    places = select(StudyPrompt).where(col(StudyPrompt.prompt_id).in_([prompt.id, into.id]))
    held = session.exec(places).all()
    asking = {place.study_id for place in held if place.prompt_id == into.id and place.selected}
    for place in held:
        if place.prompt_id == prompt.id:
            place.selected &= prompt.active and place.study_id not in asking
            place.prompt_id = into.id
    session.flush()
    session.delete(prompt)


def merged(prompts: Iterable[ListedPrompt]) -> list[ListedPrompt]:
    """Tidied, and each once, with the first topic and stage that it was given."""
    found: dict[str, ListedPrompt] = {}
    for text, topic, stage, active in prompts:
        if text := tidy(text):
            first = found.get(text, ListedPrompt(text, active=active))
            topic = first.topic or tidy(topic or "") or None
            found[text] = ListedPrompt(text, topic, first.stage or _stage(stage), first.active)
    return list(found.values())


def distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(tidy, texts))))
