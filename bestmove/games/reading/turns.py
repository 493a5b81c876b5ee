"""Checks `player`, in a game whose state says whose turn it is."""

from bestmove.errors import InvalidState, quote


def check_turn(turn: str, player: str | None) -> None:
    """`player` is a side's name or initial."""
    if player is not None and player.strip().lower() not in (turn, turn[0]):
        raise InvalidState(f"The state says that {turn} is to move, and `player` {quote(player)}.")
