"""A registry in PostgreSQL, which several hosts can share."""

import re
from importlib.util import find_spec

from sqlalchemy import Connection, Table, create_engine
from sqlalchemy.dialects.postgresql import Insert

from bestmove_registry.db.base import LOCK_SECONDS, Database
from bestmove_registry.errors import InvalidSetting, ReadOnlyRegistry, RegistryUnavailable

LOCK = int.from_bytes(b"bestmove")  # the key of our advisory lock
# Default timeouts, which the URL may override. Without them, libpq waits minutes for a lost host.
PATIENCE = {
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
# Signs that a typo has made libpq read part of the password as another option, which we would show.
MISREAD = {"host": r"(?<!^)@|[&=;]", "port": r"[^0-9,]", "dbname": r"[@&=]", "user": r"[:=]"}
# The first statement makes a standby refuse the read. A standby may lag, and so could bring back a
# replaced model or a revoked token.
BEGIN_READ = """
    SET TRANSACTION READ WRITE;
    SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY
"""
NOT_PRIMARY = re.compile("during recovery|read-only")
# READ COMMITTED, since a snapshot would predate the wait for the lock and miss its holder's writes.
# A holder that goes silent is cut off, so that one lost replica cannot stop the others.
BEGIN_WRITE = f"""
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '{LOCK_SECONDS}s';
    SET LOCAL idle_in_transaction_session_timeout = '{3 * LOCK_SECONDS}s'
"""
BEGIN_LOCKED = f"{BEGIN_WRITE}; SELECT pg_advisory_xact_lock({LOCK})"


class Postgres(Database):
    def __init__(self, address: str) -> None:
        if not find_spec("psycopg"):
            raise InvalidSetting(
                "PostgreSQL needs the `postgres` extra. In a clone of bestmove, run "
                '`pip install ".[postgres]"`.'
            )
        options = _read_options(address)
        if "," in options.get("host", ""):
            options.setdefault("target_session_attrs", "read-write")
        engine = create_engine(
            "postgresql+psycopg://",
            pool_pre_ping=True,  # after a restart of the server, no request meets a dead connection
            pool_size=2,
            max_overflow=-1,  # no limit: the callers' thread pools bound the connections
            # No prepared statements: a pooler such as PgBouncer may change the session under us.
            connect_args={
                **PATIENCE,
                **options,
                "prepare_threshold": None,
                "client_encoding": "utf8",
            },
        )
        super().__init__(
            f"postgresql://{options.get('host', '')}/{options.get('dbname', '')}", engine
        )

    def upsert(self, table: Table) -> Insert:
        return Insert(table)

    def exists(self) -> bool:
        return True  # if it does not, the first transaction fails and says why

    def create(self) -> None:
        """Do nothing: the operator creates the database."""

    def drop_if_empty(self) -> None:
        """Do nothing: only the operator drops the database."""

    def keep_private(self) -> None:
        """Do nothing: the server's roles control access."""

    def _begin(self, connection: Connection, write: bool, lock: bool) -> None:
        connection.exec_driver_sql((BEGIN_LOCKED if lock else BEGIN_WRITE) if write else BEGIN_READ)

    def _unavailable(self, cause: str) -> RegistryUnavailable:
        error = RegistryUnavailable(
            "The registry's database cannot be used at present. Try again shortly."
        )
        if NOT_PRIMARY.search(cause):
            self.disconnect()  # after a failover, only a new connection finds the new primary
            error = ReadOnlyRegistry(
                "The registry's database is a standby, or is read-only. Try again shortly."
            )
        error.add_note(f"PostgreSQL: {cause}")  # a note, as it names hosts and users
        return error


def _read_options(address: str) -> dict[str, str]:
    """Parse a URL or `key=value` list, as psql does. Errors never quote it: it is secret."""
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    problem = InvalidSetting(
        "BESTMOVE_REGISTRY must be the path of a SQLite file, or what psql connects with, such as "
        "postgresql://user:password@host/bestmove?sslmode=require. In a URL's password, write @ "
        "as %40, / as %2F and % as %25."
    )
    address = re.sub(r"^postgres(ql)?\+\w+://", "postgresql://", address)  # SQLAlchemy's form
    try:
        options = {name: str(value) for name, value in conninfo_to_dict(address).items()}
    except (ProgrammingError, UnicodeError):
        raise problem from None
    for name, value in options.items():
        if "password" not in name and re.search(MISREAD.get(name, r"(?i)password *=|://"), value):
            raise problem
    return options
