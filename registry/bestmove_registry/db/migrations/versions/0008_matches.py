"""The gate's matches, and whether a switch was a gain."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("events", sa.Column("gain", sa.Boolean))
    op.create_table(
        "matches",
        sa.Column("game", sa.String(64)),
        sa.Column("newer", sa.String(71)),
        sa.Column("older", sa.String(71)),
        sa.Column("contest", sa.String(64)),
        sa.Column("rules", sa.String(16)),
        sa.Column("older_version", sa.Integer, nullable=False),
        sa.Column("scores", sa.JSON, nullable=False),
        sa.Column("result", sa.JSON),
        sa.Column("seen_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("game", "newer", "older", "contest", "rules", name="pk_matches"),
    )
