"""The tables of past imports and unreadable rows. Their keys are released as JSON."""

from howoften.dashboard.tables.columns import Column, table_of

IMPORTS = table_of(
    Column("id", "Id"),
    Column("file", "File"),
    Column("imported_at", "Imported (UTC)", words="{:%Y-%m-%d %H:%M}".format),
    Column("runs", "Answers", "count"),
    Column("unfinished", "Unfinished"),
    brief=("id", "file", "imported_at", "runs", "unfinished"),
)
BAD_ROWS = table_of(
    Column("file", "File"), Column("row", "Row", "count"), Column("cause", "Cause", "long")
)
