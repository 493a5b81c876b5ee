"""The cache's Redis tier, which workers and replicas share. No answer depends on it."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Hashable
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from redis import ReadOnlyError, Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from bestmove_registry.errors import InvalidSetting, Overloaded
from bestmove_service.executors import Executor

log = logging.getLogger(__name__)

SOCKET_SECONDS = 0.05
CALL_SECONDS = 0.08  # bounds what socket timeouts do not: name look-ups and a slow handshake
REST_SECONDS = 2.0  # how long a server that failed is left alone
QUIET_SECONDS = 60.0  # between warnings
ENTRY_SECONDS = 24 * 60 * 60
SEAL_BYTES = 16
# In a cluster, this hash tag puts every key on one node, so that the probe tests the entries' node.
PREFIX = "{bestmove}:"
PROBE = f"{PREFIX}probe"


def connect(url: str) -> Redis:
    """A Redis client with short timeouts and no retries. It connects on first use."""
    try:
        if "@" in "".join(urlsplit(url)[2:]):  # part of a password would be logged as the host
            raise ValueError
        redis = Redis.from_url(
            url,
            socket_timeout=SOCKET_SECONDS,
            socket_connect_timeout=SOCKET_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        redis.connection_pool.connection_kwargs["decode_responses"] = False  # whatever the URL says
        redis.connection_pool.make_connection()  # checks the URL's options, without connecting
    except (ValueError, TypeError, RedisError):
        raise InvalidSetting(
            "BESTMOVE_REDIS_URL must be a Redis URL, such as redis://localhost:6379/0, with no "
            "option that redis-py does not know. In a password, write / as %2F and # as %23."
        ) from None
    return redis


class RedisCache:
    def __init__(self, url: str) -> None:
        self._redis = connect(url)
        self._executor = Executor("Redis calls", threads=4, capacity=256)
        self._resting_until = self._quiet_until = 0.0

    async def get(self, key: str) -> bytes | None:
        """The body stored under `key`. Anything else found there is a miss."""
        entry: bytes = await self._call(("get", key), lambda: self._redis.get(PREFIX + key)) or b""
        seal, body = entry[:SEAL_BYTES], entry[SEAL_BYTES:]
        return body if seal == _seal(key, body) else None

    async def put(self, key: str, body: bytes) -> None:
        entry = _seal(key, body) + body
        await self._call(
            ("set", key), lambda: self._redis.set(PREFIX + key, entry, ex=ENTRY_SECONDS)
        )

    async def is_up(self) -> bool:
        """Whether Redis takes writes. A ping would not tell, since a replica answers it too.

        The probe stores nothing, because it sets a key only if that exists, and it never does.
        """
        return bool(await self._call("probe", lambda: [self._redis.set(PROBE, b"", xx=True)]))

    async def _call(self, key: Hashable, command: Callable[[], Any]) -> Any:
        """The command's result, or None if Redis cannot give one quickly."""
        if monotonic() < self._resting_until:
            return None
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return await self._executor.run(command, key)
        except ReadOnlyError as error:
            # After a failover, only a new connection finds the new primary.
            self._redis.connection_pool.disconnect(inuse_connections=False)
            self._resting_until = monotonic() + REST_SECONDS
            self._complain(error)
        except (ResponseError, Overloaded) as error:
            # The server is there, but the key holds a list, say, or its memory is full.
            self._complain(error)
        except Exception as error:
            self._resting_until = monotonic() + REST_SECONDS
            self._complain(error)
        return None

    def _complain(self, error: Exception) -> None:
        if monotonic() >= self._quiet_until:
            self._quiet_until = monotonic() + QUIET_SECONDS
            log.warning("Answering without Redis: %s %r", type(error).__name__, str(error))


def _seal(key: str, body: bytes) -> bytes:
    return hashlib.blake2b(key.encode() + body, digest_size=SEAL_BYTES).digest()
