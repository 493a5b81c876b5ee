"""Connections to the registry's database, and the lock that writers share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from bestmove_registry.errors import RegistryUnavailable

LOCK_SECONDS = 10  # how long to wait for another process to finish writing


class Database:
    """A SQLite file. No connection outlives its use, so forks and threads share nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    def _connect(self) -> sqlite3.Connection:
        # With mode=rw, a file that has gone missing is an error rather than a new, empty database.
        # With no isolation level, the driver leaves it to us to begin transactions.
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw", uri=True, timeout=LOCK_SECONDS, isolation_level=None
        )
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    def create(self) -> None:
        """Make the file and its folder, unless they are there."""
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """A consistent view. To `write`, it takes the lock first, and commits all or nothing."""
        try:
            with self._engine.begin() as connection:
                # A deferred transaction that turns into a write fails at once instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
        except DBAPIError as error:
            raise RegistryUnavailable(f"The registry cannot be used: {error.orig}.") from error
