"""Runs the service under gunicorn."""

import gc
import logging
import sys

from gunicorn.app.base import BaseApplication

from bestmove_registry.store import Registry
from bestmove_service import shared
from bestmove_service.answers import DEADLINE_SECONDS
from bestmove_service.app import create_app
from bestmove_service.front import Front
from bestmove_service.models import Models
from bestmove_service.settings import Settings
from bestmove_service.worker import Worker


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, settings: Settings, registry: Registry, *, host: str, port: int, workers: int
    ) -> None:
        if settings.redis_url:
            shared.connect(settings.redis_url)  # a bad URL is told once, here, not by each worker
        self.settings, self.registry = settings, registry
        self.options = {
            "bind": f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": workers,
            "worker_class": Worker,
            "asgi_lifespan": "off",
            "asgi_disconnect_grace_period": 0,  # a client that leaves gives up its place in a lane
            "control_socket_disable": True,
            "keepalive": 5,
            "graceful_timeout": int(DEADLINE_SECONDS) + 5,
            "limit_request_line": 16384,  # room for a long `history` in a GET
            "proc_name": "bestmove",
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Front:
        """Runs in each worker after the fork, which threads and ONNX sessions would not survive."""
        log = logging.getLogger(__package__)
        log.handlers = logging.getLogger("gunicorn.error").handlers
        log.setLevel(logging.INFO)
        sys.setswitchinterval(0.001)  # so that a search hands the interpreter back to the loop soon
        models = Models(self.registry)
        models.follow()
        front = Front(create_app(self.settings, models), models)
        gc.freeze()  # what exists by now lives on, and need not be scanned during a search
        return front
