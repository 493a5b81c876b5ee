"""The app for any WSGI server: `gunicorn bestmove_service.wsgi:app`. Import it after the fork."""

import os

from bestmove_service.app import create_app
from bestmove_service.logs import start_log
from bestmove_service.models import Models
from bestmove_service.settings import Settings
from bestmove_service.startup import open_registry, start_models

_settings = Settings.read(os.environ)
start_log(_settings.log_level)
_registry = open_registry(_settings)
_models = Models(_registry)

app = create_app(_settings, _registry, _models)
start_models(_registry, _models)
