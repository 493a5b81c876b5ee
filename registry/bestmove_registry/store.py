"""The registry in its database: versions that never change, aliases that move, and their rules."""

import os
import pwd
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any, Self

from sqlalchemy import func, select

from bestmove.errors import InvalidModel, InvalidRequest, quote
from bestmove.games import GAMES
from bestmove.games.interface import AnyGame
from bestmove.starters import starter
from bestmove_registry import grader
from bestmove_registry.arguments import check_alias, check_new_alias, check_reason
from bestmove_registry.auth.tokens import Bearer, Tokens, find_bearer
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import aliases, events, versions
from bestmove_registry.errors import Conflict, unknown_model
from bestmove_registry.gate import is_current
from bestmove_registry.heartbeats import Heartbeats
from bestmove_registry.ledger import Ledger
from bestmove_registry.records import (
    ACTIVE,
    PAGE,
    Event,
    Listing,
    Pointers,
    Record,
    Switch,
    Worker,
    digest_of,
)
from bestmove_registry.runs import Runs


class SqlRegistry:
    """A `Registry`, and what only someone with the database can do.

    To open one creates it, migrates it and adds the starters, as needed. An exam takes seconds, so
    none is sat under the lock.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.tokens, self.heartbeats = Tokens(database), Heartbeats(database)
        self.runs = Runs(database)
        self._bearer: Bearer | None = None
        self._user = _local_user()
        database.create()
        schema.upgrade(database)
        database.keep_private()
        self.add_starters()

    def acting_for(self, bearer: Bearer) -> Self:
        """The same registry, whose history will name this token and not the local user."""
        acting = copy(self)
        acting._bearer = bearer
        return acting

    def push(self, game: AnyGame, model: bytes, card: dict[str, Any]) -> tuple[Record, bool]:
        with self._ledger(game) as ledger:
            stored = ledger.digests().get(digest_of(model))
            known = ledger.record(stored).grade if stored else None
        grade = known if known and is_current(game, known) else grader.examine(game, model)
        self.regrade_active(game)  # so that the record's `gate` is a verdict
        with self._ledger(game, write=True) as ledger:
            version, new = ledger.store(model, card, grade)
            if not new and grade != known:
                ledger.regrade(digest_of(model), grade)
            return ledger.record(version), new

    def record(self, game: AnyGame, model: int | str) -> Record:
        with self._ledger(game) as ledger:
            return ledger.record(model)

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        with self._ledger(game) as ledger:
            record = ledger.record(model)
            return record, ledger.model(record.version)

    def listing(self, game: AnyGame, *, limit: int = PAGE, before: int | None = None) -> Listing:
        with self._ledger(game) as ledger:
            return Listing(ledger.aliases(), ledger.records(limit, before), ledger.barred())

    def switch(
        self,
        game: AnyGame,
        alias: str,
        version: int,
        *,
        expect: int | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> Switch:
        alias = check_alias(alias)
        reason, gated = check_reason(reason, force), alias == ACTIVE and not force
        if gated and self.record(game, ACTIVE).version != version:
            self._regrade(game, version)
            self.regrade_active(game)
        with self._ledger(game, write=True) as ledger:
            current, record = ledger.aliases().get(alias), ledger.record(version)
            if current == version:
                return Switch(alias, version, current)
            if current is None:
                check_new_alias(alias)
            _check_expected(alias, current, expect)
            ledger.model(version)  # not even force can serve damaged bytes
            if gated:
                ledger.gate().require(
                    f"Version {version} of {game.id}", record.digest, record.grade
                )
            return ledger.point(alias, version, "switch", reason, force and alias == ACTIVE)

    def remove_alias(self, game: AnyGame, alias: str) -> Switch:
        if (alias := check_alias(alias)) == ACTIVE:
            raise InvalidRequest("The alias `active` cannot be removed. Switch it, or roll back.")
        with self._ledger(game, write=True) as ledger:
            if alias not in ledger.aliases():
                raise unknown_model(game, alias)
            return ledger.point(alias, None, "remove", None)

    def rollback(self, game: AnyGame, *, expect: int, reason: str | None = None) -> Switch:
        reason = check_reason(reason)
        with self._ledger(game, write=True) as ledger:
            current, trail = ledger.aliases()[ACTIVE], ledger.trail()
            _check_expected(ACTIVE, current, expect)
            if not trail:
                raise Conflict(f"No switch of {game.id} is left to undo. Version {current} stays.")
            if trail[0] not in ledger.digests().values():
                raise Conflict(
                    f"A rollback would go to version {trail[0]} of {game.id}, which was pruned. "
                    "Activate another version instead."
                )
            ledger.model(trail[0])
            switch = ledger.point(ACTIVE, trail[0], "rollback", reason)
            ledger.bar(ledger.record(current).digest)
            return switch

    def history(
        self, game: AnyGame, *, limit: int = PAGE, before: int | None = None
    ) -> list[Event]:
        with self._ledger(game) as ledger:
            return ledger.history(limit, before)

    def workers(self) -> list[Worker]:
        return self.heartbeats.live()

    def prune(
        self, game: AnyGame, keep: int, *, rollbacks: int | None = None, dry_run: bool = False
    ) -> list[int]:
        """Delete all but the newest `keep`, sparing what an alias or so many `rollbacks` need."""
        with self._ledger(game, write=not dry_run) as ledger:
            stored = sorted(ledger.digests().values(), reverse=True)
            # Every release numbers the next version from the newest, so that one always stays.
            needed = {stored[0], *ledger.aliases().values(), *ledger.trail()[:rollbacks]}
            doomed = sorted({*stored[keep:]} - needed)
            if not dry_run:
                for version in doomed:
                    ledger.prune(version)
            return doomed

    def pointers(self) -> Pointers:
        digests = select(versions.c.game, versions.c.version, versions.c.digest)
        with self.database.transaction() as connection:
            return Pointers(
                schema.identify(connection),
                connection.scalar(select(func.max(events.c.id))) or 0,
                {(row.game, row.alias): row.version for row in connection.execute(select(aliases))},
                {(row.game, row.version): row.digest for row in connection.execute(digests)},
            )

    def add_starters(self) -> None:
        """Give each game that has no active version its starter. No other game is touched."""
        known = self.pointers().aliases
        for game in (game for game in GAMES if (game.id, ACTIVE) not in known):
            shipped = starter(game)
            with schema.transaction(self.database, write=True) as connection:
                ledger = Ledger(connection, game, "bestmove")
                if ACTIVE not in ledger.aliases():
                    version, _ = ledger.store(shipped.model, shipped.card, shipped.grade)
                    ledger.point(ACTIVE, version, "switch", "the starter")

    def _regrade(self, game: AnyGame, model: int | str) -> None:
        record = self.record(game, model)
        if not is_current(game, record.grade):
            shipped, stored = starter(game), self.fetch(game, record.version)[1]
            grade = shipped.grade if stored == shipped.model else grader.examine(game, stored)
            with self._ledger(game, write=True) as ledger:
                ledger.regrade(record.digest, grade)

    def regrade_active(self, game: AnyGame) -> None:
        with suppress(InvalidModel):  # its grade stays stale, and the gate says so
            self._regrade(game, ACTIVE)

    @contextmanager
    def _ledger(self, game: AnyGame, *, write: bool = False) -> Iterator[Ledger]:
        with schema.transaction(self.database, write=write) as connection:
            if self._bearer and write:  # it may have been revoked while its request waited
                find_bearer(connection, self._bearer.digest)
            yield Ledger(connection, game, self._bearer.name if self._bearer else self._user)


def _check_expected(alias: str, current: int | None, expect: int | None) -> None:
    if expect is not None and expect != current:
        place = f"is at version {current}" if current else "does not exist"
        raise Conflict(
            f"The alias `{alias}` {place}, and version {quote(expect)} was expected. Nothing was "
            "changed; the history shows who moved it."
        )


def _local_user() -> str:
    """With an @, which no token's name has. A container's user may have a number and no name."""
    try:
        user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        user = str(os.getuid())
    return f"{user}@{socket.gethostname()}"
