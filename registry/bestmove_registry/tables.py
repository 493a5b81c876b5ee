"""The schema as this release uses it. A change here needs a migration, and a test checks that."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

# SQLite can alter a constraint only if it has a name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)

# One row. Every release reads these two columns first, so they may never change.
about = Table(
    "about",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("oldest_release", String(32), nullable=False),
)

versions = Table(
    "versions",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("digest", String(71), nullable=False),
    Column("size", Integer, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("card", JSON, nullable=False),
    Column("grade", JSON, nullable=False),
    Column("model", LargeBinary, nullable=False),
    UniqueConstraint("game", "digest"),
)

aliases = Table(
    "aliases",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("alias", String(32), primary_key=True),
    Column("version", Integer, nullable=False),
    ForeignKeyConstraint(["game", "version"], ["versions.game", "versions.version"]),
)

# The history. It has no foreign key, because it outlives the versions that it mentions.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", String(64), nullable=False),
    Column("at", DateTime(timezone=True), nullable=False),
    Column("actor", Text, nullable=False),
    Column("event", String(16), nullable=False),  # push or switch
    Column("alias", String(32)),
    Column("from_version", Integer),
    Column("to_version", Integer),
    Column("reason", Text),
    Column("forced", Boolean, nullable=False, default=False),
)
