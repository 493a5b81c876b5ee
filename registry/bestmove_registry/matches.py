"""The gate's matches in the database: their results, and who is playing those that have none."""

from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta
from threading import Lock
from time import monotonic, sleep
from typing import Any, TypeAlias

from sqlalchemy import Connection, insert, select, update

from bestmove.games.interface import AnyGame
from bestmove.matches.contest import Result, contest_id, result_of
from bestmove.matches.ratings import ratings_from
from bestmove_registry import grader
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import database_time, matches
from bestmove_registry.errors import RegistryUnavailable
from bestmove_registry.gate import Rival
from bestmove_registry.records import Elo, rounded

Watcher: TypeAlias = Callable[[int], None]
"""Is told how many games a match has come to."""

REPORT_SECONDS, POLL_SECONDS = 2, 0.5
SILENCE = timedelta(seconds=15)  # after which whoever was playing a match is taken for dead

_playing = Lock()  # a match takes every free core, so a process plays one at a time


class Results:
    """A game's finished matches under its present rules, each both ways round."""

    def __init__(self, connection: Connection, game: AnyGame) -> None:
        columns = (column for column in matches.c if column is not matches.c.scores)
        query = select(*columns).filter_by(game=game.id, rules=game.fingerprint or "")
        self.current: dict[tuple[str, str], Result] = {}
        self._earlier: dict[tuple[str, str], Result] = {}  # by another release's search or match
        self._versions: dict[int, str] = {}
        for row in connection.execute(query.where(matches.c.result.is_not(None))):
            kept = self.current if row.contest == contest_id() else self._earlier
            kept[row.newer, row.older] = result = Result(**row.result)
            kept[row.older, row.newer] = result.reversed()
            self._versions[row.older_version] = row.older

    def ratings(self, oldest: Rival) -> dict[str, Elo]:
        """By digest. They count from the oldest stored version, or a pruned one that is older."""
        versions = self._versions | {oldest.version: oldest.digest}
        ratings = ratings_from(versions[min(versions)], self._earlier | self.current)
        return {digest: rounded(*rating) for digest, rating in ratings.items()}


class Match:
    """One match between two stored versions, which any replica or command may be playing.

    Its games are stored as they end, so whoever takes it over goes on from there.
    """

    def __init__(self, database: Database, game: AnyGame, one: Rival, other: Rival) -> None:
        self._database, self._game = database, game
        self._older, self._newer = sorted((one, other), key=lambda each: each.version)
        self._key = {"game": game.id, "rules": game.fingerprint or "", "contest": contest_id()}
        self._key |= {"newer": self._newer.digest, "older": self._older.digest}

    def finish(self, fetch: Callable[[int], bytes], watch: Watcher) -> None:
        """Play it, or wait for whoever does. `fetch` gives a version's model."""
        while True:
            with _playing:
                row, claimed = self._claim()
                if claimed:
                    self._play(row.scores, fetch, watch)
            if claimed or row.result:
                return
            watch(len(row.scores))
            sleep(POLL_SECONDS)

    def _claim(self) -> tuple[Any, bool]:
        """Its row, and whether it is now ours to play."""
        found = select(matches).filter_by(**self._key)
        with schema.transaction(self._database, write=True) as connection:
            now = database_time(connection)
            if not connection.execute(found).first():
                fresh = {"older_version": self._older.version, "scores": []}
                connection.execute(insert(matches).values(self._key | fresh))
            row = connection.execute(found).one()
            if row.result or (row.seen_at and row.seen_at > now - SILENCE):
                return row, False
            connection.execute(update(matches).filter_by(**self._key).values(seen_at=now))
            return row, True

    def _play(self, scores: list[float], fetch: Callable[[int], bytes], watch: Watcher) -> None:
        due = monotonic() + REPORT_SECONDS
        try:
            watch(len(scores))
            models = fetch(self._newer.version), fetch(self._older.version)
            with closing(grader.play(self._game, models, scores)) as pairs:
                for pair in pairs:
                    scores = [*scores, *pair]
                    watch(len(scores))
                    if monotonic() > due:
                        self._report(scores, playing=True)
                        due = monotonic() + REPORT_SECONDS
        except BaseException:
            with suppress(RegistryUnavailable):
                self._report(scores, playing=False)
            raise
        self._report(scores, playing=False, result=result_of(scores)._asdict())

    def _report(self, scores: list[float], *, playing: bool, **news: object) -> None:
        unfinished = update(matches).filter_by(**self._key).where(matches.c.result.is_(None))
        with schema.transaction(self._database, write=True) as connection:
            seen_at = database_time(connection) if playing else None
            connection.execute(unfinished.values(scores=scores, seen_at=seen_at, **news))
