"""The OpenAPI description, and a browser for it that needs no other host.

Every address is relative, so that all of it works under a proxy's sub-path.
"""

from importlib.resources import files
from pathlib import Path

from flask import Blueprint, Response, redirect, send_file, send_from_directory
from werkzeug import Response as AnyResponse

HERE = Path(__file__).parent
# The package's own page would use absolute addresses, so only its scripts and styles are taken.
SWAGGER_UI = str(files("flask_swagger_ui") / "dist")

routes = Blueprint("docs", __name__)


@routes.get("/openapi.yaml")
def description() -> Response:
    return send_file(HERE.parent / "openapi.yaml", mimetype="application/yaml")


@routes.get("/docs")
def page() -> Response:
    return send_file(HERE / "docs.html")


@routes.get("/docs/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
def asset(name: str) -> Response:
    return send_from_directory(SWAGGER_UI, name)


@routes.get("/docs/")
def to_page() -> AnyResponse:
    return redirect("../docs")
