"""The columns that say which brands an answer names: a list, a brand a row, or a yes or no."""

import re

from howoften.data.importers.fields import hints_at, name_key, name_words
from howoften.data.importers.formats.table import is_blank
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.by_content.contents import Column
from howoften.data.importers.mapping.by_content.guess import BY_CELLS, BY_NAME, Guess
from howoften.data.importers.mapping.columns import settle_brand_column

RIVALS = "competitor rival other"
_NAMING = "mention mentioned named appear appeared present presence found visible listed included"
_OF_LINKS = "cited citation source url domain link"
_NOT_A_RANK = f"{RIVALS} {_OF_LINKS} google serp organic char offset score avg average"
_PLURAL = re.compile("(?:competitor|rival|brand|companie|mention)s")


def find_brands(guess: Guess) -> None:
    if (rank := guess.held("rank")) and rank.share(lambda c: re.fullmatch(r"\d{3,}", str(c))) > 0.2:
        guess.drop("rank")  # An offset in the text.
    if not _has_text(guess) or "brand" in guess:
        guess.find("named", _as_named)
    if "named" in guess.columns and not _has_text(guess):
        guess.find("brand", _as_brand)
    if "brand" not in guess.columns or "named" in guess.columns or _has_text(guess):
        had_list = "brands" in guess.columns
        guess.find("brands", _as_brands, unless=lambda held: held.cells)
        if not had_list and "brands" in guess and not (_has_text(guess) or "named" in guess):
            guess.find("rank", _as_rank)
            settle_brand_column(guess.table, guess.columns)
    if "brand" in guess:
        guess.find("rank", _as_rank)
        guess.find("sentiment", _as_sentiment)
    if _has_text(guess):
        return
    for field in ("answer", "brands") if "named" in guess else ():
        if _is_always_empty(guess, field):
            guess.drop(field)
    if _is_rank_a_yes(guess):
        guess.columns["named"] = guess.columns["rank"]
    elif "brand" in guess.columns and "named" not in guess and "repeat" not in guess:
        guess.find("run_id", _as_shared_id)


def tells_naming(column: Column) -> bool:
    return column.called(_NAMING) and not column.called(f"{RIVALS} {_OF_LINKS} rate score total")


def _has_text(guess: Guess) -> bool:
    return bool((answer := guess.held("answer")) and answer.cells)


def _is_always_empty(guess: Guess, field: str) -> bool:
    held = guess.held(field)
    if held is None or held.cells:
        return False
    return all(cell in ([], "[]") for cell in guess.table.scan(held.name))


def _is_about_one_brand(guess: Guess) -> bool:
    brand = guess.held("brand")
    return len(brand.distinct) == 1 if brand else "brand" in guess


def _as_named(guess: Guess, column: Column) -> float:
    if _as_rank(guess, column) or not column.all_read_by(values.named):
        return 0
    brand = name_words(values.text(guess.defaults.get("brand")))
    its_own = bool(brand & name_words(column.name)) and not column.called(f"{_OF_LINKS} score")
    if its_own or tells_naming(column):
        return BY_NAME + its_own + column.yes_no / 2
    if not _is_about_one_brand(guess) or "answer" in guess or "brands" in guess:
        return 0
    other = column.called(f"{RIVALS} {_OF_LINKS} search searched branded error truncated")
    counts = column.share(lambda cell: values.reads(values.number, cell) or _is_rank(cell))
    in_words = column.yes_no or not counts
    return BY_CELLS * (in_words and not other)


def _as_brand(guess: Guess, column: Column) -> float:
    hinted = hints_at("brand", column.name) or column.called("client target")
    single = column.labels and all(len(names) == 1 for names in column.names)
    return BY_NAME * (hinted and single and not column.called(f"{RIVALS} id top first type"))


def _as_rank(guess: Guess, column: Column) -> float:
    if not column.called("rank ranking position pos placement") or column.called(_NOT_A_RANK):
        return 0
    # Most rows may say "not listed", so only those with a number are judged.
    numbered = Column(column.name, [cell for cell in column.cells if re.search(r"\d", str(cell))])
    return BY_NAME * (numbered.share(_is_rank) > 0.5)


def _is_rank(cell: object) -> bool:
    return bool(re.fullmatch(r"#?-?\d\d?(\.0)?", str(cell)) or values.worded_rank(cell))


def _as_sentiment(guess: Guess, column: Column) -> float:
    hinted = column.called("sentiment") and not column.called(RIVALS)
    return BY_NAME * (hinted and column.all_read_by(values.sentiment))


def _as_brands(guess: Guess, column: Column) -> float:
    rivals = column.called(RIVALS)
    hinted = rivals or hints_at("brands", column.name) or hints_at("brand", column.name)
    if (_has_text(guess) and not hinted) or column.called("tracked top first id type tag"):
        return 0
    if not column.names:
        return 0
    several = any(len(names) > 1 for names in column.names)
    plural = several or bool(_PLURAL.search(name_key(column.name)))
    if _has_text(guess):
        whole = not rivals or ("named" in guess and "brand" in guess)
        return BY_NAME * (plural and whole and _share_in_text(guess, column) > 0.5)
    if "named" in guess:
        return BY_NAME * (hinted and (plural or rivals))
    # Without the brand's own yes or no, a list of its rivals would show it as never named.
    if rivals or (len(column.distinct) == 1 and len(column.cells) > 3):
        return 0
    if hinted:
        return BY_NAME + several / 2
    capitals = not any(name.islower() for names in column.names for name in names)
    return BY_CELLS * (several and capitals and not column.called("location place city address"))


def _share_in_text(guess: Guess, column: Column) -> float:
    found = [
        name.casefold() in str(answer).casefold()
        for row in guess.table.sample[:60]
        if not is_blank(cell := row.get(column.name)) and (answer := guess.cell(row, "answer"))
        for names in Column(column.name, [cell]).names
        for name in names
    ]
    return sum(found) / max(1, len(found))


def _is_rank_a_yes(guess: Guess) -> bool:
    """Whether one brand's position, blank where it is not named, is all that a file has."""
    rank = guess.held("rank")
    if "named" in guess or "named" in guess.settled or "brands" in guess or rank is None:
        return False
    if not _is_about_one_brand(guess) or not rank.all_read_by(values.named):
        return False
    unranked = (row for row in guess.table.sample if not values.named(guess.cell(row, "rank")))
    return "brand" not in guess.columns or any(guess.cell(row, "brand") for row in unranked)


def _as_shared_id(guess: Guess, column: Column) -> float:
    """An id that the rows of one answer share."""
    hinted = hints_at("repeat", column.name) or column.called("answer response check")
    shared = 1 < len(column.distinct) < len(column.cells) == len(guess.table.sample)
    is_id = column.codes and column.called("id no number index uid")
    return BY_NAME * (hinted and shared and is_id)
