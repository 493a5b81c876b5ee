"""The registry itself: versions that never change, aliases that move, and a history of both."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, update

from bestmove.errors import InvalidModel, UnknownModel, quote
from bestmove.games import GAMES
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade, grade
from bestmove.starters import starter
from bestmove_registry import schema
from bestmove_registry.database import Database
from bestmove_registry.records import ACTIVE, Listing, Pointers, Record, Switch, digest_of
from bestmove_registry.tables import aliases, events, versions

LAST_VERSION = 2**31 - 1  # what an INTEGER column holds in every database
RECORD = [column for column in versions.c if column is not versions.c.model]


class Registry:
    """Opens the registry at `path`: creates it, migrates it and adds the starters, as needed."""

    def __init__(self, path: Path) -> None:
        self._database = Database(path)
        self._database.create()
        schema.upgrade(self._database)
        self._add_starters()

    def push(
        self, game: AnyGame, model: bytes, card: dict[str, Any], *, actor: str
    ) -> tuple[Record, bool]:
        """Check, grade and store a model. Returns its record, and whether it is new."""
        from bestmove.contract import check  # keeps onnx out of the service's workers

        with self._transaction() as connection:
            if stored := _find(connection, game, digest_of(model)):
                return stored, False
        measured = grade(check(game, model))  # takes seconds, so it is done outside the lock
        with self._transaction(write=True) as connection:
            return _store(connection, game, model, card, measured, actor)

    def activate(
        self, game: AnyGame, version: int, *, actor: str, reason: str | None = None
    ) -> Switch:
        """Point `active` at a version. If it points there already, nothing is recorded."""
        with self._transaction(write=True) as connection:
            _fetch(connection, game, version)
            return _switch(connection, game, version, actor, reason)

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        """The record and the bytes of a version, given by its number or an alias."""
        with self._transaction() as connection:
            version = _aliases(connection, game).get(model) if isinstance(model, str) else model
            if version is None:
                raise unknown_model(game, model)
            return _fetch(connection, game, version)

    def listing(self, game: AnyGame) -> Listing:
        query = select(*RECORD).filter_by(game=game.id).order_by(versions.c.version.desc())
        with self._transaction() as connection:
            records = [_record(row) for row in connection.execute(query)]
            return Listing(_aliases(connection, game), records)

    def pointers(self) -> Pointers:
        digests = select(versions.c.game, versions.c.version, versions.c.digest)
        with self._database.transaction() as connection:
            return Pointers(
                schema.identify(connection),
                {(row.game, row.alias): row.version for row in connection.execute(select(aliases))},
                {(row.game, row.version): row.digest for row in connection.execute(digests)},
            )

    def _add_starters(self) -> None:
        """Give each game that has no active version its starter. No other game is touched."""
        known = self.pointers().aliases
        for game in (game for game in GAMES if (game.id, ACTIVE) not in known):
            shipped, actor = starter(game), "bestmove"
            with self._transaction(write=True) as connection:
                if ACTIVE not in _aliases(connection, game):
                    record, _ = _store(
                        connection, game, shipped.model, shipped.card, shipped.grade, actor
                    )
                    _switch(connection, game, record.version, actor, "the starter")

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[Connection]:
        with self._database.transaction(write=write) as connection:
            schema.identify(connection)  # a newer release may have migrated it since it was opened
            yield connection


def unknown_model(game: AnyGame, model: int | str) -> UnknownModel:
    kind = "alias" if isinstance(model, str) else "version"
    return UnknownModel(
        f"{game.id} has no {kind} {quote(model)}. `bestmove models list {game.id}` shows all."
    )


def _record(row: Row[Any]) -> Record:
    name = row.card.get("name")
    return Record(
        game=row.game,
        version=row.version,
        digest=row.digest,
        name=name if isinstance(name, str) else None,
        size=row.size,
        created_at=row.created_at.replace(tzinfo=UTC).isoformat(timespec="seconds"),
        card=row.card,
        grade=row.grade,
    )


def _aliases(connection: Connection, game: AnyGame) -> dict[str, int]:
    rows = connection.execute(select(aliases).filter_by(game=game.id))
    return {row.alias: row.version for row in rows}


def _find(connection: Connection, game: AnyGame, digest: str) -> Record | None:
    row = connection.execute(select(*RECORD).filter_by(game=game.id, digest=digest)).first()
    return _record(row) if row else None


def _fetch(connection: Connection, game: AnyGame, version: int) -> tuple[Record, bytes]:
    query = select(versions).filter_by(game=game.id, version=version)
    if not 1 <= version <= LAST_VERSION or not (row := connection.execute(query).first()):
        raise unknown_model(game, version)
    if digest_of(row.model) != row.digest:
        raise InvalidModel(
            f"Version {version} of {game.id} is damaged: its bytes no longer match its digest."
        )
    return _record(row), row.model


def _store(
    connection: Connection,
    game: AnyGame,
    model: bytes,
    card: dict[str, Any],
    measured: Grade,
    actor: str,
) -> tuple[Record, bool]:
    digest = digest_of(model)
    if stored := _find(connection, game, digest):
        return stored, False
    newest = connection.scalar(select(func.max(versions.c.version)).filter_by(game=game.id))
    row = connection.execute(
        insert(versions).returning(*RECORD),
        {
            "game": game.id,
            "version": (newest or 0) + 1,
            "digest": digest,
            "size": len(model),
            "created_at": datetime.now(UTC),
            "card": card,
            "grade": measured,
            "model": model,
        },
    ).one()
    _note(connection, game, "push", actor, to_version=row.version)
    return _record(row), True


def _switch(
    connection: Connection, game: AnyGame, version: int, actor: str, reason: str | None
) -> Switch:
    previous = _aliases(connection, game).get(ACTIVE)
    if previous != version:
        key = {"game": game.id, "alias": ACTIVE}
        write = update(aliases).filter_by(**key) if previous else insert(aliases).values(key)
        connection.execute(write.values(version=version))
        move = {"alias": ACTIVE, "from_version": previous, "to_version": version}
        _note(connection, game, "switch", actor, reason=reason, **move)
    return Switch(ACTIVE, version, previous)


def _note(connection: Connection, game: AnyGame, event: str, actor: str, **details: object) -> None:
    row = {"game": game.id, "at": datetime.now(UTC), "actor": actor, "event": event}
    connection.execute(insert(events), row | details)
