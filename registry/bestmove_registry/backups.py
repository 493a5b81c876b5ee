"""Copies a registry to a file, and back.

A backup is a registry in SQLite, gzipped. So the migrations that keep old registries open do the
same for old backups, and gzip's checksum covers whatever the models' digests do not.
"""

import gzip
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from errno import EDQUOT, EFBIG, ENOSPC
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeAlias

from sqlalchemy import Connection, Select, Table, delete, func, insert, select

from bestmove.errors import BestmoveError, InvalidModel
from bestmove.files import writing
from bestmove_registry.arguments import BOOTSTRAP
from bestmove_registry.db import Database, find_database, schema
from bestmove_registry.db.tables import (
    aliases,
    barred,
    events,
    exams,
    labels,
    matches,
    outbox,
    reports,
    rollouts,
    tallies,
    tokens,
    training_runs,
    versions,
)
from bestmove_registry.errors import Conflict, RegistryUnavailable, explain
from bestmove_registry.ledger.versions import RECORD, check_digest
from bestmove_registry.store import SqlRegistry

Row: TypeAlias = dict[str, Any]

# The tables to copy, each after those that it refers to. A copy gets its own id and workers.
COPIED = (
    *(versions, labels, exams, matches, aliases, rollouts, barred),
    *(events, outbox, tokens, training_runs, reports, tallies),
)
NO_ROOM = re.compile("disk is full|No space left")


class InvalidBackup(BestmoveError):
    code = "invalid_backup"


def back_up(registry: SqlRegistry, file: Path) -> dict[str, int]:
    """Write a snapshot of the registry to a new file, atomically. Returns counts of its rows."""
    taken = Conflict(f"{file} exists, and a backup replaces nothing. Give another name.")
    if file.exists():
        raise taken
    file.parent.mkdir(parents=True, exist_ok=True)
    with _room_in(file.parent), TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
        plain = Path(folder, "registry.sqlite")
        counts = _copy(registry.database, find_database(plain))
        try:
            with (
                plain.open("rb") as source,
                writing(file, replace=False, mode=0o600) as target,
                gzip.GzipFile(plain.name, "wb", compresslevel=1, fileobj=target) as packer,
            ):
                shutil.copyfileobj(source, packer)
        except FileExistsError:
            raise taken from None
    return counts


def restore(database: Database, file: BinaryIO) -> dict[str, int]:
    """Restore a backup into a new or unused registry, in one transaction. Returns row counts."""
    with TemporaryDirectory() as folder:
        with _room_in(f"{Path(folder).parent}, which TMPDIR can change"):
            backup = _unpack(file, Path(folder, "registry.sqlite"))
        try:
            with _room_in(database.name):
                return _copy(backup, database)
        except InvalidModel as error:
            raise InvalidBackup(f"The backup cannot be restored. {error}") from None


@contextmanager
def _room_in(place: object) -> Iterator[None]:
    """Name `place` in a disk-full error, since neither the system nor SQLite says which disk."""
    try:
        yield
    except (OSError, RegistryUnavailable) as error:
        if getattr(error, "errno", 0) in (ENOSPC, EDQUOT, EFBIG) or NO_ROOM.search(explain(error)):
            raise RegistryUnavailable(f"There is not enough room in {place}.") from error
        raise


def _unpack(file: BinaryIO, plain: Path) -> Database:
    problem = "The file is damaged, or is not from `bestmove backup`"
    try:
        with gzip.open(file) as source, plain.open("wb") as target:
            shutil.copyfileobj(source, target)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InvalidBackup(f"{problem}: {error}.") from None
    if not plain.stat().st_size:  # SQLite would take it for a new database
        raise InvalidBackup(f"{problem}: it is empty.")
    backup = find_database(plain)
    try:
        schema.upgrade(backup)
    except RegistryUnavailable as error:
        if NO_ROOM.search(str(error)):
            raise
        raise InvalidBackup(f"{problem}: it holds no registry.") from None
    return backup


def _copy(source: Database, target: Database) -> dict[str, int]:
    """Copy a registry's rows. Returns counts of them.

    Models never change, so each is read in its own transaction, and no writer waits for them all.
    """
    rows = _snapshot(source)
    counts = {table.name: len(rows[table]) for table in (versions, aliases, events, tokens)}
    target.create()
    try:
        with target.transaction(write=True) as connection:
            schema.migrate(connection)
            schema.identify(connection)
            rows[tokens] = _merge_tokens(rows[tokens], _read(connection, select(tokens)))
            _clear(connection)
            for row in rows[versions]:
                connection.execute(insert(versions), row | {"model": _model(source, row)})
            for table in COPIED[1:]:
                if rows[table]:
                    connection.execute(insert(table), rows[table])
    finally:
        target.drop_if_empty()
    return counts


def _merge_tokens(copied: list[Row], present: list[Row]) -> list[Row]:
    """The copied tokens, with the target's revocations kept. With none copied, the target's."""
    kept = [row for row in present if row["revoked_at"] or not copied]
    return list({row["digest"]: row for row in copied + kept}.values())


def _read(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Row]:
    return [dict(row) for row in connection.execute(query).mappings()]


def _snapshot(source: Database) -> dict[Table, list[Row]]:
    """Read every copied table in one transaction, leaving out the models' bytes."""
    with schema.transaction(source) as connection:
        if schema.revision(connection) > schema.HEAD:
            raise Conflict(
                "A newer release wrote this, and a copy by this one would leave some of it out. "
                "Upgrade bestmove."
            )
        queries = {table: select(table) for table in COPIED} | {versions: select(*RECORD)}
        return {table: _read(connection, query) for table, query in queries.items()}


def _model(source: Database, row: Row) -> bytes:
    game, version = row["game"], row["version"]
    with source.transaction() as connection:
        model = connection.scalar(select(versions.c.model).filter_by(game=game, version=version))
    if model is None:
        raise Conflict(f"Version {version} of {game} was pruned during the backup. Run it again.")
    return check_digest(game, version, row["digest"], model)


def _clear(connection: Connection) -> None:
    """Empty the target, or raise `Conflict` if it holds more than a first start adds.

    A first start adds each starter with its two events, and the bootstrap token.
    """
    busiest = connection.scalar(
        select(func.count(events.c.id)).group_by(events.c.game).order_by(func.count().desc())
    )
    in_use = (tokens.c.name != BOOTSTRAP) & tokens.c.revoked_at.is_(None)
    own = select(tokens).where(in_use), select(training_runs), select(exams)
    if (busiest or 0) > 2 or any(map(connection.scalar, own)):
        raise Conflict(
            "The registry has versions, history, training runs or live tokens of its own, and a "
            "restore overwrites nothing. Set BESTMOVE_REGISTRY to a new file or an empty database."
        )
    for table in reversed(COPIED):
        connection.execute(delete(table))
