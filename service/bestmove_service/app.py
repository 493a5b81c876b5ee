"""Puts the Flask app together."""

from flask import Response

from bestmove_registry.store import SqlRegistry
from bestmove_service import catalogue, docs, guarded, observing, page, play, status
from bestmove_service.answers import Answers
from bestmove_service.browsers import BrowserPolicy
from bestmove_service.dispatch import AwaitableFlask, this_request
from bestmove_service.models import Models
from bestmove_service.problems import handle_errors
from bestmove_service.settings import Settings
from bestmove_service.training import views as training


def create_app(settings: Settings, registry: SqlRegistry, models: Models) -> AwaitableFlask:
    """It starts no thread and opens no connection, so it may be made before a fork."""
    shared = None
    if settings.redis_url:
        from bestmove_service.shared import SharedCache  # redis is slow to import

        shared = SharedCache(settings.redis_url)
    app = AwaitableFlask(__name__, static_folder=None)
    app.url_map.merge_slashes = False  # its redirect is absolute, and would leave a sub-path
    app.url_map.converters["model"] = catalogue.ModelConverter
    app.register_blueprint(play.routes(Answers(models, shared)))
    app.register_blueprint(status.routes(models, shared, training=settings.training))
    app.register_blueprint(catalogue.routes(registry))
    app.register_blueprint(guarded.routes(registry))
    app.register_blueprint(training.routes(registry, enabled=settings.training))
    app.register_blueprint(docs.routes)
    app.register_blueprint(page.routes)
    handle_errors(app)
    policy = BrowserPolicy(settings.cors_origins)

    @app.before_request
    def begin() -> None:
        observing.begin(this_request())

    @app.after_request
    def finish(response: Response) -> Response:
        request = this_request()
        observing.end(request, response)
        response.headers.remove("Cache-Control")  # `send_file` sets its own
        for name, value in policy.headers(request):
            response.headers.add(name, value)
        return response

    return app
