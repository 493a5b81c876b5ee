"""Answers a repeat straight from the socket, for a third of what gunicorn's path costs.

A client on a kept-alive connection mostly sends the same headers each time. Once gunicorn has
parsed and accepted them, the same bytes can mean nothing else, so only the method, the address and
the body are left to look up. Anything else goes to gunicorn untouched.
"""

from typing import Any, NamedTuple

from gunicorn.asgi.protocol import ASGIProtocol

from bestmove_service.server.replay import ReplayCache, Sender

END_OF_HEAD = b"\r\n\r\n"


class Precedent(NamedTuple):
    head: bytes  # from the version on the request's first line, to the blank line
    body_bytes: int
    sender: Sender
    request: Any  # as gunicorn parsed it


class Shortcut(ASGIProtocol):  # type: ignore[misc]
    precedent: Precedent | None = None

    def data_received(self, data: bytes) -> None:
        parser = self._callback_parser
        starts = parser and parser._state == "request_line" and not parser._buffer
        if starts and self._replay(data):
            return
        super().data_received(data)
        if starts and (request := self._current_request):
            head = data[data.find(b" HTTP/") + 1 : data.find(END_OF_HEAD) + len(END_OF_HEAD)]
            plain = request.version == (1, 1) and not request.chunked
            if plain and not (self.precedent and self.precedent.head == head):
                sender = Sender.of(request.headers_bytes)
                self.precedent = Precedent(head, request.content_length, sender, request)

    def _replay(self, data: bytes) -> bool:
        words = data.split(b" ", 2)
        if not self.precedent or len(words) < 3 or not self.worker.alive:
            return False
        (method, target, rest), (head, body_bytes, sender, request) = words, self.precedent
        if len(rest) != len(head) + body_bytes or not rest.startswith(head):
            return False
        if self.transport.get_write_buffer_size():  # gunicorn makes a slow reader wait
            return False
        repeats: ReplayCache = self.app.repeats
        reply = repeats.replay(repeats.key(method, target, rest[len(head) :], sender), sender)
        if not reply:
            return False
        self._send_response_start(reply.status, reply.headers, request)
        self._send_body(reply.body)
        self._callback_parser._empty_line_skipped = False  # one may come before each request
        self.req_count += 1
        self._arm_keepalive_timer()
        return True
