"""Each version's parent, notes, tags and metadata, and each training run's parent."""

import sqlalchemy as sa
from alembic import op

from bestmove_registry.ledger.labels import file_metadata, parent_of

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("training_runs", sa.Column("parent", sa.JSON))
    labels = op.create_table(
        "labels",
        sa.Column("game", sa.String(64)),
        sa.Column("version", sa.Integer, autoincrement=False),
        sa.Column("parent", sa.String(71)),
        sa.Column("notes", sa.Text, nullable=False),
        sa.Column("tags", sa.JSON, nullable=False),
        sa.Column("metadata", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("game", "version", name="pk_labels"),
        sa.ForeignKeyConstraint(
            ["game", "version"],
            ["versions.game", "versions.version"],
            name="fk_labels_versions",
            ondelete="CASCADE",
        ),
    )
    game, version = sa.column("game", sa.String), sa.column("version", sa.Integer)
    model = sa.column("model", sa.LargeBinary)
    stored = sa.table("versions", game, version, model, sa.column("card", sa.JSON))
    connection = op.get_bind()
    for key in connection.execute(sa.select(game, version)).mappings().all():
        row = connection.execute(sa.select(stored).filter_by(**key)).one()  # one model at a time
        found = {"parent": parent_of(row.card), "metadata": file_metadata(row.model)}
        connection.execute(labels.insert().values(**key, **found, notes="", tags={}))
