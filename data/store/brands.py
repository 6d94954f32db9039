"""Tracked brands. An edit marks history for scoring again, which `finish_rescoring` does."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, delete, update
from sqlmodel import Session, col

from howoften.core.errors import HowoftenError
from howoften.core.matching.matcher import BrandSpec
from howoften.core.matching.names import brand_key
from howoften.core.urls import clean_host
from howoften.data.store.database import Database
from howoften.data.store.notes import rename_notes
from howoften.data.store.projects import get_preference, set_preference
from howoften.data.store.prompts import distinct, tidy
from howoften.data.store.rescoring import before_a_brand_edit, finish_rescoring
from howoften.data.store.reviews import lift_denials, rename_reviews
from howoften.data.store.scoring import scored_brands, spec_of, tracked_brands
from howoften.data.store.tables import Brand, Project, Threshold
from howoften.data.store.work import rename_work

LONGEST_NAME = 200


def list_brands(db: Database, project_id: int) -> list[Brand]:
    with db.read() as session:
        return tracked_brands(session, project_id)


def list_scored_brands(db: Database, project_id: int) -> list[Brand]:
    """Those that results can be shown for, while an edit is still being scored."""
    with db.read() as session:
        project = session.get(Project, project_id)
        return scored_brands(session, project) if project else []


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
        brands = tracked_brands(session, project_id)
        if brand := brand_called(brands, spec.name):
            spec = _joined(spec_of(brand), spec)
        return _save(session, brands, brand or Brand(project_id=project_id), spec, competitor)


def add_new_brand(db: Database, project_id: int, spec: BrandSpec, *, competitor: bool) -> Brand:
    """Like `add_brand`, but one that is tracked already is left as it is."""
    spec = clean_spec(spec)
    with db.edit(project_id) as session:
        brands = tracked_brands(session, project_id)
        refuse_if_tracked(brands, spec.name)
        return _save(session, brands, Brand(project_id=project_id), spec, competitor)


def refuse_if_tracked(brands: Iterable[Brand], name: str) -> None:
    if brand := brand_called(brands, name):
        role = "a competitor" if brand.competitor else "your brand"
        raise HowoftenError(f"Already tracked: {brand.name} is {role}. Edit that one instead.")


def edited_spec(brand: Brand, spec: BrandSpec) -> BrandSpec:
    """What an edit saves. The old name stays as an alias, since answers go on using it."""
    spec = clean_spec(spec)
    if brand_key(brand.name) in map(brand_key, [spec.name, *spec.aliases]):
        return spec
    return replace(spec, aliases=(*spec.aliases, brand.name))


def edit_brand(
    db: Database, project_id: int, brand_id: int, spec: BrandSpec, *, competitor: bool
) -> Brand:
    with db.edit(project_id) as session:
        brand = _get(session, project_id, brand_id)
        spec = edited_spec(brand, spec)
        if spec.name != brand.name:
            _rename_references(session, brand, spec.name)
        return _save(session, tracked_brands(session, project_id), brand, spec, competitor)


def merge_order(source: Brand, target: Brand) -> tuple[Brand, Brand]:
    """The brand that goes and the one that stays. Yours never goes into a competitor."""
    return (target, source) if target.competitor and not source.competitor else (source, target)


def merge_brand(db: Database, project_id: int, name: str, *, into: str) -> Brand:
    """Make a name, tracked or not, another spelling of a tracked brand, in `merge_order`.

    An answer that named either now names the one that stays.
    """
    finish_rescoring(db, project_id)
    with db.edit(project_id) as session:
        brands = tracked_brands(session, project_id)
        target, source = brand_called(brands, into), brand_called(brands, name)
        if target is None:
            raise HowoftenError(f'"{into}" is not a tracked brand.')
        extra = clean_spec(BrandSpec(name))
        if source is None:  # It may have been reviewed while it was tracked.
            lift_denials(session, project_id, extra.name, target)
            rename_reviews(session, project_id, extra.name, target.name)
        elif source is not target:
            source, target = merge_order(source, target)
            extra = spec_of(source)
            lift_denials(session, project_id, source.name, target)
            lift_denials(session, project_id, target.name, source)
            _rename_references(session, source, target.name)
            _remove(session, brands, source)
        spelt = BrandSpec(target.name, (extra.name, *extra.aliases), extra.domains, extra.exclude)
        spec = _joined(spec_of(target), spelt)
        # A phrase that kept the two apart would now hide one of the names.
        names = set(map(brand_key, [spec.name, *spec.aliases]))
        exclude = tuple(each for each in spec.exclude if brand_key(each) not in names)
        return _save(session, brands, target, replace(spec, exclude=exclude), None)


def remove_brand(db: Database, project_id: int, brand_id: int) -> None:
    with db.edit(project_id) as session:
        brand = _get(session, project_id, brand_id)
        session.exec(delete(Threshold).where(*_thresholds_on(brand)))
        _remove(session, tracked_brands(session, project_id), brand)


def dismissed_names(db: Database, project_id: int) -> list[str]:
    """Suggestions that the user has said are not brands."""
    return list(get_preference(db, project_id, "dismissed", []))


def set_dismissed(db: Database, project_id: int, names: Sequence[str]) -> None:
    set_preference(db, project_id, "dismissed", list(names))


def _get(session: Session, project_id: int, brand_id: int) -> Brand:
    brand = session.get(Brand, brand_id)
    if brand is None or brand.removed or brand.project_id != project_id:
        raise HowoftenError("This brand has been removed.")
    return brand


def _remove(session: Session, brands: list[Brand], brand: Brand) -> None:
    if before_a_brand_edit(session, brand.project_id, brands):
        brand.removed, brand.key = True, f"removed {brand.id}"  # No name has a key with a space.
    else:
        session.delete(brand)
    session.flush()
    brands.remove(brand)


def _save(
    session: Session, brands: list[Brand], brand: Brand, spec: BrandSpec, competitor: bool | None
) -> Brand:
    others = [each for each in brands if each is not brand]
    for spelling in (spec.name, *spec.aliases):
        if other := brand_called(others, spelling):
            raise HowoftenError(
                f'"{spelling}" already names the brand {other.name}. Merge the two or remove one.'
            )
    if brand not in session or spec != spec_of(brand):
        before_a_brand_edit(session, brand.project_id, brands)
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
    rename_notes(session, brand.project_id, brand.name, name)
    rename_work(session, brand.project_id, brand.name, name)


def _joined(old: BrandSpec, new: BrandSpec) -> BrandSpec:
    return BrandSpec(
        old.name,
        tuple(distinct([each for each in (*old.aliases, *new.aliases) if each != old.name])),
        tuple(distinct([*old.domains, *new.domains])),
        tuple(distinct([*old.exclude, *new.exclude])),
    )
