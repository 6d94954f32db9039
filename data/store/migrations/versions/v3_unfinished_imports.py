"""Unfinished imports, the topics that imports gave, and times that came without a zone."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("upload", sa.Column("unfinished", sa.String()))
    op.add_column("run", sa.Column("zoneless", sa.Boolean()))
    op.create_table(
        "importedtopic",
        sa.Column("prompt_id", sa.Integer(), nullable=False),
        sa.Column("upload_id", sa.Integer(), nullable=False),
        sa.Column("topic", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["prompt_id"], ["prompt.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["upload_id"], ["upload.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("prompt_id", "upload_id"),
    )
    # Names, labels and links are read by other rules from this version on.
    op.add_column("project", sa.Column("stale_citations", sa.Boolean()))
    op.execute(
        "UPDATE project SET rescore_after = 0, stale_citations = TRUE, revision = revision + 1"
    )
