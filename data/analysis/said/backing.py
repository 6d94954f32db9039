"""The pages that the answers themselves give for some of their words."""

from collections import defaultdict
from dataclasses import dataclass

from howoften.core.reading.footnotes import backing, footnotes
from howoften.core.reading.layout import Layout
from howoften.core.reading.remarks import LONGEST_ANSWER
from howoften.core.records import Source
from howoften.core.urls import locate
from howoften.data.analysis.said.sample import Quote, run_ids
from howoften.data.analysis.scope import Scope
from howoften.data.store.database import Database
from howoften.data.store.restricted import with_payloads
from howoften.data.store.runs import load_runs


@dataclass(frozen=True)
class BackingPage:
    name: str
    """The page, or its site where the link hides the page."""
    source: Source
    quotes: tuple[Quote, ...]

    @property
    def answers(self) -> int:
        return len(run_ids(self.quotes))


@dataclass(frozen=True)
class Backing:
    pages: list[BackingPage]
    """The most used first."""
    answers: int
    tied: int
    """How many of the answers tie these words to a source. The rest do not say."""


def pages_behind(db: Database, scope: Scope, quotes: tuple[Quote, ...]) -> Backing:
    """For the quotes of a brand, a theme, an objection or a claim."""
    by_run: defaultdict[int, list[Quote]] = defaultdict(list)
    for quote in quotes:
        by_run[quote.run_id].append(quote)
    backed: defaultdict[str, list[Quote]] = defaultdict(list)
    links: dict[str, Source] = {}
    with db.read() as session, with_payloads(session):
        for stored in load_runs(session, by_run, payloads=True):
            layout = Layout((stored.record.answer or "")[:LONGEST_ANSWER])
            notes = footnotes(layout, stored.record)
            for quote in by_run[stored.id] if notes else ():
                for source in backing(layout, notes, quote.block, quote.start, quote.end):
                    place = locate(source)
                    if name := place.page or place.domain:
                        links.setdefault(name, source)
                        backed[name].append(quote)
    pages = [BackingPage(name, links[name], tuple(found)) for name, found in backed.items()]
    tied = run_ids(quote for page in pages for quote in page.quotes)
    return Backing(
        sorted(pages, key=lambda page: (-page.answers, page.name)), len(by_run), len(tied)
    )
