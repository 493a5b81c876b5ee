"""One game's rows, inside one transaction: how they are queried, and how a change is noted."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, Connection, Row, Select, insert, select

from bestmove.games.interface import AnyGame
from bestmove_registry.db.tables import (
    LARGEST,
    aliases,
    events,
)
from bestmove_registry.errors import unknown_model
from bestmove_registry.history import last_event, read_event
from bestmove_registry.records import Event


class GameRows:
    def __init__(self, connection: Connection, game: AnyGame, actor: str) -> None:
        self._connection, self._game, self._actor = connection, game, actor

    def aliases(self) -> dict[str, int]:
        return {row.alias: row.version for row in self._rows(select(aliases).order_by("alias"))}

    def history(self, limit: int, before: int | None) -> list[Event]:
        return list(map(read_event, self._page(select(events), events.c.id, limit, before)))

    def _note(self, event: str, **details: object) -> int:
        # Numbered under the lock and not by a sequence, which a restore would leave behind.
        number = last_event(self._connection) + 1
        row = {"id": number, "game": self._game.id, "at": datetime.now(UTC), "event": event}
        self._connection.execute(insert(events), row | {"actor": self._actor} | details)
        return number

    def _rows(self, query: Select[*tuple[Any, ...]]) -> list[Row[*tuple[Any, ...]]]:
        return list(self._connection.execute(query.filter_by(game=self._game.id)))

    def _page(
        self, query: Select[*tuple[Any, ...]], number: Column[int], limit: int, before: int | None
    ) -> list[Row[*tuple[Any, ...]]]:
        below = LARGEST if before is None else min(before, LARGEST)
        return self._rows(query.where(number < below).order_by(number.desc()).limit(limit))

    def _row(self, model: int | str, *columns: Column[Any]) -> Row[*tuple[Any, ...]]:
        version = self.aliases().get(model, 0) if isinstance(model, str) else model
        if 1 <= version <= LARGEST:
            for row in self._rows(select(*columns).filter_by(version=version)):
                return row
        raise unknown_model(self._game, model)
