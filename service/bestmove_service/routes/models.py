"""The registry's routes that need no token. With one, they show notes, tags and metadata too."""

import json
from collections.abc import Callable
from http import HTTPStatus

from flask import Blueprint, Response, request
from werkzeug.routing import BaseConverter

from bestmove.games import all_games, find_game
from bestmove.games.game import AnyGame
from bestmove_registry.auth.tokens import Bearer
from bestmove_registry.errors import Forbidden, Unauthorized
from bestmove_registry.records import Listing, Record, read_reference
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import RegistryExecutor
from bestmove_service.http.auth import authenticate
from bestmove_service.http.registry_schemas import NO_FIELDS, PAGE, SEARCH
from bestmove_service.http.requests import read_request


class ModelConverter(BaseConverter):
    """Matches a version or an alias in a path, except the names of the routes beside it."""

    regex = r"(?!history\Z|rollback\Z|rollout\Z)[^/]+"
    part_isolating = True

    def to_python(self, value: str) -> int | str:
        return read_reference(value)


def reply(result: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    """A JSON response. It avoids orjson, which refuses the large integers that a card may hold."""
    return Response(json.dumps(result, default=vars), status, mimetype="application/json")


def routes(registry: SqlRegistry) -> Blueprint:
    models = Blueprint("models", __name__)
    executor = RegistryExecutor("look-ups", threads=2, capacity=64)

    async def caller(*, needed: bool = False) -> Bearer | None:
        try:
            return await authenticate(registry.tokens, executor)
        except (Unauthorized, Forbidden):
            if needed:
                raise
            return None

    async def look_up(find: Callable[[], object]) -> Response:
        response = await executor.run(lambda: reply(find()))
        response.vary.add("Authorization")
        return response

    @models.get("/models")
    async def every_game() -> Response:
        page, bearer = await read_request(request, PAGE), await caller()

        def entry(game: AnyGame) -> dict[str, object]:
            return {"game": game.id, **vars(_shown(bearer, game, registry.listing(game, **page)))}

        return await look_up(lambda: {"games": list(map(entry, all_games()))})

    @models.get("/models/<game>")
    async def listing(game: str) -> Response:
        found, asked = find_game(game), await read_request(request, SEARCH)
        bearer = await caller(needed="tag" in asked)
        return await look_up(lambda: _shown(bearer, found, registry.listing(found, **asked)))

    @models.get("/models/<game>/<model:version>")
    async def record(game: str, version: int | str) -> Response:
        await read_request(request, NO_FIELDS)
        found, bearer = find_game(game), await caller()
        return await look_up(lambda: _shown(bearer, found, registry.record(found, version)))

    return models


def _shown(bearer: Bearer | None, game: AnyGame, found: Listing | Record) -> Listing | Record:
    return found if bearer and bearer.covers(game.id) else found.public()
