"""Copies a registry to a file, and back.

A backup is a registry in SQLite, gzipped. So the migrations that keep old registries open do the
same for old backups, and gzip's checksum covers whatever the models' digests do not.
"""

import gzip
import os
import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from sqlalchemy import Connection, Table, delete, func, insert, select

from bestmove.errors import BestmoveError, InvalidModel
from bestmove_registry import schema
from bestmove_registry.arguments import BOOTSTRAP
from bestmove_registry.databases import Database, find_database
from bestmove_registry.errors import Conflict, RegistryUnavailable
from bestmove_registry.ledger import RECORD, check_digest
from bestmove_registry.store import SqlRegistry
from bestmove_registry.tables import aliases, barred, events, tokens, versions

Rows: TypeAlias = dict[Table, list[dict[str, Any]]]

# Each after those that it refers to. A copy has its own id, workers and training runs.
COPIED = (versions, aliases, barred, events, tokens)


class InvalidBackup(BestmoveError):
    code = "invalid_backup"


def back_up(registry: SqlRegistry, file: Path) -> dict[str, int]:
    """Write the registry as it was at one moment, whole or not at all. Returns the rows' counts."""
    if file.exists():
        raise Conflict(f"{file} exists, and a backup replaces nothing. Give another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
        plain, packed = Path(folder, "registry.sqlite"), Path(folder, "packed")
        copy = find_database(plain)
        copy.create()
        schema.upgrade(copy)
        counts = _copy(registry.database, copy)
        packed.touch(mode=0o600)
        with plain.open("rb") as source, packed.open("wb") as target:
            with gzip.GzipFile(plain.name, "wb", compresslevel=1, fileobj=target) as packer:
                shutil.copyfileobj(source, packer)
            target.flush()
            os.fsync(target.fileno())
        packed.replace(file)
    return counts


def restore(registry: SqlRegistry, file: Path) -> dict[str, int]:
    """Fill a registry that nobody has used yet, in one transaction. Returns the rows' counts."""
    with TemporaryDirectory() as folder:
        backup = _unpack(file, Path(folder, "registry.sqlite"))
        try:
            counts = _copy(backup, registry.database)
        except InvalidModel as error:
            raise InvalidBackup(f"{file} cannot be restored. {error}") from None
    registry.add_starters()  # for games that came after the backup
    return counts


def _unpack(file: Path, plain: Path) -> Database:
    problem = f"{file} is damaged, or is not from `bestmove backup`"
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
    except RegistryUnavailable:
        raise InvalidBackup(f"{problem}: it holds no registry.") from None
    return backup


def _copy(source: Database, target: Database) -> dict[str, int]:
    """Models never change, so each is read on its own, and no writer waits for them all."""
    rows = _snapshot(source)
    with schema.transaction(target, write=True) as connection:
        _clear(connection, keep_token=not rows[tokens])
        for row in rows[versions]:
            connection.execute(insert(versions), row | {"model": _model(source, row)})
        for table in COPIED[1:]:
            if rows[table]:
                connection.execute(insert(table), rows[table])
    return {table.name: len(rows[table]) for table in (versions, aliases, events, tokens)}


def _snapshot(source: Database) -> Rows:
    """All but the models' bytes."""
    with schema.transaction(source) as connection:
        if schema.revision(connection) > schema.HEAD:
            raise Conflict(
                "A newer release wrote this, and a copy by this one would leave some of it out. "
                "Upgrade bestmove."
            )
        queries = {table: select(table) for table in COPIED} | {versions: select(*RECORD)}
        return {
            table: [dict(row) for row in connection.execute(query).mappings()]
            for table, query in queries.items()
        }


def _model(source: Database, row: dict[str, Any]) -> bytes:
    game, version = row["game"], row["version"]
    with source.transaction() as connection:
        model = connection.scalar(select(versions.c.model).filter_by(game=game, version=version))
    if model is None:
        raise Conflict(f"Version {version} of {game} was pruned during the backup. Run it again.")
    return check_digest(game, version, row["digest"], model)


def _clear(connection: Connection, *, keep_token: bool) -> None:
    """Remove what a first start adds: each starter with its two events, and the mounted token."""
    busiest = connection.scalar(
        select(func.count(events.c.id)).group_by(events.c.game).order_by(func.count().desc())
    )
    handled = (tokens.c.name != BOOTSTRAP) | tokens.c.revoked_at.is_not(None)
    if (busiest or 0) > 2 or connection.scalar(select(tokens).where(handled)):
        raise Conflict(
            "The registry has versions, history or tokens of its own, and a restore overwrites "
            "nothing. Set BESTMOVE_REGISTRY to a new file or an empty database."
        )
    for table in reversed(COPIED):
        if not (table is tokens and keep_token):
            connection.execute(delete(table))
