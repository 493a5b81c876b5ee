"""Finds the body of a reply: in memory, then in Redis, and only then by working it out."""

from collections.abc import Callable
from enum import StrEnum
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from bestmove.games.game import AnyGame
from bestmove_service.cache.memory import MemoryCache
from bestmove_service.http.bodies import Body
from bestmove_service.http.play_schemas import SearchRequest
from bestmove_service.inference.jobs import Job, MoveJob, ReviewJob
from bestmove_service.inference.loaded import Model
from bestmove_service.inference.models import Models
from bestmove_service.inference.searches import Pause, Searches

if TYPE_CHECKING:
    from bestmove_service.cache.redis import RedisCache

CHEAP_BYTES = 6 * 2**20


class Tier(StrEnum):
    """Where a body came from, as `Cache-Status` (RFC 9211) puts it."""

    MEMORY = "bestmove; hit; detail=memory"
    REDIS = "bestmove; hit; detail=redis"
    MISS = "bestmove; fwd=miss"


class Served(NamedTuple):
    body: bytes
    source: Tier
    repeatable: bool = True
    truncated: bool = False


class Answers:
    def __init__(
        self, models: Models, shared: "RedisCache | None", client: Callable[[], str]
    ) -> None:
        """`client` names the one who sent the current request."""
        self._models, self._shared, self._client = models, shared, client
        # Two caches, so that a flood of cheap answers evicts no search result.
        self._cheap: MemoryCache[bytes] = MemoryCache(CHEAP_BYTES)
        self._searched: MemoryCache[bytes] = MemoryCache()
        self._searches = Searches()

    def position(self, describe: Callable[..., Body], game: AnyGame, *states: Any) -> Served:
        """A body that the rules alone decide. It costs less to make than to fetch from Redis."""
        key = f"{describe.__name__}:{game.id}:{game.variant}:{[*map(game.key, states)]}"
        if body := self._cheap.get(key):
            return Served(body, Tier.MEMORY)
        return _keep(self._cheap, key, orjson.dumps(describe(game, *states)), Tier.MISS)

    async def best_move(self, asked: SearchRequest) -> tuple[Served, Model]:
        job = await self._job(MoveJob, asked)
        return await self._find(job), job.model

    async def review(self, asked: SearchRequest) -> Served:
        return await self._find(await self._job(ReviewJob, asked))

    async def _job(self, kind: type[Job], asked: SearchRequest) -> Job:
        arrived = monotonic()
        model = await self._models.get(asked.game, asked.model, asked.seed)
        return kind(asked, model, arrived)

    async def _find(self, job: Job) -> Served:
        memory = self._searched if job.budget else self._cheap
        if body := memory.get(job.key):
            return Served(body, Tier.MEMORY)

        shared = self._shared if job.costly else None
        if shared and (body := await shared.get(job.key)):
            return _keep(memory, job.key, body, Tier.REDIS)

        def serve(described: Body, truncated: bool = False) -> Served:
            if truncated or job.asked.movetime:
                return Served(orjson.dumps(described), Tier.MISS, False, truncated)
            return _keep(memory, job.key, orjson.dumps(described), Tier.MISS)

        def search(pause: Pause) -> Served:
            if body := memory.get(job.key):  # cached while this search was queued
                return Served(body, Tier.MEMORY)
            return serve(*job.run(ticket, pause))

        if described := job.try_at_once():
            found = serve(described)
        else:
            ticket = job.ticket(self._client())
            found = await self._searches.run(job.key, ticket, search)
        if shared and found.source is Tier.MISS and found.repeatable:
            await shared.put(job.key, found.body)
        return found


def _keep(memory: MemoryCache[bytes], key: str, body: bytes, source: Tier) -> Served:
    # Store a copy, since orjson's result keeps a buffer of several KiB however short it is.
    memory.put(key, bytes(memoryview(body)), len(key) + len(body))
    return Served(body, source)
