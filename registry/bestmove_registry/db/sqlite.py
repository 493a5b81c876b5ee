"""A registry in a SQLite file, for one host."""

import sqlite3
import stat
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, NullPool, Table, create_engine
from sqlalchemy.dialects.sqlite import Insert

from bestmove_registry.db.base import LOCK_SECONDS, Database
from bestmove_registry.errors import RegistryUnavailable


class Sqlite(Database):
    """Opens a connection for each transaction, so a moved or replaced file is noticed at once."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)
        super().__init__(str(self._path), engine)

    def upsert(self, table: Table) -> Insert:
        return Insert(table)

    def exists(self) -> bool:
        return self._path.exists()

    def create(self) -> None:
        if not self.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)

    def drop_if_empty(self) -> None:
        if not self._path.stat().st_size:
            self._path.unlink()

    def keep_private(self) -> None:
        """Remove others' permissions, and the group's unless it may write, which is deliberate."""
        mode = self._path.stat().st_mode
        if mode & stat.S_IRWXO:
            with suppress(OSError):  # it is another user's, or on a disk without permissions
                self._path.chmod(mode & (0o770 if mode & stat.S_IWGRP else 0o700))

    def _connect(self) -> sqlite3.Connection:
        # With mode=rw, a file that has gone missing is an error rather than a new, empty database.
        # With no isolation level, the driver leaves it to us to begin transactions.
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?mode=rw", uri=True, timeout=LOCK_SECONDS, isolation_level=None
        )
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    def _begin(self, connection: Connection, write: bool, lock: bool) -> None:
        # A deferred transaction that turns into a write fails at once instead of waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def _unavailable(self, cause: str) -> RegistryUnavailable:
        return RegistryUnavailable(f"The registry cannot be used: {cause}.")
