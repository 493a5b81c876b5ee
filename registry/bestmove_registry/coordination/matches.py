"""Plays the gate's matches, so that each is played once, by whichever process claims it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from threading import Event, Lock, Thread
from time import sleep
from typing import Any, TypeAlias

from sqlalchemy import insert, select, update

from bestmove.games.game import AnyGame
from bestmove.matches.contest import contest_id, result_of
from bestmove_registry import grader
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import database_time, matches
from bestmove_registry.errors import RegistryUnavailable
from bestmove_registry.gate import Rival

Watcher: TypeAlias = Callable[[int], None]
"""A callback that takes the number of games that a match has played so far."""

REPORT_SECONDS, POLL_SECONDS = 2, 0.5
SILENCE = timedelta(seconds=15)  # after which whoever was playing a match is taken for dead

_playing = Lock()  # a match takes every free core, so a process plays one at a time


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
        """Play the match, or wait for the process that is playing it. `fetch` gives a model."""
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
        """Claim the match unless it is over or being played. Returns (row, claimed)."""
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

    def _play(self, stored: list[float], fetch: Callable[[int], bytes], watch: Watcher) -> None:
        scores = list(stored)
        try:
            with self._reporting(scores):
                watch(len(scores))
                models = fetch(self._newer.version), fetch(self._older.version)
                with closing(grader.play(self._game, models, stored)) as pairs:
                    for pair in pairs:
                        scores.extend(pair)
                        watch(len(scores))
        except BaseException:
            with suppress(RegistryUnavailable):
                self._report(scores, playing=False)
            raise
        self._report(scores, playing=False, result=result_of(scores)._asdict())

    @contextmanager
    def _reporting(self, scores: list[float]) -> Iterator[None]:
        """Store `scores` every few seconds, which also renews this process's claim.

        A thread does it, because one pair of games can outlast `SILENCE`.
        """
        over = Event()

        def report() -> None:
            while not over.wait(REPORT_SECONDS):
                with suppress(RegistryUnavailable):
                    self._report(list(scores), playing=True)

        reporter = Thread(target=report, name="match reporter")
        reporter.start()
        try:
            yield
        finally:
            over.set()
            reporter.join()

    def _report(self, scores: list[float], *, playing: bool, **news: object) -> None:
        unfinished = update(matches).filter_by(**self._key).where(matches.c.result.is_(None))
        with schema.transaction(self._database, write=True) as connection:
            seen_at = database_time(connection) if playing else None
            connection.execute(unfinished.values(scores=scores, seen_at=seen_at, **news))
