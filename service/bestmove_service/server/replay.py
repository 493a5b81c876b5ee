"""Flask's own replies to the requests that come again and again, kept until the next switch."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from bestmove_service.cache.memory import MemoryCache
from bestmove_service.inference.answers import Source
from bestmove_service.inference.models import Models
from bestmove_service.telemetry.requests import Observation

Header: TypeAlias = tuple[bytes, bytes]

FROM_MEMORY = (b"cache-status", Source.MEMORY.encode())
ALIVE = "/healthz"  # its reply never changes
REQUEST_ID = b"x-request-id"
VARY = (b"origin", b"if-none-match")  # the only request headers that change such a reply
REPLY_BYTES = 600  # roughly what Python spends on a reply's headers


class Reply(NamedTuple):
    status: int
    headers: list[Header]
    body: bytes

    def plus(self, header: Header) -> "Reply":
        return Reply(self.status, [*self.headers, header], self.body)


class Sender(NamedTuple):
    """All that a repeat needs of a request's headers."""

    varies: bytes
    offered_id: str

    @classmethod
    def of(cls, headers: Iterable[Header]) -> "Sender":
        varies, ids = b"", []
        for name, value in headers:
            if name in VARY:
                varies += b"%b:%b\n" % (name, value)
            elif name == REQUEST_ID:
                ids.append(value.decode("latin-1"))
        return cls(varies, ",".join(ids))


class ReplayCache:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._replies: MemoryCache[tuple[str, str, Reply]] = MemoryCache()

    def key(self, method: bytes, target: bytes, body: bytes, sender: Sender) -> Hashable:
        """Take it before Flask is asked, so that a reply that races a switch is filed as past."""
        return self._models.serving.generation, method, target, body, sender.varies

    def replay(self, key: Hashable, sender: Sender) -> Reply | None:
        """The reply, if it is known. It is then logged and counted as Flask's would be."""
        if not (known := self._replies.get(key)):
            return None
        method, route, reply = known
        seen = Observation(sender.offered_id, method, route)
        seen.tier = None if route == ALIVE else "memory"
        seen.end(route, reply.status)
        return reply.plus((REQUEST_ID, seen.id.encode()))

    def keep(self, key: Hashable, method: str, route: str, reply: Reply) -> None:
        """Flask's second reply to a request is the one that it would give ever after."""
        if FROM_MEMORY in reply.headers or (method, route) == ("GET", ALIVE):
            headers = [_one_copy(each) for each in reply.headers if each[0] != REQUEST_ID]
            size = len(repr(key)) + len(reply.body) + REPLY_BYTES
            self._replies.put(key, (method, route, reply._replace(headers=headers)), size)


@lru_cache
def _one_copy(header: Header) -> Header:
    """Most headers are the same in every reply, and would take more room than its body."""
    return header
