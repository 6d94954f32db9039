"""Charts made of rows of text. They are HTML, which wraps to any width where Plotly would cut."""

from typing import NamedTuple

from howoften.core.stats.intervals import Interval
from howoften.dashboard.escaping import markup
from howoften.dashboard.palette import Mark


class RowChart(NamedTuple):
    html: str
    """Safe to show. `rows.css` lays it out."""


def pickable(number: int, kind: str, *parts: str, style: str = "") -> str:
    """A click anywhere in it gives `number`."""
    return f'<div class="{kind}" data-pick="{number}" style="{style}">{"".join(parts)}</div>'


def block(kind: str, *parts: str) -> str:
    return f'<div class="{kind}">{"".join(parts)}</div>'


def line(text: str, kind: str = "") -> str:
    """Plain text on a line of its own, or nothing."""
    return block(kind, f"<bdi>{markup(text)}</bdi>") if text else ""


def figure_line(figure: str, evidence: str = "", kind: str = "") -> str:
    return block(kind, f'<b>{markup(figure)}</b> <span class="quiet">{markup(evidence)}</span>')


def glyph(mark: Mark) -> str:
    return f'<span aria-hidden="true" style="color:{mark.colour}">{mark.glyph}</span> '


def track(*marks: tuple[Interval, Mark]) -> str:
    """From 0 to 1, a dot for each value on a bar for its range. An open mark is drawn lighter."""
    lanes = []
    for share, mark in marks:
        low, high = max(share.low, 0), min(share.high, 1)
        span = f'<i class="range" style="left:{low:.2%};width:{high - low:.2%}"></i>'
        dot = f'<i class="dot {mark.symbol}" style="left:{share.value:.2%}"></i>'
        light = " light" * mark.symbol.endswith("-open")
        lanes.append(f'<div class="lane{light}" style="color:{mark.colour}">{span}{dot}</div>')
    return f'<div class="track" aria-hidden="true">{"".join(lanes)}</div>'
