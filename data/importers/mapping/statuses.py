"""Whether a row holds an answer, where its status and its text disagree."""

import re
from typing import Any

from howoften.core.records import Status
from howoften.data.importers.mapping import values

_LONGEST_MESSAGE = 400
_MESSAGE = re.compile(
    r"""\W{0,6}(?:
      (?:(?:api|http|request|internal|server|network|connection|client|unexpected|unknown|query
        |call|fetch|openai|anthropic|claude|gemini|google|perplexity|chatgpt)\ ){0,2}
      (?:[\w.]{1,60}(?-i:(?=[A-Z]))|\w{1,30}_)?(?:error|exception|failed|fehler|erreur|timeout)
      (?:\ code)?(?:\ ?\(?\d{3}\)?)?\ ?(?:[:\](]|[-–—]\ |\W*$)
    | (?:sorry\W+)?(?:an?\ (?:\w+\ )?)?(?:error|exception)\ (?:has\ )?
      (?:occurred|calling|querying|while|during)
    | (?:html|!doctype).{0,60}<title>[45]\d\d\b
    | (?:error\ (?:generating|getting|fetching)|(?:failed|unable)\ to\ (?:get|fetch|generate|load))
      \ (?:an?\ |the\ )?(?:response|answer|result|content)
    | (?:http(?:/[\d.]+)?\ |status\ (?:code:?\ )?|error\ )[45]\d\d\b(?!(?-i:\ [a-z]))
    | (?:[45]\d\d\W+)(?:too\ many|bad\ (?:req|gate)|unauthori|forbidden|not\ found|internal
        |service\ un|gateway|client\ error|server\ error|resource.exh|overloaded|rate.?limit)
    | (?:the\ )?(?:request|read|connection|operation|call)\ (?:has\ )?(?:timed\ out|failed|refused)
    | https?connectionpool\(|urlopen\ error|connection\ (?:aborted|reset\ by)|errno\ -?\d
    | (?:connect|read|getaddrinfo)\ (?-i:E[A-Z_]{6,})\b|socket\ hang\ up\W*$
    | expecting\ value:\ line\ \d|\w+'\ object\ (?:has\ no\ attribute|is\ not\ subscriptable)
    | (?:overloaded|bad\ gateway|gateway\ time-?out|undefined|object\ object)\W*$
    | (?:the\ )?(?:model|server|engine)\ is\ (?:currently\ )?overloaded[.,]
    | your\ credit\ balance\ is\ too\ low\ to\ access
    | (?:\w+\.\w+:\ )?timeout\ (?:of\ )?\d+\ ?ms\ exceeded
    | (?:api\ )?(?:call|request)\ failed\ after\ \d
    | (?:rate.?limit|quota).(?:exceeded|reached)|rate.?limited\W*$|timed\ out\b
    | too\ many\ requests(?:\W*$|[.,:]|\ in\ )|service\ unavailable|(?:invalid|incorrect)\ api\ key
    | (?:hmm\W+|sorry\W+)?something\ (?:went|seems\ to\ have\ gone)\ wrong(?:\W*$|[.,!]|\ while)
    | you(?:['’]ve|\ have)?\ (?:hit|reached|exceeded)\ (?:your|our|the)\ .{0,30}(?:limit|quota)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# These may run to any length.
_DUMP = re.compile(
    r"""\s*(?:Traceback\ \(most\ recent|\[?ERROR\]?:|\[ERROR\]|Error(?:\ code)?:\ \d{3}\b
    | \[?\{\s*(?:["']type["']:\s*)?["']error["']\s*[:,](?!\s*(?:null|None|false|"")))""",
    re.VERBOSE,
)
_TROUBLE = re.compile(
    r"error|exception|fail|time[d\s_-]*out|limit|quota|block|captcha|denied|unavailable|overload"
    r"|try again|abort|\b[45]\d\d\b",
    re.IGNORECASE,
)
_FAILED_CALL = re.compile(
    r"\b(?:error|exception|failed|timed? ?out|rate.?limit\w*|quota|captcha|unavailable|overloaded"
    r"|try again|no (?:response|answer))\b(?![-s])",
    re.IGNORECASE,
)
_FAILED_TEST = re.compile(r"expected|assert|contain|mention|match", re.IGNORECASE)


def status_in_text(answer: str) -> Status | None:
    """The status that a script saved in place of the answer, if it did."""
    if _DUMP.match(answer):
        return "failed"
    if len(answer) > _LONGEST_MESSAGE:
        return None
    if _MESSAGE.match(answer) and "\n\n" not in answer.strip():
        return "failed"
    word = answer.strip("[]()<> \r\n")
    if len(word) < 30 and values.reads(values.status, word):
        return status if (status := values.status(word)) in ("empty", "no_overview") else None
    return None


def is_answer(text: Any) -> bool:
    """Whether text that is flagged as a failure is an answer all the same."""
    if not isinstance(text, str) or not values.text(text) or status_in_text(text):
        return False
    return len(text) > _LONGEST_MESSAGE or not _FAILED_CALL.search(text)


def is_pass(status: Any) -> bool:
    return values.text(status).casefold() in ("pass", "passed")


def is_verdict(flag: Any, error: str | None) -> bool:
    """Whether a failure may be a test's, as a bare no or "expected to contain" is."""
    return values.reads(values.boolean, flag) and (not error or bool(_FAILED_TEST.search(error)))


def unfamiliar_status(spelling: str) -> Status | None:
    """What the parts of a status such as `HTTP_ERROR` or `ok (cached)` say."""
    first = re.split(r"[\W_]+", spelling)[0]
    if re.search("truncat|partial", spelling, re.IGNORECASE):
        return "truncated"
    if is_pass(first) or (
        first and values.reads(values.status, first) and values.status(first) == "ok"
    ):
        return "ok"
    return "failed" if _TROUBLE.search(spelling) else None
