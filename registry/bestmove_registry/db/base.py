"""Transactions, and the one lock that all writers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, Table
from sqlalchemy.exc import DBAPIError

from bestmove_registry.errors import RegistryUnavailable

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

LOCK_SECONDS = 10  # how long to wait for another process to finish writing


class Database(ABC):
    def __init__(self, name: str, engine: Engine) -> None:
        self.name = name  # safe to show: it holds no password
        self._engine = engine

    @contextmanager
    def transaction(self, *, write: bool = False, lock: bool = True) -> Iterator[Connection]:
        """A transaction with a consistent view. With `write`, it first takes the writers' lock.

        Statements that are right in any order may do without the `lock`, though not in SQLite,
        which has only one writer at a time.
        """
        try:
            with self._engine.begin() as connection:
                self._begin(connection, write, lock)
                yield connection
        except DBAPIError as error:
            raise self._unavailable(" ".join(str(error.orig).split())) from error

    def disconnect(self) -> None:
        """Close idle connections, which a fork must not share. New ones are opened as needed."""
        self._engine.dispose()

    @abstractmethod
    def upsert(self, table: Table) -> "postgresql.Insert | sqlite.Insert":
        """An INSERT that can be told what to do on a conflict."""

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def create(self) -> None:
        """Create an empty database if there is none. PostgreSQL leaves that to the operator."""

    @abstractmethod
    def drop_if_empty(self) -> None:
        """Undo `create`, unless something has been stored since."""

    @abstractmethod
    def keep_private(self) -> None:
        """Remove other users' access to a SQLite file. PostgreSQL leaves that to its roles."""

    @abstractmethod
    def _begin(self, connection: Connection, write: bool, lock: bool) -> None: ...

    @abstractmethod
    def _unavailable(self, cause: str) -> RegistryUnavailable: ...
