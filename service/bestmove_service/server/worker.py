"""Uvicorn's gunicorn worker, set up for bestmove."""

import logging
import os
import signal
import sys
from threading import Timer

from uvicorn_worker import UvicornWorker

from bestmove_service import watchdog
from bestmove_service.server.connection import Connection

log = logging.getLogger(__name__)

OVERDUE_SECONDS = 3  # how long work may be overdue, before its worker is replaced
EXIT_SECONDS = 1  # how long an exit waits for a search or a replay that nobody awaits any more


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
        backstop = Timer(EXIT_SECONDS, _exit_if_stuck)
        backstop.daemon = True
        backstop.start()
        sys.exit(0)

    def notify(self) -> None:
        super().notify()
        if os.getppid() != self.ppid:  # gunicorn was killed, and this worker would keep its port
            signal.raise_signal(signal.SIGTERM)
        elif faults := watchdog.faults(OVERDUE_SECONDS):
            log.error("%s This worker will be replaced.", " ".join(faults))
            signal.raise_signal(signal.SIGTERM)


def _exit_if_stuck() -> None:
    """Python waits for its threads before it exits, and would wait for a stuck one for good."""
    if not watchdog.is_idle():
        os._exit(0)
