"""Turns every failure into an RFC 9457 problem."""

from http import HTTPStatus

import orjson
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from bestmove.errors import BestmoveError, IllegalAction, quote


class MalformedRequest(BestmoveError):
    code = "malformed_request"


class Overloaded(BestmoveError):
    code = "overloaded"


STATUS = {
    "malformed_request": 400,
    "unknown_game": 404,
    "unknown_model": 404,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "invalid_request": 422,
    "invalid_state": 422,
    "illegal_action": 422,
    "invalid_model": 422,
    "limit_exceeded": 422,
    "internal_error": 500,
    "overloaded": 503,
    "registry_unavailable": 503,
}


def problem(code: str, detail: str, **extra: object) -> Response:
    status = HTTPStatus(STATUS[code])
    body = {"title": status.phrase, "status": status.value, "code": code, "detail": detail}
    response = Response(orjson.dumps(body | extra), status, mimetype="application/problem+json")
    if status is HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = "1"
    return response


def handle_errors(app: Flask) -> None:
    @app.errorhandler(BestmoveError)
    def ours(error: BestmoveError) -> Response:
        extra = {"actions": error.actions} if isinstance(error, IllegalAction) else {}
        return problem(error.code, str(error), **extra)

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
