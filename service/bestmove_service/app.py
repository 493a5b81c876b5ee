"""Puts the Flask app together."""

import re

from flask import Response
from flask_cors import CORS

from bestmove_service import docs, play, status
from bestmove_service.answers import Answers
from bestmove_service.dispatch import AwaitableFlask
from bestmove_service.models import Models
from bestmove_service.problems import handle_errors
from bestmove_service.settings import Settings
from bestmove_service.shared import SharedCache


def create_app(settings: Settings, models: Models) -> AwaitableFlask:
    shared = SharedCache(settings.redis_url) if settings.redis_url else None
    app = AwaitableFlask(__name__, static_folder=None)
    app.url_map.merge_slashes = False  # its redirect is absolute, and would leave a sub-path
    app.register_blueprint(play.routes(Answers(models, shared)))
    app.register_blueprint(status.routes(models, shared))
    app.register_blueprint(docs.routes)
    handle_errors(app)

    @app.after_request
    def add_common_headers(response: Response) -> Response:
        # An HTTP cache must ask before each reuse, or it could outlast a switch.
        response.headers["Cache-Control"] = "no-cache"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if "*" not in settings.cors_origins:
            response.vary.add("Origin")  # Flask-CORS says so only to the origins that it allows
        return response

    CORS(
        app,
        origins=[_exactly(origin) for origin in settings.cors_origins],
        send_wildcard=True,
        expose_headers=["Cache-Status", "ETag", "Retry-After"],
        max_age=7200,
    )
    return app


def _exactly(origin: str) -> str:
    """Flask-CORS takes an origin with a bracket or a star in it for a pattern."""
    return origin if origin == "*" else f"{re.escape(origin)}$"
