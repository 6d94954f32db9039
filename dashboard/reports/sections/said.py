"""The pages on what the answers say of the brand, and an answer or two as examples."""

from howoften.dashboard.reports.analyses import Analyses
from howoften.dashboard.reports.content import Bars, Item, LeftOut, Panels, Prose, ReportPage
from howoften.dashboard.reports.sections.rows import rate_bar
from howoften.dashboard.sentences import said as words
from howoften.dashboard.sentences.findings import quoted
from howoften.dashboard.sentences.words import day_text, dotted, joined, place
from howoften.data.analysis.excerpts import Excerpt
from howoften.data.analysis.said.sample import run_ids
from howoften.data.analysis.said.summary import Said

THEMES_SHOWN, QUOTES_SHOWN = 6, 2
_FEWEST_READ = 5


def said_pages(found: Analyses, dates: str) -> list[ReportPage] | LeftOut:
    pages = [page for page in (_themes_page(found.said, dates), _examples(found, dates)) if page]
    return pages or LeftOut(words.said_sentence(found.said))


def _themes_page(said: Said, dates: str) -> ReportPage | None:
    """A suggested theme is shown only where it sets the brand apart, as the title may name it."""
    rows = [
        rate_bar(
            each.theme.name,
            each.rate,
            detail=words.STANDING_WORDS[each.standing],
            strong=each.standing > 0,
        )
        for each in said.themes
        if each.rate and len(run_ids(each.quotes)) > 1 and (each.standing > 0 or not each.suggested)
    ]
    objections = [
        Item("", quoted(each.quote.text, 160), words.objection_text(each))
        for each in said.objections[:QUOTES_SHOWN]
        if each.answers > 1
    ]
    untrue = [
        Item("", quoted(each.quotes[0].text, 160), words.claim_text(each))
        for each in said.untrue_claims[:QUOTES_SHOWN]
    ]
    blocks = [
        Prose(heading, items)
        for heading, items in (("Wrong or outdated", untrue), ("Held against it", objections))
        if items
    ]
    if rows and said.read >= _FEWEST_READ:
        return ReportPage(
            "What they say",
            words.said_sentence(said),
            dates,
            Bars(f"Share of the answers on {said.brand} that speak of each", rows[:THEMES_SHOWN]),
            side=blocks,
            footnote=joined(
                "A theme counts whether in praise or in blame.",
                f"Read from {said.read:,} of the {said.named:,} answers that name {said.brand}."
                * (said.read < said.named),
                words.language_note(said),
            ),
            method=joined(*words.METHOD),
        )
    if not blocks:
        return None
    title = words.claims_sentence(said) if untrue else words.objections_sentence(said)
    return ReportPage("What they say", title, dates, Panels(blocks))


def _examples(found: Analyses, dates: str) -> ReportPage | None:
    brand, excerpts = found.rates.brand, found.excerpts
    if len({each.run.prompt for each in excerpts}) > 1:  # Then it may not belong in the other.
        excerpts = [each for each in excerpts if each.named]
    if not excerpts:
        return None
    titles: dict[tuple[bool, ...], str] = {
        (True,): f"This is how an assistant names {brand}.",
        (False,): f"This is an answer that leaves {brand} out.",
    }
    both = f"The same question can get an answer with {brand}, or without it."
    return ReportPage(
        "In their words",
        titles.get(tuple({each.named for each in excerpts}), both),
        dates,
        Panels([_quotation(brand, each) for each in excerpts]),
        footnote="A quoted answer is an example, not evidence: the next one may differ.",
    )


def _quotation(brand: str, excerpt: Excerpt) -> Prose:
    run = excerpt.run
    where = place({"engine": run.engine, "market": run.market})
    origin = dotted("Simulated" * run.simulated, where, day_text(excerpt.day))
    return Prose(
        f"{brand} is {'named' if excerpt.named else 'not named'}",
        [Item(f"Asked {quoted(run.prompt, 140)}", f"“{excerpt.text}”", origin)],
    )
