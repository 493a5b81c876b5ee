"""Finds the body of a reply: in memory, then in Redis, and only then by working it out."""

from collections.abc import Callable
from enum import StrEnum
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

import bestmove
from bestmove.games.interface import AnyGame
from bestmove.search import REVISION, best_move
from bestmove_registry.errors import Overloaded
from bestmove_service.cache.memory import MemoryCache
from bestmove_service.http.bodies import Body, describe_answer
from bestmove_service.http.play_schemas import Search
from bestmove_service.inference.models import Model, Models
from bestmove_service.inference.searches import FAIR_SHARE, REVIEW_SECONDS, Searches, Ticket

if TYPE_CHECKING:
    from bestmove_service.cache.redis import RedisCache

DEADLINE_SECONDS = 10.0  # for a search, its time in the queue included
CHEAP_BYTES = 6 * 2**20


class Source(StrEnum):
    """Where a body came from, as `Cache-Status` (RFC 9211) puts it."""

    MEMORY = "bestmove; hit; detail=memory"
    REDIS = "bestmove; hit; detail=redis"
    MISS = "bestmove; fwd=miss"


class Found(NamedTuple):
    body: bytes
    source: Source
    repeatable: bool = True


class Answers:
    def __init__(self, models: Models, shared: "RedisCache | None") -> None:
        self._models, self._shared = models, shared
        # Apart, so that a flood of cheap answers pushes out no search.
        self._cheap: MemoryCache[bytes] = MemoryCache(CHEAP_BYTES)
        self._searched: MemoryCache[bytes] = MemoryCache()
        self._searches = Searches()

    def position(
        self, describe: Callable[[AnyGame, Any], Body], game: AnyGame, state: Any
    ) -> Found:
        """A body that the rules alone decide. It costs less to make than to fetch from Redis."""
        key = f"{describe.__name__}:{game.id}:{game.key(state)}"
        if body := self._cheap.get(key):
            return Found(body, Source.MEMORY)
        return _keep(self._cheap, key, orjson.dumps(describe(game, state)), Source.MISS)

    async def best_move(self, asked: Search) -> Found:
        deadline = monotonic() + DEADLINE_SECONDS
        model = await self._models.get(asked.game, asked.model)
        key = _key(asked, model)
        if body := self._memory(asked).get(key):
            return Found(body, Source.MEMORY)

        shared = self._shared if asked.budget >= asked.game.budget.default else None
        if shared and (body := await shared.get(key)):
            return _keep(self._memory(asked), key, body, Source.REDIS)

        ticket = Ticket(key, model.digest, asked.budget, deadline)
        if asked.budget or model.slow:
            found = await self._searches.run(ticket, lambda: self._search(ticket, asked, model))
        else:
            found = self._search(ticket, asked, model)
        if shared and found.source is Source.MISS and found.repeatable:
            await shared.put(key, found.body)
        return found

    def _search(self, ticket: Ticket, asked: Search, model: Model) -> Found:
        key = ticket.key
        if body := self._memory(asked).get(key):  # a twin of this request finished while it waited
            return Found(body, Source.MEMORY)
        answer = best_move(
            model.network,
            asked.state,
            budget=asked.budget,
            level=asked.level,
            seed=asked.seed,
            deadline=ticket.deadline,
        )
        self._searches.learn(ticket, answer)
        if answer.truncated and answer.nodes < _fair_part(ticket, asked):
            raise Overloaded(
                f"In the time that it had, the search covered {answer.nodes:,} of {asked.budget:,} "
                "positions, too few for a move. Try again shortly, or with a smaller `budget`."
            )
        described = describe_answer(
            asked.game,
            asked.state,
            answer,
            version=model.version,
            digest=model.digest,
            step=asked.step,
        )
        if answer.truncated:
            return Found(orjson.dumps(described), Source.MISS, repeatable=False)
        return _keep(self._memory(asked), key, orjson.dumps(described), Source.MISS)

    def _memory(self, asked: Search) -> MemoryCache[bytes]:
        return self._searched if asked.budget else self._cheap


def _fair_part(ticket: Ticket, asked: Search) -> float:
    """A search that did not wait would get no further if it were asked again."""
    waited = (ticket.started or 0) - (ticket.deadline - DEADLINE_SECONDS) > REVIEW_SECONDS
    return FAIR_SHARE * (asked.budget if waited else min(asked.budget, asked.game.budget.default))


def _keep(memory: MemoryCache[bytes], key: str, body: bytes, source: Source) -> Found:
    # orjson's result sits in a buffer of several KiB, and a copy takes only what it needs.
    memory.put(key, bytes(memoryview(body)), len(key) + len(body))
    return Found(body, source)


def _key(asked: Search, model: Model) -> str:
    """All that an answer depends on, so that neither a switch nor an upgrade needs a flush."""
    release = f"bestmove:{bestmove.__version__}:{REVISION}"
    player = f"{asked.game.id}:{model.version}:{model.digest}"
    manner = f"{asked.budget}:{asked.level}:{asked.seed}:{asked.step:d}"
    return f"{release}:{player}:{asked.game.key(asked.state)}:{manner}"
