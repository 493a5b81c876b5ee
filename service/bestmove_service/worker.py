"""Gunicorn's asgi worker, taught to drop the connections that it would keep for ever."""

from asyncio import Transport
from time import monotonic

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers import gasgi

# To send a request's headers; and as long again to send its body, wait for a search and read.
STALL_SECONDS = 30


class Connection(ASGIProtocol):  # type: ignore[misc]
    def connection_made(self, transport: Transport) -> None:
        super().connection_made(transport)
        self.last_stage, self.since = self.stage, monotonic()
        self.worker.connections.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self.worker.connections.discard(self)
        super().connection_lost(error)

    @property
    def idle(self) -> bool:
        """No request has got past its headers."""
        return self._current_request is None

    @property
    def stage(self) -> tuple[int, bool]:
        return self.req_count, self.idle

    def drop_if_stalled(self, now: float) -> None:
        if self.stage != self.last_stage:
            self.last_stage, self.since = self.stage, now
        elif now - self.since > STALL_SECONDS:
            self.transport.abort()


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
            if connection.idle:
                connection.transport.close()
        await super()._shutdown()
