"""Runs the service under gunicorn."""

import gc
import logging
import os
import sys
from itertools import count
from pathlib import Path

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.config import Config
from gunicorn.glogging import Logger

from bestmove_service.app import create_app
from bestmove_service.inference.last_live import LastLive
from bestmove_service.inference.models import Models
from bestmove_service.server.asgi import AsgiApp
from bestmove_service.server.worker import Worker
from bestmove_service.settings import Settings
from bestmove_service.startup import open_registry, start_worker
from bestmove_service.telemetry import metrics
from bestmove_service.telemetry.logs import start_log
from bestmove_service.telemetry.shared import SharedValues

log = logging.getLogger(__name__)

STOP_SECONDS = 300  # to finish the requests that have started, a queue of pushes among them
SLOTS_EACH = 4  # after SIGHUP, old and new workers run side by side
IN_MEMORY = Path("/dev/shm")


class OurLog(Logger):  # type: ignore[misc]
    def setup(self, cfg: Config) -> None:
        """`start_log` has done it."""


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, *, host: str, port: int, workers: int) -> None:
        start_log(settings.log_level, "gunicorn.error", "asyncio", "py.warnings", "psycopg")
        logging.captureWarnings(True)
        # Opened before the fork, so that a worker can be replaced while the database is down.
        self.settings, self.registry = settings, open_registry(settings)
        self.registry.database.disconnect()
        self.models = Models(self.registry, LastLive())
        self.asgi = AsgiApp(create_app(settings, self.registry, self.models), self.models)
        gc.freeze()  # the workers then share these pages, since no collection writes to them
        gc.enable()
        self.options = {
            "bind": f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": workers,
            "worker_class": Worker,
            "logger_class": OurLog,
            "control_socket_disable": True,
            "keepalive": settings.keep_alive,
            "graceful_timeout": STOP_SECONDS,
            "proc_name": "bestmove",
            # Gunicorn exits if it cannot make a worker's empty file, which is safer in memory.
            "worker_tmp_dir": str(IN_MEMORY) if os.access(IN_MEMORY, os.W_OK) else None,
            **_hooks(SharedValues(SLOTS_EACH * workers + SLOTS_EACH)),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> AsgiApp:
        """Runs in each worker after the fork, which threads and ONNX sessions would not survive."""
        sys.setswitchinterval(
            0.001
        )  # a search takes the interpreter now and then, and must not wait long
        start_worker(self.settings, self.registry, self.models)
        return self.asgi


def _hooks(shared: SharedValues) -> dict[str, object]:
    """Each worker has a slot for its metrics."""

    def when_ready(arbiter: Arbiter) -> None:
        log.info("Serving at %s", ", ".join(map(str, arbiter.LISTENERS)))

    def pre_fork(arbiter: Arbiter, worker: Worker) -> None:
        taken = {each.slot for each in arbiter.WORKERS.values()}
        worker.slot = next(slot for slot in count() if slot not in taken)

    def post_fork(arbiter: Arbiter, worker: Worker) -> None:
        if worker.slot < shared.slots:
            metrics.share(shared, worker.slot)

    def child_exit(arbiter: Arbiter, worker: Worker) -> None:
        if worker.slot < shared.slots:
            shared.clear_gauges(worker.slot)

    return {hook.__name__: hook for hook in (when_ready, pre_fork, post_fork, child_exit)}
