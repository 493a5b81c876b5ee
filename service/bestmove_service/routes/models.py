"""The registry's routes that need no token."""

import json
from collections.abc import Callable
from http import HTTPStatus

from flask import Blueprint, Response, request
from werkzeug.routing import BaseConverter

from bestmove.games import GAMES, find_game
from bestmove_registry.records import read_reference
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import RegistryExecutor
from bestmove_service.http.registry_schemas import NO_FIELDS, PAGE
from bestmove_service.http.requests import read_request


class ModelConverter(BaseConverter):
    """A version or an alias, unless that is the name of a route beside it."""

    regex = r"(?!history\Z|rollback\Z)[^/]+"
    part_isolating = True

    def to_python(self, value: str) -> int | str:
        return read_reference(value)


def reply(result: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    """Not with orjson, which refuses the large integers that a card may hold."""
    return Response(json.dumps(result, default=vars), status, mimetype="application/json")


def routes(registry: SqlRegistry) -> Blueprint:
    models = Blueprint("models", __name__)
    executor = RegistryExecutor("look-ups", threads=2, capacity=64)

    async def look_up(find: Callable[[], object]) -> Response:
        return await executor.run(lambda: reply(find()))

    @models.get("/models")
    async def every_game() -> Response:
        page = await read_request(request, PAGE)
        return await look_up(
            lambda: {
                "games": [
                    {"game": game.id, **vars(registry.listing(game, **page))} for game in GAMES
                ]
            }
        )

    @models.get("/models/<game>")
    async def listing(game: str) -> Response:
        page = await read_request(request, PAGE)
        return await look_up(lambda: registry.listing(find_game(game), **page))

    @models.get("/models/<game>/<model:version>")
    async def record(game: str, version: int | str) -> Response:
        await read_request(request, NO_FIELDS)
        return await look_up(lambda: registry.record(find_game(game), version))

    return models
