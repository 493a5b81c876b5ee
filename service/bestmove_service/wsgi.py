"""The app for any WSGI server: `gunicorn bestmove_service.wsgi:app`."""

import os
from functools import cache
from threading import Lock

from bestmove_service.app import create_app
from bestmove_service.inference.models import Models
from bestmove_service.settings import Settings
from bestmove_service.startup import open_registry, start_worker
from bestmove_service.telemetry.logs import start_log

_settings = Settings.read(os.environ)
start_log(_settings.log_level)
_registry = open_registry(_settings)
_registry.database.disconnect()
_models = Models(_registry)
_starting = Lock()

app = create_app(_settings, _registry, _models)


@cache
def _start() -> None:
    start_worker(_settings, _registry, _models)


@app.before_request
def _start_once() -> None:
    """Start the worker at its first request, since threads started on import would miss a fork."""
    with _starting:
        _start()
