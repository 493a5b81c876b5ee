"""The registry in its database: versions that never change, aliases that move, and their rules."""

import os
import pwd
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any, Self

from sqlalchemy import select

from bestmove.errors import InvalidModel, InvalidRequest, UnknownModel, quote
from bestmove.games import all_games
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade
from bestmove.starters import starter
from bestmove_registry import grader
from bestmove_registry.arguments import check_alias, check_new_alias, check_percent, check_reason
from bestmove_registry.auth.tokens import Bearer, Tokens, find_bearer
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import aliases, versions
from bestmove_registry.errors import Conflict, GateFailed, unknown_model
from bestmove_registry.gate import Rival, fits, is_current, require_fit, stale_contenders
from bestmove_registry.heartbeats import Heartbeats
from bestmove_registry.history import last_event, live_rollouts
from bestmove_registry.labels import check_digest_filter, check_edit
from bestmove_registry.ledger import Ledger
from bestmove_registry.matches import Match, Watcher
from bestmove_registry.records import (
    ACTIVE,
    PAGE,
    Event,
    Listing,
    Pointers,
    Record,
    Rollout,
    Switch,
    Worker,
    digest_of,
    lowers,
)
from bestmove_registry.runs import Runs

CONTENDERS = 3  # graded again in a push or a switch; a service does them all as it starts


class SqlRegistry:
    """A `Registry`, and what only someone with the database can do.

    To open one creates it, migrates it and adds the starters, as needed. An exam takes seconds and
    a match minutes, so neither is under the lock.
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
            exam = ledger.exam()
        if known and not _is_stale(game, known):
            grade = known
        else:
            exam = exam or (None if game.built_in else grader.make_exam(game))
            grade = _examine(game, model, exam)
        self.regrade_rivals(game)  # so that the record's `gate` compares current grades
        with self._ledger(game, write=True) as ledger:
            version, new = ledger.store(model, card, grade)
            if exam:
                ledger.keep_exam(exam)
            if not new and grade != known:
                ledger.regrade(digest_of(model), grade)
            return ledger.record(version), new

    def judge(self, game: AnyGame, version: int, watch: Watcher = lambda games: None) -> Record:
        def play(one: Rival, other: Rival) -> None:
            Match(self.database, game, one, other).finish(lambda at: self.fetch(game, at)[1], watch)

        self._regrade(game, version)
        self.regrade_rivals(game)
        while True:
            with self._ledger(game) as ledger:
                record, gate, oldest = ledger.record(version), ledger.gate(), ledger.oldest()
            if not (rival := gate.unplayed(record.digest, record.grade)):
                break
            play(Rival(record.version, record.digest, record.grade), rival)
        unrated = game.judged_by_match and fits(game, record.grade) and not record.rating
        if unrated and gate.active and oldest and oldest != gate.active:
            with suppress(InvalidModel):  # the verdict stands without a rating
                play(gate.active, oldest)  # as after an upgrade, or a forced switch
        return self.record(game, version)

    def record(self, game: AnyGame, model: int | str) -> Record:
        with self._ledger(game) as ledger:
            return ledger.record(model)

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        with self._ledger(game) as ledger:
            record = ledger.record(model)
            return record, ledger.model(record.version)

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
            records, best = ledger.records(limit, before, tag, digest), ledger.gate().best
            target = None
            with suppress(Conflict):
                target = ledger.rollback_target()
            return Listing(
                ledger.aliases(),
                records,
                ledger.barred(),
                [each.version for each in best],
                ledger.rollout(),
                target,
            )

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
            ledger.edit(version := ledger.record(model).version, notes, tags or {})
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
        reason, gated = check_reason(reason, force), alias == ACTIVE and not force
        if gated and self.pointers().aliases.get((game.id, ACTIVE)) != version:
            self._regrade(game, version)
            self.regrade_rivals(game)
        with self._gated_ledger(game) as ledger:
            current, record = ledger.aliases().get(alias), ledger.record(version)
            if current == version:
                return Switch(alias, version, current)
            if current is None:
                check_new_alias(alias)
            _check_expected(alias, current, expect)
            if gated:
                _check_no_other_rollout(ledger.rollout(), version)
            if alias == ACTIVE:
                ledger.admit(record, force=force)
                gain = record.gate["gain"]
                return ledger.point(ACTIVE, version, "switch", reason, forced=force, gain=gain)
            ledger.model(version)  # no alias may point at damaged bytes
            require_fit(game, record)
            return ledger.point(alias, version, "switch", reason)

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
            current = ledger.record(ACTIVE).version
            if rollout := ledger.rollout():
                _check_expected_rollout(rollout, expect)
                ledger.stop_rollout(rollout, reason)
                return Switch(ACTIVE, current, rollout["version"])
            _check_expected(ACTIVE, current, expect)
            ledger.model(target := ledger.rollback_target())
            switch = ledger.point(ACTIVE, target, "rollback", reason)
            ledger.bar(current)
            return switch

    def roll_out(
        self,
        game: AnyGame,
        version: int,
        percent: float,
        *,
        expect: int | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> Rollout:
        reason, wanted = check_reason(reason, force), Rollout(version=version, percent=percent)
        check_percent(percent)
        if not (force or lowers(self.pointers().rollouts.get(game.id), version, percent)):
            self._regrade(game, version)
            self.regrade_rivals(game)
        with self._gated_ledger(game) as ledger:
            record, current = ledger.record(version), ledger.rollout()
            require_fit(game, active := ledger.record(ACTIVE))
            if active.version == version:
                raise Conflict(f"Version {version} of {game.id} is active, and has every player.")
            _check_expected(ACTIVE, active.version, expect)
            _check_no_other_rollout(current, version)
            if version < active.version and expect is None and not current:
                raise Conflict(
                    f"The newer version {active.version} is active. To roll out version {version} "
                    f"on purpose, give {active.version} as `expect`."
                )
            if current != wanted:
                ledger.admit(record, force=force or lowers(current, version, percent))
                ledger.roll_out(wanted, reason, force)
            return ledger.rollout() or wanted

    def end_rollout(
        self, game: AnyGame, *, expect: int | None = None, reason: str | None = None
    ) -> Rollout | None:
        reason = check_reason(reason)
        with self._ledger(game, write=True) as ledger:
            if rollout := ledger.rollout():
                _check_expected_rollout(rollout, expect)
                ledger.stop_rollout(rollout, reason)
            elif expect is not None and ledger.record(expect).digest not in ledger.barred():
                raise Conflict(
                    f"Version {expect} is not being rolled out, and was not stopped. Nothing was "
                    "changed; the history shows what became of it."
                )
            return rollout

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
        """Delete all but the newest `keep`, sparing what aliases, the gate or `rollbacks` need."""
        with self._ledger(game, write=not dry_run) as ledger:
            stored = sorted(ledger.digests().values(), reverse=True)
            # Every release numbers the next version from the newest, so that one always stays.
            needed = {*stored[:1], *ledger.aliases().values(), *ledger.trail()[:rollbacks]}
            needed |= {rollout["version"]} if (rollout := ledger.rollout()) else set()
            contenders = stale_contenders(game, ledger.rivals())
            needed |= {each.version for each in (*ledger.gate().best, *contenders)}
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
                last_event(connection),
                {(row.game, row.alias): row.version for row in connection.execute(select(aliases))},
                {(row.game, row.version): row.digest for row in connection.execute(digests)},
                live_rollouts(connection),
            )

    def add_starters(self) -> None:
        """Give each built-in game that has no active version its starter, and touch no other."""
        known = self.pointers().aliases
        for game in (g for g in all_games() if g.built_in and (g.id, ACTIVE) not in known):
            shipped = starter(game)
            with schema.transaction(self.database, write=True) as connection:
                ledger = Ledger(connection, game, "bestmove")
                if ACTIVE not in ledger.aliases():
                    version, _ = ledger.store(shipped.model, shipped.card, shipped.grade)
                    ledger.point(ACTIVE, version, "switch", "the starter")

    def _regrade(self, game: AnyGame, model: int | str) -> None:
        with self._ledger(game) as ledger:
            record, exam = ledger.record(model), ledger.exam()
        if _is_stale(game, record.grade):
            grade = _examine(game, self.fetch(game, record.version)[1], exam)
            with self._ledger(game, write=True) as ledger:
                ledger.regrade(record.digest, grade)

    def regrade_rivals(self, game: AnyGame, most: int | None = CONTENDERS) -> None:
        """Bring up to date the active version's grade, and so many that may be the best."""
        with suppress(InvalidModel, UnknownModel):  # its grade stays stale, and the gate says so
            self._regrade(game, ACTIVE)
        with self._ledger(game) as ledger:
            contenders = stale_contenders(game, ledger.rivals())
        for rival in contenders[:most]:
            with suppress(InvalidModel, UnknownModel):
                self._regrade(game, rival.version)

    @contextmanager
    def _gated_ledger(self, game: AnyGame) -> Iterator[Ledger]:
        """A refusal is raised only once the history's note of it is committed."""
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
    """To grade a model for other rules again would pass it off as one that fits."""
    return fits(game, grade) and not is_current(game, grade)


def _examine(game: AnyGame, model: bytes, exam: str | None) -> Grade:
    if game.built_in and model == (shipped := starter(game)).model:
        return shipped.grade
    return grader.examine(game, model, exam)


def _check_expected(alias: str, current: int | None, expect: int | None) -> None:
    if expect is not None and expect != current:
        place = f"is at version {current}" if current else "does not exist"
        raise Conflict(
            f"The alias `{alias}` {place}, and version {quote(expect)} was expected. Nothing was "
            "changed; the history shows who moved it."
        )


def _check_expected_rollout(rollout: Rollout, expect: int | None) -> None:
    if expect not in (None, rollout["version"]):
        raise Conflict(
            f"Version {rollout['version']} is being rolled out, so it is the one to take out, and "
            f"version {quote(expect)} was expected. Nothing was changed."
        )


def _check_no_other_rollout(rollout: Rollout | None, version: int) -> None:
    if rollout and rollout["version"] != version:
        raise Conflict(
            f"Version {rollout['version']} is being rolled out, to {rollout['percent']}% of the "
            "players. Nothing was changed. Activate that version first, or stop its rollout."
        )


def _local_user() -> str:
    """With an @, which no token's name has. A container's user may have a number and no name."""
    try:
        user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        user = str(os.getuid())
    return f"{user}@{socket.gethostname()}"
