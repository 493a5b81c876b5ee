"""Reported games, and rollouts that finish by themselves."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("events", sa.Column("progress", sa.JSON))
    for name in ("first_step", "step"):
        op.add_column("rollouts", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    op.add_column("rollouts", sa.Column("expires_at", sa.DateTime(timezone=True)))
    op.create_table(
        "reports",
        sa.Column("game", sa.String(64)),
        sa.Column("seed", sa.String(20)),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("game", "seed", name="pk_reports"),
    )
    op.create_index("ix_reports_game_at", "reports", ["game", "at"])
    op.create_table(
        "tallies",
        sa.Column("game", sa.String(64)),
        sa.Column("step", sa.Integer, autoincrement=False),
        sa.Column("level", sa.String(16)),
        sa.Column("version", sa.Integer, autoincrement=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("wins", "draws", "losses")),
        sa.PrimaryKeyConstraint("game", "step", "level", "version", name="pk_tallies"),
    )
