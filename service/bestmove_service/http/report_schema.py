"""The fields of a finished game's report, and the engine's result that they give."""

from typing import Any, Literal

from bestmove.errors import InvalidRequest, quote
from bestmove.games import find_game
from bestmove.games.game import AnyGame
from bestmove.games.interface.rules import DRAW, SOLVED, STUCK
from bestmove.search.levels import settle_level, settle_seed
from bestmove_registry.ledger.reports import Report
from bestmove_service.http.play_schemas import PositionSchema
from bestmove_service.http.registry_schemas import Version
from bestmove_service.http.schemas import Strict

ENDINGS = ("resigned", "time", "agreed")


class ReportSchema(PositionSchema):
    model = Version(
        required=True,
        error_messages={"required": "is required: the `model.version` that /best-move gave"},
    )
    level = Strict(str, expected="a level's name")
    seed = Strict(int, expected="a whole number")
    ending = Strict(str, expected="`resigned`, `time` or `agreed`")
    outcome = Strict(str, expected="the winner, or `draw`")

    def settle(self, sent: dict[str, Any]) -> Any:
        """Work out the engine's result. Here `player` is its side, and not the side to move."""
        side = _read_side(find_game(sent["game"]), sent.pop("player", None))
        played = super().settle(sent)
        outcome = _read_outcome(played.game, played.state, sent.get("ending"), sent.get("outcome"))
        result: Literal["win", "draw", "loss"] = "draw" if outcome == DRAW else "loss"
        if outcome in (side, SOLVED):
            result = "win"
        seed, level = settle_seed(sent.get("seed")), settle_level(sent.get("level"))
        return Report(played.game.id, seed, sent["model"], level, result)


def _read_side(game: AnyGame, player: str | None) -> str | None:
    sides: dict[str | None, str | None] = {side.lower(): side for side in game.players}
    if (named := player and player.strip().lower()) not in (sides or [None]):
        wanted = " or ".join(game.players) or "left out, in solitaire"
        raise InvalidRequest(f"`player` is the engine's side: {wanted}, not {quote(player)}.")
    return sides.get(named)


def _read_outcome(game: AnyGame, state: Any, ending: str | None, claimed: str | None) -> str:
    """The outcome by the rules, or where they have not ended the game, the one that is claimed."""
    ending, named = ending and ending.strip().lower(), claimed and claimed.strip().lower()
    if ending is not None and ending not in (*ENDINGS, game.ending(state)):
        raise InvalidRequest(f"`ending` is {', '.join(ENDINGS)} or left out, not {quote(ending)}.")
    if outcome := game.outcome(state):
        if named is not None and named != outcome.lower():
            raise InvalidRequest(f"By the rules its `outcome` is {outcome}, not {quote(claimed)}.")
        return outcome
    if not ending:
        raise InvalidRequest(
            "This game is not over. Report it with its whole `history`, or say how it ended with "
            "`ending` and `outcome`."
        )
    if not game.players:
        if named not in (None, STUCK):
            raise InvalidRequest("A puzzle that is given up has no winner. Leave `outcome` out.")
        return STUCK
    possible = game.players if ending == "resigned" else (*game.players, DRAW)
    for each in possible:
        if each.lower() == named:
            return each
    raise InvalidRequest(
        f"With the `ending` {ending}, `outcome` is {' or '.join(possible)}, not {quote(claimed)}."
    )
