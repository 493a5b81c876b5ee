"""Serves the web page. Every address in it is relative, so it works under a proxy's sub-path."""

import inspect
from http import HTTPStatus
from pathlib import Path

from flask import Blueprint, Response, abort, send_from_directory

from bestmove.games import all_games, find_game
from bestmove.games.game import AnyGame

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


@routes.get("/web/games.js")
def looks() -> Response:
    """A module that maps a game's id to the export of its own looks.js, if it has one."""
    drawn = _drawn()
    imports = (f'import g{at} from "./games/{each.id}.js";\n' for at, each in enumerate(drawn))
    entries = ", ".join(f'"{each.id}": g{at}' for at, each in enumerate(drawn))
    return Response([*imports, f"export default {{ {entries} }};\n"], mimetype="text/javascript")


@routes.get("/web/games/<game>.js")
def look(game: str) -> Response:
    if (found := find_game(game)) not in _drawn():
        abort(HTTPStatus.NOT_FOUND)
    return send_from_directory(_package(found), "looks.js")


@routes.get("/web/games.css")
def styles() -> Response:
    folders = dict.fromkeys(map(_package, _drawn()))
    return Response([(each / "looks.css").read_bytes() for each in folders], mimetype="text/css")


def _drawn() -> list[AnyGame]:
    """The games whose looks.js is served: only ours, since the page holds an operator's token."""
    ours = (game for game in all_games() if type(game).__module__.startswith("bestmove."))
    return [game for game in ours if (_package(game) / "looks.js").exists()]


def _package(game: AnyGame) -> Path:
    return Path(inspect.getfile(type(game))).parent
