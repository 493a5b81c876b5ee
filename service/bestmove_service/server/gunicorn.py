"""Runs the service under gunicorn."""

import gc
import logging
import shutil
import sys
from pathlib import Path

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.config import Config
from gunicorn.glogging import Logger

from bestmove_service.app import create_app
from bestmove_service.inference.last_live import LastLive
from bestmove_service.inference.models import Models
from bestmove_service.server.asgi import AsgiApp
from bestmove_service.server.folder import make_private_folder
from bestmove_service.server.worker import ServerWorker
from bestmove_service.settings import Settings
from bestmove_service.startup import open_registry, start_worker
from bestmove_service.telemetry import metrics
from bestmove_service.telemetry.logs import start_log

log = logging.getLogger(__name__)

STOP_SECONDS = 300  # to finish the requests that have started, a queue of pushes among them
SWITCH_SECONDS = 0.001  # Python's thread switch interval: short, as searches wait for the GIL


class OurLog(Logger):  # type: ignore[misc]
    def setup(self, cfg: Config) -> None:
        """Do nothing: `start_log` has set up logging."""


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
        folder = make_private_folder()
        self.options = {
            "bind": f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": workers,
            "worker_class": ServerWorker,
            "logger_class": OurLog,
            "control_socket_disable": True,
            "keepalive": settings.keep_alive,
            "graceful_timeout": STOP_SECONDS,
            "proc_name": "bestmove",
            **_hooks(folder),
            # Gunicorn exits if it cannot make a worker's empty file, which is safer in memory.
            "worker_tmp_dir": str(folder.parent),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> AsgiApp:
        """Start a worker. It runs after the fork, which threads and ONNX sessions cannot cross."""
        sys.setswitchinterval(SWITCH_SECONDS)
        start_worker(self.settings, self.registry, self.models)
        return self.asgi


def _hooks(folder: Path) -> dict[str, object]:
    def when_ready(arbiter: Arbiter) -> None:
        log.info("Serving at %s", ", ".join(map(str, arbiter.LISTENERS)))

    def pre_fork(arbiter: Arbiter, worker: ServerWorker) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)  # systemd empties shared memory at a logout

    def post_fork(arbiter: Arbiter, worker: ServerWorker) -> None:
        metrics.share(folder)

    def child_exit(arbiter: Arbiter, worker: ServerWorker) -> None:
        metrics.forget_gauges(folder, worker.pid)

    def on_exit(arbiter: Arbiter) -> None:
        shutil.rmtree(folder, ignore_errors=True)

    hooks = when_ready, pre_fork, post_fork, child_exit, on_exit
    return {hook.__name__: hook for hook in hooks}
