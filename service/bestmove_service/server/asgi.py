"""The thin ASGI layer that `bestmove serve` puts before Flask.

It collects a body when a view asks for it, so that a slow client holds no thread and a token is
checked before an upload is read. And it replays Flask's own reply to a play request or a
`/healthz` that it has seen before. It knows no game.
"""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing
from http import HTTPStatus
from io import BytesIO
from typing import Any, TypeAlias

from a2wsgi.wsgi import build_environ

from bestmove_service.http.dispatch import AwaitableFlask
from bestmove_service.http.requests import COLLECT, MAX_BODY_BYTES
from bestmove_service.inference.models import Models
from bestmove_service.server.incoming import Incoming, Message, Receive
from bestmove_service.server.replay import ALIVE, ReplayCache, Reply, Sender

Send: TypeAlias = Callable[[Message], Awaitable[None]]


class AsgiApp:
    def __init__(self, app: AwaitableFlask, models: Models) -> None:
        self._app, self.repeats = app, ReplayCache(models)
        rules = app.url_map.iter_rules()
        self._repeated = {
            ALIVE,
            *(each.rule for each in rules if each.endpoint.startswith("play.")),
        }

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        with closing(Incoming(dict(scope["headers"]), receive)) as incoming:
            if scope["path"] in self._repeated and incoming.announced <= MAX_BODY_BYTES:
                reply = await self._replay_or_ask(scope, incoming)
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

    async def _replay_or_ask(self, scope: Message, incoming: Incoming) -> Reply:
        body = (await incoming.collect(MAX_BODY_BYTES)).read() if incoming.unread else b""
        method, query, sender = scope["method"], scope["query_string"], Sender.of(scope["headers"])
        target = scope["raw_path"] + (query and b"?" + query)
        key = self.repeats.key(method.encode(), target, body, sender)
        if not (reply := self.repeats.replay(key, sender)):
            reply = await self._ask_flask(scope, incoming)
            self.repeats.keep(key, method, scope["path"], reply)
        return reply

    async def _ask_flask(self, scope: Message, incoming: Incoming) -> Reply:
        environ: dict[str, Any] = dict(build_environ(scope, BytesIO()))  # type: ignore[arg-type]
        environ |= {"wsgi.input_terminated": True, COLLECT: incoming.collect}
        with await self._app.respond(environ) as response:
            chunks: Iterable[bytes] = response.iter_encoded()
            headers = response.headers
            whole = response.status_code == HTTPStatus.OK and scope["method"] != "HEAD"
            if not (whole and "Content-Length" in headers):  # or Werkzeug has nothing to put right
                chunks, headers = response.get_app_iter(environ), response.get_wsgi_headers(environ)
            return Reply(
                response.status_code,
                [(name.lower().encode(), value.encode("latin-1")) for name, value in headers],
                b"".join(chunks),
            )
