"""A request's body, taken from an ASGI server only when it is asked for."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any, TypeAlias

from bestmove_service.http.requests import MAX_BODY_BYTES

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]

LINGER_SECONDS = 5
WATCH_SECONDS = 0.02  # the delay before watching for a disconnect, which most replies beat


class Incoming:
    def __init__(self, headers: dict[bytes, bytes], receive: Receive) -> None:
        self.headers, self.announced = headers, int(headers.get(b"content-length", 0))
        self.unread = bool(self.announced) or b"transfer-encoding" in headers
        self._receive, self._size = receive, 0
        self._file: IO[bytes] = BytesIO()
        self._watcher: asyncio.TimerHandle | asyncio.Task[None] | None = None

    async def collect(self, limit: int) -> IO[bytes]:
        """The body from its start: all of it, or enough to show that it is past the limit."""
        if limit > MAX_BODY_BYTES and not self._size:
            self._file = TemporaryFile()  # noqa: SIM115
        while self.unread and self._size <= limit:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise asyncio.CancelledError
            self._size += self._file.write(message["body"])
            self.unread = message["more_body"]
        self._file.seek(0)
        return self._file

    def cancel_on_disconnect(self) -> None:
        """Cancel the request if its client leaves. Uvicorn would let it keep its queue place."""
        request, loop = asyncio.current_task(), asyncio.get_running_loop()

        async def watch() -> None:
            while self.unread:  # until then, what comes is for `collect`
                await asyncio.sleep(WATCH_SECONDS)
            while (await self._receive())["type"] != "http.disconnect":
                pass
            assert request
            request.cancel()

        def start() -> None:
            self._watcher = loop.create_task(watch())

        self._watcher = loop.call_later(WATCH_SECONDS, start)

    async def discard(self) -> None:
        """Drain the body. Closing with data unread resets the connection, and loses the reply."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER_SECONDS):
                while (await self._receive()).get("more_body"):
                    pass

    def close(self) -> None:
        with suppress(OSError):  # it could not be written, and the client has been told
            self._file.close()
        if self._watcher:
            self._watcher.cancel()
