"""A row for each client, with a trend small enough for a row."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from howoften.core.stats.trend import Point
from howoften.dashboard.charts.rows import RowChart, block, glyph, line, pickable
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import BRAND, VERDICT_MARKS
from howoften.dashboard.sentences import clients as words
from howoften.dashboard.sentences.words import dotted, evidence, percent
from howoften.data.monitor.clients import Client

HEADINGS = ("Client", "Named", "Trend", "Move", "Leading rival", "Alerts", "Last answer", "Spent")
ALERTS_SHOWN = 3
LEAST_HEIGHT = 0.3
"""A trend's scale spans at least this, or a wobble would look like a cliff."""


def client_rows(clients: Sequence[Client]) -> RowChart:
    """A click anywhere on a row gives its project's id, since the order can change meanwhile."""
    rows = [block("client headings", *map(line, HEADINGS))]
    for client in clients:
        cells = (
            f'<div data-heading="{heading}">{cell}</div>'
            for heading, cell in zip(HEADINGS, _cells(client), strict=True)
        )
        kind = "client" + " pressing" * client.needs_attention
        rows.append(pickable(client.project.id, kind, *cells))
    return RowChart(block("clients", *rows))


def _cells(client: Client) -> Iterator[str]:
    name, position = client.project.name, client.position
    brand = position.brand if (position.brand or "").casefold() != name.casefold() else None
    yield line(name, "name") + line(dotted(brand, "Simulated" * position.simulated), "quiet")
    if rate := position.rate:
        parts = (line(part, "quiet") for part in evidence(rate).split(", "))
        yield line(percent(rate.value), "figure") + "".join(parts)
    else:
        yield line(words.unmeasured_text(position), "quiet")
    yield _sparkline(position.trend)
    move, basis = words.move_words(client)
    real = position.change and position.change.real and VERDICT_MARKS[position.change.verdict]
    yield move and block("", glyph(real) if real else "", markup(move)) + line(basis, "quiet")
    yield _two_lines(*words.rival_words(position))
    labels = words.attention_labels(client)
    rest = len(labels) - ALERTS_SHOWN
    yield "".join(map(line, labels[:ALERTS_SHOWN])) + line(f"and {rest} more" * (rest > 0), "quiet")
    yield line(words.last_answer_text(client))
    yield _two_lines(*words.spending_words(client))


def _two_lines(text: str, detail: str) -> str:
    return line(text) + line(detail, "quiet")


def _sparkline(points: Sequence[Point]) -> str:
    if len(points) < 2:
        return ""
    start, days = points[0].period.first, (points[-1].period.first - points[0].period.first).days
    low, high = min(each.rate.low for each in points), max(each.rate.high for each in points)
    height = max(high - low, LEAST_HEIGHT)
    bottom = min(max((low + high - height) / 2, 0), 1 - height)

    def path(some: Sequence[Point], part: str) -> str:
        return " ".join(
            f"{(each.period.first - start).days / days * 100:.0f},"
            f"{(1 - (getattr(each.rate, part) - bottom) / height) * 100:.0f}"
            for each in some
        )

    shapes = []
    for _, members in groupby(points, lambda each: each.segment):
        some = list(members)
        shapes.append(f'<polygon points="{path(some, "low")} {path(some[::-1], "high")}"/>')
        # Its first point twice, so that a lone one is drawn as a dot.
        shapes.append(f'<polyline points="{path([some[0], *some], "value")}"/>')
    return (
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true" '
        f'style="color:{BRAND.colour}">{"".join(shapes)}</svg>'
    )
