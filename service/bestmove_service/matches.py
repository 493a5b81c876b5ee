"""Plays the gate's matches in the background, so that they outlast the requests that ask."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from threading import Lock, Thread
from time import monotonic
from typing import TypeVar

from flask import Request

from bestmove.errors import BestmoveError
from bestmove.games.game import AnyGame
from bestmove_registry.errors import MatchPending, Overloaded, explain
from bestmove_registry.store import SqlRegistry

log = logging.getLogger(__name__)

T = TypeVar("T")

WAIT_SECONDS = 40  # from a request's start: well within the 60 that proxies usually allow
POLL_SECONDS = 0.1
MOST_WAITING = 64


def deadline_of(request: Request) -> float:
    """The time until which a request waits for a match. `Prefer: wait=N` (RFC 7240) shortens it."""
    asked = re.search(r"\bwait *= *([0-9]{1,4})\b", request.headers.get("Prefer", ""))
    return monotonic() + min(WAIT_SECONDS, int(asked[1]) if asked else WAIT_SECONDS)


@dataclass
class Judging:
    games: int = 0  # in the match that is on
    over: bool = False
    failure: Exception | None = None


class Matches:
    """Judges each version on a daemon thread, so that a stopping worker waits for no match."""

    def __init__(self, registry: SqlRegistry) -> None:
        self._registry, self._lock = registry, Lock()
        self._judging: dict[tuple[str, int], Judging] = {}

    async def wait(self, game: AnyGame, version: int, deadline: float) -> None:
        """Return once the version's matches are played, or raise `MatchPending` at the deadline."""
        judging = self._join(game, version)
        while not judging.over:
            if monotonic() > deadline:
                raise MatchPending(
                    f"Version {version} of {game.id} is playing its match, and has had "
                    f"{judging.games} games. It goes on; ask again shortly.",
                    judging.games,
                )
            await asyncio.sleep(POLL_SECONDS)
        if judging.failure:
            self._judging.pop((game.id, version), None)
            raise judging.failure

    async def around(
        self, game: AnyGame, version: int, deadline: float, change: Callable[[], Awaitable[T]]
    ) -> T:
        """Await `change`, and whenever it raises `MatchPending`, wait for the match and retry."""
        while True:
            try:
                return await change()
            except MatchPending:
                await self.wait(game, version, deadline)

    def _join(self, game: AnyGame, version: int) -> Judging:
        with self._lock:
            if not (judging := self._judging.get((game.id, version))):
                if sum(not each.over for each in [*self._judging.values()]) >= MOST_WAITING:
                    raise Overloaded("Too many matches are waiting. Try again shortly.")
                judging = self._judging[game.id, version] = Judging()
                Thread(target=self._judge, args=[game, version, judging], daemon=True).start()
            return judging

    def _judge(self, game: AnyGame, version: int, judging: Judging) -> None:
        """Play a version's matches. A failure is kept for a request, or clients would poll on."""
        try:
            self._registry.judge(game, version, lambda games: setattr(judging, "games", games))
            del self._judging[game.id, version]
        except BestmoveError as error:
            log.warning("Version %d of %s has no verdict. %s", version, game.id, explain(error))
            judging.failure = error
        except Exception as error:
            log.exception("Cannot judge version %d of %s", version, game.id)
            judging.failure = error
        judging.over = True
