"""Rollouts, the webhook's place in the history, and limits on tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("events", sa.Column("percent", sa.Float))
    op.add_column("tokens", sa.Column("games", sa.JSON))
    op.add_column("tokens", sa.Column("expires_at", sa.DateTime(timezone=True)))
    op.add_column("tokens", sa.Column("last_used_at", sa.DateTime(timezone=True)))
    op.create_table(
        "rollouts",
        sa.Column("game", sa.String(64)),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("percent", sa.Float, nullable=False),
        sa.Column("since", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("game", name="pk_rollouts"),
        sa.ForeignKeyConstraint(
            ["game", "version"],
            ["versions.game", "versions.version"],
            name="fk_rollouts_versions",
            ondelete="CASCADE",
        ),
    )
    op.create_table(
        "outbox",
        sa.Column("delivered", sa.Integer, autoincrement=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("delivered", name="pk_outbox"),
    )
