"""The rollouts that each worker serves."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("workers", sa.Column("rolling_out", sa.JSON, nullable=False, server_default="{}"))
