"""A plan as a one-page quote: plain HTML that prints well and loads nothing."""

from pathlib import Path

from jinja2 import Template

from howoften.core.engines import engine_label
from howoften.dashboard.sentences import plans as sentences
from howoften.dashboard.sentences.words import day_text
from howoften.data.store.saved_plans import PlanQuote


def quote_html(quote: PlanQuote, client: str | None) -> str:
    source = Path(__file__).with_name("quote.html.j2").read_text(encoding="utf-8")
    page: str = Template(source, autoescape=True).render(
        quote=quote,
        plan=quote.plan,
        client=client,
        say=sentences,
        day_text=day_text,
        engine_label=engine_label,
    )
    return page
