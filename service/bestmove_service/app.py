"""Puts the Flask app together."""

import re

from flask import Response, request
from flask_cors import CORS

from bestmove_registry.store import SqlRegistry
from bestmove_service import catalogue, docs, guarded, play, status
from bestmove_service.answers import Answers
from bestmove_service.dispatch import AwaitableFlask
from bestmove_service.models import Models
from bestmove_service.observing import observe_requests
from bestmove_service.problems import handle_errors
from bestmove_service.settings import Settings
from bestmove_service.shared import SharedCache


def create_app(settings: Settings, registry: SqlRegistry, models: Models) -> AwaitableFlask:
    shared = SharedCache(settings.redis_url) if settings.redis_url else None
    app = AwaitableFlask(__name__, static_folder=None)
    app.url_map.merge_slashes = False  # its redirect is absolute, and would leave a sub-path
    app.url_map.converters["model"] = catalogue.ModelConverter
    observe_requests(app)
    app.register_blueprint(play.routes(Answers(models, shared)))
    app.register_blueprint(status.routes(models, shared))
    app.register_blueprint(catalogue.routes(registry))
    app.register_blueprint(guarded.routes(registry))
    app.register_blueprint(docs.routes)
    handle_errors(app)

    @app.after_request
    def add_common_headers(response: Response) -> Response:
        # An HTTP cache must ask before each reuse, or it could outlast a switch.
        response.headers["Cache-Control"] = "no-cache"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if request.blueprint == "guarded":  # this runs after Flask-CORS, and takes back its leave
            response.headers.remove("Access-Control-Allow-Origin")
        if "*" not in settings.cors_origins:
            response.vary.add("Origin")  # Flask-CORS says so only to the origins that it allows
        return response

    CORS(
        app,
        origins=[_exactly(origin) for origin in settings.cors_origins],
        send_wildcard=True,
        expose_headers=["Cache-Status", "ETag", "Retry-After", "X-Request-Id"],
        max_age=7200,
    )
    return app


def _exactly(origin: str) -> str:
    """Flask-CORS takes an origin with a bracket or a star in it for a pattern."""
    return origin if origin == "*" else f"{re.escape(origin)}$"
