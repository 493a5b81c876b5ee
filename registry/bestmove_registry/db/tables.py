"""The schema as this release uses it. A change here needs a migration, and a test checks that."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    DateTime,
    Dialect,
    Float,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    func,
    select,
)

LARGEST = 2**31 - 1  # what an INTEGER column holds in every database


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite gives it back with no zone, and PostgreSQL in the session's."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


def database_time(connection: Connection) -> datetime:
    """The database's current time, which is the one clock that all hosts share."""
    now: datetime = connection.scalars(select(func.now(type_=Moment))).one()
    return now


def iso(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


# SQLite can alter a constraint only if it has a name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)

# Where Alembic looks for the latest migration that a database has had.
alembic_version = Table(
    "alembic_version", metadata, Column("version_num", String(32), primary_key=True)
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
    Column("created_at", Moment, nullable=False),
    Column("card", JSON, nullable=False),
    Column("grade", JSON, nullable=False),
    Column("model", LargeBinary, nullable=False),
    UniqueConstraint("game", "digest"),
)

# A version's parent, notes, tags and metadata. They have their own table so that an edit, in
# SQLite, does not rewrite the model's bytes.
labels = Table(
    "labels",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("parent", String(71)),  # its digest
    Column("notes", Text, nullable=False, default=""),
    Column("tags", JSON, nullable=False, default={}),
    Column("metadata", JSON, nullable=False, default={}),
    ForeignKeyConstraint(
        ["game", "version"], ["versions.game", "versions.version"], ondelete="CASCADE"
    ),
)

aliases = Table(
    "aliases",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("alias", String(32), primary_key=True),
    Column("version", Integer, nullable=False),
    ForeignKeyConstraint(["game", "version"], ["versions.game", "versions.version"]),
)

# The exam of a game that is not built in, as it was made for the first version under these rules.
exams = Table(
    "exams",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("rules", String(16), primary_key=True),
    Column("questions", Text, nullable=False),  # CSV
)

# The history. It has no foreign key, because it outlives the versions that it mentions.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", String(64), nullable=False),
    Column("at", Moment, nullable=False),
    Column("actor", Text, nullable=False),
    Column("event", String(16), nullable=False),
    Column("alias", String(32)),
    Column("from_version", Integer),
    Column("to_version", Integer),
    Column("reason", Text),
    Column("forced", Boolean, nullable=False, default=False),
    Column("percent", Float),  # of a rollout
    Column("gain", Boolean),  # whether the gate found a switch a gain; null from release 0.7
    Column("progress", JSON(none_as_null=True)),  # of a rollout
)

# The gate's matches, keyed by digest so that they outlive a prune and keep the ratings connected.
matches = Table(
    "matches",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("newer", String(71), primary_key=True),
    Column("older", String(71), primary_key=True),
    Column("contest", String(64), primary_key=True),  # the revisions of the match and the search
    Column("rules", String(16), primary_key=True),  # empty in a built-in game
    Column("older_version", Integer, nullable=False),
    Column("scores", JSON, nullable=False),  # the newer version's score in each game so far
    Column("result", JSON(none_as_null=True)),  # once it is over
    Column("seen_at", Moment),  # while someone is playing it
)

rollouts = Table(
    "rollouts",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("version", Integer, nullable=False),
    Column("percent", Float, nullable=False),
    # A step is a period with one share. It is named by the id of the event that began it.
    Column("first_step", Integer, nullable=False, server_default="0"),
    Column("step", Integer, nullable=False, server_default="0"),
    Column("expires_at", Moment),  # null unless it is automatic
    ForeignKeyConstraint(
        ["game", "version"], ["versions.game", "versions.version"], ondelete="CASCADE"
    ),
)

# The latest games that were reported with a token, so that none counts twice.
reports = Table(
    "reports",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("seed", String(20), primary_key=True),  # it may take 64 bits, with or without a sign
    Column("at", Moment, nullable=False),
    Index("ix_reports_game_at", "game", "at"),
)

# The results of those games during a rollout.
tallies = Table(
    "tallies",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("level", String(16), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("wins", Integer, nullable=False),
    Column("draws", Integer, nullable=False),
    Column("losses", Integer, nullable=False),
)

# One row, once a service has had a webhook: how far into the history that has been delivered.
outbox = Table(
    "outbox",
    metadata,
    Column("delivered", Integer, primary_key=True, autoincrement=False),
    Column("failures", Integer, nullable=False),  # in a row
    Column("due_at", Moment, nullable=False),  # until then, someone is trying or it is too soon
)

# Models that were rolled back, keyed by digest so that pruning and pushing again lifts no bar.
barred = Table(
    "barred",
    metadata,
    Column("game", String(64), primary_key=True),
    Column("digest", String(71), primary_key=True),
)

# A revoked token keeps its row, so that the registry knows that a token has existed.
tokens = Table(
    "tokens",
    metadata,
    Column("digest", String(71), primary_key=True),
    Column("name", String(64), nullable=False),
    Column("scopes", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
    Column("games", JSON),  # null for all
    Column("expires_at", Moment),
    Column("last_used_at", Moment),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", Moment, nullable=False),
    Column("serving", JSON, nullable=False),
    Column("faults", JSON, nullable=False),
    Column("rolling_out", JSON, nullable=False, server_default="{}"),
)

training_runs = Table(
    "training_runs",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("plan", JSON, nullable=False),
    Column("actor", Text, nullable=False),
    Column("state", String(16), nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("seen_at", Moment, nullable=False),
    Column("round", Integer, nullable=False),
    Column("curve", JSON, nullable=False),
    Column("version", Integer),
    Column("detail", Text),
    Column("parent", JSON),
)
