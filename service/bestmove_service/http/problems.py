"""Turns every failure into an RFC 9457 problem."""

import logging
from http import HTTPStatus

import orjson
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from bestmove.errors import BestmoveError, IllegalAction, quote
from bestmove_registry.errors import GateFailed, MatchPending, explain

log = logging.getLogger(__name__)


class MalformedRequest(BestmoveError):
    code = "malformed_request"


class TooManyRequests(BestmoveError):
    code = "too_many_requests"


STATUS = {
    "malformed_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "unknown_game": 404,
    "unknown_model": 404,
    "not_found": 404,
    "method_not_allowed": 405,
    "gate_failed": 409,
    "conflict": 409,
    "too_large": 413,
    "invalid_request": 422,
    "invalid_state": 422,
    "illegal_action": 422,
    "invalid_model": 422,
    "limit_exceeded": 422,
    "too_many_requests": 429,
    "internal_error": 500,
    "overloaded": 503,
    "registry_unavailable": 503,
    "match_pending": 503,
}


def problem(code: str, detail: str, **extra: object) -> Response:
    status = HTTPStatus(STATUS[code])
    body = {"title": status.phrase, "status": status.value, "code": code, "detail": detail}
    response = Response(orjson.dumps(body | extra), status, mimetype="application/problem+json")
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response.headers["Retry-After"] = "1"
    if status is HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def handle_errors(app: Flask) -> None:
    @app.errorhandler(BestmoveError)
    def ours(error: BestmoveError) -> Response:
        if hasattr(error, "__notes__"):  # notes hold causes that are logged, and never sent
            log.error(explain(error))
        if isinstance(error, GateFailed):
            return problem(error.code, str(error), **error.findings)
        if isinstance(error, MatchPending):
            return problem(error.code, str(error), games=error.games)
        if isinstance(error, IllegalAction):
            return problem(error.code, str(error), actions=error.actions)
        return problem(error.code, str(error))

    @app.errorhandler(NotFound)
    def not_found(error: NotFound) -> Response:
        return problem("not_found", f"There is nothing at {quote(request.path)}. See /docs.")

    @app.errorhandler(MethodNotAllowed)
    def not_allowed(error: MethodNotAllowed) -> Response:
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = problem("method_not_allowed", f"{quote(request.path)} takes only {allowed}.")
        response.headers["Allow"] = allowed
        return response

    @app.errorhandler(HTTPException)
    def other(error: HTTPException) -> Response:
        """Flask logs an unexpected exception, and sends it here as a 500."""
        if error.code == HTTPStatus.INTERNAL_SERVER_ERROR:
            return problem("internal_error", "The server failed. Its log has the cause.")
        return problem("malformed_request", str(error.description))
