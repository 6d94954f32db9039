"""What the user keeps about what is said: themes, and each brand's fact sheet and marks.

They are preferences, so they are exported and backed up with the project.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, TypeVar

from pydantic import BaseModel
from sqlmodel import Session

from howoften.core.errors import HowoftenError
from howoften.core.matching.names import brand_key
from howoften.core.reading.facts import Fact
from howoften.core.reading.themes import PRESETS, Theme, tokens_of
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.restricted import is_restricted
from howoften.data.store.tables import Preference

Verdict = Literal["right", "wrong", "outdated"]
MOST_THEMES = 40
MOST_KEYWORDS = 100
LONGEST_WORDING = 80
MOST_SHEET_LINES = 200
LONGEST_NOTE = 1000
_THEMES = "themes"


class ThemeList(BaseModel):
    themes: list[Theme] = list(PRESETS)
    hidden: list[Theme] = []
    declined: list[str] = []
    """The keywords of suggestions that the user does not want."""


class Mark(BaseModel, frozen=True):
    verdict: Verdict
    note: str = ""


class BrandNotes(BaseModel):
    sheet: list[str] = []
    marks: dict[str, Mark] = {}
    """By `claim_key`."""
    no_objections: dict[str, str] = {}
    """Each caveat that is none, with the quote that it came from."""
    checks: dict[str, dict[str, bool]] = {}
    """By claim or caveat, and then by page: whether a person found that the page supports it."""


M = TypeVar("M", ThemeList, BrandNotes)


def claim_key(fact: Fact) -> str:
    return f"{fact.kind} {fact.value}"


def theme_list(session: Session, project_id: int) -> ThemeList:
    return _read(session, project_id, _THEMES, ThemeList)


def brand_notes(session: Session, project_id: int, brand: str) -> BrandNotes:
    """A viewer gets each mark's verdict, but not its note."""
    notes = _read(session, project_id, _notes_name(brand), BrandNotes)
    if is_restricted(session):
        notes.marks = {key: Mark(verdict=mark.verdict) for key, mark in notes.marks.items()}
    return notes


def save_theme(
    db: Database, project_id: int, name: str, keywords: Iterable[str], *, replacing: str = ""
) -> None:
    """Add a theme, or change and rename the one called `replacing`."""
    with _editing(db, project_id, _THEMES, ThemeList) as stored:
        theme, old = _clean_theme(name, keywords), _place(stored, replacing)
        if _place(stored, theme.name) not in (None, old):
            raise HowoftenError(f"There is already a theme “{theme.name}”. Merge them instead.")
        if old is not None:
            stored.themes[old] = theme
        elif len(stored.themes) < MOST_THEMES:
            stored.themes.append(theme)
        else:
            raise HowoftenError(f"A project can have {MOST_THEMES} themes at most.")


def merge_theme(
    db: Database, project_id: int, name: str, keywords: Sequence[str], *, into: str
) -> None:
    """Give these keywords to another theme, in place of the theme or suggestion called `name`."""
    with _editing(db, project_id, _THEMES, ThemeList) as stored:
        target, source = _place(stored, into), _place(stored, name)
        if target is None:
            raise HowoftenError(f"There is no longer a theme “{into}”.")
        kept = stored.themes[target]
        stored.themes[target] = _clean_theme(kept.name, [*kept.keywords, *keywords])
        if source not in (None, target):
            del stored.themes[source]


def hide_theme(db: Database, project_id: int, theme: Theme) -> None:
    """Put a theme or a suggestion aside, and do not suggest its keywords again."""
    with _editing(db, project_id, _THEMES, ThemeList) as stored:
        if (place := _place(stored, theme.name)) is None:
            stored.declined += theme.keywords
        else:
            stored.hidden.append(stored.themes.pop(place))


def unhide_themes(db: Database, project_id: int) -> None:
    with _editing(db, project_id, _THEMES, ThemeList) as stored:
        for name, keywords in stored.hidden:
            while _place(stored, name) is not None:
                name += " (earlier)"
            stored.themes.append(Theme(name, keywords))
        stored.hidden, stored.declined = [], []


def save_sheet(db: Database, project_id: int, brand: str, text: str) -> None:
    lines = [_tidy(line, LONGEST_NOTE, "A line") for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_SHEET_LINES:
        raise HowoftenError(f"A fact sheet can have {MOST_SHEET_LINES} lines at most.")
    with _editing(db, project_id, _notes_name(brand), BrandNotes) as notes:
        notes.sheet = lines


def mark_claim(
    db: Database, project_id: int, brand: str, fact: Fact, verdict: Verdict | None, note: str = ""
) -> None:
    """Every answer that makes this claim takes the mark. `None` takes it off."""
    note = _tidy(note, LONGEST_NOTE, "A note")
    if note and not verdict:
        raise HowoftenError("A note needs a mark. Choose one, or clear the note.")
    with _editing(db, project_id, _notes_name(brand), BrandNotes) as notes:
        notes.marks.pop(claim_key(fact), None)
        if verdict:
            notes.marks[claim_key(fact)] = Mark(verdict=verdict, note=note)


def dismiss_objection(db: Database, project_id: int, brand: str, caveat: str, quote: str) -> None:
    with _editing(db, project_id, _notes_name(brand), BrandNotes) as notes:
        notes.no_objections[caveat] = quote


def restore_objection(db: Database, project_id: int, brand: str, caveat: str) -> None:
    with _editing(db, project_id, _notes_name(brand), BrandNotes) as notes:
        notes.no_objections.pop(caveat, None)


def check_pages(
    db: Database, project_id: int, brand: str, claim: str, found: Mapping[str, bool | None]
) -> None:
    """Record whether each page supports a claim or an objection. `None` is not checked."""
    with _editing(db, project_id, _notes_name(brand), BrandNotes) as notes:
        pages = {**notes.checks.get(claim, {}), **found}
        notes.checks[claim] = {page: each for page, each in pages.items() if each is not None}


def rename_notes(session: Session, project_id: int, old: str, new: str) -> None:
    """Follow a renamed or merged brand. Where both have a mark, that of the new name stays."""
    row = session.get(Preference, (project_id, _notes_name(old)))
    if row is None or _notes_name(old) == _notes_name(new):
        return
    moved, kept = (brand_notes(session, project_id, name) for name in (old, new))
    merged = BrandNotes(
        sheet=list(dict.fromkeys(kept.sheet + moved.sheet)),
        marks=moved.marks | kept.marks,
        no_objections=moved.no_objections | kept.no_objections,
        checks=moved.checks | kept.checks,
    )
    session.delete(row)
    _write(session, project_id, _notes_name(new), merged)


def check_notes(name: str, value: object) -> None:
    """Raise `ValidationError` if a preference from a file is one of these, and is damaged."""
    if name == _THEMES:
        ThemeList.model_validate(value)
    elif name.startswith(_notes_name("")):
        BrandNotes.model_validate(value)


def split_keywords(typed: str) -> list[str]:
    return re.split(r"[,;\n，、]", typed)


def _notes_name(brand: str) -> str:
    return f"said of {brand_key(brand)}"


def _read(session: Session, project_id: int, name: str, kind: type[M]) -> M:
    row = session.get(Preference, (project_id, name))
    return kind.model_validate(row.value) if row else kind()


def _write(session: Session, project_id: int, name: str, value: BaseModel) -> None:
    session.merge(Preference(project_id=project_id, name=name, value=value.model_dump(mode="json")))


@contextmanager
def _editing(db: Database, project_id: int, name: str, kind: type[M]) -> Iterator[M]:
    """Read and written under the project's lock, so that two people's marks both stay."""
    with db.edit(project_id) as session:
        value = _read(session, project_id, name, kind)
        yield value
        _write(session, project_id, name, value)


def _place(stored: ThemeList, name: str) -> int | None:
    names = [theme.name.casefold() for theme in stored.themes]
    return names.index(name.casefold()) if name.casefold() in names else None


def _clean_theme(name: str, keywords: Iterable[str]) -> Theme:
    name = _tidy(name, LONGEST_WORDING, "A theme's name")
    typed = dict.fromkeys(_tidy(each, LONGEST_WORDING, "A keyword").lower() for each in keywords)
    kept = tuple(filter(None, typed))
    if not name:
        raise HowoftenError("A theme needs a name.")
    if empty := [each for each in kept if not tokens_of(each)]:
        raise HowoftenError(f"A keyword needs a letter or a digit, and “{empty[0]}” has none.")
    if all(each.startswith("-") for each in kept):
        raise HowoftenError("A theme needs at least one keyword to look for.")
    if len(kept) > MOST_KEYWORDS:
        raise HowoftenError(f"A theme can have {MOST_KEYWORDS} keywords at most.")
    return Theme(name, kept)


def _tidy(text: str, longest: int, what: str) -> str:
    text = " ".join(storable(text).split())
    if len(text) > longest:
        raise HowoftenError(f"{what} can have {longest:,} characters at most.")
    return text
