"""The sizes past which a file or a row is refused."""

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

# A workbook cannot be streamed, so these bound the memory that one takes.
WORKBOOK_UNPACKED_BYTES = 1_000 * MB
WORKBOOK_CELLS = 30_000_000
WORKBOOK_RATIO = 100
"""How many times its size a workbook may unpack to, once past `WORKBOOK_RATIO_FROM`."""
WORKBOOK_RATIO_FROM = 100 * MB
