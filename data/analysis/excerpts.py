"""An answer that names the brand and one that does not, to quote in a report."""

import re
from dataclasses import dataclass
from datetime import date
from unicodedata import east_asian_width

import pandas as pd

from howoften.core.records import RECOMMENDED, RunRecord
from howoften.data.analysis.scope import Reader, Scope, reading
from howoften.data.store.database import Database
from howoften.data.store.runs import load_runs

LENGTH = 260
_RUNS_TRIED = 50
_LEAD_IN = 110
_ITALIC = re.compile(r"(?<![\w*])\*(?=\w)([^*\n]{1,200})(?<=\S)\*(?![\w*])")
_LINK = re.compile(r"(?<!!)\[([^\[\]\n]{1,200})\]\(https?://[^\s)]*\)")
_FORMATTING = re.compile(r"\*\*|(?m:^#{1,6} |^[ |:-]{3,}$)| ?\[\d{1,3}\]")
_BULLET = re.compile(r"(?m)(?<=\n)[ \t]*[-*] ")
_BREAK = re.compile(r"\n|(?<=[^\d\s][.!?]) |(?<=。)")


@dataclass(frozen=True)
class Excerpt:
    text: str
    """The answer's own words without Markdown's emphasis and links; `…` marks a cut."""
    named: bool
    """Whether the whole answer names the brand."""
    run: RunRecord
    day: date


def excerpts(db: Database, scope: Scope, preferred: tuple[int, ...] = ()) -> list[Excerpt]:
    """From unbranded prompts, and from the first `preferred` cell that has one of the kind.

    An answer that recommends the brand beats one that only names it. Within a cell the best rank
    wins, and then the newest.
    """
    with reading(db, scope) as whole:
        reader = whole.thinned
        runs = reader.runs("has_text", "abstained")
        fair = runs["cell_id"].isin(reader.cells.loc[~reader.branded(), "cell_id"])
        runs = runs[fair & (runs["has_text"] == 1) & (runs["abstained"] != 1)]
        places = {cell_id: place for place, cell_id in enumerate(preferred)}
        mentions = reader.mentions("run_id", "rank", "recommendation", brand=reader.brand)
        runs = runs.join(mentions.set_index("run_id"), on="run_id")
        runs = runs.assign(
            aside=~runs["recommendation"].isin(RECOMMENDED), place=runs["cell_id"].map(places)
        ).sort_values(["aside", "place", "rank", "day"], ascending=[True, True, True, False])
        naming = runs["rank"].notna()
        found = (_first(reader, runs[naming == named], named) for named in (True, False))
        return [each for each in found if each]


def _first(reader: Reader, runs: pd.DataFrame, named: bool) -> Excerpt | None:
    own = reader.own
    for stored in load_runs(reader.session, runs["run_id"].head(_RUNS_TRIED)):
        text = _FORMATTING.sub("", _LINK.sub(r"\1", stored.record.answer or "")).strip()
        text = _ITALIC.sub(r"\1", text)
        matches = reader.scorer.matcher.find(text)
        starts = [match.start for match in matches if (match.brand == own) == named]
        if not named and starts and starts[0] < LENGTH - 40:
            starts = []  # The opening words already show who was named instead.
        if text and (starts or not named):
            at = min(starts, key=lambda start: _in_table(text, start), default=0)
            return Excerpt(passage(text, at), named, stored.record, date.fromordinal(stored.day))
    return None


def _in_table(text: str, at: int) -> bool:
    return text.startswith("|", text.rfind("\n", 0, at) + 1)


def passage(text: str, at: int) -> str:
    """About `LENGTH` characters on one line, from the start of the sentence that holds `at`."""
    start = 0
    if at > _LEAD_IN:
        breaks = [each.end() for each in _BREAK.finditer(text, at - _LEAD_IN, at)]
        start = breaks[-1] if breaks else text.find(" ", at - _LEAD_IN, at) + 1 or at
    words = " ".join(_BULLET.sub("• ", text[start:]).split())
    wide = sum(east_asian_width(each) == "W" for each in words[:LENGTH])
    if len(words) > (length := LENGTH - wide // 2):
        space = words.rfind(" ", length - 30, length)
        words = words[: space if space > 0 else length] + " …"
    return f"… {words.removeprefix('- ')}" if start else words
