"""The registry in its database: versions that never change, aliases that move, and their rules."""

import os
import pwd
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any, Self

from sqlalchemy import select

from bestmove.errors import InvalidModel, InvalidRequest, UnknownModel
from bestmove.games import built_in_games
from bestmove.games.game import AnyGame
from bestmove.grading.grades import Grade
from bestmove.starters import starter
from bestmove_registry import grader
from bestmove_registry.arguments import (
    check_alias,
    check_digest_filter,
    check_edit,
    check_reason,
    check_rollout,
)
from bestmove_registry.auth.tokens import Bearer, Tokens, find_bearer
from bestmove_registry.coordination.heartbeats import Heartbeats
from bestmove_registry.coordination.matches import Match, Watcher
from bestmove_registry.coordination.runs import Runs
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import aliases, versions
from bestmove_registry.errors import GateFailed
from bestmove_registry.gate import Rival, fits, is_current, stale_contenders
from bestmove_registry.ledger.history import last_event
from bestmove_registry.ledger.ledger import Ledger
from bestmove_registry.ledger.reports import Reports
from bestmove_registry.ledger.rollouts import all_rollouts
from bestmove_registry.records import (
    ACTIVE,
    PAGE,
    Event,
    Listing,
    Pointers,
    Record,
    Rollout,
    RolloutProgress,
    Switch,
    Worker,
    digest_of,
    holds_back,
)

OURSELVES = "bestmove"  # the actor, in the history, of what the registry does by itself
CONTENDERS = 3  # stale rivals regraded in a push or a switch; a starting service regrades all


class SqlRegistry:
    """A `Registry` in a SQL database, with the operations that need direct access to it.

    Opening one creates it, migrates it and adds the starters, as needed. An exam takes seconds and
    a match minutes, so neither is under the lock.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.tokens, self.heartbeats = Tokens(database), Heartbeats(database)
        self.runs, self.reports = Runs(database), Reports(database)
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
            stored = ledger.versions.digests().get(digest_of(model))
            known = ledger.record(stored).grade if stored else None
            exam = ledger.versions.exam()
        if known and not _is_stale(game, known):
            grade = known
        else:
            exam = exam or (grader.make_exam(game) if game.exam.generated else None)
            grade = _examine(game, model, exam)
        self.regrade_rivals(game)  # so that the record's `gate` compares current grades
        with self._ledger(game, write=True) as ledger:
            version, new = ledger.versions.store(model, card, grade)
            if exam:
                ledger.versions.keep_exam(exam)
            if not new and grade != known:
                ledger.versions.regrade(digest_of(model), grade)
            return ledger.record(version), new

    def judge(self, game: AnyGame, version: int, watch: Watcher = lambda games: None) -> Record:
        def play(one: Rival, other: Rival) -> None:
            Match(self.database, game, one, other).finish(lambda at: self.fetch(game, at)[1], watch)

        self._regrade_for_gate(game, version)
        while True:
            with self._ledger(game) as ledger:
                record, gate, oldest = (
                    ledger.record(version),
                    ledger.gate(),
                    ledger.versions.oldest(),
                )
            if not (rival := gate.unplayed(record.digest, record.grade)):
                break
            play(Rival(record.version, record.digest, record.grade), rival)
        unrated = game.exam.by_match and fits(game, record.grade) and not record.rating
        if unrated and gate.active and oldest and oldest != gate.active:
            with suppress(InvalidModel):  # the verdict stands without a rating
                play(gate.active, oldest)  # link the ratings across an upgrade or a forced switch
        return self.record(game, version)

    def record(self, game: AnyGame, model: int | str) -> Record:
        with self._ledger(game) as ledger:
            return ledger.record(model)

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        with self._ledger(game) as ledger:
            record = ledger.record(model)
            return record, ledger.versions.model(record.version)

    def listing(
        self,
        game: AnyGame,
        *,
        limit: int = PAGE,
        before: int | None = None,
        tag: str | None = None,
        digest: str | None = None,
    ) -> Listing:
        digest = None if digest is None else check_digest_filter(digest)
        with self._ledger(game) as ledger:
            return ledger.listing(limit, before, tag, digest)

    def edit(
        self,
        game: AnyGame,
        model: int | str,
        *,
        notes: str | None = None,
        tags: Mapping[str, str | None] | None = None,
    ) -> Record:
        check_edit(notes, tags)
        with self._ledger(game, write=True) as ledger:
            ledger.labels.edit(version := ledger.record(model).version, notes, tags or {})
            return ledger.record(version)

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
        reason = check_reason(reason, force)
        is_active = self.pointers().aliases.get((game.id, ACTIVE)) == version
        if alias == ACTIVE and not (force or is_active):
            self._regrade_for_gate(game, version)
        with self._gated_ledger(game) as ledger:
            return ledger.switch(alias, version, expect, reason, force)

    def remove_alias(self, game: AnyGame, alias: str) -> Switch:
        if (alias := check_alias(alias)) == ACTIVE:
            raise InvalidRequest("The alias `active` cannot be removed. Switch it, or roll back.")
        with self._ledger(game, write=True) as ledger:
            ledger.aliases.resolve(alias)
            return ledger.aliases.point(alias, None, "remove")

    def rollback(self, game: AnyGame, *, expect: int, reason: str | None = None) -> Switch:
        reason = check_reason(reason)
        with self._ledger(game, write=True) as ledger:
            return ledger.rollback(expect, reason)

    def roll_out(
        self,
        game: AnyGame,
        version: int,
        percent: float | None = None,
        *,
        auto: bool = False,
        hours: float | None = None,
        expect: int | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> Rollout:
        reason = check_reason(reason, force)
        check_rollout(game, percent, auto, hours)
        if not (force or holds_back(self.pointers().rollouts.get(game.id), version, percent, auto)):
            self._regrade_for_gate(game, version)
        with self._gated_ledger(game) as ledger:
            return ledger.roll_out(
                version, percent, auto=auto, hours=hours, expect=expect, reason=reason, force=force
            )

    def progress(self, game: AnyGame) -> RolloutProgress | None:
        with self._ledger(game) as ledger:
            return ledger.rollouts.progress()

    def advance_rollout(self, game: AnyGame) -> None:
        """Let an automatic rollout climb or end, if that is due. Only then is the lock taken.

        Under the lock it is decided afresh, so of several workers only the first changes anything.
        """
        with self._ledger(game) as ledger:
            if not ledger.rollouts.decide():
                return
        with schema.transaction(self.database, write=True) as connection:
            Ledger(connection, game, OURSELVES).advance_rollout()

    def end_rollout(
        self, game: AnyGame, *, expect: int | None = None, reason: str | None = None
    ) -> Rollout | None:
        reason = check_reason(reason)
        with self._ledger(game, write=True) as ledger:
            return ledger.stop_rollout(expect, reason)

    def history(
        self, game: AnyGame, *, limit: int = PAGE, before: int | None = None
    ) -> list[Event]:
        with self._ledger(game) as ledger:
            return ledger.history.page(limit, before)

    def workers(self) -> list[Worker]:
        return self.heartbeats.live()

    def prune(
        self, game: AnyGame, keep: int, *, rollbacks: int | None = None, dry_run: bool = False
    ) -> list[int]:
        """Delete all but the newest `keep`, sparing what aliases, the gate or `rollbacks` need."""
        with self._ledger(game, write=not dry_run) as ledger:
            doomed = ledger.prunable(keep, rollbacks)
            if not dry_run:
                for version in doomed:
                    ledger.versions.delete(version)
            return doomed

    def pointers(self) -> Pointers:
        digests = select(versions.c.game, versions.c.version, versions.c.digest)
        with self.database.transaction() as connection:
            return Pointers(
                schema.identify(connection),
                last_event(connection),
                {(row.game, row.alias): row.version for row in connection.execute(select(aliases))},
                {(row.game, row.version): row.digest for row in connection.execute(digests)},
                all_rollouts(connection),
            )

    def add_starters(self) -> None:
        """Give each built-in game that has no active version its starter, and touch no other."""
        known = self.pointers().aliases
        for game in (g for g in built_in_games() if (g.id, ACTIVE) not in known):
            shipped = starter(game)
            with schema.transaction(self.database, write=True) as connection:
                ledger = Ledger(connection, game, OURSELVES)
                if ACTIVE not in ledger.aliases.all():
                    version, _ = ledger.versions.store(shipped.model, shipped.card, shipped.grade)
                    ledger.aliases.point(ACTIVE, version, "switch", reason="the starter")

    def _regrade_for_gate(self, game: AnyGame, version: int) -> None:
        self._regrade(game, version)
        self.regrade_rivals(game)

    def _regrade(self, game: AnyGame, model: int | str) -> None:
        with self._ledger(game) as ledger:
            record, exam = ledger.record(model), ledger.versions.exam()
        if _is_stale(game, record.grade):
            grade = _examine(game, self.fetch(game, record.version)[1], exam)
            with self._ledger(game, write=True) as ledger:
                ledger.versions.regrade(record.digest, grade)

    def regrade_rivals(self, game: AnyGame, most: int | None = CONTENDERS) -> None:
        """Regrade the active version if stale, and up to `most` rivals that may be the best."""
        with suppress(InvalidModel, UnknownModel):  # its grade stays stale, and the gate says so
            self._regrade(game, ACTIVE)
        with self._ledger(game) as ledger:
            contenders = stale_contenders(game, ledger.rivals())
        for rival in contenders[:most]:
            with suppress(InvalidModel, UnknownModel):
                self._regrade(game, rival.version)

    @contextmanager
    def _gated_ledger(self, game: AnyGame) -> Iterator[Ledger]:
        """A write transaction that commits a gate refusal's history event before raising it."""
        refusal = None
        with self._ledger(game, write=True) as ledger:
            try:
                yield ledger
            except GateFailed as error:
                refusal = error
        if refusal:
            raise refusal

    @contextmanager
    def _ledger(self, game: AnyGame, *, write: bool = False) -> Iterator[Ledger]:
        with schema.transaction(self.database, write=write) as connection:
            if self._bearer and write:  # it may have been revoked while its request waited
                find_bearer(connection, self._bearer.digest)
            yield Ledger(connection, game, self._bearer.name if self._bearer else self._user)


def _is_stale(game: AnyGame, grade: Grade) -> bool:
    """Whether to regrade. A model for other rules never is, or it would seem to fit these."""
    return fits(game, grade) and not is_current(game, grade)


def _examine(game: AnyGame, model: bytes, exam: str | None) -> Grade:
    if game.built_in and model == (shipped := starter(game)).model:
        return shipped.grade
    return grader.examine(game, model, exam)


def _local_user() -> str:
    """USER@HOST, for the history. No token's name has an @, so the two cannot be confused."""
    try:
        user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # a container's user may have a number and no name
        user = str(os.getuid())
    return f"{user}@{socket.gethostname()}"
