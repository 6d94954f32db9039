"""The project's prompts become the only list, from which each study makes its selection."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    _select_from_the_list()
    _add_changes_while_tracking()
    _add_monthly_caps()
    _add_imported_progress()
    _add_signs_of_trouble()


def _flag(name: str, *, default: bool) -> sa.Column[bool]:
    value = sa.true() if default else sa.false()
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=value)


def _select_from_the_list() -> None:
    op.add_column("prompt", sa.Column("stage", sa.String()))
    op.add_column("prompt", _flag("active", default=True))
    op.add_column("prompt", _flag("listed", default=False))
    op.add_column("study", _flag("undecided", default=False))
    op.create_table(
        "studyprompt",
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("prompt_id", sa.Integer(), nullable=False),
        sa.Column("selected", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["prompt_id"], ["prompt.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study_id", "number"),
    )
    op.create_index("ix_studyprompt_prompt_id", "studyprompt", ["prompt_id"])
    studies = sa.text("SELECT id, project_id, prompts, markets FROM study ORDER BY id")
    rows = op.get_bind().execute(studies.columns(prompts=sa.JSON, markets=sa.JSON)).all()
    for study, project, prompts, markets in rows:
        # A prompt's place stays its number, so no task changes, even if it is under way.
        for number, text in enumerate(prompts):
            _select(study, number, project, text)
        _note_if_undecided(study, len(prompts) * len(markets))
    op.drop_column("study", "prompts")
    op.execute("UPDATE project SET revision = revision + 1")


def _select(study: int, number: int, project: int, text: str) -> None:
    key = hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
    values = {"study": study, "number": number, "project": project, "key": key, "text": text}
    for statement in (
        """INSERT INTO prompt (project_id, key, text, listed) VALUES (:project, :key, :text, TRUE)
        ON CONFLICT (project_id, key) DO UPDATE SET listed = TRUE""",
        """INSERT INTO studyprompt (study_id, number, prompt_id, selected)
        SELECT :study, :number, id, TRUE FROM prompt WHERE project_id = :project AND key = :key""",
    ):
        op.get_bind().execute(sa.text(statement), values)


def _note_if_undecided(study: int, places: int) -> None:
    """Until now, only having fewer tasks than cells showed that."""
    statement = """UPDATE study SET undecided = TRUE WHERE id = :study AND (
        SELECT count(*) FROM task JOIN lane ON lane.id = lane_id
        WHERE study_id = :study AND NOT labels
    ) < runs * :places * (SELECT count(*) FROM lane WHERE study_id = :study AND NOT labels)"""
    op.get_bind().execute(sa.text(statement), {"study": study, "places": places})


def _add_changes_while_tracking() -> None:
    op.add_column("lane", _flag("retired", default=False))
    op.create_table(
        "trackingchange",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "day", "kind", "subject"),
    )


def _add_monthly_caps() -> None:
    op.add_column("study", sa.Column("renews_at", sa.DateTime()))
    before = sa.Column("spent_before", sa.BigInteger(), nullable=False, server_default="0")
    op.add_column("study", before)


def _add_imported_progress() -> None:
    before = sa.Column("collected_before", sa.Integer(), nullable=False, server_default="0")
    op.add_column("study", before)


def _add_signs_of_trouble() -> None:
    op.add_column("lane", sa.Column("lost", sa.Integer()))
    for name in ("silent_since", "polled_at", "answered_at"):
        op.add_column("lane", sa.Column(name, sa.DateTime()))
