"""The columns that say what was asked, of whom, when and where, and what came back."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from howoften.core.errors import Setting
from howoften.data.importers.fields import hints_at
from howoften.data.importers.formats.table import Notice
from howoften.data.importers.mapping import values
from howoften.data.importers.mapping.by_content.contents import Column
from howoften.data.importers.mapping.by_content.guess import BY_CELLS, BY_NAME, Guess
from howoften.data.importers.mapping.by_content.of_brands import tells_naming
from howoften.data.importers.mapping.statuses import is_answer

ASKED = "prompt question query"
ANSWERED = "answer response reply"
# Words of a name that say that a column only looks like the field.
ABOUT_THE_ANSWER = (
    "excerpt snippet preview summary note comment remark context evidence quote reason reasoning"
    " rationale analysis explanation action expected reference system error description thinking"
)
_NOT_ASKED = "system follow followup related suggested fanout generated note comment error title"
_ABOUT_THE_PROMPT = "type category group topic intent label name cluster id token count length"
_ONE_SITE = "brand client own our target business company website homepage competitor"
_NOT_CITED = "share screenshot image chat conversation permalink endpoint api file path logo"
_NOT_COLLECTED = "published updated modified exported expire expiry founded since until next due"


def find_essentials(guess: Guess) -> None:
    answer = guess.held("answer")
    if answer and answer.questions and not answer.called(ANSWERED) and "prompt" not in guess:
        guess.drop("answer")
    guess.find("collected_at", _as_date, unless=lambda held: held.dates)
    guess.find("engine", _as_engine, unless=lambda held: held.distinct - {""})
    guess.find("answer", _as_answer, unless=partial(_is_whole_answer, guess))
    label = guess.held("prompt")
    guess.find("prompt", _as_prompt, unless=partial(_is_wording, guess))
    if label and label is not guess.held("prompt") and label.codes:
        guess.columns.setdefault("prompt_id", [label.name])
    elif "prompt" not in guess:
        guess.find("prompt_id", _as_prompt_id)
    guess.find("citations", _as_citations, unless=lambda held: held.links)
    guess.find("market", _as_market)


def find_details(guess: Guess) -> None:
    guess.find("status", _as_status)
    guess.find("error", _as_error)
    guess.find("searched", partial(_as_flag, "search searched grounded grounding browsing"))
    guess.find("truncated", partial(_as_flag, "truncated cutoff"))
    guess.find("cost", lambda _, c: BY_NAME * (c.called("cost") and c.called("usd") and c.numbers))
    for field in ("model", "topic"):
        guess.find(field, partial(_as_label, field))
    # A saved call to an API says no more than its model.
    lacks_engine = "engine" not in guess and "engine" not in guess.settled
    if lacks_engine and guess.table.reshaped and "model" in guess.columns:
        guess.columns["engine"] = guess.columns["model"]
        text = "It names no engine, so each model stands for one."
        guess.doubts.append(Notice(text, Setting("values", "engine=NAME")))


def _as_date(guess: Guess, column: Column) -> float:
    if column.called(_NOT_COLLECTED) or not column.dates:
        return 0
    hinted = hints_at("collected_at", column.name) or column.called("at")
    return BY_CELLS + hinted + len(column.distinct) / (len(column.cells) + 1)


def _as_engine(guess: Guess, column: Column) -> float:
    if column.called("judge grader extractor extraction parser brand competitor"):
        return 0
    if column.engines:
        return BY_CELLS + (hints_at("engine", column.name) or column.called("key"))
    hinted = column.called("engine llm chatbot") and not column.called(f"id {ANSWERED} {ASKED}")
    return BY_NAME * (hinted and column.labels)


def _is_whole_answer(guess: Guess, held: Column) -> bool:
    """As opposed to a label, or only the start of another column's text."""
    if not held.prose:
        return not any(
            each.words > held.words and _as_answer(guess, each) >= BY_NAME for each in guess.free()
        )
    row = max(guess.table.sample[:30], key=lambda row: len(str(guess.cell(row, "answer") or "")))
    start = str(row.get(held.name)).rstrip(".… ")
    return not any(
        str(row.get(each.name)).startswith(start) and each.words > held.words + 1
        for each in guess.free()
    )


def _as_answer(guess: Guess, column: Column) -> float:
    if column.last_part.called(f"{ABOUT_THE_ANSWER} {ASKED}") or column.dates:
        return 0
    longer = column.words / (column.words + 100)
    plainly = column.last_part.called(ANSWERED) and column.words >= 2
    if plainly or (column.prose and hints_at("answer", column.name)):
        return BY_NAME + longer
    # Beside a list or a yes or no, a sentence is more likely someone's remark.
    listed = "brands" in guess or "named" in guess or any(map(tells_naming, guess.free()))
    return BY_CELLS + longer if column.prose and (column.words >= 30 or not listed) else 0


def _is_wording(guess: Guess, held: Column) -> bool:
    """As opposed to an id or a keyword beside the wording."""
    if held.questions or (held.called(ASKED) and held.words > 4):
        return True
    if held.called(ASKED) and not held.codes:  # A few words: a search, or a question's title.
        return not any(
            each.share(lambda cell: str(cell).endswith("?")) > 0.5
            and not each.called("search next")
            and _as_prompt(guess, each)
            for each in guess.free()
        )
    return not any(
        each.words > held.words and _as_prompt(guess, each) > (0 if held.codes else BY_CELLS)
        for each in guess.free()
    )


def _as_prompt(guess: Guess, column: Column) -> float:
    if column.called(_NOT_ASKED) or column.words < 2 or column.dates or column.engines:
        return 0
    if column.name in guess.table.columns and len(column.cells) < 0.8 * len(guess.table.sample):
        return 0
    label = guess.held("prompt")
    ids = label if label and label.codes else guess.held("prompt_id")
    if ids and len(column.distinct) < 0.8 * len(ids.distinct):
        return 0  # It would merge prompts that the ids tell apart.
    if column.called(f"{ASKED} search keyword asked") and not column.called(_ABOUT_THE_PROMPT):
        return BY_NAME + column.questions / 2
    if column.questions:
        return BY_CELLS + 0.5
    varies = ids and len(column.distinct) > 2 * len(ids.distinct)
    remark = column.called(ABOUT_THE_ANSWER) or column.share(lambda c: re.search("[|;]", str(c)))
    listed = hints_at("brands", column.name) or column.called("competitor brand")
    return BY_CELLS * (3 <= column.words < 40 and not (varies or remark or listed))


def _as_prompt_id(guess: Guess, column: Column) -> float:
    if not column.codes or column.called("token count length type"):
        return 0
    return BY_NAME if column.called(ASKED) and not column.yes_no else column.called("key")


def _as_citations(guess: Guess, column: Column) -> float:
    if column.last_part.called(f"{_ONE_SITE} {_NOT_CITED}") or not column.links:
        return 0
    most = max(map(len, column.links))
    cited = column.called("cited citation cite source reference annotation grounding")
    if most == 1 and not cited:
        links = {links[0].split("://")[-1].rstrip("/") for links in column.links}
        own_site = len(links) == 1 and "/" not in links.pop()
        chats = column.share(lambda cell: re.search(r"/(?:share|c|chat|search)[/?]", str(cell)))
        if own_site or chats > 0.5:
            return 0
    pages = any("/" in link for links in column.links for link in links)
    hinted = cited or hints_at("citations", column.name)
    plainly = column.called("cited citation")  # Beside these, sources are the pages consulted.
    return BY_CELLS + hinted + pages / 2 + plainly / 4 + most / (4 * most + 40)


def _as_market(guess: Guess, column: Column) -> float:
    if "state" in guess or column.called("brand company ip proxy share segment"):
        return 0
    if column.called("market country") and column.labels:
        return BY_NAME
    return BY_CELLS * column.countries


def _as_flag(words: str, guess: Guess, column: Column) -> float:
    return BY_NAME * (column.called(words) and column.yes_no)


def _as_label(field: str, guess: Guess, column: Column) -> float:
    hinted = hints_at(field, column.name) and not column.called("id judge grader extraction")
    return BY_NAME * (hinted and column.labels)


def _marks_failures(guess: Guess, column: Column, is_failure: Callable[[Any], object]) -> bool:
    """Whether the rows that it calls failed hold no answer, unlike a review that is pending."""
    marked = [row for row in guess.table.sample if is_failure(row.get(column.name))]
    answered = sum(
        bool(is_answer(guess.cell(row, "answer")) or guess.cell(row, "brands")) for row in marked
    )
    return answered <= len(marked) / 5


def _is_failure(cell: Any) -> bool:
    return values.reads(values.status, cell) and values.status(cell) not in ("ok", None)


def _as_status(guess: Guess, column: Column) -> float:
    if not column.called("status outcome") or not (column.labels or column.numbers):
        return 0
    if "answer" in guess:
        answered = (row for row in guess.table.sample if is_answer(guess.cell(row, "answer")))
        beside_text = {values.text(row.get(column.name)) for row in answered}
        tells = bool(column.distinct - beside_text) or column.all_read_by(values.status)
    else:
        tells = column.all_read_by(values.status) and not column.called("review")
    return BY_NAME * (tells and _marks_failures(guess, column, _is_failure))


def _as_error(guess: Guess, column: Column) -> float:
    hinted = column.called("error exception") and not column.called("factual rate count margin")
    return BY_NAME * (hinted and _marks_failures(guess, column, values.error))
