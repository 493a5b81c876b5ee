"""Checks a request's bearer token."""

from functools import partial

from flask import request

from bestmove.games import find_game
from bestmove_registry.auth.scopes import READERS, Scope
from bestmove_registry.auth.tokens import Bearer, Tokens
from bestmove_registry.errors import Unauthorized
from bestmove_service.executors import Executor
from bestmove_service.telemetry.requests import observation


async def authenticate(tokens: Tokens, executor: Executor, *scopes: Scope) -> Bearer:
    """The caller, if its token is live and has one of these scopes, by default one of `READERS`.

    Where the route names a game, the token must be for that.
    """
    token = _shown_token()
    bearer = await executor.run(partial(tokens.identify, token), key=("token", token))
    observation(request).actor = bearer.name
    bearer.require(*scopes or READERS)
    if bearer.games and (game := (request.view_args or {}).get("game")):
        bearer.require_game(find_game(game).id)
    return bearer


def shows_token() -> bool:
    """Whether the request is meant to have a token. A proxy's own password is none."""
    return request.headers.get("Authorization", "").lower().startswith("bearer")


def _shown_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorized(
            "This needs a token, as in `Authorization: Bearer TOKEN`. The command line takes "
            "it from BESTMOVE_TOKEN. An operator can make one with `bestmove tokens create`."
        )
    return token.strip()
