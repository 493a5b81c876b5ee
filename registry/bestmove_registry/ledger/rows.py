"""Queries and changes, limited to one game's rows, inside one transaction."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlalchemy import Column, Connection, Row, Select, Table, delete, insert, update

from bestmove.games.game import AnyGame
from bestmove_registry.db.tables import LARGEST

AnyRow: TypeAlias = Row[*tuple[Any, ...]]
AnySelect: TypeAlias = Select[*tuple[Any, ...]]


@dataclass(frozen=True)
class GameRows:
    connection: Connection
    game: AnyGame

    def all(self, query: AnySelect) -> list[AnyRow]:
        return list(self.connection.execute(query.filter_by(game=self.game.id)))

    def first(self, query: AnySelect) -> AnyRow | None:
        return self.connection.execute(query.filter_by(game=self.game.id)).first()

    def page(
        self, query: AnySelect, number: Column[int], limit: int, before: int | None
    ) -> list[AnyRow]:
        """Up to `limit` rows whose `number` is below `before`, highest first."""
        below = LARGEST if before is None else min(before, LARGEST)
        return self.all(query.where(number < below).order_by(number.desc()).limit(limit))

    def insert(self, table: Table, **values: object) -> None:
        self.connection.execute(insert(table), {"game": self.game.id, **values})

    def update(self, table: Table, key: dict[str, object], **values: object) -> None:
        self.connection.execute(update(table).filter_by(game=self.game.id, **key).values(values))

    def delete(self, table: Table, **key: object) -> None:
        self.connection.execute(delete(table).filter_by(game=self.game.id, **key))
