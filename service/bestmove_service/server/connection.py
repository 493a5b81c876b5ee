"""Uvicorn's HTTP connection, with the limits that it lacks on slow clients and long headers."""

import asyncio
from http import HTTPStatus
from time import monotonic

from httptools import HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# A client has this long to send its headers, and as long for each step of a body or a reply.
STALL_SECONDS = 30
STEP_BYTES = 64 * 1024
WATCH_SECONDS = 0.5
MAX_URL_BYTES = 16 * 1024  # room for a long `history` in a GET
MAX_HEADER_BYTES = 8 * 1024
MAX_HEAD_BYTES = 64 * 1024
TOO_LARGE = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.parser, self.url, self.headers = Parser(self), b"", []
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn does
        self.begun = self.ended = self.answered = 0  # requests
        self.body_bytes = self.head_bytes = 0
        self.refusal, self.stopping = HTTPStatus.BAD_REQUEST, False
        self.watch(None, monotonic())

    def watch(self, before: object, since: float) -> None:
        """Drop a client that has made no progress for too long, unless it is waiting for us."""
        if self not in self.connections:
            return
        unsent = self.transport.get_write_buffer_size()
        requests = self.begun, self.ended, self.answered
        progress = *requests, self.body_bytes // STEP_BYTES, unsent // STEP_BYTES
        if progress != before or (self.ended > self.answered and not unsent):
            since = monotonic()
        idle = 0 < self.answered == self.ended == self.begun and not unsent
        if monotonic() - since > (self.timeout_keep_alive if idle else STALL_SECONDS):
            self.transport.abort()
        elif self.stopping and self.begun == self.answered:
            self.transport.close()
        self.loop.call_later(WATCH_SECONDS, self.watch, progress, since)

    def shutdown(self) -> None:
        """Have `watch` close it when idle. Uvicorn would drop a request that is still arriving."""
        self.stopping = True

    def data_received(self, data: bytes) -> None:
        self.head_bytes += len(data)  # counted as headers until the parser shows otherwise
        super().data_received(data)
        if self.head_bytes > MAX_HEAD_BYTES:
            self.refusal = self._excess() or TOO_LARGE
            self.send_400_response("")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.begun = self.ended + 1

    def on_headers_complete(self) -> None:
        if self.head_bytes > MAX_HEADER_BYTES and (excess := self._excess()):
            self.refusal = excess
            raise ValueError(excess)  # uvicorn then calls `send_400_response`
        self.head_bytes = 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self.cycle.keep_alive &= not self.stopping

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self.body_bytes, self.head_bytes = self.body_bytes + len(body), 0

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()
            self.ended += 1

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self.answered += 1

    def send_400_response(self, msg: str) -> None:
        if not self.transport.is_closing():
            text = f"{self.refusal.value} {self.refusal.phrase}"
            head = f"HTTP/1.1 {text}\r\ncontent-type: text/plain\r\ncontent-length: {len(text)}\r\n"
            self.transport.write(f"{head}connection: close\r\n\r\n{text}".encode())
            self.transport.close()

    def _excess(self) -> HTTPStatus | None:
        if len(self.url) > MAX_URL_BYTES:
            return HTTPStatus.REQUEST_URI_TOO_LONG
        sizes = [0, *(len(name) + len(value) for name, value in self.headers)]
        return TOO_LARGE if max(sizes) > MAX_HEADER_BYTES or sum(sizes) > MAX_HEAD_BYTES else None


class Parser(HttpRequestParser):
    """Reparses a request without its `Upgrade` header, or its body would be lost.

    Java's HTTP client offers an upgrade with each POST.
    """

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._connection = connection

    def feed_data(self, data: bytes | bytearray | memoryview) -> None:  # type: ignore[override]
        try:
            super().feed_data(data)
        except HttpParserUpgrade as offer:
            headers = (each for each in self._connection.headers if each[0] != b"upgrade")
            lines = [b"%b %b HTTP/1.1" % (self.get_method(), self._connection.url)]
            lines += [*map(b": ".join, headers), b"", bytes(data[offer.args[0] :])]
            super().feed_data(b"\r\n".join(lines))
