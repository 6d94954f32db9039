"""The fields that a file can supply, and the column names that usually hold them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from howoften.core.errors import HowoftenError

# In order of preference, without case, spaces or punctuation. The field's own name comes first
# unless it is listed. Stored keys depend on these, so teach `mapping/by_content` instead.
_NAMES = {
    "prompt": "prompttext question questiontext query querytext userprompt userquery user input"
    " searchquery keyword frage pregunta",
    "prompt_id": "questionid queryid itemcode itemid promptcode questioncode promptno qid",
    "engine": "enginename aiengine platform platformname aiplatform assistant aiassistant llm"
    " chatbot provider surface source tool ai plattform",
    "market": "marketcode country countrycode countryname region location geo gl locale markt"
    " land pays país",
    "state": "usstate statecode",
    "collected_at": "timestamp datetime collected collectedon collectiondate rundate runat"
    " executedat askedat capturedat fetchedat scrapedat checkedat responsedate date createdat"
    " created createdon datecreated datecollected startedat started completedat finishedat"
    " finished day time runtime ts generatedat datum fecha",
    "time": "timeofday uhrzeit",
    "answer": "answertext response responsetext airesponse aianswer llmresponse modelresponse"
    " fullresponse fullanswer answermarkdown responsemarkdown assistant output outputtext"
    " completion reply markdown text content rawanswer rawresponse result antwort réponse"
    " respuesta",
    "brands": "brandlist brandsmentioned mentionedbrands brandsrecommended recommendedbrands"
    " brandsnamed brandnames normalizedmentions normalisedmentions mentions brandmentions"
    " recommendations companies marken",
    "citations": "citationurls citedurls citedsources cites sourceurls sources urls links"
    " references domainscited citeddomains domains citation sourceurl citedurl quellen",
    "model": "modelname modelversion modellabel modelid aimodel llmmodel",
    "run_id": "answerid responseid chatid requestid taskid executionid conversationid uuid id",
    "repeat": "run runindex runnumber runno repeatindex repetition replicate rep iteration trial"
    " sample attempt wave",
    "status": "runstatus responsestatus ok success succeeded outcome statuscode finishreason"
    " stopreason",
    "error": "errormessage errortext errorcode err failed failure",
    "truncated": "istruncated cutoff",
    "topic": "topicname category theme intentclass cluster promptgroup panel intent thema",
    "design": "studydesign",
    "searched": "hadwebsearch websearch usedsearch searchused grounded",
    "cost": "costusd usdcost",
    "retrieved": "retrievedurls searchresults",
    "entities": "",
    "abstained": "abstention refused refusal declined",
    "simulated": "synthetic",
    "brand": "brandname company business vendor entity",
    "rank": "position brandrank brandposition",
    "named": "mentioned ismentioned brandmentioned",
    "sentiment": "brandsentiment polarity",
    "recommendation": "recommended recommendationlabel",
    "surface": "",
    "locale": "language",
    "device": "",
    "persona": "",
    "account": "accountstate",
}
FIELDS = tuple(_NAMES)
EXPORT_KEY = "howoften_key"
"""The column by which a file that howoften wrote is known."""
PROJECT = "project"
"""Not a field of a run and never guessed: on request, its column splits a file among projects."""
CONDITIONS = ("surface", "locale", "device", "persona", "account")
_NUMBERED = re.compile(r"(?:(citation|source|url|link|reference)(?:url)?|brand)(\d{1,3})(?:url)?")
_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*")
_REMARK = re.compile(r"\s*[(\[].*[)\]]\s*$")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A column's name without case, spacing, punctuation or a remark in brackets."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, _REMARK.sub("", plain) or plain))


USUAL_NAMES = {field: (name_key(field), *names.split()) for field, names in _NAMES.items()}
_FIELD_BY_NAME = {
    name: field for field, names in reversed(USUAL_NAMES.items()) for name in names
} | {name_key(field): field for field in FIELDS}


def field_of(name: str) -> str | None:
    return _FIELD_BY_NAME.get(name_key(name))


@lru_cache(maxsize=4096)
def name_words(name: str) -> frozenset[str]:
    """The words of a name such as `sourcesCited`, also in the singular and joined in pairs."""
    words = [word.casefold() for word in _WORD.findall(unicodedata.normalize("NFKC", name[:200]))]
    singular = (re.sub("ies$", "y", word).removesuffix("s") for word in words)
    return frozenset({*words, *singular, *map("".join, pairwise(words))})


def hints_at(field: str, name: str) -> bool:
    """Whether one of a name's words is a usual name of the field."""
    return not name_words(name).isdisjoint(USUAL_NAMES[field])


def numbered(name: str) -> tuple[str, int] | None:
    """The list and place of a column such as `citation_3`."""
    found = _NUMBERED.fullmatch(name_key(name))
    return found and ("citations" if found[1] else "brands", int(found[2]))


def field_called(name: str) -> str:
    """The field that a user means, who may say `date` for `collected_at`."""
    if field := field_of(name):
        return field
    raise HowoftenError(f"There is no field “{name}”. The fields are: {', '.join(FIELDS)}.")


def header_score(cells: Iterable[Any], chosen: Iterable[str] = ()) -> int:
    """How many fields these names would supply, counting the columns that the user chose."""
    names = [cell for cell in cells if isinstance(cell, str) and len(cell) < 100]
    keys = set(map(name_key, chosen))
    return len({name if name_key(name) in keys else field_of(name) for name in names} - {None})


def is_export(columns: Iterable[str]) -> bool:
    return EXPORT_KEY in columns
