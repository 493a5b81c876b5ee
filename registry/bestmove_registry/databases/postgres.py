"""A registry that several hosts share."""

from importlib.util import find_spec

from sqlalchemy import URL, Connection, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from bestmove_registry.databases.base import LOCK_SECONDS, Database
from bestmove_registry.errors import InvalidSetting, RegistryUnavailable

LOCK = int.from_bytes(b"bestmove")  # the key of our advisory lock
# Unless the URL says otherwise. Without them, libpq waits many minutes for a host that has gone.
PATIENCE = {
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
BEGIN_READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
# A snapshot would date from before the wait for the lock, and miss what its holder wrote.
# A holder that goes silent is cut off, so that one lost replica cannot stop the others.
BEGIN_WRITE = f"""
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '{LOCK_SECONDS}s';
    SET LOCAL idle_in_transaction_session_timeout = '{3 * LOCK_SECONDS}s';
    SELECT pg_advisory_xact_lock({LOCK})
"""


class Postgres(Database):
    def __init__(self, address: str) -> None:
        url = _read_url(address)
        if not find_spec("psycopg"):
            raise InvalidSetting(
                "PostgreSQL needs the `postgres` extra. In a clone of bestmove, run "
                '`pip install ".[postgres]"`.'
            )
        engine = create_engine(
            url.set(drivername="postgresql+psycopg", query=PATIENCE | dict(url.query)),
            pool_pre_ping=True,  # after a restart of the server, no request meets a dead connection
            pool_size=2,
            max_overflow=-1,  # the callers' threads are the bound
            # A pooler such as PgBouncer may give each transaction another session.
            connect_args={"prepare_threshold": None, "client_encoding": "utf8"},
        )
        super().__init__(url.set(query={}).render_as_string(hide_password=True), engine)

    def exists(self) -> bool:
        return True  # or else the first transaction says why not

    def create(self) -> None:
        """The operator creates the database."""

    def _begin(self, connection: Connection, write: bool) -> None:
        connection.exec_driver_sql(BEGIN_WRITE if write else BEGIN_READ)

    def _unavailable(self, cause: str) -> RegistryUnavailable:
        error = RegistryUnavailable(
            "The registry's database cannot be used at present. Try again shortly."
        )
        error.add_note(f"PostgreSQL: {cause}")  # it names hosts and users
        return error


def _read_url(address: str) -> URL:
    problem = InvalidSetting(
        "BESTMOVE_REGISTRY must be the path of a SQLite file, or a URL such as "
        "postgresql://user:password@host/bestmove. In a password, write @ as %40 and / as %2F."
    )
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise problem from None
    # With an @ in the password, the rest of it would be taken for the host, and shown.
    misread = "@" in f"{url.host}{url.database}"
    if misread or url.get_backend_name() not in ("postgres", "postgresql"):
        raise problem
    return url
