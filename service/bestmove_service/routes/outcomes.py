"""The route that takes a finished game's result. It needs no token, so it only feeds metrics."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, request

from bestmove.errors import InvalidRequest, quote
from bestmove.games import find_game
from bestmove.games.game import AnyGame
from bestmove.games.interface.rules import DRAW, SOLVED
from bestmove.search.levels import settle_level
from bestmove_registry.errors import unknown_model
from bestmove_service.http.play_schemas import PositionSchema
from bestmove_service.http.registry_schemas import Version
from bestmove_service.http.requests import read_request
from bestmove_service.http.schemas import Strict
from bestmove_service.inference.models import Models
from bestmove_service.telemetry import metrics


@dataclass(frozen=True)
class Outcome:
    game: AnyGame
    version: int
    level: str
    result: str  # `win`, `draw` or `loss`, for the engine


class OutcomeSchema(PositionSchema):
    model = Version(
        required=True,
        error_messages={"required": "is required: the `model.version` that /best-move gave"},
    )
    level = Strict(str, expected="a level's name")

    def settle(self, sent: dict[str, Any]) -> Any:
        """Work out the engine's result. Here `player` is its side, and not the side to move."""
        side = _settle_side(find_game(sent["game"]), sent.pop("player", None))
        played = super().settle(sent)
        if not (outcome := played.game.outcome(played.state)):
            raise InvalidRequest("This game is not over. Report it with its whole `history`.")
        result = {side: "win", SOLVED: "win", DRAW: "draw"}.get(outcome, "loss")
        return Outcome(played.game, sent["model"], settle_level(sent.get("level")), result)


def _settle_side(game: AnyGame, player: str | None) -> str | None:
    sides: dict[str | None, str | None] = {side.lower(): side for side in game.players}
    if (named := player and player.strip().lower()) not in (sides or [None]):
        wanted = " or ".join(game.players) or "left out, in solitaire"
        raise InvalidRequest(f"`player` is the engine's side: {wanted}, not {quote(player)}.")
    return sides.get(named)


OUTCOME = OutcomeSchema()


def routes(models: Models) -> Blueprint:
    outcomes = Blueprint("outcomes", __name__)

    @outcomes.post("/outcomes")
    async def report() -> Response:
        told: Outcome = await read_request(request, OUTCOME)
        if (told.game.id, told.version) not in models.serving.pointers.digests:
            raise unknown_model(told.game, told.version)  # this bounds the metric's label values
        metrics.note_game(told.game.id, told.version, told.level, told.result)
        return Response(status=HTTPStatus.NO_CONTENT)

    return outcomes
