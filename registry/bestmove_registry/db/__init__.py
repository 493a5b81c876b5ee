"""The two databases that can hold a registry. Nothing outside this package tells them apart."""

from pathlib import Path

from bestmove_registry.db.base import Database
from bestmove_registry.db.postgres import Postgres
from bestmove_registry.db.sqlite import Sqlite

__all__ = ["Database", "find_database"]


def find_database(location: Path | str) -> Database:
    """A path is a SQLite file, and a string is PostgreSQL's address. Neither is opened yet."""
    return Sqlite(location) if isinstance(location, Path) else Postgres(location)
