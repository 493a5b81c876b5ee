"""Transactions, and the one lock that all writers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from bestmove_registry.errors import RegistryUnavailable

LOCK_SECONDS = 10  # how long to wait for another process to finish writing


class Database(ABC):
    def __init__(self, name: str, engine: Engine) -> None:
        self.name = name  # fit to show: it holds no password
        self._engine = engine

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """A consistent view. To `write`, it takes the lock first, and commits all or nothing."""
        try:
            with self._engine.begin() as connection:
                self._begin(connection, write)
                yield connection
        except DBAPIError as error:
            raise self._unavailable(" ".join(str(error.orig).split())) from error

    def disconnect(self) -> None:
        """Close idle connections, which a fork must not share. New ones are opened as needed."""
        self._engine.dispose()

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def create(self) -> None:
        """Make an empty database if there is none, and that is ours to do."""

    @abstractmethod
    def drop_if_empty(self) -> None:
        """Undo `create`, unless something has been stored since."""

    @abstractmethod
    def keep_private(self) -> None:
        """Shut out the machine's other users, where that is ours to do."""

    @abstractmethod
    def _begin(self, connection: Connection, write: bool) -> None: ...

    @abstractmethod
    def _unavailable(self, cause: str) -> RegistryUnavailable: ...
