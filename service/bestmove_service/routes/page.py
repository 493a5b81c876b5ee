"""Serves the web page. Every address in it is relative, so it works under a proxy's sub-path."""

from pathlib import Path

from flask import Blueprint, Response, send_from_directory

FILES = Path(__file__).parents[1] / "web"
# Trusted types leave the scripts no way to turn text into markup.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)

routes = Blueprint("page", __name__)


@routes.get("/")
def index() -> Response:
    return asset("index.html")


@routes.get("/web/<path:name>")
def asset(name: str) -> Response:
    response = send_from_directory(FILES, name)
    response.headers["Content-Security-Policy"] = POLICY
    return response
