"""Lets one Flask app be called by a WSGI server, or awaited on an event loop."""

import asyncio
from collections.abc import Callable
from functools import cache, cached_property
from inspect import iscoroutine, iscoroutinefunction
from typing import Any
from wsgiref.types import WSGIEnvironment

from flask import Flask, Request, Response, request
from werkzeug.routing import MapAdapter

ON_LOOP = "bestmove.on_loop"

_is_async = cache(iscoroutinefunction)


def current_request() -> Request:
    """The request behind Flask's proxy, which takes ten times as long for each attribute."""
    found: Request = request._get_current_object()  # type: ignore[attr-defined]
    return found


class AwaitableFlask(Flask):
    """A Flask app whose views can be awaited on an event loop.

    No view may block. One that has to wait is `async`, and awaits a job in an `Executor`.
    """

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        if not _is_async(func) or ON_LOOP in request.environ:
            return func
        return lambda **arguments: asyncio.run(func(**arguments))

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        known = request and self._adapters.get((request.method, request.path))
        return known or super().create_url_adapter(request)

    @cached_property
    def _adapters(self) -> dict[tuple[str, str], MapAdapter]:
        """URL adapters that cache each fixed route's match, saving some 7% of a request's time."""
        adapters = {}
        for rule in self.url_map.iter_rules():
            for method in () if rule.arguments else rule.methods or ():
                adapter = self.url_map.bind("", path_info=rule.rule, default_method=method)
                adapter.match = cache(adapter.match)  # type: ignore[method-assign]
                adapters[method, rule.rule] = adapter
        return adapters

    async def respond(self, environ: WSGIEnvironment) -> Response:
        """What `wsgi_app` does, awaiting the view. Each task has a request context of its own."""
        environ[ON_LOOP] = True
        with self.request_context(environ):
            try:
                try:
                    result = self.preprocess_request() or self.dispatch_request()
                    if iscoroutine(result):
                        result = await result
                except Exception as error:
                    result = self.handle_user_exception(error)
                return self.finalize_request(result)
            except Exception as error:
                return self.handle_exception(error)
