"""Gunicorn's asgi worker, taught to drop the connections that it would keep for ever."""

import asyncio
from time import monotonic

from gunicorn.workers import gasgi

from bestmove_service.server.shortcut import Shortcut

# A client has this long to send its headers, and as long for each step of a body or a reply.
STALL_SECONDS = 30
STEP_BYTES = 64 * 1024
LAST_CALL_SECONDS = 0.25  # at a stop, for a request that is on its way over a new connection


class Connection(Shortcut):
    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self.received = self.last_heard_request = 0
        self.last_stage, self.since = self.stage, monotonic()
        self.worker.connections.add(self)

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        self.last_heard_request = max(1, self.req_count)  # gunicorn counts the one that it awaits
        super().data_received(data)

    def connection_lost(self, error: Exception | None) -> None:
        self.worker.connections.discard(self)
        super().connection_lost(error)

    @property
    def silent(self) -> bool:
        """Not one byte of the next request has come."""
        return self._current_request is None and self.last_heard_request < max(1, self.req_count)

    @property
    def stage(self) -> tuple[int, bool, int, int]:
        """Changes whenever the client gets anywhere."""
        unsent = self.transport.get_write_buffer_size()
        started = self._current_request is not None
        return self.req_count, started, self.received // STEP_BYTES, unsent // STEP_BYTES

    @property
    def our_turn(self) -> bool:
        """The client has sent a whole request, and has nothing to read yet."""
        whole = self._body_receiver is not None and self._body_receiver._complete
        return whole and not self.transport.get_write_buffer_size()

    def drop_if_stalled(self, now: float) -> None:
        if self.stage != self.last_stage or self.our_turn:
            self.last_stage, self.since = self.stage, now
        elif now - self.since > STALL_SECONDS:
            self.transport.abort()


class Worker(gasgi.ASGIWorker):  # type: ignore[misc]
    slot: int  # its place among the service's workers

    def init_process(self) -> None:
        self.connections: set[Connection] = set()
        gasgi.ASGIProtocol = Connection  # the worker has no setting for its protocol class
        super().init_process()

    def notify(self) -> None:
        """Gunicorn calls this once a second."""
        super().notify()
        now = monotonic()
        for connection in list(self.connections):
            connection.drop_if_stalled(now)

    async def _shutdown(self) -> None:
        """Wait for the requests that have started, but not for sockets that say nothing."""
        sweeping = asyncio.create_task(self._sweep())
        await super()._shutdown()
        sweeping.cancel()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(LAST_CALL_SECONDS)
            self.notify()
            for connection in list(self.connections):
                if connection.silent:
                    connection.transport.close()
