"""Puts the Flask app together."""

from flask import Response, request

from bestmove_registry.store import SqlRegistry
from bestmove_service.http.clients import name_client
from bestmove_service.http.cors import CorsPolicy
from bestmove_service.http.dispatch import AwaitableFlask, current_request
from bestmove_service.http.problems import handle_errors
from bestmove_service.inference.answers import Answers
from bestmove_service.inference.models import Models
from bestmove_service.routes import admin, docs, health, outcomes, page, play
from bestmove_service.routes import models as model_routes
from bestmove_service.routes import training as training
from bestmove_service.settings import Settings
from bestmove_service.telemetry import requests


def create_app(settings: Settings, registry: SqlRegistry, models: Models) -> AwaitableFlask:
    """Build the app. It starts no thread and opens no connection, so it may precede a fork."""
    shared = None
    if settings.redis_url:
        from bestmove_service.cache.redis import RedisCache  # redis is slow to import

        shared = RedisCache(settings.redis_url)
    app = AwaitableFlask(__name__, static_folder=None)
    app.url_map.merge_slashes = False  # its redirect is absolute, and would leave a sub-path
    app.url_map.converters["model"] = model_routes.ModelConverter
    answers = Answers(
        models, shared, lambda: name_client(request.environ, settings.trusted_proxies)
    )
    app.register_blueprint(play.routes(answers))
    app.register_blueprint(outcomes.routes(registry, models))
    runs = registry.runs if settings.training else None
    app.register_blueprint(health.routes(models, shared, runs))
    app.register_blueprint(model_routes.routes(registry))
    app.register_blueprint(admin.routes(registry, models))
    app.register_blueprint(training.routes(registry, enabled=settings.training))
    app.register_blueprint(docs.routes)
    app.register_blueprint(page.routes)
    handle_errors(app)
    policy = CorsPolicy(settings.cors_origins)

    @app.before_request
    def begin() -> None:
        requests.begin(current_request())

    @app.after_request
    def finish(response: Response) -> Response:
        requests.end(asked := current_request(), response)
        if response.direct_passthrough:  # from `send_file`, which sets its own
            response.headers.remove("Cache-Control")
        for name, value in policy.headers(asked):
            response.headers.add(name, value)
        return response

    return app
