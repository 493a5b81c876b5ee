"""Checks `player`, in a game whose state says whose turn it is."""

from bestmove.errors import InvalidState, quote


def check_turn(turn: str, player: str | None) -> None:
    """Raise `InvalidState` if `player` is given and is not the name or initial of `turn`."""
    if player is not None and player.strip().lower() not in (turn, turn[0]):
        raise InvalidState(f"The state says that {turn} is to move, and `player` {quote(player)}.")
