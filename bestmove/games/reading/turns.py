"""For a game whose `board` does not say whose turn it is, so that `player` must."""

from typing import TypeGuard

from bestmove.errors import InvalidState, quote
from bestmove.games.interface import AnyGame, Mark


def read_player(game: AnyGame, player: str | None) -> str | None:
    """The side with this name or initial."""
    if player is None:
        return None
    for side in game.players:
        if player.strip().lower() in (side, side[0]):
            return side
    sides = " or ".join(map(repr, game.players))
    raise InvalidState(f"The player is {sides}, not {quote(player)}.")


def is_board(sent: object, game: AnyGame) -> TypeGuard[list[Mark]]:
    marks = list(game.glyphs)  # what was sent may not be hashable
    return (
        isinstance(sent, list)
        and len(sent) == len(game.cells)
        and all(mark in marks for mark in sent)
    )


def check_turn(turn: str, claimed: str | None) -> None:
    if claimed not in (None, turn):
        raise InvalidState(f"The state says that {turn} is to move, and `player` {claimed}.")
