"""The thin ASGI layer that `bestmove serve` puts before Flask.

It collects a request's body, so that a slow client holds no thread, and replays Flask's own reply
to a request that it has seen before. It knows no game and no route.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

from a2wsgi.wsgi import build_environ

from bestmove_service.answers import Source
from bestmove_service.dispatch import AwaitableFlask
from bestmove_service.memory import Memory
from bestmove_service.models import Models
from bestmove_service.reading import MAX_BODY_BYTES

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]

FROM_MEMORY = (b"cache-status", Source.MEMORY.encode())
VARY = (b"origin", b"if-none-match")  # the only request headers that change such a reply
LINGER_SECONDS = 5
REPLY_BYTES = 1500  # roughly what Python spends on a reply's headers


class Reply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes

    async def send(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


class Front:
    def __init__(self, app: AwaitableFlask, models: Models) -> None:
        self._app, self._models = app, models
        self._repeats: Memory[Reply] = Memory()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        body, more = b"", True
        if int(dict(scope["headers"]).get(b"content-length", 0)) <= MAX_BODY_BYTES:
            while more and len(body) <= MAX_BODY_BYTES:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                body, more = body + message["body"], message["more_body"]
        if more:
            await self._refuse(scope, body, receive, send)
            return

        sent = (scope["raw_path"], scope["query_string"], body)
        varies = tuple(name + value for name, value in scope["headers"] if name in VARY)
        # The generation is read first, so a reply that races a switch is filed under the past.
        key = (self._models.serving.generation, scope["method"], sent, varies)
        if not (reply := self._repeats.get(key)):
            reply = await self._ask_flask(scope, body)
            # Flask's second reply to a request is the one that it would give ever after.
            if FROM_MEMORY in reply.headers:
                size = sum(map(len, (*sent, *varies, reply.body))) + REPLY_BYTES
                self._repeats.put(key, reply, size)
        await reply.send(send)

    async def _refuse(self, scope: Message, start: bytes, receive: Receive, send: Send) -> None:
        """Answer a request whose body is too large, without keeping the rest of it."""
        reply = await self._ask_flask(scope, start)
        reply.headers.append((b"connection", b"close"))
        await reply.send(send)
        # To close on unread data would reset the connection, and the client would lose the reply.
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER_SECONDS):
                while (await receive()).get("more_body"):
                    pass

    async def _ask_flask(self, scope: Message, body: bytes) -> Reply:
        environ: dict[str, Any] = dict(build_environ(scope, BytesIO(body)))  # type: ignore[arg-type]
        environ["wsgi.input_terminated"] = True
        with await self._app.respond(environ) as response:
            chunks, _, headers = response.get_wsgi_response(environ)
            return Reply(
                response.status_code,
                [(name.lower().encode(), value.encode("latin-1")) for name, value in headers],
                b"".join(chunks),
            )
