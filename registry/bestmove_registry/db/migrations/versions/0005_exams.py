"""The exams of games that are not built in."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "exams",
        sa.Column("game", sa.String(64)),
        sa.Column("rules", sa.String(16)),
        sa.Column("questions", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("game", "rules", name="pk_exams"),
    )
