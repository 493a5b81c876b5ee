"""Versions, aliases, history, and the oldest release that can use them."""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    about = op.create_table(
        "about",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("oldest_release", sa.String(32), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_about"),
    )
    op.bulk_insert(about, [{"id": str(uuid4()), "oldest_release": "0.1.0"}])
    op.create_table(
        "versions",
        sa.Column("game", sa.String(64), nullable=False),
        sa.Column("version", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("digest", sa.String(71), nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("card", sa.JSON, nullable=False),
        sa.Column("grade", sa.JSON, nullable=False),
        sa.Column("model", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("game", "version", name="pk_versions"),
        sa.UniqueConstraint("game", "digest", name="uq_versions_game_digest"),
    )
    op.create_table(
        "aliases",
        sa.Column("game", sa.String(64), nullable=False),
        sa.Column("alias", sa.String(32), nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("game", "alias", name="pk_aliases"),
        sa.ForeignKeyConstraint(
            ["game", "version"], ["versions.game", "versions.version"], name="fk_aliases_versions"
        ),
    )
    op.create_table(
        "events",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("game", sa.String(64), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("event", sa.String(16), nullable=False),
        sa.Column("alias", sa.String(32)),
        sa.Column("from_version", sa.Integer),
        sa.Column("to_version", sa.Integer),
        sa.Column("reason", sa.Text),
        sa.Column("forced", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
    )
