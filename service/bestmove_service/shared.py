"""The cache's Redis tier, which workers and replicas share. No answer depends on it."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Hashable
from time import monotonic
from typing import Any

from redis import Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from bestmove_service.lanes import Lane
from bestmove_service.problems import Overloaded
from bestmove_service.settings import InvalidSetting

log = logging.getLogger(__name__)

SOCKET_SECONDS = 0.05
CALL_SECONDS = 0.08  # bounds what socket timeouts do not: name look-ups and a slow handshake
REST_SECONDS = 2.0  # how long a server that failed is left alone
ENTRY_SECONDS = 24 * 60 * 60
SEAL_BYTES = 16


def connect(url: str) -> Redis:
    """A client that gives up at once. It opens no connection until it is used."""
    try:
        return Redis.from_url(
            url,
            socket_timeout=SOCKET_SECONDS,
            socket_connect_timeout=SOCKET_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
    except ValueError:
        raise InvalidSetting(
            "BESTMOVE_REDIS_URL must be a Redis URL, such as redis://localhost:6379/0."
        ) from None


class SharedCache:
    def __init__(self, url: str) -> None:
        self._redis = connect(url)
        self._lane = Lane("Redis calls", threads=4, capacity=256)
        self._resting_until = 0.0

    async def get(self, key: str) -> bytes | None:
        """The body stored under `key`. Anything else found there is a miss."""
        entry: bytes = await self._call(("get", key), lambda: self._redis.get(key)) or b""
        seal, body = entry[:SEAL_BYTES], entry[SEAL_BYTES:]
        return body if seal == _seal(key, body) else None

    async def put(self, key: str, body: bytes) -> None:
        entry = _seal(key, body) + body
        await self._call(("set", key), lambda: self._redis.set(key, entry, ex=ENTRY_SECONDS))

    async def is_up(self) -> bool:
        return bool(await self._call("ping", self._redis.ping))

    async def _call(self, key: Hashable, command: Callable[[], Any]) -> Any:
        """The command's result, or None if Redis cannot give one quickly."""
        if monotonic() < self._resting_until:
            return None
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return await self._lane.run(key, command)
        except (ResponseError, Overloaded):
            return None  # the server is well, but the key holds a list, say, or memory is full
        except (RedisError, OSError) as error:
            if monotonic() >= self._resting_until:
                log.warning("Redis is left alone for %g s after %r", REST_SECONDS, error)
                self._resting_until = monotonic() + REST_SECONDS
            return None


def _seal(key: str, body: bytes) -> bytes:
    return hashlib.blake2b(key.encode() + body, digest_size=SEAL_BYTES).digest()
