"""Brings a database up to this release's schema, or leaves a newer one as it is.

Old and new replicas run side by side during an upgrade. So a release uses a schema that is newer
than its own, unless a migration has raised `oldest_release` past it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from packaging.version import Version
from sqlalchemy import Connection, insert, inspect, select

import bestmove
from bestmove_registry.db import Database
from bestmove_registry.db.tables import about, alembic_version, metadata
from bestmove_registry.errors import InvalidSetting, RegistryUnavailable

MIGRATIONS = Path(__file__).with_name("migrations")
HEAD = "0010"  # the newest migration; their ids are numbers of four digits, so they sort
OLDEST_RELEASE = "0.8.0"  # the oldest release that can use this schema


def holds_registry(database: Database) -> bool:
    if not database.exists():
        return False
    with database.transaction() as connection:
        return bool(revision(connection))


def require_registry(database: Database) -> None:
    """Raise `InvalidSetting` if there is no registry here, as when its location is mistyped."""
    if not holds_registry(database):
        raise InvalidSetting(
            f"There is no registry at {database.name}. Check BESTMOVE_REGISTRY and BESTMOVE_HOME. "
            "To make a new one there, run `bestmove init`."
        )


def upgrade(database: Database) -> None:
    with database.transaction() as connection:
        if revision(connection) >= HEAD:
            return
    with database.transaction(write=True) as connection:
        migrate(connection)


@contextmanager
def transaction(
    database: Database, *, write: bool = False, lock: bool = True
) -> Iterator[Connection]:
    """A transaction that first checks that no newer release has migrated the schema past ours."""
    with database.transaction(write=write, lock=lock) as connection:
        identify(connection)
        yield connection


def identify(connection: Connection) -> str:
    """The registry's id, if this release may use it."""
    row = connection.execute(select(about)).one()
    if Version(bestmove.__version__) < Version(row.oldest_release):
        raise RegistryUnavailable(
            f"The registry needs bestmove {row.oldest_release} or later, and this is "
            f"{bestmove.__version__}. Upgrade bestmove."
        )
    return str(row.id)


def revision(connection: Connection) -> str:
    """The latest migration that the database has had; empty if it holds nothing."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return ""
    if not {alembic_version.name, about.name} <= set(tables):
        raise RegistryUnavailable(
            "The database holds something other than a bestmove registry. Choose a new file or "
            "an empty database."
        )
    return str(connection.scalar(select(alembic_version)))


def migrate(connection: Connection) -> None:
    """Create or upgrade the schema, unless another process has. `connection` holds the lock."""
    if not (current := revision(connection)):
        metadata.create_all(connection)
        connection.execute(insert(about).values(id=str(uuid4()), oldest_release=OLDEST_RELEASE))
        connection.execute(insert(alembic_version).values(version_num=HEAD))
    elif current < HEAD:
        from alembic import command, config  # slow to import, and seldom needed

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, "head")
