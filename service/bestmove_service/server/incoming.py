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


class Incoming:
    def __init__(self, headers: dict[bytes, bytes], receive: Receive) -> None:
        self.announced = int(headers.get(b"content-length", 0))
        self.unread = bool(self.announced) or b"transfer-encoding" in headers
        self._receive, self._size = receive, 0
        self._file: IO[bytes] = BytesIO()

    async def collect(self, limit: int) -> IO[bytes]:
        """The body from its start: all of it, or enough to show that it is past the limit."""
        if limit > MAX_BODY_BYTES and not self._size:
            self._file = TemporaryFile()  # noqa: SIM115
        while self.unread and self._size <= limit:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise asyncio.CancelledError  # as the server does when it is first to notice
            self._size += self._file.write(message["body"])
            self.unread = message["more_body"]
        self._file.seek(0)
        return self._file

    async def discard(self) -> None:
        """To close on unread data would reset the connection, and lose the client its reply."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER_SECONDS):
                while (await self._receive()).get("more_body"):
                    pass

    def close(self) -> None:
        self._file.close()
