"""Alerts, the outbox that delivers them, and the viewers of a project."""

revision = "5"
down_revision = "4"


def upgrade() -> None:
    pass
