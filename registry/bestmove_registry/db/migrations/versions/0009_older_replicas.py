"""Shuts out releases before 0.8, and settles what their replicas may have left half done."""

import sqlalchemy as sa
from alembic import op

from bestmove_registry.ledger.labels import file_metadata, parent_of

revision = "0009"
down_revision = "0008"

# A replica of release 0.6 can move `active` without ending a rollout or lifting a bar.
END_OVERTAKEN_ROLLOUTS = """
    DELETE FROM rollouts WHERE EXISTS (
        SELECT 1 FROM events
        WHERE events.game = rollouts.game AND alias = 'active' AND id > rollouts.since
    )
"""
LIFT_BARS_ON_ACTIVE = """
    DELETE FROM barred WHERE EXISTS (
        SELECT 1 FROM aliases JOIN versions USING (game, version)
        WHERE alias = 'active' AND versions.game = barred.game AND versions.digest = barred.digest
    )
"""
UNLABELLED = "SELECT game, version FROM versions EXCEPT SELECT game, version FROM labels"


def upgrade() -> None:
    op.execute("UPDATE about SET oldest_release = '0.8.0'")
    op.execute(END_OVERTAKEN_ROLLOUTS)
    op.execute(LIFT_BARS_ON_ACTIVE)
    with op.batch_alter_table("rollouts") as rollouts:
        rollouts.drop_column("since")

    connection, tables = op.get_bind(), sa.MetaData()
    versions, labels = (
        sa.Table(name, tables, autoload_with=connection) for name in ("versions", "labels")
    )
    for key in connection.execute(sa.text(UNLABELLED)).mappings().all():
        stored = sa.select(versions.c.card, versions.c.model).filter_by(**key)
        card, model = connection.execute(stored).one()  # one model at a time
        found = {"parent": parent_of(card), "metadata": file_metadata(model)}
        connection.execute(labels.insert().values(**key, **found, notes="", tags={}))
