"""Finds the body of a reply: in memory, then in Redis, and only then by working it out."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

import bestmove
from bestmove.games.interface import AnyGame
from bestmove.search import NO_LIMIT, REVISION, best_move, default_budget
from bestmove.search.answer import Answer
from bestmove_registry.errors import Overloaded
from bestmove_service.cache.memory import MemoryCache
from bestmove_service.http.bodies import Body, describe_answer
from bestmove_service.http.play_schemas import Search
from bestmove_service.inference.loaded import Model
from bestmove_service.inference.models import Models
from bestmove_service.inference.searches import (
    CLASSES,
    FAIR_SHARE,
    FIRST_PACE,
    REVIEW_SECONDS,
    Searches,
    Ticket,
)
from bestmove_service.telemetry import metrics

if TYPE_CHECKING:
    from bestmove_service.cache.redis import RedisCache

DEADLINE_SECONDS = 10.0  # for a search, its time in the queue included
UNHINDERED_POSITIONS = 10_000  # enough for a move, where the model is too slow for its budget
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
    truncated: bool = False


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
        key = f"{describe.__name__}:{game.id}:{game.variant}:{game.key(state)}"
        if body := self._cheap.get(key):
            return Found(body, Source.MEMORY)
        return _keep(self._cheap, key, orjson.dumps(describe(game, state)), Source.MISS)

    async def best_move(self, asked: Search) -> tuple[Found, Model]:
        arrived = monotonic()
        model = await self._models.get(asked.game, asked.model, asked.seed, asked.state)
        return await self._find(asked, model, arrived), model

    async def _find(self, asked: Search, model: Model, arrived: float) -> Found:
        usual = default_budget(model.network)
        asked = replace(asked, budget=usual) if asked.by_default else asked
        key = _key(asked, model)
        if body := self._memory(asked).get(key):
            return Found(body, Source.MEMORY)

        costly = asked.budget >= usual and not asked.movetime
        shared = self._shared if costly else None
        if shared and (body := await shared.get(key)):
            return _keep(self._memory(asked), key, body, Source.REDIS)

        if asked.budget or model.slow:
            ticket = _ticket(asked, model, arrived)
            search = partial(self._search_in_turn, key, ticket, asked, model)
            found = await self._searches.run(key, ticket, search)
        else:
            started, answer = monotonic(), _search(asked, model)
            metrics.search_seconds(asked.game.id, model.version).observe(monotonic() - started)
            found = self._describe(key, asked, model, answer)
        if shared and found.source is Source.MISS and found.repeatable:
            await shared.put(key, found.body)
        return found

    def _search_in_turn(self, key: str, ticket: Ticket, asked: Search, model: Model) -> Found:
        if body := self._memory(asked).get(key):  # a twin of this request finished while it waited
            return Found(body, Source.MEMORY)
        pause = partial(self._searches.pause, ticket)
        answer = _search(asked, model, deadline=ticket.deadline, pause=pause)
        metrics.search_seconds(asked.game.id, model.version).observe(ticket.seconds_run())
        if answer.truncated and not _had_fair_share(ticket, asked, answer):
            raise Overloaded(
                f"In the time that it had, the search covered {answer.nodes:,} positions, too few "
                "for a move. Try again shortly, or with a smaller `budget`."
            )
        return self._describe(key, asked, model, answer)

    def _describe(self, key: str, asked: Search, model: Model, answer: Answer[Any]) -> Found:
        described = describe_answer(
            asked.game,
            asked.state,
            answer,
            version=model.version,
            digest=model.digest,
            step=asked.step,
            lines=asked.lines is not None,
        )
        if answer.truncated or asked.movetime:
            return Found(orjson.dumps(described), Source.MISS, False, answer.truncated)
        return _keep(self._memory(asked), key, orjson.dumps(described), Source.MISS)

    def _memory(self, asked: Search) -> MemoryCache[bytes]:
        return self._searched if asked.budget else self._cheap


def _search(asked: Search, model: Model, **limits: Any) -> Answer[Any]:
    budget = None if asked.budget == NO_LIMIT else asked.budget
    limits |= {"budget": budget, "movetime": asked.movetime, "lines": asked.lines}
    return best_move(
        model.network.playing(asked.game), asked.state, level=asked.level, seed=asked.seed, **limits
    )


def _ticket(asked: Search, model: Model, arrived: float) -> Ticket:
    two_players, seconds = bool(asked.game.players), (asked.movetime or math.inf) / 1000
    return Ticket(
        kind=(model.digest, asked.budget.bit_length(), (asked.movetime or 0).bit_length()),
        deadline=arrived + DEADLINE_SECONDS + bool(asked.movetime),  # which may be just as long
        expected=min(FIRST_PACE * asked.budget, seconds) if two_players else CLASSES[0],
        spends_all=two_players,
    )


def _had_fair_share(ticket: Ticket, asked: Search, answer: Answer[Any]) -> bool:
    """Or else it did not wait, and would get no further if it were asked again."""
    if asked.movetime and ticket.seconds_run() >= FAIR_SHARE * asked.movetime / 1000:
        return True
    unhindered = ticket.turn.is_set() and ticket.waited < REVIEW_SECONDS
    wanted = min(asked.budget, UNHINDERED_POSITIONS) if unhindered else asked.budget
    return answer.nodes >= FAIR_SHARE * wanted


def _keep(memory: MemoryCache[bytes], key: str, body: bytes, source: Source) -> Found:
    # orjson's result sits in a buffer of several KiB, and a copy takes only what it needs.
    memory.put(key, bytes(memoryview(body)), len(key) + len(body))
    return Found(body, source)


def _key(asked: Search, model: Model) -> str:
    """All that an answer depends on, so that neither a switch nor an upgrade needs a flush."""
    release = f"bestmove:{bestmove.__version__}:{REVISION}"
    game = f"{asked.game.id}:{asked.game.variant}:{asked.game.fingerprint}"
    player = f"{game}:{model.version}:{model.digest}"
    extent = f"{asked.budget}:{asked.movetime}:{asked.lines}"
    manner = f"{asked.level}:{asked.seed}:{asked.step:d}"
    return f"{release}:{player}:{asked.game.key(asked.state)}:{extent}:{manner}"
