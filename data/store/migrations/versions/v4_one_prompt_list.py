"""The project's prompts become the only list, from which each study makes its selection."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    _add_signs_of_trouble()


def _add_signs_of_trouble() -> None:
    op.add_column("lane", sa.Column("lost", sa.Integer()))
    for name in ("silent_since", "polled_at", "answered_at"):
        op.add_column("lane", sa.Column(name, sa.DateTime()))
