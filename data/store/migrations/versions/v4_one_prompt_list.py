"""The project's prompts become the only list, from which each study makes its selection."""

revision = "4"
down_revision = "3"


def upgrade() -> None:
    pass
