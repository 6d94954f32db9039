"""What the user has said of cited sites, and the actions marked as done.

They are preferences, so they are exported and backed up with the project.
"""

from datetime import date

from pydantic import BaseModel
from sqlmodel import Session

from howoften.core.errors import HowoftenError
from howoften.core.findings.actions import Action, ActionKind
from howoften.core.findings.proof import BASELINE_DAYS, LOOKS
from howoften.core.findings.sites import SITE_KINDS, SiteChoice, SiteKind
from howoften.core.matching.names import brand_key
from howoften.core.urls import clean_host
from howoften.data.store.bulk import storable
from howoften.data.store.database import Database
from howoften.data.store.projects import today
from howoften.data.store.tables import Preference, Project

LONGEST_OWNER = 100
EARLIEST_DAY = date(2000, 1, 1)
_SITES, _DONE = "sites", "actions done"


class Done(BaseModel, frozen=True):
    """An action as it stood when it was marked."""

    key: str
    kind: ActionKind
    brand: str
    title: str
    day: date
    prompts: tuple[str, ...]
    engines: tuple[str, ...] = ()
    markets: tuple[str, ...] = ()
    picked_on: tuple[date, ...] = ()


class _Sites(BaseModel):
    sites: dict[str, SiteChoice] = {}


class _Work(BaseModel):
    done: list[Done] = []


def site_choices(session: Session, project_id: int) -> dict[str, SiteChoice]:
    return _Sites.model_validate(_stored(session, project_id, _SITES)).sites


def set_site(
    db: Database, project_id: int, site: str, kind: SiteKind | None, owner: str | None = None
) -> None:
    """Say what a site is and whose. Without a `kind`, it goes back to what is suggested."""
    host, owner = clean_host(site), " ".join(storable(owner or "").split()) or None
    if host is None:
        raise HowoftenError(f"“{site[:80]}” is not a site. Give a domain, like example.com.")
    if kind is not None and kind not in SITE_KINDS:
        raise HowoftenError(f"“{kind}” is not a type of site. Choose: {', '.join(SITE_KINDS)}.")
    if owner and len(owner) > LONGEST_OWNER:
        raise HowoftenError(f"An owner's name can have {LONGEST_OWNER} characters at most.")
    with db.edit(project_id) as session:
        sites = site_choices(session, project_id)
        sites.pop(host, None)
        if kind:
            sites[host] = SiteChoice(kind, owner)
        _store(session, project_id, _SITES, _Sites(sites=sites))


def work_done(session: Session, project_id: int, brand: str | None = None) -> list[Done]:
    """The latest first."""
    done = _Work.model_validate(_stored(session, project_id, _DONE)).done
    ours = [each for each in done if not brand or brand_key(each.brand) == brand_key(brand)]
    return sorted(ours, key=lambda each: each.day, reverse=True)


def mark_done(db: Database, project_id: int, action: Action, title: str, day: date) -> Done:
    """Marking the same action again moves its date."""
    with db.edit(project_id) as session:
        if not EARLIEST_DAY <= day <= today(session.get_one(Project, project_id)):
            raise HowoftenError(f"Give the day on which it was done. {day} cannot be that day.")
        near = range(-BASELINE_DAYS, LOOKS[-1])
        done = Done(
            key=action.key,
            kind=action.kind,
            brand=action.brand,
            title=title,
            day=day,
            prompts=action.prompts,
            engines=action.engines,
            markets=action.markets,
            picked_on=tuple(each for each in action.picked_on if (each - day).days in near),
        )
        _store(session, project_id, _DONE, _Work(done=[*_others(session, project_id, done), done]))
    return done


def unmark_done(db: Database, project_id: int, done: Done) -> None:
    with db.edit(project_id) as session:
        _store(session, project_id, _DONE, _Work(done=_others(session, project_id, done)))


def rename_work(session: Session, project_id: int, old: str, new: str) -> None:
    """Follow a renamed or merged brand."""
    if work_done(session, project_id, old):
        done = [
            each.model_copy(update={"brand": new})
            if brand_key(each.brand) == brand_key(old)
            else each
            for each in work_done(session, project_id)
        ]
        _store(session, project_id, _DONE, _Work(done=done))
    sites = site_choices(session, project_id)
    if owned := [
        site for site, one in sites.items() if brand_key(one.owner or "") == brand_key(old)
    ]:
        sites |= {site: sites[site]._replace(owner=new) for site in owned}
        _store(session, project_id, _SITES, _Sites(sites=sites))


def check_work(name: str, value: object) -> None:
    """Raise `ValidationError` if a preference from a file is one of these, and is damaged."""
    if name in (_SITES, _DONE):
        (_Sites if name == _SITES else _Work).model_validate(value)


def _others(session: Session, project_id: int, done: Done) -> list[Done]:
    everything = work_done(session, project_id)
    return [each for each in everything if (each.key, each.brand) != (done.key, done.brand)]


def _stored(session: Session, project_id: int, name: str) -> object:
    row = session.get(Preference, (project_id, name))
    return row.value if row else {}


def _store(session: Session, project_id: int, name: str, value: BaseModel) -> None:
    session.merge(Preference(project_id=project_id, name=name, value=value.model_dump(mode="json")))
