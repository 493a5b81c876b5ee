"""The app for any WSGI server: `gunicorn bestmove_service.wsgi:app`. Import it after the fork."""

import os

from bestmove_registry.store import Registry
from bestmove_service.app import create_app
from bestmove_service.models import Models
from bestmove_service.settings import Settings

_settings = Settings.read(os.environ)
_models = Models(Registry(_settings.registry))
_models.follow()

app = create_app(_settings, _models)
