"""Caches Flask's whole replies to repeated requests, until the next switch."""

from collections.abc import Hashable
from typing import NamedTuple

from prometheus_client import Counter

from bestmove_service.cache.memory import MemoryCache
from bestmove_service.inference.answers import Tier
from bestmove_service.telemetry.requests import Observation

FROM_MEMORY = (b"cache-status", Tier.MEMORY.encode())
ALIVE = "/healthz"  # its reply never changes
REQUEST_ID = b"x-request-id"
HEADER_BYTES = 200  # roughly what Python spends on one header


class Reply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    moves: Counter | None  # as in `Observation`


class ReplayCache:
    def __init__(self) -> None:
        self._replies: MemoryCache[Reply] = MemoryCache()

    def get(self, key: Hashable, method: str, route: str, offered_id: bytes) -> Reply | None:
        """The reply, if it is known. It is then logged and counted as Flask's would be."""
        if not (reply := self._replies.get(key)):
            return None
        seen = Observation(offered_id.decode("latin-1"), method, route)
        seen.tier = None if route == ALIVE else "memory"
        seen.moves = reply.moves
        seen.end(route, reply.status)
        return Reply(
            reply.status, [*reply.headers, (REQUEST_ID, seen.id.encode())], reply.body, None
        )

    def put(self, key: Hashable, method: str, route: str, reply: Reply) -> None:
        """Keep a reply that will not change: a memory cache hit, or the reply to `/healthz`."""
        if FROM_MEMORY in reply.headers or (method, route) == ("GET", ALIVE):
            headers = [each for each in reply.headers if each[0] != REQUEST_ID]
            size = len(repr(key)) + len(reply.body) + HEADER_BYTES * len(headers)
            self._replies.put(key, reply._replace(headers=headers), size)
