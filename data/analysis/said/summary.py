"""All that is said of a brand, from one reading of its answers."""

from dataclasses import dataclass

from howoften.core.errors import HowoftenError
from howoften.data.analysis.said.claims import Claim, claims
from howoften.data.analysis.said.objections import Objection, objections
from howoften.data.analysis.said.sample import USUAL_SAMPLE, Quote, read_sample
from howoften.data.analysis.said.themes import ThemeShare, theme_shares
from howoften.data.analysis.scope import Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.notes import BrandNotes, ThemeList, brand_notes, theme_list

LARGEST_SAMPLE = 20_000


@dataclass(frozen=True)
class Said:
    brand: str
    simulated: bool
    named: int
    """How many answers name the brand."""
    read: int
    """How many of them were read: every count is of these."""
    sampled: bool
    """Whether others could have been read too. If not, the rest have no text."""
    english: int
    """How many of those read are in English. Presets and objections are measured in these."""
    themes: list[ThemeShare]
    objections: list[Objection]
    claims: list[Claim]
    quotes: tuple[Quote, ...]
    """Every clause about the brand."""
    theme_list: ThemeList
    notes: BrandNotes

    @property
    def untrue_claims(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.untrue]


def what_they_say(db: Database, scope: Scope, size: int = USUAL_SAMPLE) -> Said:
    """From at most `size` of the answers that name the brand, spread over the whole period."""
    if not 1 <= size <= LARGEST_SAMPLE:
        raise HowoftenError(f"The sample must be 1 to {LARGEST_SAMPLE:,} answers, not {size:,}.")
    with reading(db, scope) as reader:
        sample = read_sample(reader, size)
        stored = theme_list(reader.session, scope.project_id)
        notes = brand_notes(reader.session, scope.project_id, reader.brand.name)
        return Said(
            brand=reader.brand.name,
            simulated=reader.simulated,
            named=sample.named,
            read=len(sample.answers),
            sampled=sample.partial,
            english=sum(answer.remarks.english for answer in sample.answers),
            themes=theme_shares(reader, sample, stored),
            objections=objections(sample, notes),
            claims=claims(sample, notes, reader.confidence),
            quotes=tuple(
                answer.quote(remark.clause)
                for answer in sample.answers
                for remark in answer.remarks.of(sample.own)
            ),
            theme_list=stored,
            notes=notes,
        )
