"""Tracked brands. An edit marks history for scoring again, which `finish_rescoring` does."""

from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, delete, update
from sqlmodel import Session, col

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.matching.names import brand_key
from howoften.core.urls import clean_host
from howoften.data.store.database import Database
from howoften.data.store.projects import get_preference, set_preference
from howoften.data.store.prompts import distinct, tidy
from howoften.data.store.reviews import rename_reviews
from howoften.data.store.scoring import spec_of, tracked_brands
from howoften.data.store.tables import Brand, Project, Threshold

LONGEST_NAME = 200


def list_brands(db: Database, project_id: int) -> list[Brand]:
    with db.read() as session:
        return tracked_brands(session, project_id)


def brand_called(brands: Iterable[Brand], name: str) -> Brand | None:
    """The brand with this name or alias, however it is cased or spaced."""
    key = brand_key(name)
    return next(
        (each for each in brands if key in map(brand_key, [each.name, *each.aliases])), None
    )


def clean_spec(spec: BrandSpec) -> BrandSpec:
    """Trim and check what a user typed."""
    name, aliases, exclude = (
        tidy(spec.name),
        tuple(distinct(spec.aliases)),
        tuple(distinct(spec.exclude)),
    )
    for spelling in (name, *aliases):
        if not any(map(str.isalnum, spelling)):
            raise HowoftenError(f'A name needs a letter or a digit, and "{spelling}" has none.')
        if len(spelling) > LONGEST_NAME:
            raise HowoftenError(f"A name can have {LONGEST_NAME} characters at most.")
    domains = []
    for typed in tuple(distinct(spec.domains)):
        if not (host := clean_host(typed)):
            raise HowoftenError(f'"{typed}" is not a domain. Write it like example.com.')
        domains.append(host)
    return BrandSpec(
        name, tuple(each for each in aliases if each != name), tuple(distinct(domains)), exclude
    )


def add_brand(
    db: Database, project_id: int, spec: BrandSpec, *, competitor: bool | None = None
) -> Brand:
    """Track a brand. One that is tracked already gains the new aliases, domains and phrases."""
    spec = clean_spec(spec)
    with db.edit(project_id) as session:
        brand = brand_called(tracked_brands(session, project_id), spec.name)
        if brand:
            spec = _joined(spec_of(brand), spec)
        return _save(session, brand or Brand(project_id=project_id), spec, competitor)


def edit_brand(
    db: Database, project_id: int, brand_id: int, spec: BrandSpec, *, competitor: bool
) -> Brand:
    spec = clean_spec(spec)
    with db.edit(project_id) as session:
        brand = _get(session, project_id, brand_id)
        if spec.name != brand.name:
            _rename_references(session, brand, spec.name)
        return _save(session, brand, spec, competitor)


def merge_brand(db: Database, project_id: int, name: str, *, into: str) -> Brand:
    """Make a name, tracked or not, another spelling of a tracked brand."""
    with db.edit(project_id) as session:
        brands = tracked_brands(session, project_id)
        target, source = brand_called(brands, into), brand_called(brands, name)
        if target is None:
            raise HowoftenError(f'"{into}" is not a tracked brand.')
        extra = clean_spec(BrandSpec(name))
        if source and source is not target:
            extra = spec_of(source)
            _rename_references(session, source, target.name)
            session.delete(source)
            session.flush()
        spelt = BrandSpec(target.name, (extra.name, *extra.aliases), extra.domains, extra.exclude)
        return _save(session, target, _joined(spec_of(target), spelt), None)


def remove_brand(db: Database, project_id: int, brand_id: int) -> None:
    with db.edit(project_id) as session:
        brand = _get(session, project_id, brand_id)
        session.exec(delete(Threshold).where(*_thresholds_on(brand)))
        session.delete(brand)
        session.get_one(Project, project_id).rescore_after = 0


def dismissed_names(db: Database, project_id: int) -> list[str]:
    """Suggestions that the user has said are not brands."""
    return list(get_preference(db, project_id, "dismissed", []))


def set_dismissed(db: Database, project_id: int, names: Sequence[str]) -> None:
    set_preference(db, project_id, "dismissed", list(names))


def _get(session: Session, project_id: int, brand_id: int) -> Brand:
    brand = session.get(Brand, brand_id)
    if brand is None or brand.project_id != project_id:
        raise HowoftenError("This brand has been removed.")
    return brand


def _save(session: Session, brand: Brand, spec: BrandSpec, competitor: bool | None) -> Brand:
    others = [each for each in tracked_brands(session, brand.project_id) if each is not brand]
    for spelling in (spec.name, *spec.aliases):
        if other := brand_called(others, spelling):
            raise HowoftenError(
                f'"{spelling}" already names the brand {other.name}. Merge the two or remove one.'
            )
    if brand not in session or spec != spec_of(brand):
        session.get_one(Project, brand.project_id).rescore_after = 0
    brand.name, brand.key = spec.name, brand_key(spec.name)
    brand.aliases, brand.domains = list(spec.aliases), list(spec.domains)
    brand.exclude = list(spec.exclude)
    if competitor is not None:
        brand.competitor = competitor
    session.add(brand)
    return brand


def _thresholds_on(brand: Brand) -> list[ColumnElement[bool]]:
    return [col(Threshold.project_id) == brand.project_id, col(Threshold.brand) == brand.name]


def _rename_references(session: Session, brand: Brand, name: str) -> None:
    session.exec(update(Threshold).where(*_thresholds_on(brand)).values(brand=name))
    rename_reviews(session, brand.project_id, brand.name, name)


def _joined(old: BrandSpec, new: BrandSpec) -> BrandSpec:
    return BrandSpec(
        old.name,
        tuple(distinct([each for each in (*old.aliases, *new.aliases) if each != old.name])),
        tuple(distinct([*old.domains, *new.domains])),
        tuple(distinct([*old.exclude, *new.exclude])),
    )
