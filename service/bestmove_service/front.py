"""The thin ASGI layer that `bestmove serve` puts before Flask.

It collects a body when a view asks for it, so that a slow client holds no thread and a token is
checked before an upload is read. And it replays Flask's own reply to a play request that it has
seen before. It knows no game.
"""

from collections.abc import Awaitable, Callable
from contextlib import closing
from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

from a2wsgi.wsgi import build_environ

from bestmove_service.answers import Source
from bestmove_service.dispatch import AwaitableFlask
from bestmove_service.incoming import Incoming, Message, Receive
from bestmove_service.memory import Memory
from bestmove_service.models import Models
from bestmove_service.observing import Observation
from bestmove_service.reading import COLLECT, MAX_BODY_BYTES

Send: TypeAlias = Callable[[Message], Awaitable[None]]
Header: TypeAlias = tuple[bytes, bytes]

FROM_MEMORY = (b"cache-status", Source.MEMORY.encode())
REQUEST_ID = b"x-request-id"
VARY = (b"origin", b"if-none-match")  # the only request headers that change such a reply
REPLY_BYTES = 1500  # roughly what Python spends on a reply's headers


class Reply(NamedTuple):
    status: int
    headers: list[Header]
    body: bytes

    def plus(self, header: Header) -> "Reply":
        return Reply(self.status, [*self.headers, header], self.body)

    def minus(self, name: bytes) -> "Reply":
        return Reply(self.status, [each for each in self.headers if each[0] != name], self.body)


class Front:
    def __init__(self, app: AwaitableFlask, models: Models) -> None:
        self._app, self._models = app, models
        self._repeats: Memory[Reply] = Memory()
        rules = app.url_map.iter_rules()
        self._play_paths = {rule.rule for rule in rules if rule.endpoint.startswith("play.")}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        headers = dict(scope["headers"])
        with closing(Incoming(headers, receive)) as incoming:
            if scope["path"] in self._play_paths and incoming.announced <= MAX_BODY_BYTES:
                reply = await self._play(scope, incoming, headers.get(REQUEST_ID, b""))
            else:
                reply = await self._ask_flask(scope, incoming)
        if incoming.unread:
            reply = reply.plus((b"connection", b"close"))
        await send(
            {"type": "http.response.start", "status": reply.status, "headers": reply.headers}
        )
        await send({"type": "http.response.body", "body": reply.body})
        if incoming.unread:
            await incoming.discard()

    async def _play(self, scope: Message, incoming: Incoming, offered_id: bytes) -> Reply:
        body = (await incoming.collect(MAX_BODY_BYTES)).read() if incoming.unread else b""
        sent = (scope["raw_path"], scope["query_string"], body)
        varies = tuple(name + value for name, value in scope["headers"] if name in VARY)
        # The generation is read first, so a reply that races a switch is filed under the past.
        key = (self._models.serving.generation, scope["method"], sent, varies)
        if reply := self._repeats.get(key):
            seen = Observation(offered_id.decode("latin-1"), scope["method"], scope["path"])
            seen.end(scope["path"], reply.status, "memory")
            return reply.plus((REQUEST_ID, seen.id.encode()))
        reply = await self._ask_flask(scope, incoming)
        # Flask's second reply to a request is the one that it would give ever after.
        if FROM_MEMORY in reply.headers:
            size = sum(map(len, (*sent, *varies, reply.body))) + REPLY_BYTES
            self._repeats.put(key, reply.minus(REQUEST_ID), size)
        return reply

    async def _ask_flask(self, scope: Message, incoming: Incoming) -> Reply:
        environ: dict[str, Any] = dict(build_environ(scope, BytesIO()))  # type: ignore[arg-type]
        environ |= {"wsgi.input_terminated": True, COLLECT: incoming.collect}
        with await self._app.respond(environ) as response:
            chunks, _, headers = response.get_wsgi_response(environ)
            return Reply(
                response.status_code,
                [(name.lower().encode(), value.encode("latin-1")) for name, value in headers],
                b"".join(chunks),
            )
