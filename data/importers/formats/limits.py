"""The sizes past which a file or a row is refused."""

from howoften.core.errors import HowoftenError

MB = 1_000_000

TEXT_FILE_BYTES = 10_000 * MB
ROW_CHARACTERS = 20 * MB
"""One cell of a delimited file, or one JSON row with its payload."""
ANSWER_CHARACTERS = 1_000_000
PROMPT_CHARACTERS = 20_000
NAME_CHARACTERS = 200
"""An engine, a market or a prompt's id."""
COLUMNS = 2_000
NESTING = 64

BUNDLE_FILES = 100_000
"""In one folder or zip."""
PROJECTS = 200
"""That one file is split among."""
LIST_BYTES = 20 * MB
"""A list of prompts or brands."""
LISTED_BRANDS = 1_000

WORKBOOK_CELLS = 30_000_000
UNPACKED_BYTES = 1_000 * MB
"""A workbook or a zip."""
UNPACKED_RATIO = 100
"""How many times its size either may unpack to, once past `UNPACKED_RATIO_FROM`."""
UNPACKED_RATIO_FROM = 100 * MB


def check_list(size: int, of: str) -> None:
    if size > LIST_BYTES:
        raise HowoftenError(f"it is over {LIST_BYTES // MB} MB, too large for a list of {of}.")


def check_unpacked(unpacked: int, advice: str, packed: int = UNPACKED_BYTES) -> None:
    if unpacked > max(UNPACKED_RATIO_FROM, UNPACKED_RATIO * packed):
        raise HowoftenError(
            f"it unpacks to {unpacked / MB:,.0f} MB, over the limit of "
            f"{UNPACKED_RATIO} times its size. {advice}"
        )
    if unpacked > UNPACKED_BYTES:
        raise HowoftenError(
            f"it unpacks to over the limit of {UNPACKED_BYTES // MB:,} MB. {advice}"
        )
