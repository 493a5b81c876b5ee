"""One game's rows, inside one transaction. Whatever changes them also writes its history."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, Connection, Row, Select, delete, func, insert, select, update

from bestmove.errors import InvalidModel
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade
from bestmove_registry.db.tables import LARGEST, aliases, barred, events, iso, versions
from bestmove_registry.errors import unknown_model
from bestmove_registry.gate import Gate
from bestmove_registry.records import ACTIVE, Event, Record, Switch, digest_of

RECORD = [column for column in versions.c if column is not versions.c.model]


def check_digest(game_id: str, version: int, digest: str, model: object) -> bytes:
    if not isinstance(model, bytes) or digest_of(model) != digest:
        raise InvalidModel(
            f"Version {version} of {game_id} is damaged: its bytes no longer match its digest. "
            "To mend it, push the same file again."
        )
    return model


class Ledger:
    def __init__(self, connection: Connection, game: AnyGame, actor: str) -> None:
        self._connection, self._game, self._actor = connection, game, actor

    # Versions

    def record(self, model: int | str) -> Record:
        return _record(self._row(model, *RECORD), self.gate())

    def records(self, limit: int, before: int | None) -> list[Record]:
        gate = self.gate()
        rows = self._page(select(*RECORD), versions.c.version, limit, before)
        return [_record(row, gate) for row in rows]

    def model(self, version: int) -> bytes:
        row = self._row(version, versions.c.digest, versions.c.model)
        return check_digest(self._game.id, version, row.digest, row.model)

    def digests(self) -> dict[str, int]:
        """Every stored digest, and its version."""
        rows = self._rows(select(versions.c.digest, versions.c.version))
        return {row.digest: row.version for row in rows}

    def store(self, model: bytes, card: dict[str, Any], grade: Grade) -> tuple[int, bool]:
        """The version of these bytes, and whether it is new.

        A stored copy is mended if it is damaged, and takes the card if it has none.
        """
        digest = digest_of(model)
        if version := self.digests().get(digest):
            stored = update(versions).filter_by(game=self._game.id, version=version)
            self._connection.execute(stored.where(versions.c.model != model).values(model=model))
            if card and not self._row(version, versions.c.card).card:
                self._connection.execute(stored.values(card=card))
                self._note("card", to_version=version)
            return version, False
        [(newest,)] = self._rows(select(func.max(versions.c.version)).select_from(versions))
        version = (newest or 0) + 1
        self._connection.execute(
            insert(versions).values(
                game=self._game.id,
                version=version,
                digest=digest,
                size=len(model),
                created_at=datetime.now(UTC),
                card=card,
                grade=grade,
                model=model,
            )
        )
        self._note("push", to_version=version)
        return version, True

    def regrade(self, digest: str, grade: Grade) -> None:
        stored = update(versions).filter_by(game=self._game.id, digest=digest)
        self._connection.execute(stored.values(grade=grade))

    def prune(self, version: int) -> None:
        self._connection.execute(delete(versions).filter_by(game=self._game.id, version=version))
        self._note("prune", from_version=version)

    # Aliases

    def aliases(self) -> dict[str, int]:
        return {row.alias: row.version for row in self._rows(select(aliases).order_by("alias"))}

    def point(
        self, alias: str, version: int | None, event: str, reason: str | None, forced: bool = False
    ) -> Switch:
        """Move an alias, or with no `version` remove it."""
        previous, key = self.aliases().get(alias), {"game": self._game.id, "alias": alias}
        if alias == ACTIVE:  # what is live, or has been since its rollback, is barred no longer
            live = select(versions.c.digest).where(versions.c.version.in_([previous, version]))
            for row in self._rows(live):
                self._unbar(row.digest)
        self._connection.execute(delete(aliases).filter_by(**key))
        if version:
            self._connection.execute(insert(aliases).values(**key, version=version))
        move = {"alias": alias, "from_version": previous, "to_version": version}
        self._note(event, reason=reason, forced=forced, **move)
        return Switch(alias, version, previous)

    def trail(self) -> list[int]:
        """Where one rollback after another would take `active`."""
        trail: list[int] = []
        for event in self._rows(select(events).filter_by(alias=ACTIVE).order_by("id")):
            if event.event == "rollback":
                trail.pop()
            elif event.from_version:
                trail.append(event.from_version)
        return trail[::-1]

    # The gate

    def gate(self) -> Gate:
        active = self._row(ACTIVE, versions.c.version, versions.c.grade)
        return Gate(self._game, active.version, active.grade, self.barred())

    def barred(self) -> list[str]:
        live = self._row(ACTIVE, versions.c.digest).digest  # a stored registry may list it too
        others = select(barred).where(barred.c.digest != live)
        return [row.digest for row in self._rows(others.order_by("digest"))]

    def bar(self, digest: str) -> None:
        self._connection.execute(insert(barred).values(game=self._game.id, digest=digest))

    def _unbar(self, digest: str) -> None:
        self._connection.execute(delete(barred).filter_by(game=self._game.id, digest=digest))

    # History

    def history(self, limit: int, before: int | None) -> list[Event]:
        return [
            {
                "id": row.id,
                "at": iso(row.at),
                "actor": row.actor,
                "event": row.event,
                "alias": row.alias,
                "from": row.from_version,
                "to": row.to_version,
                "reason": row.reason,
                "forced": row.forced,
            }
            for row in self._page(select(events), events.c.id, limit, before)
        ]

    def _note(self, event: str, **details: object) -> None:
        # Numbered under the lock and not by a sequence, which a restore would leave behind.
        last = self._connection.scalar(select(func.max(events.c.id))) or 0
        row = {"id": last + 1, "game": self._game.id, "at": datetime.now(UTC), "event": event}
        self._connection.execute(insert(events), row | {"actor": self._actor} | details)

    # Queries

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


def _record(row: Row[*tuple[Any, ...]], gate: Gate) -> Record:
    name = row.card.get("name")
    return Record(
        game=row.game,
        version=row.version,
        digest=row.digest,
        name=name if isinstance(name, str) else None,
        size=row.size,
        created_at=iso(row.created_at),
        card=row.card,
        grade=row.grade,
        gate=gate.judge(row.digest, row.grade),
    )
