"""Gunicorn's asgi worker, taught to drop the connections that it would keep for ever."""

from asyncio import Transport
from time import monotonic

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers import gasgi

# From one request to the next, so it covers sending, the search's deadline, and reading the reply.
STALL_SECONDS = 30


class Connection(ASGIProtocol):  # type: ignore[misc]
    def connection_made(self, transport: Transport) -> None:
        super().connection_made(transport)
        self.progress = (self.req_count, monotonic())
        self.worker.connections.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self.worker.connections.discard(self)
        super().connection_lost(error)

    def drop_if_stalled(self, now: float) -> None:
        requests, since = self.progress
        if requests != self.req_count:
            self.progress = (self.req_count, now)
        elif now - since > STALL_SECONDS:
            self.transport.abort()

    def close_if_idle(self) -> None:
        if self._current_request is None:
            self.transport.close()


class Worker(gasgi.ASGIWorker):  # type: ignore[misc]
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
        for connection in list(self.connections):
            connection.close_if_idle()
        await super()._shutdown()
