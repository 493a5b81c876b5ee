"""Uvicorn's gunicorn worker, set up for bestmove."""

import os
import signal
import sys

from uvicorn_worker import UvicornWorker

from bestmove_service.server.connection import Connection


class ServerWorker(UvicornWorker):  # type: ignore[misc]
    CONFIG_KWARGS = {  # noqa: RUF012
        "loop": "uvloop",
        "http": Connection,
        "ws": "none",
        "lifespan": "off",
        "access_log": False,  # we write our own
        "proxy_headers": False,
        "server_header": False,
        "timeout_notify": 0,  # `notify` is then called once a second
    }

    def init_signals(self) -> None:
        """Exit normally on a stop signal, which uvicorn re-raises and which would skip `atexit`."""
        super().init_signals()
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, self.handle_exit)

    def handle_exit(self, *cause: object) -> None:
        """Exit through `atexit`, also on the SIGQUIT that gunicorn sends for Ctrl-C."""
        sys.exit(0)

    def notify(self) -> None:
        super().notify()
        if os.getppid() != self.ppid:  # gunicorn was killed, and this worker would keep its port
            signal.raise_signal(signal.SIGTERM)
