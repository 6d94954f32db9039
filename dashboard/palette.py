"""One colour and one shape for each meaning, on pages and in reports.

The hues follow Okabe and Ito's colour-blind safe set, and work on light and dark backgrounds.
"""

from typing import Any, NamedTuple


class Mark(NamedTuple):
    colour: str
    symbol: str
    """Plotly's name for the shape."""
    glyph: str
    """The same shape as a character."""


BRAND = Mark("#6d6cf5", "circle", "●")
QUIET = Mark("#8b90a0", "circle", "●")
GRID = "rgba(139, 144, 160, 0.22)"

CLASS_MARKS = {
    "stable": Mark("#1f8fd6", "circle", "●"),
    "contested": Mark("#e69f00", "diamond", "◆"),
    "absent": Mark("#cc79a7", "square", "■"),
    "undecided": Mark("#8b90a0", "circle-open", "○"),
}
PROBABLE_MARKS = {
    "stable": Mark("#62b1e4", "circle-open", "◎"),
    "contested": Mark("#e9b440", "diamond-open", "◇"),
    "absent": Mark("#d99cbe", "square-open", "□"),
}
"""Lighter and hollow, since the class is not settled."""
VERDICT_MARKS = {
    "up": Mark("#009e73", "triangle-up", "▲"),
    "down": Mark("#d55e00", "triangle-down", "▼"),
    "noise": BRAND,
    "insufficient": Mark("#8b90a0", "circle-open", "○"),
}


def class_mark(cell: Any, suffix: str = "") -> Mark:
    """For a row of cells. `suffix` picks one of a change's two periods."""
    probable = cell[f"probable_class{suffix}"]
    return (
        PROBABLE_MARKS[probable]
        if isinstance(probable, str)
        else CLASS_MARKS[cell[f"class{suffix}"]]
    )


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"
