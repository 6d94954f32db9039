"""A report's logo, template and colour, and shades of that colour that can always be read."""

import io
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import NamedTuple

from howoften.core.errors import HowoftenError
from howoften.dashboard.palette import QUIET, Mark
from howoften.data.store.database import Database
from howoften.data.store.projects import get_preference, set_preference

WHITE, TEXT, MUTED, RULE, PANEL = "#ffffff", "#1d2130", "#5b6172", "#dfe2ea", "#f4f5f9"
WARNING, ON_WARNING = "#ffe9b3", "#5c3d00"
READABLE = 4.5
"""The contrast that WCAG 2 asks of small text."""
LOGO_MEGABYTES = TEMPLATE_MEGABYTES = 10
_LOGO_PIXELS = 900, 400
_PREFERENCE, _TEMPLATE = "report_style", "report_template"


@dataclass(frozen=True)
class Style:
    colour: str = "#3730a3"
    logo: bytes | None = None
    """A PNG from `read_logo`."""
    template: bytes | None = field(default=None, repr=False)
    """A PowerPoint file to build the deck on. It is kept apart, by `save_template`."""

    @property
    def on_colour(self) -> str:
        """For text on `colour`."""
        return WHITE if contrast(self.colour, WHITE) >= READABLE else "#000000"

    @property
    def ink(self) -> str:
        """`colour`, darkened if need be, for text and lines on white or on a panel."""
        shades = (mix(self.colour, "#000000", step / 20) for step in range(21))
        return next(shade for shade in shades if contrast(shade, PANEL) >= READABLE)

    @property
    def tint(self) -> str:
        """For bars: dark enough to see, and light enough to see an error bar on."""
        tints = (mix(self.colour, WHITE, step / 20) for step in range(21))
        if contrast(self.colour, WHITE) < 1.5:
            return mix(self.ink, WHITE, 0.4)
        return next(tint for tint in tints if contrast(tint, TEXT) >= 5.5)

    def bar(self, mark: Mark | None) -> str:
        return (
            self.tint if mark is None else mix(mark.colour, WHITE, 0.5 if mark == QUIET else 0.25)
        )


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()


def contrast(one: str, other: str) -> float:
    """WCAG 2's ratio, from 1 to 21."""
    dark, light = sorted(map(_luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        value / 255 / 12.92 if value <= 10 else ((value / 255 + 0.055) / 1.055) ** 2.4
        for value in bytes.fromhex(colour[1:])
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def read_colour(text: str) -> str:
    if not (found := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", text.strip().lower())):
        raise HowoftenError(f'"{text}" is not a colour. Write it in hex, like "#0b6e4f".')
    digits = found[1]
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def read_logo(data: bytes) -> bytes:
    """A small PNG without metadata. A white logo gets a dark plate, since pages are white."""
    from PIL import Image, ImageOps, ImageStat

    if len(data) > LOGO_MEGABYTES * 2**20:
        raise HowoftenError(f"The logo is larger than {LOGO_MEGABYTES} MB. Use a smaller file.")
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")) as opened:
            if opened.width * opened.height > 50_000_000:
                raise Image.DecompressionBombError
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise HowoftenError("The logo has over 50 million pixels. Use a smaller picture.") from None
    except (OSError, SyntaxError, ValueError):
        raise HowoftenError("The logo must be a PNG, JPEG, GIF or WebP picture.") from None
    image = image.crop(image.getbbox())
    image.thumbnail(_LOGO_PIXELS)
    alpha = image.getchannel("A")
    shown, see_through = ImageStat.Stat(image.convert("L"), alpha), min(alpha.tobytes()) == 0
    if see_through and shown.count[0] and shown.mean[0] > 225:
        image = ImageOps.expand(image, max(image.height // 5, 1), (0, 0, 0, 0))
        image = Image.alpha_composite(Image.new("RGBA", image.size, TEXT), image)
    image.info.clear()
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()


def saved_style(db: Database, project_id: int) -> Style:
    saved = get_preference(db, project_id, _PREFERENCE)
    if not saved:
        return Style()
    return Style(read_colour(saved["colour"]), b64decode(saved["logo"]) or None)


class SavedTemplate(NamedTuple):
    name: str
    data: bytes


def saved_template(db: Database, project_id: int) -> SavedTemplate | None:
    saved = get_preference(db, project_id, _TEMPLATE)
    return SavedTemplate(saved["name"], b64decode(saved["file"])) if saved else None


def save_template(db: Database, project_id: int, template: SavedTemplate | None) -> None:
    saved = template and {"name": template.name, "file": b64encode(template.data).decode()}
    set_preference(db, project_id, _TEMPLATE, saved or {})


def save_style(db: Database, project_id: int, style: Style) -> None:
    saved = {"colour": style.colour, "logo": b64encode(style.logo or b"").decode()}
    set_preference(db, project_id, _PREFERENCE, saved)
