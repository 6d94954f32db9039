"""Room for the scores of a brand edit, until all of them can be shown at once."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("project", sa.Column("scored_brands", sa.JSON()))
    op.add_column(
        "brand", sa.Column("removed", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "pendingrun",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("abstained", sa.Boolean()),
        sa.Column("abstained_source", sa.String()),
        sa.ForeignKeyConstraint(["run_id"], ["run.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id"),
    )
    op.create_table(
        "pendingmention",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("brand_id", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("named_source", sa.String(), nullable=False),
        sa.Column("recommendation", sa.String()),
        sa.Column("recommendation_source", sa.String()),
        sa.Column("sentiment", sa.String()),
        sa.Column("sentiment_source", sa.String()),
        sa.ForeignKeyConstraint(["run_id"], ["pendingrun.run_id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "brand_id"),
        sqlite_with_rowid=False,
    )
