"""The thin ASGI layer that `bestmove serve` puts before Flask.

It collects a body when a view asks for it, so that a slow client holds no thread and a token is
checked before an upload is read. And it replays Flask's own reply to a play request or a
`/healthz` that it has seen before. It knows no game.
"""

import asyncio
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from io import BytesIO
from typing import Any, TypeAlias

from a2wsgi.wsgi import build_environ

from bestmove_service.http.dispatch import AwaitableFlask
from bestmove_service.http.requests import COLLECT, MAX_BODY_BYTES
from bestmove_service.inference.models import Models
from bestmove_service.server.incoming import Incoming, Message, Receive
from bestmove_service.server.replay import ALIVE, REQUEST_ID, ReplayCache, Reply
from bestmove_service.telemetry.requests import OBSERVATION

Send: TypeAlias = Callable[[Message], Awaitable[None]]

VARY = (b"origin", b"if-none-match")  # the only request headers that change a replayed reply


class AsgiApp:
    def __init__(self, app: AwaitableFlask, models: Models) -> None:
        self._app, self._models, self._replays = app, models, ReplayCache()
        play = (each.rule for each in app.url_map.iter_rules() if each.endpoint.startswith("play."))
        self._replayed = {ALIVE, *play}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        incoming = Incoming(dict(scope["headers"]), receive)
        try:
            if scope["path"] in self._replayed and incoming.announced <= MAX_BODY_BYTES:
                status, headers, body, _ = await self._replay_or_ask(scope, incoming)
            else:
                status, headers, body, _ = await self._ask_flask(scope, incoming)
        except asyncio.CancelledError:
            return  # the client has gone
        finally:
            incoming.close()
        if incoming.unread:
            headers = [*headers, (b"connection", b"close")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body, "more_body": incoming.unread})
        if incoming.unread:
            await incoming.discard()
            await send({"type": "http.response.body"})

    async def _replay_or_ask(self, scope: Message, incoming: Incoming) -> Reply:
        body = (await incoming.collect(MAX_BODY_BYTES)).read() if incoming.unread else b""
        method, route, headers = scope["method"], scope["path"], incoming.headers
        # Read before asking Flask, so that a reply that races a switch is cached as outdated.
        generation = self._models.serving.generation
        varying = (each for each in scope["headers"] if each[0] in VARY)  # one may come twice
        key = generation, method, route, scope["query_string"], body, *varying
        if not (reply := self._replays.get(key, method, route, headers.get(REQUEST_ID, b""))):
            reply = await self._ask_flask(scope, incoming)
            self._replays.put(key, method, route, reply)
        return reply

    async def _ask_flask(self, scope: Message, incoming: Incoming) -> Reply:
        # WSGI would take `X_Forwarded_For`, which a proxy passes on, for the proxy's own header.
        scope["headers"] = [each for each in scope["headers"] if b"_" not in each[0]]
        environ: dict[str, Any] = dict(build_environ(scope, BytesIO()))  # type: ignore[arg-type]
        environ |= {"wsgi.input_terminated": True, COLLECT: incoming.collect}
        incoming.cancel_on_disconnect()
        with await self._app.respond(environ) as response:
            chunks, headers = response.get_app_iter(environ), response.headers
            if response.status_code != HTTPStatus.OK or "Content-Length" not in headers:
                headers = response.get_wsgi_headers(environ)  # which is slow, and mends those two
            encoded = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]
            seen = environ.get(OBSERVATION)
            return Reply(response.status_code, encoded, b"".join(chunks), seen and seen.moves)
