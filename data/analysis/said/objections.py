"""What the answers hold against a brand, with like quotes grouped."""

from dataclasses import dataclass

from howoften.core.reading.objections import are_alike, gist, group_alike
from howoften.data.analysis.said.sample import Quote, Sample, run_ids
from howoften.data.store.notes import BrandNotes


@dataclass(frozen=True)
class Objection:
    caveat: str
    """The part of the first quote that objects. It stands for the group in marks."""
    quotes: tuple[Quote, ...]
    check_key: str
    """Under which checks of its pages are kept: a like caveat that has some, or else its own."""

    @property
    def quote(self) -> Quote:
        return self.quotes[0]

    @property
    def answers(self) -> int:
        """At least so many of the answers read make it: other wordings are not counted."""
        return len(run_ids(self.quotes))


def objections(sample: Sample, notes: BrandNotes) -> list[Objection]:
    """The most repeated first, without those that are like one marked as no objection."""
    dismissed = [gist(caveat) for caveat in notes.no_objections]
    found = [
        (caveat, answer.quote(clause))
        for answer in sample.answers
        for clause, caveat in answer.remarks.objections(sample.own)
        if not any(are_alike(gist(caveat), other) for other in dismissed)
    ]
    groups = []
    for places in group_alike([caveat for caveat, _ in found]):
        caveat = found[places[0]][0]
        checked = (key for key in notes.checks if are_alike(gist(key), gist(caveat)))
        quotes = tuple(found[place][1] for place in places)
        groups.append(Objection(caveat, quotes, next(checked, caveat)))
    return sorted(groups, key=lambda each: (-each.answers, -each.quote.day.toordinal()))
